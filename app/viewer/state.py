"""What a page shows, as named parts. Only the parts that change are sent or recorded."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard
from py_trees.common import Status

from app.viewer.description import described, flattened
from app.viewer.values import as_text, short_repr

State = dict[str, Any]
MOST_KEYS = 1000
_LETTERS = {id(status): status.value[0] for status in Status}  # by id, since hashing an enum is slow
_IMMUTABLE = (bool, int, float, str, bytes, type(None))


def changes(before: State, now: State) -> State:
    return {
        key: value
        for key, value in now.items()
        if key not in before or (before[key] is not value and before[key] != value)
    }


def status_letters(statuses: Iterable[Status]) -> str:
    return "".join([_LETTERS.get(id(status), "I") for status in statuses])


class Structure:
    """The nodes of a tree at one moment, with their description."""

    def __init__(self, root: Behaviour) -> None:
        self._registrations = _registrations()
        self.nodes = flattened(root)
        self.description = described(self.nodes)
        self._names = [node.name for node in self.nodes]
        self._children = [[self.nodes[index] for index in node["children"]] for node in self.description]

    def matches(self, root: Behaviour) -> bool:
        return (
            root is self.nodes[0]
            and [node.children for node in self.nodes] == self._children
            and [node.name for node in self.nodes] == self._names
            and _registrations() == self._registrations
        )


def _registrations() -> list[tuple[int, int, int]]:
    """It changes when a blackboard client registers a key, which many do as late as in `setup`."""
    return [(len(key.read), len(key.write), len(key.exclusive)) for key in list(Blackboard.metadata.values())]


@dataclass(frozen=True)
class Snapshot:
    """It is quick to take. Another thread can turn it into a state later."""

    structure: Structure
    statuses: list[Status]
    feedback: list[str]

    def state(self) -> State:
        notes = {index: as_text(note) for index, note in enumerate(self.feedback) if type(note) is not str or note}
        return {"tree": self.structure.description, "status": status_letters(self.statuses), "notes": notes}


class TreeReader:
    """Takes snapshots of a tree whose structure may change. Any thread may use it."""

    def __init__(self, root: Behaviour) -> None:
        self.root = root
        self.structure = Structure(root)
        self._lock = threading.Lock()

    def snapshot(self) -> Snapshot:
        with self._lock:
            if not self.structure.matches(self.root):
                self.structure = Structure(self.root)
            structure = self.structure
        statuses = [node.status for node in structure.nodes]
        feedback = [node.feedback_message for node in structure.nodes]
        return Snapshot(structure, statuses, feedback)


class BlackboardReader:
    """py_trees' blackboard as texts. It bypasses the clients, so it adds nothing to the activity stream."""

    def __init__(self) -> None:
        self._values: dict[str, object] = {}
        self._texts: dict[str, str] = {}

    def state(self) -> State:
        storage = Blackboard.storage.copy()
        texts = {}
        immutable = {}
        for key, value in islice(storage.items(), MOST_KEYS):
            unchanged = key in self._values and self._values[key] is value
            texts[key] = self._texts[key] if unchanged else short_repr(value)
            if type(value) in _IMMUTABLE:
                immutable[key] = value
        self._values = immutable
        self._texts = texts
        return {"blackboard": texts, "keys left out": len(storage) - len(texts)}
