"""A plain py_trees program in heedful's viewer. Run it, open the address that it prints, and end it with Ctrl-C."""

import py_trees
from py_trees.common import Access, Status

import heedful

FULL = 100
LOW = 30


class BatteryUser(py_trees.behaviour.Behaviour):
    def __init__(self, name: str, access: Access) -> None:
        super().__init__(name)
        self.blackboard = self.attach_blackboard_client()
        self.blackboard.register_key("battery", access)


class BatteryLow(BatteryUser):
    def update(self) -> Status:
        return Status.SUCCESS if self.blackboard.battery < LOW else Status.FAILURE


class Charge(BatteryUser):
    def update(self) -> Status:
        self.blackboard.battery = min(FULL, self.blackboard.battery + 10)
        self.feedback_message = f"{self.blackboard.battery}% charged"
        return Status.SUCCESS if self.blackboard.battery == FULL else Status.RUNNING


class Sweep(BatteryUser):
    def update(self) -> Status:
        self.blackboard.battery -= 5
        self.feedback_message = "sweeping the hall"
        return Status.RUNNING


py_trees.blackboard.Blackboard.set("battery", FULL)
recharge = py_trees.composites.Sequence("Recharge", memory=True)
recharge.add_children([BatteryLow("Battery low?", Access.READ), Charge("Charge", Access.WRITE)])
root = py_trees.composites.Selector("Cleaner", memory=False, children=[recharge, Sweep("Sweep", Access.WRITE)])
tree = py_trees.trees.BehaviourTree(root)

with heedful.view(tree):
    tree.tick_tock(period_ms=200)
