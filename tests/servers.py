"""Runs the real command."""

import os
import socket
import subprocess
import sys
import time

import httpx

API_KEY, ADMIN_KEY = "api-key-for-tests", "admin-key-for-tests"
ADMIN = {"Authorization": f"Bearer {ADMIN_KEY}"}
COMMAND = [sys.executable, "-m", "app"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=120):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def environment(data_dir, **settings):
    chosen = {"data_dir": data_dir, "api_key": API_KEY, "admin_key": ADMIN_KEY, "retrain": "off"} | settings
    return os.environ | {f"REELTAG_{name.upper()}": str(value) for name, value in chosen.items()}


def reeltag(data_dir, *arguments, **settings):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(data_dir, **settings), capture_output=True, text=True)


class Server:
    def __init__(self, data_dir, **settings):
        self.data_dir = data_dir
        self.settings = settings
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx.Client(
            base_url=self.url, headers={"Authorization": f"Bearer {API_KEY}"}, timeout=120
        )

    def start(self):
        command = [*COMMAND, "serve", "--port", str(self.port)]
        self.process = subprocess.Popen(command, env=environment(self.data_dir, **self.settings))
        eventually(self._answers, seconds=900)  # the first start downloads the model

    def _answers(self):
        assert self.process.poll() is None, "the server ended"
        try:
            return self.client.get("/readyz").is_success
        except httpx.TransportError:
            return False

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.terminate()
        self.process.wait(60)
