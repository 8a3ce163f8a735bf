from collections import defaultdict, namedtuple
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.viewer import values
from app.viewer.values import LONGEST_TEXT, short_repr


@dataclass
class Cloud:
    points: object


class Plain:
    def __init__(self):
        self.speed = 2
        self._secret = 1


class Unprintable:
    def __repr__(self):
        raise RuntimeError("dictionary changed size during iteration")


@given(
    st.recursive(
        st.none() | st.floats() | st.integers() | st.text() | st.binary(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.integers(), inner) | st.builds(Cloud, inner),
        max_leaves=15,
    )
)
def test_any_value_prints_briefly(value):
    text = short_repr(value)
    assert 0 < len(text) <= LONGEST_TEXT + 1
    assert "printing it raised" not in text


@pytest.mark.parametrize(
    "wrap", [list, Cloud, namedtuple("Pair", "x"), lambda items: defaultdict(int, enumerate(items))]
)
def test_the_far_end_of_a_large_value_is_never_read(wrap):
    assert "0, 0" in short_repr(wrap([0] * 100 + [Unprintable()])).replace(", 1: 0", ", 0")


def test_awkward_values():
    circle = []
    circle.append(circle)
    assert short_repr(circle) == "[[[[...]]]]"
    assert short_repr(Plain()) == "Plain(speed=2)"
    assert short_repr(Unprintable()) == "<Unprintable: printing it raised RuntimeError>"
    assert len(short_repr(10**10_000)) <= LONGEST_TEXT + 1


def test_a_slow_repr_is_called_once(monkeypatch):
    class Slow:
        def __repr__(self):
            return "slow"

    monkeypatch.setattr(values, "_SLOW_SECONDS", -1)
    assert [short_repr(Slow()), short_repr(Slow())] == ["slow", "<Slow: too slow to print>"]
