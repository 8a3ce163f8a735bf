"""A ROS action as handles. ROS 1 has five topics for it, and ROS 2's bridge has operations of its own."""

import uuid
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

import roslibpy

from hardware.drivers.ros.bridge import Bridge, Message
from hardware.runtime.errors import Fault
from hardware.runtime.jobs import resolve

_ROS1_SUCCEEDED, _ROS2_SUCCEEDED = 3, 4  # 4 is an abort in ROS 1
_AGAIN, _MOST_CANCELS = 0.1, 20
Judge = Callable[[bool, Message], str | None]  # from whether the goal succeeded and its result, to what went wrong


class Action:
    def __init__(self, bridge: Bridge, name: str, kind: str, feedback: Callable[[Message], None] | None = None) -> None:
        self._bridge, self._feedback = bridge, feedback or (lambda _: None)
        self._open: dict[str, Callable[[bool, Message], None]] = {}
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

        name = self._bridge.at_once(
            partial(self._ros2_goal if self._bridge.version == 2 else self._ros1_goal, goal, end)
        )
        motion.add_done_callback(lambda _: self._insist(name, _MOST_CANCELS) if motion.cancelled() else None)
        return motion

    def _ros1_goal(self, goal: Message, end: Callable[[bool, Message], None]) -> str:
        self._open[name := f"heedful-{uuid.uuid4()}"] = end
        self._goal({"goal_id": {"id": name}, "goal": goal})
        return name

    def _ros1_result(self, message: Message) -> None:
        if end := self._open.pop(message["status"]["goal_id"]["id"], None):
            end(message["status"]["status"] == _ROS1_SUCCEEDED, message["result"])

    def _ros2_goal(self, goal: Message, end: Callable[[bool, Message], None]) -> str:
        def answered(answer: Message) -> None:
            values = answer["values"] if isinstance(answer["values"], dict) else {}  # or an error's text
            if self._bridge.at_once(lambda: self._open.pop(name, None)):  # this waits until the goal has its name
                end(answer["status"].value == _ROS2_SUCCEEDED and isinstance(answer["values"], dict), values)

        name: str = self._client.send_goal(roslibpy.Goal(goal), answered, self._feedback, answered)
        self._client.wait_results.clear()  # it would keep an event for each goal for ever
        self._open[name] = end
        return name

    def _insist(self, name: str, tries: int) -> None:
        """A cancel that overtakes its goal is dropped, so it is repeated until the goal is answered. While the link
        is down it waits."""
        if name not in self._open or not tries:
            self._open.pop(name, None)
            return
        with suppress(Fault):
            two = self._bridge.version == 2
            self._bridge.at_once(lambda: self._client.cancel_goal(name) if two else self._cancel({"id": name}))
            tries -= 1
        self._bridge.later(_AGAIN, lambda: self._insist(name, tries))

    @property
    def idle(self) -> bool:
        return not self._open
