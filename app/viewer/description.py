"""The structure of a tree, as plain JSON values. A node is known by its index in the flattened tree."""

import gc
from itertools import islice
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.blackboard import Client
from py_trees.composites import Composite, Parallel, Selector, Sequence
from py_trees.decorators import Decorator

from app.viewer.values import as_text

_MOST_ATTRIBUTES = 1000
_KINDS = (
    (Parallel, "parallel"),
    (Selector, "selector"),
    (Sequence, "sequence"),
    (Composite, "composite"),
    (Decorator, "decorator"),
)


def kind_of(node: Behaviour) -> str:
    return next((name for base, name in _KINDS if isinstance(node, base)), "leaf")


def flattened(root: Behaviour) -> list[Behaviour]:
    """Each node comes before its children."""
    nodes = []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        nodes.append(node)
        waiting += node.children[::-1]
    return nodes


def described(nodes: list[Behaviour]) -> list[dict[str, Any]]:
    """A child that another thread added after the tree was flattened is left out."""
    indices = {id(node): index for index, node in enumerate(nodes)}
    return [
        {
            "name": as_text(node.name),
            "kind": kind_of(node),
            "children": [indices[id(child)] for child in list(node.children) if id(child) in indices],
            **_keys_of(node),
        }
        for node in nodes
    ]


def _keys_of(node: Behaviour) -> dict[str, list[str]]:
    """What the node reads and writes: the keys of its blackboard clients, and those that it declares itself."""
    reads = _declared(node, "reads")
    writes = _declared(node, "writes")
    # Many behaviours keep a client in an attribute without attaching it.
    clients = [value for value in [*node.blackboards, *_attribute_values(node)] if isinstance(value, Client)]
    for client in clients:
        reads |= {client.remappings.get(key, key) for key in client.read.copy()}
        writes |= {client.remappings.get(key, key) for key in client.write | client.exclusive}
    return {field: sorted(keys) for field, keys in (("reads", reads), ("writes", writes)) if keys}


def _attribute_values(node: Behaviour) -> list[object]:
    """`vars(node)` would make CPython build the node's dict, which slows all its later ticks by a seventh.

    The garbage collector lists the values themselves, or that dict if it exists already.
    """
    values: list[object] = []
    for referent in gc.get_referents(node):
        values += islice(referent.values(), _MOST_ATTRIBUTES) if type(referent) is dict else [referent]
    return values


def _declared(node: Behaviour, attribute: str) -> set[str]:
    """A user's behaviour may have an attribute of that name for another purpose, such as a counter."""
    keys = getattr(node, attribute, ())
    return {key for key in keys if isinstance(key, str)} if isinstance(keys, tuple) else set()
