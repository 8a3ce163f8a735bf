"""A skill that a user writes as wordings and one plain function."""

import inspect
import re
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from string import Formatter
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from behaviours.nodes.leaves import Job
from behaviours.nodes.sense import Look
from behaviours.skills.skill import Skill, branch_for
from behaviours.skills.skill_context import CannotMove, Context, LookAgain, Thing, things_in
from behaviours.skills.skill_thread import Call, Ended, SkillThread
from behaviours.state.blackboard import Board
from hardware.runtime.jobs import Handle
from learning.decision.clarification import description
from learning.decision.deeds import NEVER_MIND, Deed, Dialogue, Outcome, Refusal, Talk, Tell, agrees
from learning.dialogues.meaning import Meaning
from learning.dialogues.pointing import which_thing
from learning.dialogues.router import SKILL
from learning.grounding.action_scores import Scorer
from learning.grounding.vocabulary import Language
from learning.language.noun_phrases import Phrase
from learning.language.resources import words_of
from learning.language.short_replies import plainly
from learning.language.tagger import Role
from learning.mind import Mind
from learning.world.situation import Situation
from perception.speech.utterance import Utterance


@dataclass
class RunCode(Deed):
    """Let the skill's code run until its next call, which is then in `step`."""

    moves = True  # it may, so an objection holds back whatever comes next
    owner: Skill
    thread: SkillThread
    patience: float
    step: Call | Ended = field(default_factory=Ended)


class AwaitCode(Job[Call | Ended]):
    reads = ("dialogue",)

    def start(self) -> Handle[Call | Ended]:
        deed = self.board.current.decision
        assert isinstance(deed, RunCode)
        self._deed = deed
        return self.parts.thinker.start(partial(deed.thread.wait, deed.patience))

    def finish(self, result: Call | Ended) -> None:
        self._deed.step = result

    def terminate(self, new_status: Status) -> None:
        if self._handle and new_status is Status.INVALID:
            self._deed.thread.close()  # which frees the thinker at once
        super().terminate(new_status)


class LookForSkill(Look):
    writes = ("scene", "speech", "dialogue")

    def finish(self, result: Situation) -> None:
        super().finish(result)
        self.board.current.outcome = Outcome(result)

    def fail(self, reason: str) -> None:
        super().fail(reason)
        self.board.dialogue.cut_short = True  # the code must not take the last look for a new one


def pattern_of(wording: str) -> re.Pattern[str]:
    """Each `{name}` matches some words. Case, punctuation and contractions do not count."""
    parts: list[str] = []
    for text, slot, _, _ in Formatter().parse(wording):
        parts += map(re.escape, words_of(text))
        if slot is not None:
            if not slot.isidentifier():
                raise ValueError(f"in {wording!r}, each pair of braces needs a name, such as {{thing}}")
            parts.append(f"(?P<{slot}>.+?)")
    return re.compile(" ".join(parts))


def _phrase(text: str, language: Language) -> Phrase | None:
    if [token.role for token in language.tag(text)] == [Role.PRONOUN]:
        return Phrase(pronoun=True)
    return description(text, language)


class UserSkill(Skill):
    """Set `wordings`, and write `run(self, robot, **things)`. Each `{name}` in a wording stands for a thing in view."""

    wordings: tuple[str, ...] = ()
    patience = 10.0  # seconds that `run` may work between two calls to the robot

    def run(self, robot: Context, *positional: Any, **things: Any) -> str | None:
        """The robot says whatever it returns."""
        raise TypeError("it has no `run` of its own")

    def check(self) -> None:
        """Raises ValueError."""
        if isinstance(self.wordings, str) or not self.wordings:
            raise ValueError('it needs a list of `wordings`, such as ["weigh {thing}"]')
        if inspect.iscoroutinefunction(self.run) or inspect.isgeneratorfunction(self.run):
            raise ValueError("`run` must be a plain function, with no `async` and no `yield`")
        for wording in self.wordings:
            slots = pattern_of(wording).groupindex
            try:
                inspect.signature(self.run).bind(None, **slots)
            except TypeError:
                raise ValueError(f"for {wording!r} it needs run({', '.join(['self', 'robot', *slots])})") from None

    def request_in(self, utterance: Utterance, mind: Mind) -> Meaning | None:
        texts = (" ".join(words_of(utterance.text)), plainly(utterance.text))
        for match in (pattern_of(wording).fullmatch(text) for wording in self.wordings for text in texts):
            said = match.groupdict() if match else {}
            phrases = {slot: phrase for slot, text in said.items() if (phrase := _phrase(text, mind.language))}
            if match and len(phrases) == len(said):
                unsure = match[0] if utterance.doubtful else None
                return Meaning(SKILL, 1.0, partial(self._dialogue, phrases, unsure), needs_sight=bool(phrases))
        return None

    def branches(self, board: Board) -> list[Behaviour]:
        name = type(self).__name__
        return [
            branch_for(RunCode, name, board, AwaitCode(f"Run {name}", board), lambda deed: deed.owner is self),
            branch_for(LookAgain, f"{name} looks", board, LookForSkill("Look", board)),
        ]

    def _dialogue(self, phrases: dict[str, Phrase], unsure: str | None, mind: Mind, situation: Situation) -> Dialogue:
        """`unsure` holds the words if they may not have been said to the robot."""
        if unsure and not (yield from agrees(f"Did you say: {unsure}?")):
            yield NEVER_MIND
            return
        scorer = Scorer(mind.language, situation)
        chosen: dict[str, int] = {}
        for slot, phrase in phrases.items():
            if (identity := (yield from which_thing(phrase, scorer, mind))) is None:
                return
            chosen[slot] = identity
        seen = {thing.id: thing for thing in things_in(situation, mind.language)} if chosen else {}
        ended = yield from self._serve({slot: seen[identity] for slot, identity in chosen.items()}, mind)
        if ended.failure:
            yield Refusal(f"The skill {type(self).__name__} {ended.failure}.")
        elif ended.result:
            yield Tell(str(ended.result))

    def _serve(self, things: dict[str, Thing], mind: Mind) -> Talk[Ended]:
        """Carries out the code's calls, one by one, until it ends."""
        with closing(SkillThread(type(self).__name__)) as thread:

            def code() -> object:
                with suppress(CannotMove):
                    return self.run(Context(thread), **things)
                return None

            thread.start(code)
            while True:
                yield (deed := RunCode(self, thread, self.patience))
                if isinstance(deed.step, Ended):
                    return deed.step
                thread.answer((yield from deed.step.request(mind)))
