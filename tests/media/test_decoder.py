import os
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from app.errors import UnreadableMedia
from app.media.decoder import Decoder
from tests.clips import write_clip
from tests.media import mishaps

ROOT = Path(__file__).parents[2]


def process_id(decoder):
    [number] = decoder.run(mishaps.process_id)
    return number


def test_one_subprocess_serves_call_after_call_even_bad_ones(decoder, upload):
    first = process_id(decoder)
    upload.write_bytes(b"")
    with pytest.raises(UnreadableMedia):
        list(decoder.keyframes([upload]))
    assert process_id(decoder) == first != os.getpid()


def test_crash_costs_that_call_alone(decoder):
    values = decoder.run(mishaps.crash)
    assert next(values) == "before"
    with pytest.raises(UnreadableMedia, match="crashed"):
        next(values)
    assert list(decoder.run(mishaps.divide, 6, 3)) == [2]


def test_hang_costs_that_call_alone():
    with Decoder(hang_seconds=4) as decoder:
        values = decoder.run(mishaps.hang)
        hung = next(values)
        with pytest.raises(UnreadableMedia, match="hung"):
            next(values)
        with pytest.raises(ProcessLookupError):
            os.kill(hung, 0)
        assert list(decoder.run(mishaps.divide, 6, 3)) == [2]


def test_subprocess_killed_between_calls_is_replaced(decoder):
    killed = process_id(decoder)
    os.kill(killed, signal.SIGKILL)
    os.waitid(os.P_PID, killed, os.WEXITED | os.WNOWAIT)
    assert process_id(decoder) != killed


@pytest.mark.parametrize("function", [mishaps.count, mishaps.hang, mishaps.crash, mishaps.process_id])
def test_abandoned_call_leaves_nothing_for_the_next(decoder, function):
    abandoned = decoder.run(function)
    next(abandoned)
    assert list(decoder.run(mishaps.divide, 6, 3)) == [2]
    with pytest.raises(RuntimeError, match="ended by a later use"):
        next(abandoned)


def test_stopping_early_keeps_the_subprocess(decoder, upload):
    first = process_id(decoder)
    next(decoder.keyframes([write_clip(upload, range(8))]))
    assert process_id(decoder) == first


def test_bug_is_not_blamed_on_the_file(decoder):
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        list(decoder.run(mishaps.divide, 1, 0))


def test_subprocess_outlives_the_thread_that_started_it():
    def start():
        decoder = Decoder()
        return decoder, process_id(decoder)

    with ThreadPoolExecutor(1) as pool:
        decoder, first = pool.submit(start).result()
    with decoder:
        assert process_id(decoder) == first


def test_subprocess_does_not_inherit_the_keys(monkeypatch):
    monkeypatch.setenv("REELTAG_API_KEY", "secret")
    with Decoder() as decoder:
        names = list(decoder.run(mishaps.environment))
    assert "PATH" in names
    assert "REELTAG_API_KEY" not in names


def test_busy_subprocess_dies_when_its_parent_is_killed():
    program = (
        "from app.media.decoder import Decoder\n"
        "for value in Decoder().run('tests.media.mishaps:hang'): print(value, flush=True)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT, **pipes) as parent:
        assert int(parent.stdout.readline())
        parent.kill()
        # The subprocess shares this pipe, so it ends only when both are gone.
        assert select.select([parent.stderr], [], [], 20)[0]
        assert parent.stderr.read() == b""


def test_importing_the_decoder_loads_no_media_library():
    program = "import sys, app.media.decoder; print(sorted({'av', 'cv2'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "[]\n"
