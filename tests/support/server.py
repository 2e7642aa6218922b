"""A real HTTP server on loopback that stands in for a service, and can fail as services do."""

import hashlib
import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    #: Send this many bytes of the body, then close the connection.
    cut_after: int | None = None
    #: Send nothing, or nothing after `cut_after`, and keep the connection open.
    hangs: bool = False

    @classmethod
    def file(cls, body):
        """A file as an object store serves it: with an ETag, and 304 for a client that has it."""
        return cls(body, headers={"ETag": f'"{hashlib.sha256(body).hexdigest()}"'})

    @classmethod
    def json(cls, content):
        return cls(json.dumps(content).encode(), headers={"Content-Type": "application/json"})


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: Mapping[str, str]
    body: bytes
    #: What it was answered with.
    status: int


class Server:
    """Use it in a `with` block. A path that was given no reply answers 404."""

    def __init__(self):
        self.requests = []
        self._replies = {}
        self._closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.daemon_threads = False
        self._http.owner = self
        self._thread = threading.Thread(target=self._http.serve_forever, kwargs={"poll_interval": 0.01})
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()
        self._thread.join()

    def serve(self, path, *replies):
        """Answer requests for a path with these replies in turn; the last one repeats.

        A reply can also be a function of the request's body.
        """
        self._replies[path] = list(replies)

    def statuses(self, path):
        return [request.status for request in self.requests if request.path == path]

    def _next_reply(self, path):
        replies = self._replies.get(path, [Reply(status=404)])
        return replies.pop(0) if len(replies) > 1 else replies[0]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server.owner
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = server._next_reply(self.path)
        reply = reply(body) if callable(reply) else reply
        if self._client_has(reply):
            reply = Reply(status=304)
        server.requests.append(Request(self.command, self.path, dict(self.headers), body, reply.status))
        if not reply.hangs or reply.cut_after is not None:
            self.send_response(reply.status)
            for name, value in {"Content-Length": str(len(reply.body)), **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body[: reply.cut_after])
        if reply.hangs:
            server._closing.wait()

    do_POST = do_GET

    def _client_has(self, reply):
        for told, asked in [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]:
            if told in reply.headers:
                return self.headers.get(asked) == reply.headers[told]
        return False

    def log_message(self, *_):
        pass
