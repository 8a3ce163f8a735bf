"""Route: what becomes of each utterance. The first branch whose question holds takes it."""

from collections.abc import Callable
from dataclasses import replace

from py_trees.behaviour import Behaviour
from py_trees.decorators import FailureIsSuccess

from behaviours.nodes.leaves import Step, either, steps
from behaviours.state.blackboard import MOST_WAITING, Board, Incoming
from behaviours.state.events import Heard
from learning.decision.clarification import could_answer, description
from learning.decision.deeds import Drive
from learning.dialogues.fixed_requests import privacy_wish
from learning.dialogues.interruptions import cries_out, lets_it_go_on, objects, says_go_on
from learning.language.resources import words_of
from learning.language.short_replies import Reply, says_stop, split_reply
from learning.language.wake_word import without_call

_ATTENTION = 6.0  # seconds for which a wake word by itself holds
_PARTLY_HEARD = "I caught only a part of that. Please say it again, more briefly."
_LONGEST_HOLD = 120.0  # seconds, after which an interrupted motion is given up


def _take_next(board: Board) -> None:
    raw = board.heard.popleft()
    board.incoming = Incoming(raw, without_call(raw, board.parts.mind.language.tagger, board.parts.wake_word))


def _is_addressed(board: Board) -> bool:
    words = board.incoming.words
    return words.called or words.addressed or board.parts.clock.now() < board.called_until


def _is_stop(board: Board) -> bool:
    if board.moving:
        return says_stop(board.incoming.raw)
    return split_reply(board.incoming.words.text)[0] is Reply.STOP and _is_for_me(board) and not _is_echo(board)


def _stop(board: Board) -> None:
    if not board.moving:
        _acknowledge(board)
    board.parts.latch.trip("told to stop")


def _is_echo(board: Board) -> bool:
    return board.incoming.raw.echo and not board.incoming.raw.addressed


def _is_privacy_wish(board: Board) -> bool:
    return bool(privacy_wish(board.incoming.words.text)) and _is_for_me(board) and not _is_echo(board)


def _heed_privacy_wish(board: Board) -> None:
    """It acts even while the robot is busy or halted, since the conversation may end meanwhile."""
    _acknowledge(board)
    wish = privacy_wish(board.incoming.words.text)
    if wish == "start":
        board.overhearing, board.off_the_record = True, False
        board.say("I will listen to what you talk about.")
        return
    board.privacy_wishes.append("erase" if wish == "erase" else "hush")
    board.overheard_dropped |= bool(board.overheard)
    board.overheard.clear()
    if wish == "hush":
        board.overhearing, board.off_the_record = False, True
    if board.exchange:
        board.exchange.off_the_record = True
    if board.moving and says_stop(board.incoming.raw):
        board.parts.latch.trip("told to stop")
    elif board.underway:
        _hold(board)


def _is_bare_call(board: Board) -> bool:
    return board.incoming.words.called and not words_of(board.incoming.words.text)


def _attend(board: Board) -> None:
    board.called_until = board.parts.clock.now() + _ATTENTION
    if board.underway:
        _hold(board)


def _follows_question(board: Board) -> bool:
    """Speech from before the end of the question cannot be its answer."""
    if not board.question:
        return False
    raw = board.incoming.raw
    talked_over = raw.overlapped and not (raw.addressed or board.current.anticipated)
    return not (raw.spoken and (board.speech or talked_over))


def _is_correction(board: Board) -> bool:
    """Such as "no, the bowl", while the arm is carrying out a command."""
    reply, rest = split_reply(board.incoming.words.text)
    commanded = board.exchange and board.exchange.moved and board.underway
    return bool(commanded and reply is Reply.NO and description(rest, board.parts.mind.language))


def _is_for_me(board: Board) -> bool:
    incoming, mind, question = board.incoming, board.parts.mind, board.question
    if _is_addressed(board) or _is_correction(board):
        return True
    if question:
        return _follows_question(board) and could_answer(incoming.raw, question.most_words, mind.language)
    return board.underway and cries_out(incoming.words, mind)


def _overhear(board: Board) -> None:
    if board.overhearing:
        board.overheard.append(replace(board.incoming.raw, encoding=None))


def _acknowledge(board: Board) -> None:
    board.called_until = -1.0
    board.emit(Heard(board.incoming.raw.text))


def _reset(board: Board) -> None:
    if not board.parts.latch.reason:
        board.say("I am not halted.")
    board.parts.latch.request_reset()


def _replace_the_task(board: Board) -> None:
    board.commands.appendleft(board.incoming.words)
    board.cut_short = True


def _is_held(board: Board) -> bool:
    return bool(board.exchange and board.exchange.held_since is not None)


def _is_go_on(board: Board) -> bool:
    return board.underway and says_go_on(board.incoming.words)


def _go_on(board: Board) -> None:
    board.current.held_since = None


def _is_objection(board: Board) -> bool:
    """Once the arm is held, or before it is known to move at all, only a plain objection is one."""
    words = board.incoming.words
    if _is_held(board):
        return objects(words) or cries_out(words, board.parts.mind)
    if board.underway:
        return not lets_it_go_on(words, board.parts.mind)
    return board.deciding and objects(words) and cries_out(words, board.parts.mind)


def _hold(board: Board) -> None:
    """The arm can go on from where it is. A drive, or a command that is not yet understood, is dropped."""
    board.commands.clear()
    if not board.underway or isinstance(board.current.decision, Drive):
        board.cut_short = True
        board.say("All right, I will leave it.")
    elif not _is_held(board):
        board.current.held_since = board.parts.clock.now()
        board.say("I am holding still. Tell me to go on, or what to do instead.")


def _queue_command(board: Board) -> None:
    if len(board.commands) < MOST_WAITING:
        board.commands.append(board.incoming.words)
    else:
        board.refuse("Too many commands are waiting. Give me a moment.")


def _keep_still(board: Board) -> None:
    """The arm rests from the moment that it is called until it is known what was wanted."""
    since = board.exchange.held_since if board.exchange else None
    if since is not None and board.parts.clock.now() > since + _LONGEST_HOLD:
        board.cut_short = True
    board.parts.latch.paused = since is not None or (board.moving and (board.calling or bool(board.heard)))


def route(board: Board) -> Behaviour:
    def branch(name: str, question: Callable[[Board], bool], deed: str, act: Callable[[Board], None]) -> Behaviour:
        return steps(name, Step(f"{name}?", board, question), Step(deed, board, act))

    meant_for_me = either(
        "What is it",
        branch("A reset", lambda b: split_reply(b.incoming.words.text) == (Reply.RESET, ""), "Ask for it", _reset),
        branch("A correction", _is_correction, "Replace the task", _replace_the_task),
        branch("Told to go on", _is_go_on, "Go on", _go_on),
        branch("An objection", _is_objection, "Hold still", _hold),
        branch(
            "Heard only in part",
            lambda board: board.incoming.raw.cut,
            "Say so",
            lambda board: board.refuse(_PARTLY_HEARD),
        ),
        branch("Another task", _is_held, "Replace the task", _replace_the_task),
        branch("An answer", _follows_question, "Queue the answer", lambda b: b.answers.append(b.incoming.words)),
        Step("Queue the command", board, _queue_command),
    )
    destinations = either(
        "Where to",
        branch("A wish for privacy", _is_privacy_wish, "Heed it", _heed_privacy_wish),
        branch("A stop", _is_stop, "Trip the latch", _stop),
        Step("My own voice?", board, _is_echo),
        branch("Only the wake word", _is_bare_call, "Pay attention", _attend),
        branch("Other people's talk", lambda board: not _is_for_me(board), "Overhear", _overhear),
        steps("For me", Step("Acknowledge", board, _acknowledge), meant_for_me),
    )
    utterance = steps(
        "Utterance",
        Step("Anything heard?", board, lambda board: bool(board.heard)),
        Step("Take the next", board, _take_next),
        destinations,
    )
    return steps("Route", FailureIsSuccess("If there is one", utterance), Step("Rest while called", board, _keep_still))
