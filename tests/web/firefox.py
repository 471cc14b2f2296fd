"""Drives the Firefox on PATH by Marionette. Playwright can drive only its own build."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.servers import eventually, free_port

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
_OFFLINE = {"network.dns.disabled": True, "network.connectivity-service.enabled": False}


class Marionette:
    """Each message is its length, a colon, and JSON."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.command("NewSession")

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def command(self, name, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result.get("value")

    def evaluate(self, expression):
        return self.command("ExecuteScript", script=f"return {expression}", args=[], sandbox=None)

    def send_keys(self, selector, text):
        (element,) = self.command("FindElement", using="css selector", value=selector).values()
        self.command("ElementSendKeys", id=element, text=text)


def _connect(port):
    try:
        return socket.create_connection(("127.0.0.1", port), timeout=120)
    except ConnectionRefusedError:
        return None


@contextmanager
def firefox(profile, preferences):
    assert FIREFOX, "Install Firefox, and put it on PATH."
    port = free_port()
    chosen = _OFFLINE | {"marionette.port": port} | preferences
    profile.mkdir()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in chosen.items())
    )
    command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command) as process:
        try:
            with eventually(lambda: _connect(port)) as connection, connection.makefile("rwb") as stream:
                yield Marionette(stream)
        finally:
            process.terminate()
