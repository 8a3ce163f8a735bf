"""Reads a recording, and serves it to a page with a slider."""

import json
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection

from app.config.documents import read_bytes
from app.viewer.recording import LARGEST_RECORDING, TREE_HEADER
from app.viewer.server import Server
from hardware.runtime.errors import Problem

ROBOT_HEADER = {"heedful recording": 1}


class Recording(NamedTuple):
    of_robot: bool
    rows: list[Any]


def read_recording(path: Path) -> Recording:
    """A last line that a kill cut off is left out."""
    try:
        header, *rows = map(json.loads, read_bytes(path, LARGEST_RECORDING).split(b"\n")[:-1])
        if header not in (ROBOT_HEADER, TREE_HEADER) or not rows:
            raise ValueError
    except (ValueError, RecursionError):
        remedy = "make one with `heedful run --record FILE` or `heedful.view(root, record=FILE)`"
        raise Problem(f"{path}: not a recording; {remedy}") from None
    return Recording(header == ROBOT_HEADER, rows)


def serve_recording(recording: Recording, port: int, page_folder: Path) -> Server:
    message = json.dumps({"recording": recording.rows})

    def converse(connection: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            connection.send(message)
            deque(connection, maxlen=0)  # keeps the connection open until the page closes it

    return Server(port, converse, page_folder)
