"""Debian's rosmaster and the cell's node, on loopback. The cell itself stays in this process."""

import json
import os
import socket
import subprocess
import sys
import threading
from multiprocessing.managers import BaseManager
from pathlib import Path

import psutil

from tests.support.pulse import until
from tests.support.rig.cell import ARM, GRIPPER, HEAD, SENSORS

WIRING = {
    "actions": {ARM: "FollowJointTrajectory", HEAD: "FollowJointTrajectory", GRIPPER: "GripperCommand"},
    "sensors": SENSORS,
    "inputs": {"/cmd_vel": "geometry_msgs/Twist", "/commands": "std_msgs/String", "/events": "std_msgs/String"},
}


def listening(process):
    return {each.laddr.ip for each in psutil.Process(process.pid).net_connections() if each.status == "LISTEN"}


class Bridge1:
    def __init__(self, cell, folder):
        manager = type("Manager", (BaseManager,), {})
        manager.register("cell", lambda: cell)
        threading.Thread(target=manager(str(folder / "cell"), b"rig").get_server().serve_forever, daemon=True).start()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        names = {"ROS_MASTER_URI": f"http://127.0.0.1:{port}", "ROS_IP": "127.0.0.1", "ROS_HOSTNAME": "127.0.0.1"}
        environment = {**os.environ, **names, "ROS_HOME": str(folder)}
        self._processes = [subprocess.Popen(["rosmaster", "--core", "-p", str(port)], env=environment)]
        try:
            until(lambda: listening(self._processes[0]))
            node = [sys.executable, Path(__file__).with_name("ros1_node.py"), folder / "cell", json.dumps(WIRING)]
            self._processes.append(subprocess.Popen(node, env=environment, stdout=subprocess.PIPE))
            self.port = int(self._processes[1].stdout.readline())
            assert {address for process in self._processes for address in listening(process)} == {"127.0.0.1"}
        except BaseException:
            self.close()
            raise

    def pump(self):
        """The node works by itself."""

    def close(self):
        for process in self._processes:
            process.kill()
            process.communicate()
