"""Runs the real command."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import nullcontext

import httpx

API_KEY, ADMIN_KEY = "api-key-for-tests", "admin-key-for-tests"
ADMIN = {"Authorization": f"Bearer {ADMIN_KEY}"}
COMMAND = [sys.executable, "-m", "app"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=120, pause=0.05):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return result


def environment(data_dir, **settings):
    chosen = {"data_dir": data_dir, "api_key": API_KEY, "admin_key": ADMIN_KEY, "retrain": "off"}
    chosen |= {"log_level": "warning"} | settings
    return os.environ | {f"REELTAG_{name.upper()}": str(value) for name, value in chosen.items()}


def reeltag(data_dir, *arguments, **settings):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(data_dir, **settings), capture_output=True, text=True)


class Process:
    """A long-running command. With `log`, its standard error goes to that file."""

    def __init__(self, data_dir, log=None, **settings):
        self.data_dir = data_dir
        self.log = log
        self.settings = settings

    def spawn(self):
        with self.log.open("a") if self.log else nullcontext() as log:
            env = environment(self.data_dir, **self.settings)
            self.process = subprocess.Popen(self.command(), env=env, stderr=log)

    def start(self):
        self.spawn()
        self.wait_until_ready()

    def wait_until_ready(self):
        def is_ready():
            assert self.process.poll() is None, self.log.read_text()[-2000:] if self.log else "it ended"
            return self.is_ready()

        eventually(is_ready, seconds=900)  # the first start downloads the model

    def logged(self, **facts):
        """The lines of the log that state these facts."""
        lines = self.log.read_text().split("\n")[:-1]
        entries = (json.loads(line) for line in lines if line.startswith("{"))
        return [entry for entry in entries if facts.items() <= entry.items()]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(60)


class Server(Process):
    def __init__(self, data_dir, log=None, **settings):
        super().__init__(data_dir, log, **settings)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx.Client(
            base_url=self.url, headers={"Authorization": f"Bearer {API_KEY}"}, timeout=120
        )

    def command(self):
        return [*COMMAND, "serve", "--port", str(self.port)]

    def is_ready(self):
        try:
            return self.client.get("/readyz").is_success
        except httpx.TransportError:
            return False

    def __exit__(self, *_):
        self.client.close()
        super().__exit__()


class Worker(Process):
    """`reeltag worker`, open to the mishaps of tests/fragile.py."""

    def __init__(self, data_dir, log, **settings):
        super().__init__(data_dir, log, **settings | {"log_level": "debug"})
        self._starts = 0

    def command(self):
        self._starts = len(self.logged(message="The worker is ready"))
        return [sys.executable, "-m", "tests.fragile", "worker"]

    def is_ready(self):
        return len(self.logged(message="The worker is ready")) > self._starts
