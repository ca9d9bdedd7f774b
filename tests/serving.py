"""A real server on loopback, and a client for it."""

import http.client
import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import uvicorn

from cznlg.serving.server import listen


@dataclass
class Client:
    port: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def send(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers
        finally:
            connection.close()

    def post(self, path, content=None, headers=None, **fields):
        """The status and the parsed reply. Content that is not a dict is sent as it is."""
        content = fields if content is None else content
        body = json.dumps(content).encode() if isinstance(content, dict) else content
        status, text, _ = self.send("POST", path, body, headers)
        return status, json.loads(text)


@contextmanager
def serving(app):
    with listen("127.0.0.1", 0) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield Client(listener.getsockname()[1])
        finally:
            server.should_exit = True
            thread.join()
