"""The experimenter's controls as data, for the console and for `run --json` alike."""

from typing import Annotated, Literal

from pydantic import Field

from app.studies.participant_session import How, ParticipantSession
from app.studies.records import Mark
from hardware.runtime.config_model import Checked
from hardware.runtime.errors import Problem


class Intended(Checked):
    verb: Annotated[str, Field(max_length=100)]
    object: int | str
    landmark: int | str | None = None


class Controls(Checked):
    trial: Literal["next"] | None = None
    intend: Intended | None = None
    override: How | None = None
    mark: Mark | None = None

    def work(self, session: ParticipantSession | None) -> None:
        if not session:
            raise Problem("There is no study; start the run with --participant.")
        if self.trial:
            session.start()
        elif self.intend:
            session.intend(self.intend.verb, self.intend.object, self.intend.landmark)
        elif self.override:
            session.override(self.override)
        elif self.mark:
            session.mark(self.mark)
