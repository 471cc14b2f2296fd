"""Generator functions for a Decoder's subprocess to run."""

import os
import signal
import time


def process_id():
    yield os.getpid()


def crash():
    yield "before"
    os.kill(os.getpid(), signal.SIGSEGV)


def hang():
    yield os.getpid()
    time.sleep(600)


def count():
    yield from range(10**9)


def divide(top, bottom):
    yield top / bottom


def environment():
    yield from os.environ
