"""One participant under one condition: the experimenter's controls. They are used between ticks."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np

from app.config.options import Setup
from app.studies.participants import Participant
from app.studies.records import Mark, Run, read_records, trial_files
from app.studies.trial_log import TrialLog
from app.studies.trials import Intent, Trial
from app.wiring.robot import Robot
from behaviours.state.events import Error, Event, Notice, Overridden, TrialEnded, TrialStarted
from behaviours.state.exchange import Exchange
from hardware.runtime.errors import Problem
from learning.decision.policy import Override
from learning.grounding.descriptions import Describer
from learning.world.situation import Action, Situation
from perception.speech.utterance import Utterance

How = Literal["act", "ask", "refuse"]
_ERASABLE_TRIALS = 30
_NEAR = 0.08  # how exactly a real table must be laid


@dataclass(frozen=True)
class Enrolment:
    """Who sits before the robot, and what they will be given."""

    participant: Participant
    condition: str
    trials: list[Trial] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)


def _nearest(trial: Trial, name: str, seen: Situation) -> int:
    assert trial.scene
    if not (prop := next((prop for prop in trial.scene.objects if prop.id == name), None)):
        raise Problem(f"The trial's scene has no {name!r}.")
    gaps = np.linalg.norm(seen.centres - [*prop.at, prop.above + prop.extent[2] / 2], axis=1)
    if gaps.min(initial=1) > _NEAR:
        raise Problem(
            f"I see nothing where the scene has {name!r}. Note the intended action, or mark the trial yourself."
        )
    return seen.ids[gaps.argmin()]


class ParticipantSession:
    """Outside a trial, each episode is kept as a trial of its own."""

    def __init__(self, robot: Robot, setup: Setup, enrolment: Enrolment) -> None:
        self._robot, self._board, self._enrolment, self._folder = robot, robot.board, enrolment, setup.home.folder
        self._run, self._mind = Run.of(setup.config, setup.seed), robot.parts.mind
        done = {record.name for _, record in read_records(self._folder) if record.mark != "void"}
        self._waiting = [trial for trial in enrolment.trials if trial.name not in done]
        self._number = max((int(file.stem) for file in trial_files(self._folder)), default=0)
        self._trial: Trial | None = None
        self._intent: Action | None = None
        self._unresolved: Intent | None = None
        self._exchange: Exchange | None = None
        self._trial_log, self._before = TrialLog(""), robot.board.scene.situation
        self._written: deque[tuple[TrialLog, Callable[[], None]]] = deque(maxlen=_ERASABLE_TRIALS)  # the thinker's
        robot.after_tick.append(self._follow)
        robot.board.keepers.append(self)
        for trial in enrolment.trials:
            if trial.intent:
                self._check_verb(trial.intent.verb, trial.intent.landmark is not None)
            if trial.scene:
                trial.scene.check_on(robot.parts.table)

    def _check_verb(self, verb: str, has_landmark: bool) -> None:
        if verb not in (verbs := self._mind.language.verbs):
            raise Problem(f"The intended verb {verb!r} is none of {', '.join(verbs)}.")
        if verbs[verb].motion.reference.has_landmark != has_landmark:
            raise Problem(f"The intended verb {verb!r} takes {'no' if has_landmark else 'a'} landmark.")

    def _follow(self) -> None:
        board, ended = self._board, self._exchange
        if self._unresolved and self._trial and board.scene.situation is not self._before:
            (intent, self._unresolved), trial = (self._unresolved, None), self._trial
            try:
                landmark = _nearest(trial, intent.landmark, board.scene.situation) if intent.landmark else None
                self._intent = Action(intent.verb, _nearest(trial, intent.object, board.scene.situation), landmark)
            except Problem as problem:
                board.emit(Error(str(problem)))
        if board.dialogue.exchange is not ended:
            self._exchange = board.dialogue.exchange
            if ended:
                self._trial_log.add(ended, self._robot.parts.clock.now())
                if not self._trial and len(self._trial_log):
                    self._keep("done")

    def _keep(self, mark: Mark) -> None:
        trial_log, intent, participant = self._trial_log, self._intent, self._enrolment.participant
        self._trial_log, self._intent, self._unresolved, self._number = TrialLog(""), None, None, self._number + 1
        file = self._folder / "trials" / f"{self._number:06}.json"
        who = {"participant": participant.name, "condition": self._enrolment.condition}

        write = partial(trial_log.write, file, who, self._run, intent, mark, participant.consents)

        def first_write() -> None:
            self._written.append((trial_log, write))
            try:
                write()
            except (Problem, OSError) as problem:
                self._board.posted.append(Error(f"This trial is not kept: {problem}"))

        self._robot.parts.thinker.start(first_write)

    def keep(self, events: Sequence[Event]) -> None:
        """Nothing yet: an exchange is written with its trial."""

    def erase(self, since: float) -> int:
        """A trial that is already kept is written again, without the words."""
        count = self._trial_log.withhold(since)
        for trial_log, write in self._written:
            if withheld := trial_log.withhold(since):
                write()
                count += withheld
        return count

    def _set_override(self, override: Override | None) -> None:
        self._robot.parts.thinker.start(partial(setattr, self._mind.discourse, "override", override))

    def start(self) -> None:
        """The next trial. One that is under way ends first."""
        if self._trial:
            self.mark("done")
        if self._enrolment.trials and not self._waiting:
            self._board.emit(Notice("That was the last trial."))
            return
        if self._trial_log.overrides:
            self._keep("done")
        trial = self._trial = self._waiting.pop(0) if self._waiting else Trial(f"trial {self._number + 1}")
        self._robot.lay(None if self._robot.real else trial.scene)
        self._exchange, self._trial_log, self._intent, self._unresolved = None, TrialLog(trial.name), None, trial.intent
        self._before, self._board.scene.glance = self._board.scene.situation, True
        self._board.emit(TrialStarted(trial.name, len(self._waiting), trial.note))

    def mark(self, mark: Mark) -> None:
        """Ends the trial. A void one comes again."""
        if not (trial := self._trial):
            raise Problem("No trial is under way.")
        if self._board.motion.moving:
            raise Problem("Wait until the robot stands still, or stop it.")
        self._robot.drop_dialogue()
        self._follow()
        self._keep(mark)
        self._trial = None
        self._set_override(None)
        self._waiting[:0] = [trial] * (mark == "void" and trial.scene is not None)
        self._board.emit(TrialEnded(trial.name, mark))

    def intend(self, verb: str, thing: int | str, landmark: int | str | None) -> None:
        """Things go by the robot's numbers for them, or by their ids in the trial's scene."""
        self._check_verb(verb, landmark is not None)
        seen = self._board.scene.situation

        def identity(name: int | str) -> int:
            if isinstance(name, str) and self._trial and self._trial.scene:
                return _nearest(self._trial, name, seen)
            if name not in seen.ids:
                raise Problem(f"I do not see the thing {name!r}.")
            return int(name)

        self._intent, self._unresolved = (
            Action(verb, identity(thing), None if landmark is None else identity(landmark)),
            None,
        )

    def override(self, how: How) -> None:
        """It replaces the question that is open about a command, or else the robot's next decision."""
        board = self._board
        if how == "act" and not self._intent:
            raise Problem("Note the intended action first.")
        self._set_override(Override(how, self._intent))
        self._trial_log.overrides.append((round(self._robot.parts.clock.now(), 3), how))
        board.emit(Overridden(how))
        if (question := board.question) and question.why.ranking:
            board.speech.hushed = True
            board.dialogue.answers.append(Utterance.typed("", addressed=True))

    def view(self) -> dict[str, Any]:
        seen, intent, enrolment = self._board.scene.situation, self._intent, self._enrolment
        describer, verbs = Describer.of(self._mind.language, seen), self._mind.language.verbs
        visible = intent and {intent.thing, intent.landmark} <= {*seen.ids, None}
        return {
            "title": f"{enrolment.participant.name}, {enrolment.condition}",
            "order": enrolment.conditions,
            "consent": enrolment.participant.consents,
            "trial": self._trial and {"name": self._trial.name, "note": self._trial.note},
            "next": {"name": self._waiting[0].name, "note": self._waiting[0].note} if self._waiting else None,
            "left": len(self._waiting) if enrolment.trials else None,
            "intent": describer.sentence(intent) if intent and visible else None,
            "override": self._mind.discourse.override and self._mind.discourse.override.how,
            "things": [[identity, describer.name(identity)] for identity in seen.ids],
            "verbs": {name: verb.motion.reference.has_landmark for name, verb in verbs.items()},
        }

    @property
    def state(self) -> object:
        """Differs whenever the view may."""
        return (
            self._board.scene.situation,
            self._mind.language,
            self._trial,
            self._intent,
            self._mind.discourse.override,
            self._number,
        )

    def close(self) -> None:
        """A trial that was begun counts only if something was said in it."""
        self._robot.parts.latch.trip("the program is ending")
        self._robot.drop_dialogue()
        self._follow()
        if len(self._trial_log) or self._trial_log.overrides:
            self._keep("done" if len(self._trial_log) else "void")
        self._robot.parts.thinker.settle()
