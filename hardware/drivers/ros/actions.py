"""A ROS action whose goals are handles. ROS 1 uses five topics for it, and ROS 2's bridge its own operations."""

import uuid
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

import roslibpy

from hardware.drivers.ros.bridge import Bridge, Message
from hardware.runtime.errors import Fault
from hardware.runtime.jobs import resolve

_ROS1_SUCCEEDED = 3
_ROS2_SUCCEEDED = 4  # in ROS 1, this status is an abort
_CANCEL_INTERVAL = 0.1  # seconds
_MOST_CANCELS = 20
Judge = Callable[[bool, Message], str | None]  # from whether the goal succeeded and its result, to what went wrong


class Action:
    def __init__(self, bridge: Bridge, name: str, kind: str, feedback: Callable[[Message], None] | None = None) -> None:
        self._bridge = bridge
        self._feedback = feedback or (lambda _: None)
        self._pending: dict[str, Callable[[bool, Message], None]] = {}
        if bridge.version == 2:
            self._client = roslibpy.ActionClient(bridge.ros, name, f"control_msgs/action/{kind}")
            return
        self._goal = bridge.publisher(f"{name}/goal", f"control_msgs/{kind}ActionGoal")
        self._cancel = bridge.publisher(f"{name}/cancel", "actionlib_msgs/GoalID")
        bridge.subscribe(f"{name}/result", f"control_msgs/{kind}ActionResult", self._ros1_result)
        if feedback:
            bridge.subscribe(
                f"{name}/feedback", f"control_msgs/{kind}ActionFeedback", lambda m: feedback(m["feedback"])
            )

    def send(self, goal: Message, judge: Judge) -> Future[None]:
        """Raises Fault if the link is down. The result belongs to this goal alone."""
        motion: Future[None] = Future()

        def end(succeeded: bool, result: Message) -> None:
            reason = judge(succeeded, result)
            resolve(motion, Fault(reason) if reason else None)

        send_goal = self._ros2_goal if self._bridge.version == 2 else self._ros1_goal
        name = self._bridge.at_once(partial(send_goal, goal, end))
        motion.add_done_callback(lambda _: self._repeat_cancel(name, _MOST_CANCELS) if motion.cancelled() else None)
        return motion

    def _ros1_goal(self, goal: Message, end: Callable[[bool, Message], None]) -> str:
        self._pending[name := f"heedful-{uuid.uuid4()}"] = end
        self._goal({"goal_id": {"id": name}, "goal": goal})
        return name

    def _ros1_result(self, message: Message) -> None:
        if end := self._pending.pop(message["status"]["goal_id"]["id"], None):
            end(message["status"]["status"] == _ROS1_SUCCEEDED, message["result"])

    def _ros2_goal(self, goal: Message, end: Callable[[bool, Message], None]) -> str:
        def answered(answer: Message) -> None:
            values = answer["values"] if isinstance(answer["values"], dict) else {}  # or an error's text
            if self._bridge.at_once(lambda: self._pending.pop(name, None)):  # this waits until the goal has its name
                end(answer["status"].value == _ROS2_SUCCEEDED and isinstance(answer["values"], dict), values)

        name: str = self._client.send_goal(roslibpy.Goal(goal), answered, self._feedback, answered)
        self._client.wait_results.clear()  # it would keep an event for each goal for ever
        self._pending[name] = end
        return name

    def _repeat_cancel(self, name: str, tries: int) -> None:
        """Repeats a cancel until the goal is answered, since ROS drops a cancel that arrives before its goal.

        While the link is down, no try is used up.
        """
        if name not in self._pending or not tries:
            self._pending.pop(name, None)
            return
        with suppress(Fault):
            is_ros2 = self._bridge.version == 2
            self._bridge.at_once(lambda: self._client.cancel_goal(name) if is_ros2 else self._cancel({"id": name}))
            tries -= 1
        self._bridge.later(_CANCEL_INTERVAL, lambda: self._repeat_cancel(name, tries))

    @property
    def idle(self) -> bool:
        return not self._pending
