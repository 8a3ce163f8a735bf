"""What a live run and a scripted one share: the options of `heedful run`, and setting a robot up by them."""

from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from app.config.options import Setup
from app.console.recording import BEGINNING, Recorder
from app.studies.participant_session import Enrolment, ParticipantSession
from app.studies.participants import Participant
from app.studies.trials import read_trials
from app.wiring.robot import Robot
from learning.dialogues.tour import Tour
from sim.scene.description import Scene


@dataclass(frozen=True)
class RunOptions:
    scene: Scene | None
    dry_run: bool = False
    record: Path | None = None
    tour: Tour | None = None
    enrolment: Enrolment | None = None


def seated(
    setup: Setup, name: str, condition: str, trials: Path | None, consent: bool | None
) -> tuple[Setup, Enrolment]:
    """The setup with the participant's own home. With no consent on record, that home keeps no sound."""
    participant = Participant(setup.home, name)
    listed, conditions = read_trials(trials, participant.name) if trials else ([], [])
    home = participant.home(condition)
    if consent is not None:
        participant.record_consent(consent)
    learning = setup.config.learning
    learning = learning.model_copy(update={"keep_sound": learning.keep_sound and participant.consents})
    config = setup.config.model_copy(update={"learning": learning})
    return replace(setup, config=config, home=home), Enrolment(participant, condition, listed, conditions)


def prepare(robot: Robot, setup: Setup, run_options: RunOptions, stack: ExitStack) -> ParticipantSession | None:
    robot.lay(run_options.scene)
    robot.guide(run_options.tour)
    if run_options.record:
        stack.enter_context(closing(Recorder(robot, run_options.record)))
        if run_options.enrolment:
            run_options.enrolment.participant.note_copy(run_options.record, BEGINNING)
    return (
        stack.enter_context(closing(ParticipantSession(robot, setup, run_options.enrolment)))
        if run_options.enrolment
        else None
    )
