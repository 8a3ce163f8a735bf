"""A ROS 1 node on Debian's rospy and actionlib: the cell's controllers and sensors, and a small rosbridge before them.

Every message passes through real serialisation and TCPROS. Run as: ros1_node.py CELL_SOCKET WIRING
"""

import base64
import json
import socket
import sys
import threading
from contextlib import suppress
from multiprocessing.managers import BaseManager

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

sys.path.append("/usr/lib/python3/dist-packages")
import actionlib
import genpy
import rospy
from actionlib_msgs.msg import GoalStatus
from genpy.dynamic import generate_dynamic
from genpy.message import get_message_class
from trajectory_msgs.msg import JointTrajectory

RULE = "\n" + "=" * 80 + "\nMSG: "
POINT = "trajectory_msgs/JointTrajectoryPoint"
CODES = "SUCCESSFUL INVALID_GOAL INVALID_JOINTS OLD_HEADER_TIMESTAMP PATH_TOLERANCE_VIOLATED GOAL_TOLERANCE_VIOLATED"
GRIP = "float64 position;float64 effort;bool stalled;bool reached_goal"
# Debian has no control_msgs. The sums are those of the published package, and prove these definitions.
ACTIONS = {
    "FollowJointTrajectory": (
        "trajectory_msgs/JointTrajectory trajectory;JointTolerance[] path_tolerance;JointTolerance[] goal_tolerance;duration goal_time_tolerance",
        ";".join(
            [
                "int32 error_code",
                *(f"int32 {name} = {-i}" for i, name in enumerate(CODES.split())),
                "string error_string",
            ]
        ),
        f"Header header;string[] joint_names;{POINT} desired;{POINT} actual;{POINT} error",
    ),
    "GripperCommand": ("GripperCommand command", GRIP, GRIP),
}
SUMS = {
    "FollowJointTrajectoryActionGoal": "cff5c1d533bf2f82dd0138d57f4304bb",
    "FollowJointTrajectoryActionResult": "c4fb3b000dc9da4fd99699380efcc5d9",
    "GripperCommandActionGoal": "aa581f648a35ed681db2ec0bf7a82bea",
    "GripperCommandActionResult": "143702cb2df0f163c5283cedc5efc6b6",
}


def control_msgs():
    texts = {
        "JointTolerance": "string name;float64 position;float64 velocity;float64 acceleration",
        "GripperCommand": "float64 position;float64 max_effort",
    }
    for name, parts in ACTIONS.items():
        for part, text in zip(("Goal", "Result", "Feedback"), parts, strict=True):
            lead = "GoalID goal_id" if part == "Goal" else "GoalStatus status"
            texts |= {
                name + part: text,
                f"{name}Action{part}": f"Header header;actionlib_msgs/{lead};{name}{part} {part.lower()}",
            }
        texts[f"{name}Action"] = ";".join(
            f"{name}Action{part} action_{part.lower()}" for part in ("Goal", "Result", "Feedback")
        )
    known = "".join(f"{RULE}{kind._type}\n{kind._full_text}" for kind in (JointTrajectory, GoalStatus))
    ours = "".join(f"{RULE}control_msgs/{name}\n" + text.replace(";", "\n") for name, text in texts.items())
    kinds = generate_dynamic("rig/Everything", "bool nothing" + known + ours)
    assert {name: kinds[f"control_msgs/{name}"]._md5sum for name in SUMS} == SUMS
    return kinds


KINDS = control_msgs()


def kind_of(name):
    return KINDS[name] if name.startswith(("control_msgs/", POINT)) else get_message_class(name)


def filled(message, values):
    """As the real bridge does it: an unknown field is an error, but the wrong keys in a duration read as zero."""
    if isinstance(message, genpy.TVal):
        return type(message)(values.get("secs", 0), values.get("nsecs", 0))
    for key, value in values.items():
        kind, _, listed = message._slot_types[message.__slots__.index(key)].partition("[")
        if isinstance(value, dict):
            value = filled(getattr(message, key), value)
        elif listed and kind == "uint8":
            value = base64.b64decode(value)
        elif listed:
            value = [
                filled(kind_of(kind)(), item) if "/" in kind else float("inf") if item is None else item
                for item in value
            ]
        setattr(message, key, value)
    return message


def plain(value):
    if hasattr(value, "__slots__"):
        return {key: plain(getattr(value, key)) for key in value.__slots__}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return base64.b64encode(value).decode() if isinstance(value, bytes) else None if value == float("inf") else value


def converse(connection):
    publishers, subscribers = {}, {}

    def forward(message, topic):
        with suppress(ConnectionClosed):
            connection.send(json.dumps({"op": "publish", "topic": topic, "msg": plain(message)}))

    with suppress(ConnectionClosed):
        for message in map(json.loads, connection):
            op, topic = message["op"], message["topic"]
            if op == "advertise":
                publishers[topic] = rospy.Publisher(topic, kind_of(message["type"]), queue_size=10)
            elif op == "publish":
                publishers[topic].publish(filled(publishers[topic].data_class(), message["msg"]))
            elif op == "unsubscribe":
                subscribers.pop(topic).unregister()
            elif topic not in subscribers:
                subscribers[topic] = rospy.Subscriber(
                    topic, kind_of(message["type"]), forward, topic, buff_size=1 << 22
                )
    for subscriber in subscribers.values():
        subscriber.unregister()


class Controller:
    def __init__(self, cell, name, kind):
        self.cell, self.name, self.goals, self.result = cell, name, {}, KINDS[f"control_msgs/{kind}Result"]
        self.server = actionlib.ActionServer(
            name, KINDS[f"control_msgs/{kind}Action"], self.start, self.cancel, auto_start=False
        )
        self.server.start()

    def start(self, goal):
        if (number := self.cell.start(self.name, plain(goal.get_goal()))) is None:
            goal.set_rejected(self.result(error_code=-1))
        else:
            goal.set_accepted()
            self.goals[goal.get_goal_id().id] = goal, number

    def cancel(self, goal):
        if known := self.goals.get(goal.get_goal_id().id):
            self.cell.cancel(known[1])

    def report(self):
        for name, (goal, number) in list(self.goals.items()):
            if outcome := self.cell.outcome(number):
                end = {"succeeded": goal.set_succeeded, "cancelled": goal.set_canceled, "aborted": goal.set_aborted}
                end[outcome[0]](self.result(**outcome[1]))
                del self.goals[name]


def sense(cell, topic, kind):
    publisher = rospy.Publisher(topic, kind_of(kind), queue_size=1)
    while not rospy.is_shutdown():
        if publisher.get_num_connections() and (values := cell.read(topic)):
            publisher.publish(filled(kind_of(kind)(), values))
        rospy.sleep(0.02 if "JointState" in kind or "Odometry" in kind else 0.15)


def main():
    BaseManager.register("cell")
    manager, wiring = BaseManager(sys.argv[1], b"rig"), json.loads(sys.argv[2])
    manager.connect()
    cell = manager.cell()
    rospy.init_node("cell", disable_rosout=True)
    controllers = [Controller(cell, name, kind) for name, kind in wiring["actions"].items()]
    for topic, kind in wiring["sensors"].items():
        threading.Thread(target=sense, args=[cell, topic, kind], daemon=True).start()
    for topic, kind in wiring["inputs"].items():
        rospy.Subscriber(topic, kind_of(kind), lambda message, topic: cell.write(topic, plain(message)), topic)
    listener = socket.create_server(("127.0.0.1", 0))
    threading.Thread(
        target=serve(converse, sock=listener, compression=None, max_size=None).serve_forever, daemon=True
    ).start()
    print(listener.getsockname()[1], flush=True)
    while not rospy.is_shutdown():
        for controller in controllers:
            controller.report()
        rospy.sleep(0.02)


if __name__ == "__main__":
    main()
