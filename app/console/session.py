"""The console of a running robot."""

import json
import threading
import time
from collections import deque
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import count
from queue import Full, Queue
from typing import Any

import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.protocol import OPEN
from websockets.sync.server import ServerConnection

from app.console import CONSOLE_PAGE
from app.console.debugger import Debugger
from app.console.requests import Order, Press, carry_out, read_order, saved_scene
from app.console.state import Observer
from app.display.transcript import line_of
from app.studies.participant_session import ParticipantSession
from app.viewer.server import SEND_PERIOD, Server
from app.viewer.state import State, changes
from app.wiring.robot import Robot
from behaviours.state.events import Error, Event, Notice
from hardware.devices.audio import SPEECH_RATE, Audio, Sound
from hardware.runtime.errors import Problem


def shown_line(event: Event) -> dict[str, Any] | None:
    line = line_of(event)
    return {"time": event.time, "who": line[0], "text": line[1]} if line and not isinstance(event, Notice) else None


class Console:
    def __init__(self, robot: Robot, port: int, session: ParticipantSession | None = None) -> None:
        self._robot, self._observer, self._session = robot, Observer(robot), session
        self.debugger = Debugger(self._observer.nodes, robot.parts.latch)
        self._orders: Queue[Order] = Queue(200)
        self._lines: deque[tuple[int, dict[str, Any]]] = deque(maxlen=300)
        self._numbers = count(1)
        robot.board.listeners.append(self._note)
        self.server = Server(port, self._converse, CONSOLE_PAGE)

    def close(self) -> None:
        self.server.close()

    def before_tick(self) -> bool:
        """Carries out what browsers have asked for, and says whether the tree may tick."""
        while not self._orders.empty():
            try:
                carry_out(self._orders.get(), self._robot, self.debugger, self._session)
            except Problem as problem:
                self._robot.board.emit(Error(str(problem)))
        return self.debugger.admits_tick()

    def _note(self, event: Event) -> None:
        if line := shown_line(event):
            self._lines.append((next(self._numbers), line))

    def _state(self) -> State:
        debugger, observer = self.debugger, self._observer
        controls = {
            "mode": debugger.mode,
            "breakpoints": debugger.breakpoints,
            "microphone": bool(self._robot.parts.microphone),
        }
        study = observer.derived("study", session.state, session.view) if (session := self._session) else None
        return {"study": study, **observer.motion(), **observer.sight(), **observer.memory(), "controls": controls}

    def _receive(self, message: str | bytes, connection: ServerConnection) -> None:
        if isinstance(message, bytes):  # the browser's microphone
            samples = np.frombuffer(message, "<i2", len(message) // 2).astype(np.float32) / 32768
            self._robot.board.hearing.inbox.append(Sound(Audio(samples, SPEECH_RATE), addressed=True))
            return
        try:
            match order := read_order(message):
                case Press(do="stop"):
                    self._robot.parts.latch.trip("the console's stop button")
                case Press(do="save"):
                    connection.send(json.dumps({"scene": saved_scene(self._robot)}))
                case _:
                    self._orders.put_nowait(order)
        except (Problem, Full) as problem:
            self._note(Error(str(problem) or "Too many orders at once; the last was dropped."))

    def _converse(self, connection: ServerConnection) -> None:
        """Listens in the connection's own thread and sends from another, so that a stop never waits for a picture."""
        self._robot.board.scene.glance = True
        threading.Thread(target=self._send, args=[connection], name="console sender", daemon=True).start()
        with suppress(ConnectionClosed):
            for message in connection:
                self._receive(message, connection)

    def _send(self, connection: ServerConnection) -> None:
        sent: State = {}
        last = 0
        with suppress(ConnectionClosed, Problem, CancelledError):
            while connection.state is OPEN:
                state, lines = self._state(), [(number, line) for number, line in list(self._lines) if number > last]
                if (changed := changes(sent, state)) or lines:
                    connection.send(json.dumps({"state": changed, "lines": [line for _, line in lines]}))
                sent, last = state, lines[-1][0] if lines else last
                time.sleep(SEND_PERIOD)
