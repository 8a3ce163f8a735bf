"""One connection to a rosbridge. It reconnects by itself, and drops what is sent while the link is down."""

import threading
from collections.abc import Callable
from typing import Any

import roslibpy

from hardware.drivers.ros.settings import RosSettings
from hardware.runtime.errors import Fault, Problem

# Times are in seconds.
_CONNECT_TIMEOUT = 3.0
_CLOSE_TIMEOUT = 1
_FIRST_RETRY = 0.1
_LONGEST_RETRY = 1
_PING_INTERVAL = 2  # a pulled cable closes nothing, so only a ping finds it out
_PING_TIMEOUT = 10
_QUEUE_SIZE = 10  # messages

Message = dict[str, Any]
LOST = "the link to the robot is lost"


class Bridge:
    """Callbacks run in roslibpy's one thread, and must be quick."""

    def __init__(self, settings: RosSettings, lost: Callable[[], None] = lambda: None) -> None:
        self.version = settings.version
        self.up = False
        self._lost = lost
        self._lock = threading.RLock()
        self._opened = threading.Event()
        self._closed = threading.Event()
        self._registrations: dict[tuple[str, str], Message] = {}
        self._closing = False
        self.ros = roslibpy.Ros(settings.host, settings.port, transport="twisted")
        factory = self.ros.factory
        factory.set_initial_delay(_FIRST_RETRY)
        factory.set_max_delay(_LONGEST_RETRY)
        factory.setProtocolOptions(autoPingInterval=_PING_INTERVAL, autoPingTimeout=_PING_TIMEOUT)
        self.ros.on("close", self._on_close)
        self.ros.on("ready", self._on_ready)
        self.ros.on_ready(self._on_ready, run_in_thread=False)
        factory.manager.run()
        if not self._opened.wait(_CONNECT_TIMEOUT):
            self.close()
            remedy = "start rosbridge_websocket, and check ros.host and ros.port"
            raise Problem(f"no rosbridge answers at {settings.host}:{settings.port}; {remedy}")

    def _on_ready(self, *_: object) -> None:
        with self._lock:
            if not self.up:
                self.up = True
                for message in self._registrations.values():
                    self.send(message)
        self._opened.set()

    def _on_close(self, *_: object) -> None:
        with self._lock:
            was_up, self.up = self.up, False
        if self._closing:
            self._closed.set()
        elif was_up:
            self._lost()

    def at_once(self, send: Callable[[], Any]) -> Any:
        """roslibpy would hold a message back until the link returns. This raises Fault instead."""
        with self._lock:
            if not self.up:
                raise Fault(LOST)
            return send()

    def send(self, message: Message) -> bool:
        with self._lock:
            if self.up:
                self.ros.send_on_ready(roslibpy.Message(message))
            return self.up

    def _register(self, op: str, topic: str, kind: str, **options: object) -> None:
        """Sends a subscription or an advertisement now, and again on each new connection."""
        kind = kind if self.version == 1 else kind.replace("/", "/msg/")
        with self._lock:
            self._registrations[op, topic] = {"op": op, "id": f"{op}:{topic}", "topic": topic, "type": kind, **options}
            self.send(self._registrations[op, topic])

    def subscribe(self, topic: str, kind: str, receive: Callable[[Message], None], **options: object) -> None:
        self.ros.on(topic, receive)
        self._register("subscribe", topic, kind, **options)

    def unsubscribe(self, topic: str) -> None:
        with self._lock:
            if registration := self._registrations.pop(("subscribe", topic), None):
                self.send({"op": "unsubscribe", "id": registration["id"], "topic": topic})

    def publisher(self, topic: str, kind: str) -> Callable[[Message], bool]:
        """It is advertised now, since ROS drops what is published before the subscribers have connected."""
        self._register("advertise", topic, kind, queue_size=_QUEUE_SIZE)
        return lambda message: self.send({"op": "publish", "topic": topic, "msg": message})

    def later(self, seconds: float, work: Callable[[], object]) -> None:
        self.ros.call_later(seconds, lambda: None if self._closing else work())

    def duration(self, seconds: float) -> Message:
        """A ROS 1 bridge reads the keys of ROS 2 as zero, and says nothing."""
        keys = ("secs", "nsecs") if self.version == 1 else ("sec", "nanosec")
        return dict(zip(keys, divmod(round(seconds * 1e9), 10**9), strict=True))

    def close(self) -> None:
        """Closes after all that was sent has left. It avoids `terminate()`, after which no link could open again."""
        self._closing = True
        self.ros.call_later(0, self.ros.factory.stopTrying)
        if self.up:
            self.ros.close()
            self._closed.wait(_CLOSE_TIMEOUT)
