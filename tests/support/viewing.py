"""A page's end of the viewer's socket."""

import json
from contextlib import contextmanager

from websockets.sync.client import connect

PATIENCE = 20


class Page:
    def __init__(self, connection):
        self.connection = connection
        self.state = {}

    def send(self, request, **fields):
        self.connection.send(json.dumps({"do": request, **fields}))

    def until(self, holds):
        for _ in range(500):
            if self.state and holds(self.state):
                return self.state
            self.state |= json.loads(self.connection.recv(PATIENCE))["state"]
        raise AssertionError(self.state)


@contextmanager
def page_of(address):
    assert address.startswith("http://127.0.0.1:")
    with connect(address.replace("http", "ws", 1).replace("/?", "/socket?"), proxy=None, max_size=None) as connection:
        yield Page(connection)
