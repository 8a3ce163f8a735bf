"""Parses tagged words into their possible readings as a command: the paper's conceptual structure z."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from learning.language.clauses import clauses_in, is_goal, merged
from learning.language.noun_phrases import Chunk, Phrase, SpatialRelation, chunks
from learning.language.request_filter import NoCommand, screen
from learning.language.resources import VerbWords, Wording, english
from learning.language.tagger import Token

# How well a wording fits a verb, when it is not one that the verb is known by.
_NEW_HEAD = 0.5  # the verb's path is said, with another verb's word
_GUESSED_HEAD = 0.6  # an unknown word that is similar to the verb's
_NO_HEAD = 0.7  # the verb's path is said, with no verb at all
_NO_PATH = 0.25  # a preposition or particle that the verb needs is missing
_STRAY_PATH = 0.05  # for each preposition or particle that the verb does not take

_SIDES = ("left", "right", "front", "back")
_LEAST_FIT = 0.02  # a verb that fits worse is dropped
Nearness = Callable[[str], Mapping[str, float]]


@dataclass(frozen=True)
class Reading:
    """`verbs` holds the probability of these words for each verb. None is a phrase that was left out."""

    verbs: Mapping[str, float]
    thing: Phrase | None
    landmark: Phrase | None
    order: str = "MT"  # of the motion's word, the thing and the landmark
    side: SpatialRelation | None = None  # of the landmark, to put the thing on
    view: str = ""

    @property
    def phrases(self) -> list[Phrase]:
        return [phrase for phrase in (self.thing, self.landmark) if phrase]


def _order(parts: list[Chunk], head: Token | None, thing: Phrase | None, landmark: Phrase | None) -> str:
    return "".join(
        letter for part in parts for letter, role in zip("MTL", (head, thing, landmark), strict=True) if part is role
    )


def _side_by_side(parts: list[Chunk], one: Phrase, other: Phrase) -> bool:
    """Whether two phrases are adjacent with no function words, as in "place-on cup box".

    Then either may be the landmark.
    """
    return not (one.determined or other.determined) and any(
        {id(a), id(b)} == {id(one), id(other)} for a, b in pairwise(parts)
    )


def _settles(places: list[tuple[Token, Phrase]], readings: list[Reading]) -> bool:
    """Whether the places can only be destinations.

    In "take the cup on the box", the place may instead say where the cup is.
    """
    static = any(preposition.text in ("on", "in", "from") for preposition, _ in places)
    return not static and any(max(reading.verbs.values()) == 1 for reading in readings)


def _roles(
    places: list[tuple[Token, Phrase]], goal: int | None, moved: Phrase | None, nested: bool
) -> tuple[Phrase | None, Phrase | None]:
    landmark = None
    for index, (preposition, phrase) in enumerate(places):
        if index == goal:
            landmark = phrase
        elif landmark:
            landmark = landmark.qualified(preposition, phrase, nested)
        else:
            moved = (moved or Phrase(pronoun=True)).qualified(preposition, phrase, nested)
    return moved, landmark


def _viewpoints(reading: Reading) -> list[Reading]:
    """A reading for each viewpoint that a bare "left" or "behind" may be from.

    A stated viewpoint, as in "my left", applies to the whole command.
    """
    places = [place for phrase in reading.phrases for each in phrase.everything() for place in each.places]
    places += [reading.side] if reading.side else []
    if not any(not place.view and place.kind.removesuffix("most") in _SIDES for place in places):
        return [reading]
    stated = [
        place.view for place in places if place.view and place.kind.removesuffix("most") in ("view", "left", "right")
    ]
    return [replace(reading, view=view) for view in stated[:1] or ("robot", "person")]


class Grammar:
    def __init__(self, verbs: Mapping[str, VerbWords], nouns: frozenset[str], near_heads: Nearness) -> None:
        self._nouns = nouns
        self._near_heads = near_heads
        self._wordings = [(verb, wording) for verb, words in verbs.items() for wording in words.wordings]
        self.heads = (
            {head for _, wording in self._wordings for head in wording.heads} | english().preludes | english().searches
        )

    def read(self, tokens: list[Token]) -> list[Reading]:
        """Raises NoCommand."""
        parts = chunks(screen(tokens), self._nouns)
        clause, thing = merged(clauses_in(parts))
        head = clause.head.value if clause.head else None
        heads = {} if head is None else {head: 1.0} if head in self.heads else self._near_heads(head)
        if head and not heads:
            raise NoCommand(f"I do not know how to {head}.", garbled=True)
        readings: list[Reading] = []
        # Any one of the places may be the landmark. The others then describe the phrase, or the anchor, before them.
        for goal in (*(index for index, (word, _) in enumerate(clause.places) if is_goal(word)), None):
            if goal is None and _settles(clause.places, readings):
                break
            word, said = (None, None) if goal is None else clause.places[goal]
            side = SpatialRelation.of(word) if word and SpatialRelation.of(word).kind in _SIDES else None
            paths = clause.particles | ({"near" if side else word.value} - {""} if word else set())
            taken = (
                {verb for reading in readings for verb, fit in reading.verbs.items() if fit == 1}
                if goal is None
                else ()
            )
            verbs = {verb: fit for verb, fit in self._verbs(head, heads, paths).items() if verb not in taken}
            if head is None and not paths and thing and self._nouns & set(thing.words):
                verbs = {"raise": _NO_PATH}  # "the green block nearest to you"
            order = _order(parts, clause.head, thing, said)
            roles = (
                dict.fromkeys(_roles(clause.places, goal, thing, nested) for nested in (False, True)) if verbs else ()
            )
            readings += [Reading(verbs, moved, landmark, order, side) for moved, landmark in roles]
            if verbs and said and thing and _side_by_side(parts, thing, said):
                readings.append(Reading(verbs, said, thing, order.translate(str.maketrans("TL", "LT")), side))
        if not readings:
            raise NoCommand("I did not hear what to do.", garbled=True)
        readings = [reading for reading in readings if max(reading.verbs.values()) == 1] or readings
        return [viewed for reading in readings for viewed in _viewpoints(reading)]

    def _verbs(self, head: str | None, heads: Mapping[str, float], paths: set[str]) -> dict[str, float]:
        fits: dict[str, float] = {}
        for verb, wording in self._wordings:
            if (fit := self._fit(wording, head, heads, paths)) > _LEAST_FIT:
                fits[verb] = max(fit, fits.get(verb, 0))
        # If any verb fits exactly, the partial fits are dropped.
        return {verb: fit for verb, fit in fits.items() if fit == 1} or fits

    def _fit(self, wording: Wording, head: str | None, heads: Mapping[str, float], paths: set[str]) -> float:
        has_path = bool(paths & wording.needs)
        if head is None:
            fit = _NO_HEAD * has_path
        elif head not in self.heads:
            fit = _GUESSED_HEAD * max((near for known, near in heads.items() if known in wording.heads), default=0)
        else:
            fit = 1.0 if head in wording.heads else _NEW_HEAD * has_path
        if wording.needs and not has_path:
            fit *= _NO_PATH
        return fit * _STRAY_PATH ** len(paths - wording.needs - wording.allows)
