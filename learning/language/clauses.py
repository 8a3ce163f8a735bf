"""Sorts a request's phrases into clauses, and the clauses into one action."""

from dataclasses import dataclass, field, replace
from itertools import zip_longest

from learning.language.noun_phrases import Chunk, Phrase
from learning.language.request_filter import VERBS, NoCommand
from learning.language.resources import english
from learning.language.tagger import Role, Token

SEVERAL_STEPS = "Please ask me for one thing at a time."


def is_goal(preposition: Token) -> bool:
    return not preposition.value.startswith(("is ", "nearest", "furthest", "touching", "between"))


@dataclass(eq=False)
class Clause:
    head: Token | None = None
    things: list[Phrase] = field(default_factory=list)
    particles: set[str] = field(default_factory=set)
    places: list[tuple[Token, Phrase]] = field(default_factory=list)

    @property
    def is_prelude(self) -> bool:
        if self.head and self.head.value in english().searches:
            return True
        takes = self.head is not None and self.head.value in english().preludes
        return (
            takes
            and self.particles <= {"up", "table"}
            and all(p.value in ("off", "from") or not is_goal(p) for p, _ in self.places)
        )


def _correct(clause: Clause, phrase: Phrase) -> None:
    """Replaces the clause's last phrase with this one."""
    if clause.places:
        clause.places[-1] = (clause.places[-1][0], phrase)
    else:
        clause.things[-1:] = [phrase]


def clauses_in(parts: list[Chunk]) -> list[Clause]:
    clauses = [Clause()]
    waiting = None
    for part, following in zip_longest(parts, parts[1:]):
        clause = clauses[-1]
        if isinstance(part, Phrase):
            if waiting and waiting.value == "rather":  # "on the box, no, the bowl"
                _correct(clause, part)
            elif waiting or (clause.places and clause.things and clause.head):  # "between the cup and the box"
                clause.places.append((waiting or clause.places[-1][0], part))
            else:
                clause.things.append(part)
            waiting = None
        elif part.role in VERBS:
            if clause.head:
                clauses.append(Clause())
            clauses[-1].head = part
        elif part.value == "rather" and clause.places and isinstance(following, Token):  # "on the box, no, in the bowl"
            clause.places.pop()
        elif part.role is Role.PREPOSITION and isinstance(following, Phrase):
            waiting = part
        elif part.role in (Role.PREPOSITION, Role.PARTICLE) and part.value != "to":  # as in "get the cup to jump"
            clause.particles.add(part.value)
    return clauses


def merged(clauses: list[Clause]) -> tuple[Clause, Phrase | None]:
    """The one action in "pick up the cup, carry it over the box and set it down", and what it moves."""
    main = next((clause for clause in clauses if not clause.is_prelude), clauses[-1])
    for clause in clauses[clauses.index(main) + 1 :]:
        if (
            clause.places
            or not clause.particles
            or not clause.particles <= {"down", "table", "across"}
            or not main.places
        ):
            raise NoCommand(SEVERAL_STEPS, garbled=True)
    named = [thing for clause in clauses for thing in clause.things if thing.words or thing.places or not thing.pronoun]
    if len(named) == 2 and len(clauses) == 1 and not main.places and main.head:
        main.places.append((Token(Role.PREPOSITION, "", ""), named.pop()))  # "hurdle the cup the box"
    fullest = max(named, key=lambda thing: (len(thing.words), thing.complement), default=Phrase())
    if len(clauses) > 1 and named and all(set(thing.words) <= set(fullest.words) for thing in named):
        # "Find the red cups, and lift the nearest one."
        places = tuple(place for thing in named for place in thing.places)
        named = [replace(fullest, pronoun=False, determined=True, places=places)]
    if len({thing.words for thing in named}) > 1:
        raise NoCommand(SEVERAL_STEPS, garbled=True)
    thing = named[0] if named else None
    for clause in clauses[: clauses.index(main)]:
        for preposition, anchor in clause.places:
            thing = (thing or Phrase(pronoun=True)).qualified(preposition, anchor)
    return main, thing
