"""What each leaf really does to the blackboard, against what it declares."""

from collections import defaultdict, deque
from dataclasses import fields, is_dataclass

import pytest

from behaviours.nodes.leaves import Condition, Leaf
from behaviours.state.blackboard import Board
from learning.concepts.concept import Concept
from tests.support.talks import sentences

SECTIONS = ("hearing", "speech", "dialogue", "overhearing", "scene", "motion")


def snapshot(value, depth=2):
    """Deep enough for the exchange within the dialogue's section. Its events are no state."""
    if depth and is_dataclass(value):
        return [snapshot(getattr(value, each.name), depth - 1) for each in fields(value) if each.name != "events"]
    return (
        [id(item) for item in value] if isinstance(value, deque | list) else [id(value), value][isinstance(value, int)]
    )


@pytest.fixture
def undeclared(start, monkeypatch):
    """A robot whose leaves are watched, and what they did without declaring it."""
    person = start("red cup", "green box", "blue box", dry_run=False)
    board, found, reads = person.robot.board, defaultdict(set), []

    def reading(self, name):
        reads.append(name)
        return object.__getattribute__(self, name)

    def emitting(self, event, emit=Board.emit):
        length = len(reads)
        emit(self, event)
        del reads[length:]

    def watched(leaf, method):
        def call(*arguments):
            before = {name: snapshot(vars(board)[name]) for name in SECTIONS}
            reads.clear()
            result = method(*arguments)
            read = set(reads) & set(SECTIONS)
            written = {name for name in SECTIONS if snapshot(vars(board)[name]) != before[name]}
            found[leaf.name] |= {f"reads {name}" for name in read - {*leaf.reads, *leaf.writes}}
            found[leaf.name] |= {f"writes {name}" for name in written - set(leaf.writes)}
            return result

        return call

    monkeypatch.setattr(Board, "__getattribute__", reading)
    monkeypatch.setattr(Board, "emit", emitting)
    for leaf in (node for node in person.robot.root.iterate() if isinstance(node, Leaf)):
        for name in ("initialise", "update", "terminate"):
            setattr(leaf, name, watched(leaf, getattr(leaf, name)))
    return person, found


def test_a_leaf_touches_only_the_sections_that_it_declares(undeclared, voice):
    person, found = undeclared
    person.robot.parts.mind.learn([Concept(name="laying", keywords=("plate", "fork", "spoon"), reaction="approach")])
    person.tell("put the cup on the box")
    person.tell("the green one", then={"after": 0.3, "say": "Robot, wait"})
    person.tell("go on", then={"after": 0.3, "stop": True})
    for text in ("reset", "park your arm", "lift the shiny cup"):
        person.tell(text)
    person.hear(voice.synthesise("No."))
    for text in ("never mind", "turn the cup", "switch on the light", "this is a zorp", "never mind", "forget that"):
        person.tell(text)
    for sentence in sentences("table setting")[:4]:
        person.send(say=sentence)
    person.send(wait=35)
    assert len(found) > 60
    assert not {name: faults for name, faults in found.items() if faults}


def test_a_node_that_is_named_as_a_question_is_a_condition(start):
    for node in start().robot.root.iterate():
        assert node.name.endswith("?") == isinstance(node, Condition), node.name
        assert not (isinstance(node, Condition) and node.writes)
