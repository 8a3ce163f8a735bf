"""A stand-in for ROS 2's rosbridge, by its documented protocol and with its known traps. It works only in `pump`."""

import json
import socket
import threading
import time
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.support.rig.cell import COLOUR, DEPTH, SENSORS

STATUS = {"succeeded": 4, "cancelled": 5, "aborted": 6}
EVERY = {COLOUR: 0.15, DEPTH: 0.15, "/scan": 0.1}


class Client:
    def __init__(self, connection):
        self.connection, self.topics, self.advertised, self.goals = connection, {}, set(), {}


class Bridge2:
    """With `blocking`, a client's next message waits until its running goal has ended."""

    def __init__(self, cell):
        self.cell, self.clients, self.blocking, self.port = cell, [], False, 0
        self.open()

    def open(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port, self._closed = listener.getsockname()[1], threading.Event()

        def handle(connection):
            self.clients = [*self.clients, Client(connection)]
            self._closed.wait()

        self._server = serve(handle, sock=listener, compression=None, max_size=None, max_queue=None, close_timeout=0.1)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self):
        """Its goals run on, as they do when a bridge dies."""
        for client in self.clients:
            with suppress(OSError):
                client.connection.socket.shutdown(socket.SHUT_RDWR)
        self.clients = []
        self._closed.set()
        self._server.shutdown()

    def _take(self, client, message):
        match message:
            case {"op": "subscribe", "topic": topic, "type": kind} if (
                SENSORS.get(topic, "").replace("/", "/msg/") == kind
            ):
                client.topics[topic] = -1.0
            case {"op": "unsubscribe", "topic": topic}:
                client.topics.pop(topic, None)
            case {"op": "advertise", "topic": topic}:
                client.advertised.add(topic)
            case {"op": "publish", "topic": topic, "msg": body} if topic in client.advertised:
                self.cell.write(topic, body)
            case {"op": "send_action_goal", "action_type": kind} if kind.startswith("control_msgs/action/"):
                if (number := self.cell.start(message["action"], message["args"])) is not None:  # or no answer at all
                    client.goals[message["id"]] = message["action"], number
            case {"op": "cancel_action_goal", "id": name} if name in client.goals:
                self.cell.cancel(client.goals[name][1])

    def _serve(self, client, pictures):
        with suppress(TimeoutError):
            while not (self.blocking and client.goals):
                self._take(client, json.loads(client.connection.recv(0)))
        now = time.monotonic() if pictures is None else self.cell.time
        for topic, last in client.topics.items():
            due = pictures if pictures is not None and topic in (COLOUR, DEPTH) else now >= last + EVERY.get(topic, 0)
            if due and (body := self.cell.read(topic)):
                client.topics[topic] = now
                client.connection.send(json.dumps({"op": "publish", "topic": topic, "msg": body}))
        for name, (action, number) in list(client.goals.items()):
            if outcome := self.cell.outcome(number):
                result = {
                    "id": name,
                    "action": action,
                    "status": STATUS[outcome[0]],
                    "values": outcome[1],
                    "result": True,
                }
                client.connection.send(json.dumps({"op": "action_result", **result}))
                del client.goals[name]

    def pump(self, pictures=None):
        """In lockstep `pictures` says whether to send them. In real time they go at their own rate."""
        for client in self.clients:
            with suppress(ConnectionClosed):
                self._serve(client, pictures)

    def drain(self):
        """Returns when each side has all that the other has sent."""
        for client in self.clients:
            with suppress(ConnectionClosed):
                client.connection.ping(ack_on_close=True).wait(5)
