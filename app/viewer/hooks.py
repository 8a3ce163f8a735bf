"""Hooks on single behaviours. A hook shadows a method on one object, and leaves the class as it is."""

from collections.abc import Callable
from typing import Any

from py_trees.behaviour import Behaviour


class Hook:
    """Calls of `node.method()` go to `wrapper(original)` until the hook is removed."""

    def __init__(self, node: Behaviour, method: str, wrapper: Callable[[Callable[[], Any]], Any]) -> None:
        self.node = node
        self._method = method
        self._shadowed = vars(node).get(method)
        self._active = True
        original = getattr(node, method)
        self._replacement = lambda: wrapper(original) if self._active else original()
        vars(node)[method] = self._replacement

    def remove(self) -> None:
        """If someone has wrapped the method again since, their wrapper stays and this hook only passes calls on."""
        self._active = False
        attributes = vars(self.node)
        if attributes.get(self._method) is not self._replacement:
            return
        if self._shadowed is None:
            del attributes[self._method]
        else:
            attributes[self._method] = self._shadowed


class Breakpoints:
    """Calls `reached` as a marked node begins, before its `initialise`."""

    def __init__(self, reached: Callable[[Behaviour], None]) -> None:
        self._reached = reached
        self._hooks: dict[int, Hook] = {}

    def toggle(self, nodes: list[Behaviour], index: int) -> None:
        if not 0 <= index < len(nodes):
            return
        node = nodes[index]

        def begin(initialise: Callable[[], None]) -> None:
            self._reached(node)
            initialise()

        if hook := self._hooks.pop(id(node), None):
            hook.remove()
        else:
            self._hooks[id(node)] = Hook(node, "initialise", begin)

    def indices(self, nodes: list[Behaviour]) -> list[int]:
        return [index for index, node in enumerate(nodes) if id(node) in self._hooks]

    def clear(self) -> None:
        while self._hooks:
            _, hook = self._hooks.popitem()
            hook.remove()
