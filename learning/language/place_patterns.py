"""Rewrites the many ways to say where something is as single marker words, before tagging.

"@" marks a place by itself ("on my left"), and "@@" a relation that takes an anchor ("to the left of"). Each is
followed by a kind, and by whose viewpoint it is if that was said: "@left:person". No typed word can hold an "@".
"""

import re
from collections.abc import Callable, Container
from functools import partial

_ORDINALS = ["first|1st", "second|2nd", "third|3rd", "fourth|4th", "fifth|5th", "sixth|6th"]
_COUNTS = ["two|2|both|couple of", "three|3|few|several", "four|4"]
_VIEWS = {"my": "person", "me": "person", "myself": "person", "your": "robot", "you": "robot", "yourself": "robot"}
_SIDES = {"center": "middle", "centre": "middle", "upper": "top", "lower": "bottom", "rear": "back"}
_WHO = r"(?P<who>you|yourself|me|myself)"
_WHOSE = r"(?P<who>the|my|your)"
_WHOLE = (
    r"(?: (?:of|in) (?:the|this|those|these|all the) (?:table|group|grouping|cluster|arrangement|pile|bunch|row|rest))?"
)
_HAND = r"(?: hand)?(?: (?:side|part|portion|half|edge|corner|end))?"
_FAR = r"(?:furthest|farthest|most distant)"
_NEAR = r"(?:closest|nearest)"
_SIDE = r"(?P<side>left|right|top|bottom|front|back|rear|upper|lower|middle|center|centre)"


def _mark(kind: str, match: re.Match[str]) -> str:
    return f"{kind}:{_VIEWS.get(match.groupdict().get('who') or '', '')}"


def _side(match: re.Match[str]) -> str:
    """A preposition puts the place after its thing. Without one it is an adjective, and keeps its determiner."""
    side = _SIDES.get(match["side"], match["side"])
    groups = match.groupdict()
    extreme = groups.get("most") or groups.get("far") or not groups.get("at") or groups["at"] == "from"
    determiner = "the " if groups.get("who") and not groups.get("at") else ""
    return determiner + _mark(f"@{side}most" if extreme else f"@{side}", match)


_Rule = tuple[str, str | Callable[[re.Match[str]], str]]
_RULES: list[_Rule] = [
    (rf"from {_WHOSE} (?:point of view|perspective|view|viewpoint|side|position)", "@view"),
    (r"by itself|on its own|(?:(?<=is )|(?<=stands )|all )alone|isolated|lone", "@alone"),
    (r"(?:separated?|apart|(?<=is )away) from (?:the|all(?: the)?) (?:rest|others|other(?: ~\w+)+)", "@alone"),
    (rf"{_NEAR}(?P<said>(?: ~\w+)+) to {_WHO}", lambda m: _mark("@frontmost", m) + m["said"]),
    (rf"{_FAR}(?P<said>(?: ~\w+)+)(?: away)? from {_WHO}", lambda m: _mark("@backmost", m) + m["said"]),
    (rf"(?:{_NEAR}|closer|nearer|(?:most )?near|close|next)(?: one)?(?: to)? {_WHO}", "@frontmost"),
    (rf"(?:right |directly )?in front of {_WHO}", "@frontmost"),
    (rf"(?:{_FAR}|farther|further|far)(?: one)?(?: away| back| out)? (?:from|to) {_WHO}", "@backmost"),
    (rf"(?<!away )from {_WHO}", "@frontmost"),
    (
        rf"(?:(?:to|on|at) {_WHOSE} )?(?:immediate )?(?P<side>left|right){_HAND} of"
        r"(?! the (?:table|group|cluster|pile|arrangement))(?= (?!you\b|me\b))",
        lambda m: _mark(f"@@{m['side']}", m),
    ),
    (
        rf"(?:(?P<most>{_FAR}|{_NEAR}|most|all the way) (?:away |over )?)?(?P<at>on|to|at|in|from|towards?|near) "
        rf"{_WHOSE} (?P<far>far |very |extreme )?{_SIDE}(?: ?most)?{_HAND}{_WHOLE}"
        r"(?! (?:of|side|hand|part|most|left|right|one)\b| ~)",
        _side,
    ),
    (rf"(?:{_WHOSE} )?(?P<most>{_FAR} |far )?{_SIDE} ?most{_HAND}", _side),
    (rf"(?:{_WHOSE} )?(?P<most>{_FAR}|far|most) {_SIDE}{_HAND}", _side),
    (rf"{_WHOSE} (?:very )?{_SIDE}{_HAND}{_WHOLE}(?! (?:of|arm)\b)", _side),
    (r"(?<=most: )(?P<side>left|right)", lambda m: f"@{m['side']}:"),
    (rf"{_NEAR}(?: one)? to", "@@nearest"),
    (rf"{_FAR}(?: away)? from", "@@furthest"),
    (_NEAR, lambda _: "@frontmost:robot"),  # to whoever has to reach it
    (rf"{_FAR}(?: away| back)?", lambda _: "@backmost:robot"),
    (r"(?:right )?in front of", "@@front"),
    (r"(?:right )?(?:behind|in back of)", "@@back"),
    (r"(?:right )?(?:below|beneath|under|underneath)", "@@bottom"),
    (r"(?:in |sandwiched )?between|in the middle of|surrounded by|among|amongst", "@@between"),
    (r"touching|touches", "@@touching"),
    (r"(?:group|cluster|pair|row) of", "@group"),
    *((rf"(?<=the )(?:{forms})|(?:{forms})(?= @| from| in| one| ~)", f"@{n}") for n, forms in enumerate(_ORDINALS, 1)),
    (r"(?<=the )last", "@backmost"),
    *((rf"(?:{forms})(?! degrees)", f"@x{count}") for count, forms in enumerate(_COUNTS, 2)),
    (r"other(?= ~| one)|another", "@other"),
]
_COMPILED = [
    (re.compile(rf"(?<![\w@:])(?:{pattern})(?![\w:])"), result if callable(result) else partial(_mark, result))
    for pattern, result in _RULES
]


def folded(words: list[str], describing: Container[str]) -> list[str]:
    """`describing` are the words that can follow an adjective: "on the left box" is not "on the left"."""
    # A tilde before each lets a pattern look ahead for one.
    text = " ".join(f"~{word}" if word in describing and word != "one" else word for word in words)
    for pattern, mark in _COMPILED:
        text = pattern.sub(mark, text)
    return text.replace("~", "").split()
