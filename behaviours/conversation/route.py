"""Route: what becomes of each utterance. The first branch whose question holds takes it."""

from collections.abc import Callable
from dataclasses import replace

from py_trees.behaviour import Behaviour
from py_trees.decorators import FailureIsSuccess

from behaviours.conversation.objections import (
    go_on,
    hold,
    is_correction,
    is_go_on,
    is_objection,
    keep_still,
    replace_the_task,
)
from behaviours.nodes.composites import either, steps
from behaviours.nodes.leaves import Condition, Step
from behaviours.state.blackboard import MOST_WAITING, Board
from behaviours.state.events import Heard
from behaviours.state.sections import Incoming
from learning.decision.clarification import could_answer
from learning.dialogues.fixed_requests import privacy_wish
from learning.dialogues.interruptions import cries_out
from learning.language.resources import words_of
from learning.language.short_replies import Reply, says_stop, split_reply
from learning.language.wake_word import without_call

_CONTEXT = "hearing dialogue motion speech"  # what an utterance is judged by
_ATTENTION = 6.0  # seconds for which a wake word by itself holds
_PARTLY_HEARD = "I caught only a part of that. Please say it again, more briefly."


def _take_next(board: Board) -> None:
    raw = board.hearing.heard.popleft()
    board.hearing.incoming = Incoming(raw, without_call(raw, board.parts.mind.language.tagger, board.parts.wake_word))


def _is_addressed(board: Board) -> bool:
    words = board.hearing.incoming.words
    return words.called or words.addressed or board.parts.clock.now() < board.hearing.called_until


def _is_stop(board: Board) -> bool:
    if board.motion.moving:
        return says_stop(board.hearing.incoming.raw)
    return split_reply(board.hearing.incoming.words.text)[0] is Reply.STOP and _is_for_me(board) and not _is_echo(board)


def _stop(board: Board) -> None:
    if not board.motion.moving:
        _acknowledge(board)
    board.parts.latch.trip("told to stop")


def _is_echo(board: Board) -> bool:
    return board.hearing.incoming.raw.echo and not board.hearing.incoming.raw.addressed


def _is_privacy_wish(board: Board) -> bool:
    return bool(privacy_wish(board.hearing.incoming.words.text)) and _is_for_me(board) and not _is_echo(board)


def _heed_privacy_wish(board: Board) -> None:
    """It acts even while the robot is busy or halted, since the conversation may end meanwhile."""
    _acknowledge(board)
    wish = privacy_wish(board.hearing.incoming.words.text)
    if wish == "start":
        board.overhearing.on, board.overhearing.off_the_record = True, False
        board.say("I will listen to what you talk about.")
        return
    board.overhearing.wishes.append("erase" if wish == "erase" else "hush")
    board.overhearing.dropped |= bool(board.overhearing.queue)
    board.overhearing.queue.clear()
    if wish == "hush":
        board.overhearing.on, board.overhearing.off_the_record = False, True
    if board.dialogue.exchange:
        board.dialogue.exchange.off_the_record = True
    if board.motion.moving and says_stop(board.hearing.incoming.raw):
        board.parts.latch.trip("told to stop")
    elif board.underway:
        hold(board)


def _is_bare_call(board: Board) -> bool:
    return board.hearing.incoming.words.called and not words_of(board.hearing.incoming.words.text)


def _attend(board: Board) -> None:
    board.hearing.called_until = board.parts.clock.now() + _ATTENTION
    if board.underway:
        hold(board)


def _follows_question(board: Board) -> bool:
    """Speech from before the end of the question cannot be its answer."""
    if not board.question:
        return False
    raw = board.hearing.incoming.raw
    talked_over = raw.overlapped and not (raw.addressed or board.current.anticipated)
    return not (raw.spoken and (board.speech.queue or talked_over))


def _is_for_me(board: Board) -> bool:
    incoming, mind, question = board.hearing.incoming, board.parts.mind, board.question
    if _is_addressed(board) or is_correction(board):
        return True
    if question:
        return _follows_question(board) and could_answer(incoming.raw, question.most_words, mind.language)
    return board.underway and cries_out(incoming.words, mind)


def _overhear(board: Board) -> None:
    if board.overhearing.on:
        board.overhearing.queue.append(replace(board.hearing.incoming.raw, encoding=None))


def _acknowledge(board: Board) -> None:
    board.hearing.called_until = -1.0
    board.emit(Heard(board.hearing.incoming.raw.text))


def _reset(board: Board) -> None:
    if not board.parts.latch.reason:
        board.say("I am not halted.")
    board.parts.latch.request_reset()


def _queue_command(board: Board) -> None:
    if len(board.dialogue.commands) < MOST_WAITING:
        board.dialogue.commands.append(board.hearing.incoming.words)
    else:
        board.refuse("Too many commands are waiting. Give me a moment.")


def _is_reset(board: Board) -> bool:
    return split_reply(board.hearing.incoming.words.text) == (Reply.RESET, "")


def _is_partial(board: Board) -> bool:
    return board.hearing.incoming.raw.cut


def _queue_answer(board: Board) -> None:
    board.dialogue.answers.append(board.hearing.incoming.words)


def route(board: Board) -> Behaviour:
    def step(name: str, do: Callable[[Board], None], writes: str = "") -> Behaviour:
        return Step(name, board, do, reads=_CONTEXT, writes=writes)

    def when(name: str, holds: Callable[[Board], bool], deed: Behaviour) -> Behaviour:
        return steps(name, Condition(f"{name}?", board, holds, reads=_CONTEXT), deed)

    meant_for_me = either(
        "What is it",
        when("A reset", _is_reset, step("Ask for it", _reset, "speech")),
        when("A correction", is_correction, step("Replace the task", replace_the_task, "dialogue")),
        when("Told to go on", is_go_on, step("Go on", go_on, "dialogue")),
        when("An objection", is_objection, step("Hold still", hold, "dialogue speech")),
        when("Heard only in part", _is_partial, step("Say so", lambda board: board.refuse(_PARTLY_HEARD), "speech")),
        when("Another task", lambda board: board.held, step("Replace the task", replace_the_task, "dialogue")),
        when("An answer", _follows_question, step("Queue the answer", _queue_answer, "dialogue")),
        step("Queue the command", _queue_command, "dialogue speech"),
    )
    heed = step("Heed it", _heed_privacy_wish, "hearing overhearing dialogue speech")
    destinations = either(
        "Where to",
        when("A wish for privacy", _is_privacy_wish, heed),
        when("A stop", _is_stop, step("Trip the latch", _stop, "hearing")),
        Condition("My own voice?", board, _is_echo, reads="hearing"),
        when("Only the wake word", _is_bare_call, step("Pay attention", _attend, "hearing dialogue speech")),
        when("Other people's talk", lambda board: not _is_for_me(board), step("Overhear", _overhear, "overhearing")),
        steps("For me", step("Acknowledge", _acknowledge, "hearing"), meant_for_me),
    )
    utterance = steps(
        "Utterance",
        Condition("Anything heard?", board, lambda board: bool(board.hearing.heard), reads="hearing"),
        Step("Take the next", board, _take_next, writes="hearing"),
        destinations,
    )
    rest = step("Rest while called", keep_still, "dialogue")
    return steps("Route", FailureIsSuccess("If there is one", utterance), rest)
