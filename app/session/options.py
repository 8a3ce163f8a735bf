"""What a live run and a scripted one share: the options of `heedful run`, and setting a robot up by them."""

from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from app.config.options import Setup
from app.console.recording import BEGINNING, Recorder
from app.studies.participant_session import Seat, Sitting
from app.studies.participants import Participant
from app.studies.trials import read_trials
from app.wiring.robot import Robot
from learning.dialogues.tour import Tour
from sim.scene.description import Scene


@dataclass(frozen=True)
class Occasion:
    scene: Scene | None
    dry_run: bool = False
    record: Path | None = None
    tour: Tour | None = None
    seat: Seat | None = None


def seated(setup: Setup, name: str, condition: str, trials: Path | None, consent: bool | None) -> tuple[Setup, Seat]:
    """The setup with the participant's own home. With no consent on record, that home keeps no sound."""
    participant = Participant(setup.home, name)
    listed, conditions = read_trials(trials, participant.name) if trials else ([], [])
    home = participant.home(condition)
    if consent is not None:
        participant.record_consent(consent)
    learning = setup.config.learning
    learning = learning.model_copy(update={"keep_sound": learning.keep_sound and participant.consents})
    config = setup.config.model_copy(update={"learning": learning})
    return replace(setup, config=config, home=home), Seat(participant, condition, listed, conditions)


def prepare(robot: Robot, setup: Setup, occasion: Occasion, stack: ExitStack) -> Sitting | None:
    robot.lay(occasion.scene)
    robot.guide(occasion.tour)
    if occasion.record:
        stack.enter_context(closing(Recorder(robot, occasion.record)))
        if occasion.seat:
            occasion.seat.participant.note_copy(occasion.record, BEGINNING)
    return stack.enter_context(closing(Sitting(robot, setup, occasion.seat))) if occasion.seat else None
