"""A stand-in for a chat-completions service, on loopback."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple


class Reply(NamedTuple):
    body: bytes
    status: int = 200
    headers: tuple = ()


def saying(content):
    return Reply(json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]}).encode())


def naming(*tags):
    return saying(json.dumps({"tags": tags}))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"path": self.path, "key": self.headers["Authorization"]})
        reply = self.server.reply
        body, status, headers = reply(request) if callable(reply) else reply
        with suppress(OSError):  # the caller has given up
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass


class ChatService(ThreadingHTTPServer):
    """`reply` is a `Reply`, or a function from the request to one."""

    def __init__(self, reply):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.requests = reply, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
