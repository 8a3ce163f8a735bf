"""What the tree knows of the command in hand."""

from dataclasses import dataclass, field

from behaviours.state.events import Event
from hardware.devices.mobile_base import Scan
from learning.decision.deeds import Decision, DecisionTrace, Dialogue, Outcome, Question
from learning.dialogues.meaning import Meaning
from learning.grounding.vocabulary import Language
from learning.world.situation import Action, Situation
from perception.speech.utterance import Utterance


@dataclass
class Turn:
    question: Question
    answer: Utterance
    time: float
    scan: Scan | None = None


@dataclass
class Exchange:
    """One command, from the words to the outcome."""

    command: Utterance | Meaning
    events: list[Event]
    began: float  # when the person stopped speaking
    taken_up: float
    kind: str = ""  # of its meaning
    probability: float = 1.0
    first: tuple[DecisionTrace, Situation, Language] | None = None  # the ranking before any answer
    turns: list[Turn] = field(default_factory=list)
    moved: tuple[float, Action] | None = None  # when the commanded motion began
    override: str = ""
    passed: tuple[Utterance, ...] = ()  # by the privacy filter
    over: bool = False  # its dialogue has ended
    off_the_record: bool = False
    held_since: float | None = None  # the person has objected, and the arm waits to be told to go on
    replied: float | None = None  # when the first sound began
    dialogue: Dialogue | None = None
    outcome: Outcome | None = None  # of the last decision, for the dialogue's next turn
    decision: Decision | None = None
    blind: str | None = None  # why the table could not be seen
    stale: bool = False  # whether the table may have changed since the last look
    unclear: int = 0  # spoken answers to the open question that were neither yes nor no
    anticipated: bool = False  # the robot has begun its reply to an answer that may not be over
    deserted: bool = False  # nobody is there, so the robot gives up without a word

    def close(self) -> None:
        """Ends a dialogue that was cut short, so that it lets go of what it holds."""
        if self.dialogue:
            self.dialogue.close()
