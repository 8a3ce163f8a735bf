"""Route's leaves for what is said while the robot moves: holding the arm, going on, and replacing the task."""

from behaviours.state.blackboard import Board
from learning.decision.clarification import description
from learning.decision.deeds import Drive
from learning.dialogues.interruptions import as_replacement, cries_out, lets_it_go_on, objects, says_go_on
from learning.language.short_replies import Reply, split_reply

_LONGEST_HOLD = 120.0  # seconds, after which an interrupted motion is given up


def is_correction(board: Board) -> bool:
    """Such as "no, the bowl", while the arm is carrying out a command."""
    reply, rest = split_reply(board.hearing.incoming.words.text)
    commanded = board.dialogue.exchange and board.dialogue.exchange.moved and board.underway
    return bool(commanded and reply is Reply.NO and description(rest, board.parts.mind.language))


def replace_the_task(board: Board) -> None:
    board.dialogue.commands.appendleft(as_replacement(board.hearing.incoming.words))
    board.dialogue.cut_short = True


def is_go_on(board: Board) -> bool:
    return board.underway and says_go_on(board.hearing.incoming.words)


def go_on(board: Board) -> None:
    board.current.held_since = None


def is_objection(board: Board) -> bool:
    """Once the arm is held, or before it is known to move at all, only a plain objection is one."""
    words = board.hearing.incoming.words
    if board.held:
        return cries_out(words, board.parts.mind)
    if board.underway:
        return not lets_it_go_on(words, board.parts.mind, board.parts.router)
    return board.deciding and objects(words)


def hold(board: Board) -> None:
    """The arm can go on from where it is. A drive, or a command that is not yet understood, is dropped."""
    board.dialogue.commands.clear()
    if not board.underway or isinstance(board.current.decision, Drive):
        board.dialogue.cut_short = True
        board.say("All right, I will leave it.")
    elif not board.held:
        board.current.held_since = board.parts.clock.now()
        board.say("I am holding still. Tell me to go on, or what to do instead.")


def keep_still(board: Board) -> None:
    """The arm rests from the moment that it is called until it is known what was wanted."""
    since = board.dialogue.exchange.held_since if board.dialogue.exchange else None
    if since is not None and board.parts.clock.now() > since + _LONGEST_HOLD:
        board.dialogue.cut_short = True
    board.parts.latch.paused = since is not None or (
        board.motion.moving and (board.hearing.calling or bool(board.hearing.heard))
    )
