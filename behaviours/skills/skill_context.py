"""What a user's skill can do with the robot: look, move things, ask and speak."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from behaviours.skills.skill_thread import SkillThread
from hardware.runtime.arrays import Point
from learning.decision.deeds import Act, Deed, Talk, Tell, agrees
from learning.dialogues.table_command import carry_out
from learning.grounding.action_scores import Scorer
from learning.grounding.descriptions import Describer
from learning.grounding.vocabulary import Language
from learning.mind import Mind
from learning.world.situation import Action, Situation

Request = Callable[[Mind], Talk[Any]]  # the part of the dialogue that one call stands for


@dataclass(frozen=True)
class Thing:
    """A thing as the robot last saw it, in metres. `size` is its longer side, its shorter side and its height."""

    id: int
    name: str  # that tells it from the others, such as "the red ball"
    at: Point
    size: Point
    held: bool


def things_in(situation: Situation, language: Language) -> list[Thing]:
    describer = Describer.of(language, situation)
    things = []
    for seen in situation.things:
        x, y, z = seen.centre.round(4).tolist()
        length, width = seen.height_map.rectangle[2].round(4).tolist()
        size = (length, width, round(float(seen.height_map.height), 4))
        things.append(Thing(seen.id, describer.name(seen.id), (x, y, z), size, seen.id == situation.held))
    return things


@dataclass(frozen=True)
class LookAgain(Deed):
    pass


class CannotMove(Exception):
    """The robot has refused or failed a motion, and has told the person why. Uncaught, it ends the skill quietly."""


def _look(mind: Mind) -> Talk[list[Thing]]:
    return things_in((yield LookAgain()).situation, mind.language)


def _say(text: str, mind: Mind) -> Talk[None]:
    yield Tell(text)


def _move(action: Action, mind: Mind) -> Talk[bool | Exception]:
    """A mistake in the call is sent back, to be raised in the skill's own thread."""
    if not (verb := mind.language.verbs.get(action.verb)):
        return ValueError(f"{action.verb!r} is none of the verbs {', '.join(mind.language.verbs)}")
    if verb.motion.reference.has_landmark != (action.landmark is not None):
        return ValueError(f"{action.verb!r} takes {'a' if action.landmark is None else 'no'} landmark")
    if action.thing == action.landmark:
        yield Tell("I cannot move a thing relative to itself.")
        return False
    situation = (yield LookAgain()).situation
    if not {action.thing, action.landmark} <= {*situation.ids, None}:
        yield Tell("I no longer see the thing that I was to move, or where it was to go.")
        return False
    scorer = Scorer(mind.language, situation)
    describer = Describer.by(scorer)
    act = Act(action, describer.sentence(action), describer.name(action.thing))
    if mind.confirms == "always" and not (yield from agrees(f"Shall I {act.text}?", action.thing)):
        return False
    return bool((yield from carry_out(act, scorer)).ok)


class Context:
    """Each method blocks until the robot has done it. After a stop or a new task, each raises Interrupted."""

    def __init__(self, thread: SkillThread) -> None:
        self._thread = thread

    def look(self) -> list[Thing]:
        return self._thread.call(_look)

    def say(self, text: str) -> None:
        self._thread.call(partial(_say, str(text)))

    def ask(self, question: str) -> bool:
        """A yes-or-no question. Silence is a no."""
        return self._thread.call(lambda _: agrees(str(question)))

    def move(self, verb: str, thing: Thing, landmark: Thing | None = None) -> None:
        """One motion of a starter or taught verb, planned, guarded and checked as a spoken one is. Raises CannotMove."""
        if not (isinstance(thing, Thing) and isinstance(landmark, Thing | None)):
            raise TypeError("move takes a heedful.Thing, from a slot or from robot.look()")
        done = self._thread.call(partial(_move, Action(verb, thing.id, landmark.id if landmark else None)))
        if isinstance(done, Exception):
            raise done
        if not done:
            raise CannotMove(f"{verb} {thing.name}")
