"""The viewer of a running tree."""

import atexit
import json
import os
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Self

from py_trees.behaviour import Behaviour
from py_trees.trees import BehaviourTree
from websockets.exceptions import ConnectionClosed
from websockets.protocol import OPEN
from websockets.sync.server import ServerConnection

from app.viewer.follower import Follower
from app.viewer.gate import Gate
from app.viewer.hooks import Breakpoints
from app.viewer.recording import TreeRecorder
from app.viewer.server import SEND_PERIOD, Server, open_on_desktop
from app.viewer.state import BlackboardReader, State, changes

_OPEN_VIEWERS: list["Viewer"] = []


class Viewer:
    """A tree that is on view at `address`. Close it, or use it in a `with` block."""

    def __init__(self, tree: Behaviour | BehaviourTree, port: int, record: Path | None, paused: bool) -> None:
        self._gate = Gate(paused)
        self._breakpoints = Breakpoints(self._gate.break_at)
        with ExitStack() as stack:
            stack.callback(self._breakpoints.clear)
            server = stack.enter_context(closing(Server(port, self._converse, port_setting="port")))
            recorder = stack.enter_context(closing(TreeRecorder(record))) if record else None
            self._follower = stack.enter_context(closing(Follower(tree, self._gate, recorder)))
            stack.callback(self._gate.close)
            _OPEN_VIEWERS.append(self)
            stack.callback(_OPEN_VIEWERS.remove, self)
            atexit.register(self.close)
            stack.callback(atexit.unregister, self.close)
            self._undo = stack.pop_all()
        self.address: str = server.address

    def close(self) -> None:
        """Lets a paused tree go on, takes the hooks off it, finishes the recording and stops serving."""
        self._undo.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Viewer at {self.address}>"

    def _converse(self, connection: ServerConnection) -> None:
        threading.Thread(target=self._send, args=[connection], name="viewer sender", daemon=True).start()
        with suppress(ConnectionClosed):
            for message in connection:
                with suppress(ValueError, RecursionError):  # what is not JSON is ignored, as is an unknown request
                    self._carry_out(json.loads(message))

    def _carry_out(self, request: object) -> None:
        match request:
            case {"do": "pause"}:
                self._gate.pause()
            case {"do": "resume"}:
                self._gate.resume()
            case {"do": "step"}:
                self._gate.step()
            case {"do": "break", "node": int(index)}:
                self._breakpoints.toggle(self._follower.reader.structure.nodes, index)

    def _send(self, connection: ServerConnection) -> None:
        blackboard = BlackboardReader()
        sent: State = {}
        with suppress(ConnectionClosed):
            while connection.state is OPEN:
                state = self._state() | blackboard.state()
                if changed := changes(sent, state):
                    connection.send(json.dumps({"state": changed}))
                sent = state
                time.sleep(SEND_PERIOD)

    def _state(self) -> State:
        snapshot = self._follower.snapshot()
        nodes = snapshot.structure.nodes
        controls = {
            "mode": "paused" if self._gate.paused else "running",
            "breakpoints": self._breakpoints.indices(nodes),
            "at": next((index for index, node in enumerate(nodes) if node is self._gate.breakpoint), None),
        }
        return {
            **snapshot.state(),
            "controls": controls,
            "ticks": self._follower.ticks,
            "tick": round(1000 * self._follower.tick_seconds, 1),
        }


def view(
    root: Behaviour | BehaviourTree,
    *,
    port: int = 0,
    record: str | os.PathLike[str] | None = None,
    open_browser: bool = True,
    paused: bool = False,
) -> Viewer:
    """Shows any py_trees tree in a browser while your program ticks it, and prints the address.

    `port` is on 127.0.0.1, and 0 takes a free one. `record` names a new file for `heedful replay`.
    With `paused`, the first tick waits for Resume or One tick in the browser.
    """
    if not isinstance(root, Behaviour | BehaviourTree):
        raise TypeError(f"view needs a py_trees Behaviour or BehaviourTree, not {type(root).__name__}")
    node = root.root if isinstance(root, BehaviourTree) else root
    for earlier in list(_OPEN_VIEWERS):
        if earlier._follower.reader.root is node:  # as when a notebook's cell is run again
            earlier.close()
    viewer = Viewer(root, port, None if record is None else Path(record), paused)
    print(f"Viewer: {viewer.address}", flush=True)
    if open_browser:
        open_on_desktop(viewer.address)
    return viewer
