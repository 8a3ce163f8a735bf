"""The privacy filter of an exchange. Only a filter writes speech down, so a branch that is cut short leaks nothing."""

from behaviours.events import Concept, Forgot, Kept
from behaviours.leaves import Job
from hardware.handles import Handle


class KeepExchange(Job[None]):
    """Writes what was said to the robot, and what it did about it; nothing about talk that went on meanwhile."""

    def start(self) -> Handle[None]:
        events = [event for event in self.board.current.events if not isinstance(event, Concept | Kept | Forgot)]

        def keep() -> None:
            for keeper in self.board.keepers:
                keeper(events)

        self.board.current.passed = True
        return self.parts.thinker.start(keep)
