"""A user's value as a short text, however large or unprintable the value is."""

import dataclasses
import reprlib
import time
from itertools import islice
from typing import Any

LONGEST_TEXT = 300
_MOST_ITEMS = 10
_DEEPEST = 3
_SLOW_SECONDS = 0.05
_CONTAINERS = (dict, list, tuple, set, frozenset)


class _ShortRepr(reprlib.Repr):
    """It reads only the first items of a container, where reprlib would sort a whole set or dict."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = _DEEPEST
        self.maxlist = self.maxtuple = self.maxdeque = self.maxdict = self.maxset = self.maxfrozenset = _MOST_ITEMS
        self.maxstring = LONGEST_TEXT
        self._slow_types: set[type] = set()

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        return super().repr_dict(dict(islice(x.items(), _MOST_ITEMS + 1)), level)

    def repr_set(self, x: set[Any], level: int) -> str:
        return super().repr_set(set(islice(x, _MOST_ITEMS + 1)), level)

    def repr_frozenset(self, x: frozenset[Any], level: int) -> str:
        return super().repr_frozenset(frozenset(islice(x, _MOST_ITEMS + 1)), level)

    def repr_instance(self, x: Any, level: int) -> str:
        kind = type(x)
        if isinstance(x, bytes | bytearray):
            return repr(x[:LONGEST_TEXT])
        if dataclasses.is_dataclass(kind):
            names = [field.name for field in dataclasses.fields(kind) if field.repr]
            return self._with_attributes(x, names, level)
        if isinstance(x, tuple) and hasattr(x, "_fields"):
            return self._with_attributes(x, list(x._fields), level)
        for base in _CONTAINERS:
            if isinstance(x, base):
                return f"{kind.__name__}({getattr(self, f'repr_{base.__name__}')(x, level)})"
        if not any("__repr__" in vars(base) for base in kind.__mro__[:-1]):  # only that of `object`
            names = [name for name in list(getattr(x, "__dict__", ())) if not name.startswith("_")]
            return self._with_attributes(x, names, level)
        return self._own_repr(x)

    def _with_attributes(self, value: object, names: list[str], level: int) -> str:
        shown = names[:_MOST_ITEMS] if level > 0 else []
        parts = [f"{name}={self.repr1(getattr(value, name), level - 1)}" for name in shown]
        if len(shown) < len(names):
            parts.append("...")
        return f"{type(value).__name__}({', '.join(parts)})"

    def _own_repr(self, value: object) -> str:
        """A type whose `__repr__` was slow once is not asked again."""
        kind = type(value)
        if kind in self._slow_types:
            return f"<{kind.__name__}: too slow to print>"
        start = time.perf_counter()
        try:
            return repr(value)[: LONGEST_TEXT + 1]
        finally:
            # The built-in types that reach here, such as float, seem slow only when the machine is busy.
            if time.perf_counter() - start > _SLOW_SECONDS and kind.__module__ != "builtins":
                self._slow_types.add(kind)


_REPR = _ShortRepr()


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"


def short_repr(value: object) -> str:
    try:
        return _shortened(repr(value) if type(value) in (float, bool) else _REPR.repr(value))
    except Exception as error:  # its `__repr__` raised, or another thread changed it meanwhile
        return f"<{type(value).__name__}: printing it raised {type(error).__name__}>"


def as_text(value: object) -> str:
    """For names and feedback messages, which should be strings but need not be."""
    return _shortened(value) if isinstance(value, str) else short_repr(value)
