"""From tagged words to the ways in which they can be read as a command: the paper's conceptual structure z."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from learning.english import VerbWords, Wording, english
from learning.phrases import Chunk, Phrase, chunks
from learning.tagging import Role, Token

# How well a wording fits a verb, when it is not one that the verb is known by.
_NEW_HEAD, _GUESSED_HEAD, _NO_HEAD, _NO_PATH, _STRAY_PATH = 0.5, 0.6, 0.7, 0.25, 0.05
_VERBS = (Role.HEAD, Role.INFLECTED)

Nearness = Callable[[str], Mapping[str, float]]


@dataclass(frozen=True)
class Reading:
    """`verbs` holds the probability of these words for each verb. None is a phrase that was left out."""

    verbs: Mapping[str, float]
    thing: Phrase | None
    landmark: Phrase | None
    order: str = "MT"  # of the motion's word, the thing and the landmark

    @property
    def phrases(self) -> list[Phrase]:
        return [phrase for phrase in (self.thing, self.landmark) if phrase]


class NoCommand(Exception):
    """The words ask for no motion. `garbled` means that they may have been a command, misheard."""

    def __init__(self, reason: str, garbled: bool = False) -> None:
        super().__init__(reason)
        self.garbled = garbled


@dataclass(eq=False)
class _Clause:
    head: Token | None = None
    things: list[Phrase] = field(default_factory=list)
    particles: set[str] = field(default_factory=set)
    places: list[tuple[Token, Phrase]] = field(default_factory=list)

    @property
    def is_prelude(self) -> bool:
        takes = self.head is not None and self.head.value in english().preludes
        return takes and self.particles <= {"up"} and all(p.value in ("off", "from") for p, _ in self.places)


def _screen(tokens: list[Token]) -> list[Token]:
    """Drop courtesies, and turn away whatever is not a request."""
    roles = {token.role for token in tokens}
    if Role.NEGATION in roles:
        raise NoCommand("All right, I will leave things as they are.")
    kept = [token for token in tokens if token.role not in (Role.FILLER, Role.OPENER, Role.WISH)]
    while kept and (kept[0].role is Role.LINK or kept[0].text == "do"):
        kept = kept[1:]
    if not kept:
        raise NoCommand("I heard no command in that.", garbled=True)
    if kept[0].role in (Role.QUESTION, Role.COPULA):
        raise NoCommand("I cannot answer that question.")
    if Role.DEFERRAL in roles:
        raise NoCommand("I can only do things now. Ask me when it is time.")
    wanted = roles & {Role.OPENER, Role.WISH, Role.MODAL}
    stating = {Role.SUBJECT, Role.QUESTION} | ({Role.COPULA} if Role.WISH not in roles else set())
    if (
        any(token.role in stating and token.value not in ("there", "here") for token in kept)
        or kept[0].role is Role.SUBJECT
    ):
        raise NoCommand("That sounds like a remark, so I will not move.")
    if Role.INFLECTED in roles and not wanted:
        raise NoCommand("That sounds like a remark, so I will not move.", garbled=True)
    if not roles & set(_VERBS):
        if kept[0].role is Role.UNKNOWN:
            kept[0] = replace(kept[0], role=Role.HEAD)
        elif wanted or any(token.value == "please" for token in tokens):
            kept.insert(0, Token(Role.HEAD, "be", ""))
    return [token for token in kept if token.role not in (Role.MODAL, Role.COPULA, Role.SUBJECT, Role.RELATIVE)]


def _clauses(parts: list[Chunk]) -> list[_Clause]:
    clauses, waiting = [_Clause()], None
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        clause = clauses[-1]
        if isinstance(part, Phrase):
            if waiting:
                clause.places.append((waiting, part))
            else:
                clause.things.append(part)
            waiting = None
        elif part.role in _VERBS:
            if clause.head:
                clauses.append(_Clause())
            clauses[-1].head = part
        elif part.role is Role.PREPOSITION and isinstance(following, Phrase):
            waiting = part
        elif part.role in (Role.PREPOSITION, Role.PARTICLE) and part.value != "to":  # as in "get the cup to jump"
            clause.particles.add(part.value)
    return clauses


def _merged(clauses: list[_Clause]) -> tuple[_Clause, Phrase | None]:
    """The one action in "pick up the cup, carry it over the box and set it down", and what it moves."""
    main = next((clause for clause in clauses if not clause.is_prelude), clauses[-1])
    for clause in clauses[clauses.index(main) + 1 :]:
        if clause.places or not clause.particles or not clause.particles <= {"down", "across"} or not main.places:
            raise NoCommand("Please ask me for one thing at a time.", garbled=True)
    named = [thing for clause in clauses for thing in clause.things if thing.words or not thing.pronoun]
    if len(named) == 2 and len(clauses) == 1 and not main.places and main.head:
        main.places.append((Token(Role.PREPOSITION, "", ""), named.pop()))  # "hurdle the cup the box"
    if len({thing.words for thing in named}) > 1:
        raise NoCommand("Please ask me to move one thing at a time.", garbled=True)
    thing = named[0] if named else None
    for clause in clauses[: clauses.index(main)]:
        for preposition, anchor in clause.places:
            thing = (thing or Phrase(pronoun=True)).qualified(preposition, anchor)
    return main, thing


def _order(parts: list[Chunk], head: Token | None, thing: Phrase | None, landmark: Phrase | None) -> str:
    return "".join(
        letter for part in parts for letter, role in zip("MTL", (head, thing, landmark), strict=True) if part is role
    )


def _side_by_side(parts: list[Chunk], one: Phrase, other: Phrase) -> bool:
    """With no function words, as in "place-on cup box", only the usual order tells the roles."""
    return not (one.determined or other.determined) and any(
        {id(a), id(b)} == {id(one), id(other)} for a, b in pairwise(parts)
    )


def _settles(places: list[tuple[Token, Phrase]], readings: list[Reading]) -> bool:
    """Whether the places can only be where to go. In "take the cup on the box" one may tell where the cup is."""
    static = any(preposition.text in ("on", "in", "from") for preposition, _ in places)
    return not static and any(max(reading.verbs.values()) == 1 for reading in readings)


class Grammar:
    def __init__(self, verbs: Mapping[str, VerbWords], nouns: frozenset[str], near_heads: Nearness) -> None:
        self._nouns, self._near_heads = nouns, near_heads
        self._wordings = [(verb, wording) for verb, words in verbs.items() for wording in words.wordings]
        self.heads = {head for _, wording in self._wordings for head in wording.heads} | english().preludes

    def read(self, tokens: list[Token]) -> list[Reading]:
        """Raises NoCommand."""
        parts = chunks(_screen(tokens), self._nouns)
        clause, thing = _merged(_clauses(parts))
        head = clause.head.value if clause.head else None
        heads = {} if head is None else {head: 1.0} if head in self.heads else self._near_heads(head)
        if head and not heads:
            raise NoCommand(f"I do not know how to {head}.", garbled=True)
        readings: list[Reading] = []
        # Any one of the places may be the landmark. The others then describe the phrase before them.
        for goal in (*range(len(clause.places)), None):
            moved, landmark, paths = thing, None, set(clause.particles)
            for index, (preposition, phrase) in enumerate(clause.places):
                if index == goal:
                    landmark = phrase
                    paths |= {preposition.value} - {""}
                elif landmark:
                    landmark = landmark.qualified(preposition, phrase)
                else:
                    moved = (moved or Phrase(pronoun=True)).qualified(preposition, phrase)
            if goal is None and _settles(clause.places, readings):
                break
            taken = {verb for reading in readings for verb in reading.verbs} if goal is None else ()
            if verbs := {verb: fit for verb, fit in self._verbs(head, heads, paths).items() if verb not in taken}:
                mark = None if goal is None else clause.places[goal]
                readings.append(Reading(verbs, moved, landmark, _order(parts, clause.head, thing, mark and mark[1])))
                if mark and thing and _side_by_side(parts, thing, mark[1]):
                    order = readings[-1].order.translate(str.maketrans("TL", "LT"))
                    readings.append(Reading(verbs, landmark, moved, order))
        if not readings:
            raise NoCommand("I did not hear what to do.", garbled=True)
        return [reading for reading in readings if max(reading.verbs.values()) == 1] or readings

    def _verbs(self, head: str | None, heads: Mapping[str, float], paths: set[str]) -> dict[str, float]:
        fits: dict[str, float] = {}
        for verb, wording in self._wordings:
            if (fit := self._fit(wording, head, heads, paths)) > 0.02:
                fits[verb] = max(fit, fits.get(verb, 0))
        # A wording that is known explains away the ones that would have to be stretched.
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
