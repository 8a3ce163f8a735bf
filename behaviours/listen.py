"""Listen: sound and text become utterances, and each joins one queue: answer, command or overheard."""

from dataclasses import replace

from py_trees.behaviour import Behaviour

from behaviours.board import MOST_WAITING, Board
from behaviours.events import Forgot, Heard
from behaviours.leaves import Job, Step, steps
from hardware.audio import Sound
from hardware.handles import Handle
from learning.answers import could_answer, description
from learning.english import words_of
from learning.goals.evidence import HINT
from learning.goals.judging import YES_OR_NO
from learning.phrasebook.signals import in_english
from learning.replies import Reply, says_stop, split_reply, without_call
from learning.requests import listening_switch
from perception.hearing import Utterance

_ATTENTION = 6.0  # seconds for which a wake word by itself holds


class Transcribe(Job[list[Utterance]]):
    _prepared = _uncalled = False  # of the utterance that is open

    def start(self) -> Handle[list[Utterance]]:
        inbox, parts = self.board.inbox, self.parts
        inputs, asked = [inbox.popleft() for _ in range(len(inbox))], self.board.question and self.board.question.kind
        self.board.transcribing = True

        def transcribe() -> list[Utterance]:
            hint = HINT if asked in YES_OR_NO else parts.mind.hint(parts.wake_word)
            heard = parts.hearing.listen(inputs, hint, unbroken=self.board.moving)
            if any(isinstance(item, Sound) and not item.ends for item in inputs):
                self._meanwhile(hint)
            return heard if asked == "phrase" else [in_english(each, parts.mind, parts.wake_word) for each in heard]

        return parts.listener.start(transcribe)

    def _meanwhile(self, hint: str) -> None:
        """What cannot wait for the end of the utterance: a stop, and getting ready to reply."""
        board, parts, hearing = self.board, self.parts, self.parts.hearing
        self._uncalled &= hearing.speaking
        self._prepared &= hearing.speaking
        if board.moving:
            if (latest := hearing.latest()) and says_stop(in_english(latest, parts.mind, parts.wake_word)):
                parts.latch.trip("told to stop")
        elif hearing.speaking and board.may_anticipate and not self._uncalled:
            if not self._prepared:
                self._prepared = True
                if not board.question:
                    board.glance = True
                parts.speaker.prepare()
            if draft := hearing.draft(hint):
                draft = without_call(draft, parts.mind.language.tagger, parts.wake_word)
                called = draft.called or draft.addressed or parts.clock.now() < board.called_until or board.question
                board.draft, self._uncalled = draft if called else None, not called and len(draft.text.split()) > 3

    def finish(self, result: list[Utterance]) -> None:
        for utterance in result:
            route(self.board, utterance)

    def release(self) -> None:
        self.board.transcribing = False


def _could_answer(board: Board, heard: Utterance) -> bool:
    return bool(board.question and could_answer(heard, board.question.most_words, board.parts.mind.language))


def _follows_question(board: Board, heard: Utterance) -> bool:
    """Speech from before the end of the question cannot be its answer."""
    if not board.question:
        return False
    talked_over = heard.overlapped and not (heard.addressed or board.current.anticipated)
    return not (heard.spoken and (board.speech or talked_over))


def _corrects(board: Board, heard: Utterance) -> bool:
    """Such as "no, the bowl", while the arm is carrying out a command."""
    reply, rest = split_reply(heard.text)
    underway = board.exchange and board.exchange.moved and board.moving
    return bool(underway and reply is Reply.NO and description(rest, board.parts.mind.language))


def _switch(board: Board, switch: str) -> None:
    """These act at once, even while the robot is busy or halted, since the conversation may end meanwhile."""
    parts, mind = board.parts, board.parts.mind
    if switch == "start":
        board.overhearing = True
        board.say("I will listen to what you talk about.")
        return
    board.overhearing &= switch == "forget"
    board.overheard.clear()
    is_open = board.overheard_at is not None

    def forget() -> None:
        if is_open:
            parts.attention.forget()
        mind.last_talk = None
        if switch == "forget" and (name := mind.last_kept):
            parts.thinker.wait_for(lambda: mind.memory.forget("conversation", name))

    parts.attender.start(forget)
    board.emit(Forgot("a conversation", "I was told to"))
    board.say("Forgotten." if switch == "forget" else "I will listen only when I am called.")


def route(board: Board, heard: Utterance) -> None:
    parts, now = board.parts, board.parts.clock.now()
    if board.moving and says_stop(heard):
        parts.latch.trip("told to stop")
        return
    if heard.echo and not heard.addressed:
        return
    utterance = without_call(heard, parts.mind.language.tagger, parts.wake_word)
    called = utterance.called
    if called and not words_of(utterance.text):
        board.called_until = now + _ATTENTION
        return
    answering = _follows_question(board, heard)
    correcting = _corrects(board, utterance)
    addressed = called or heard.addressed or now < board.called_until
    if not (addressed or correcting or (answering and _could_answer(board, heard))):
        if board.overhearing:
            board.overheard.append(replace(heard, encoding=None))
        return
    board.called_until = -1.0
    board.emit(Heard(heard.text))
    reply, rest = split_reply(utterance.text)
    if switch := listening_switch(utterance.text):
        _switch(board, switch)
    elif reply is Reply.STOP:
        parts.latch.trip("told to stop")
    elif reply is Reply.RESET and not rest:
        if not parts.latch.reason:
            board.say("I am not halted.")
        parts.latch.request_reset()
    elif correcting:
        board.commands.appendleft(utterance)
        board.corrected = True
    elif answering:
        board.answers.append(utterance)
    elif len(board.commands) < MOST_WAITING:
        board.commands.append(utterance)
    else:
        board.refuse("Too many commands are waiting. Give me a moment.")


def listen(board: Board) -> Behaviour:
    return steps(
        "Listen", Step("Anything to hear?", board, lambda board: bool(board.inbox)), Transcribe("Transcribe", board)
    )
