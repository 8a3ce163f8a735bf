"""Listen: sound and text become utterances. While a person still speaks, quick readings look for what cannot wait."""

from dataclasses import dataclass, field

from py_trees.behaviour import Behaviour

from behaviours.nodes.composites import steps
from behaviours.nodes.leaves import Condition, Job
from behaviours.state.blackboard import Board
from hardware.devices.audio import Sound
from hardware.runtime.jobs import Handle
from learning.dialogues.judge_answer import YES_OR_NO
from learning.dialogues.own_signals import in_english
from learning.language.short_replies import says_stop
from learning.language.wake_word import checked_call, holds_wake_word, without_call
from learning.user_goals.evidence import HINT
from perception.speech.utterance import Utterance

_WORDS_OF_A_CALL = 3  # a quick reading with more, and no wake word, is other people's talk


@dataclass
class Caught:
    """What one batch of sound brought: finished utterances, and news of the one that is open."""

    utterances: list[Utterance] = field(default_factory=list)
    began: bool = False
    calling: bool = False  # it calls the robot, which is moving
    draft: Utterance | None = None


class Transcribe(Job[Caught]):
    """Its job reads the blackboard as it was at the start, and only `finish` writes to it."""

    reads = ("dialogue", "motion", "speech")
    writes = ("hearing", "scene")

    _prepared = False  # for the reply to the open utterance
    _for_others = False  # the open utterance does not call the robot

    def start(self) -> Handle[Caught]:
        board, parts = self.board, self.parts
        inputs = [board.hearing.inbox.popleft() for _ in range(len(board.hearing.inbox))]
        asked = board.question.kind if board.question else None
        moving, may_anticipate = board.motion.moving, board.may_anticipate
        expected = bool(asked) or parts.clock.now() < board.hearing.called_until
        board.hearing.transcribing = True

        def transcribe() -> Caught:
            hint = HINT if asked in YES_OR_NO else parts.mind.hint(parts.wake_word)
            heard = parts.hearing.listen(inputs, hint, unbroken=moving)
            caught = Caught([self._read(each, asked) for each in heard])
            live = [item for item in inputs if isinstance(item, Sound) and not item.ends]
            self._prepared &= parts.hearing.speaking
            self._for_others &= parts.hearing.speaking
            if live and moving:
                caught.calling = self._interrupts() or (parts.hearing.speaking and live[-1].addressed)
            elif live and parts.hearing.speaking and may_anticipate and not self._for_others:
                caught.began = not self._prepared
                caught.draft = self._draft(hint, expected)
            return caught

        return parts.listener.start(transcribe)

    def _read(self, heard: Utterance, asked: str | None) -> Utterance:
        parts = self.parts
        heard = heard if asked == "phrase" else in_english(heard, parts.mind, parts.wake_word)
        return checked_call(heard, parts.wake_word)

    def _interrupts(self) -> bool:
        """Whether the last moments call the robot. A stop among them trips the latch from this thread."""
        parts = self.parts
        if not (latest := parts.hearing.latest()):
            return False
        latest = in_english(latest, parts.mind, parts.wake_word)
        if says_stop(latest):
            parts.latch.trip("told to stop")
        return holds_wake_word(latest.text, parts.wake_word)

    def _draft(self, hint: str, expected: bool) -> Utterance | None:
        parts = self.parts
        if not self._prepared:
            self._prepared = True
            parts.speaker.prepare()
        if not (draft := parts.hearing.draft(hint)):
            return None
        draft = without_call(draft, parts.mind.language.tagger, parts.wake_word)
        if draft.called or draft.addressed or expected:
            return draft
        self._for_others = len(draft.text.split()) > _WORDS_OF_A_CALL
        return None

    def finish(self, result: Caught) -> None:
        board = self.board
        board.hearing.heard.extend(result.utterances)
        board.hearing.calling = result.calling or (board.hearing.calling and self.parts.hearing.speaking)
        if result.began and not board.question:
            board.scene.glance = True
        board.hearing.draft = result.draft or board.hearing.draft

    def release(self) -> None:
        self.board.hearing.transcribing = False


def listen(board: Board) -> Behaviour:
    return steps(
        "Listen",
        Condition("Anything to hear?", board, lambda board: bool(board.hearing.inbox), reads="hearing"),
        Transcribe("Transcribe", board),
    )
