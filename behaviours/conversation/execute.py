"""Execute: one branch for each kind of deed. However a deed goes, the dialogue hears of it and has another turn."""

from collections.abc import Generator

from py_trees.behaviour import Behaviour
from py_trees.decorators import FailureIsSuccess

from behaviours.nodes.leaves import Job, Step, either, steps
from behaviours.nodes.sense import start_look
from behaviours.skills.drive import Roll
from behaviours.skills.manipulate import manipulate, park
from behaviours.skills.tour import MeetVisitor, PresentExhibit
from behaviours.state.blackboard import Board
from behaviours.state.events import Commanded, Learned, Watching
from hardware.runtime.jobs import Handle, Routine, finished
from learning.decision.deeds import Act, Drive, Meet, Obey, Outcome, Park, Present, Refusal, Tell, Watch
from perception.vision.demonstrations import LOOK_EVERY, Follower, Tracks


def _reply(board: Board) -> None:
    match board.current.decision:
        case Refusal(reason):
            board.refuse(reason)
        case Tell(text, learned, about):
            if learned:
                board.emit(Learned(*learned))
            if text:
                board.face(about)
                board.say(text)


class Follow(Job[Tracks]):
    """Looks again and again while the person moves something."""

    def start(self) -> Handle[Tracks]:
        watch = self.board.current.decision
        assert isinstance(watch, Watch)
        self.board.voice(watch.text)
        self.board.emit(Watching(watch.text, watch.verb))
        return Routine(self._follow())

    def _follow(self) -> Generator[None, None, Tracks]:
        board, clock = self.board, self.parts.clock
        follower = Follower(clock.now())
        while True:
            began, look = clock.now(), start_look(board)
            while not look.done() or clock.now() < began + LOOK_EVERY:
                yield
            board.situation = look.result()
            if not follower.add(began, board.situation.things) and not board.speech:
                return follower.tracks()

    def finish(self, result: Tracks) -> None:
        self.board.current.outcome = Outcome(self.board.situation, tracks=result)


class PassOn(Job[str | None]):
    def start(self) -> Handle[str | None]:
        deed, parts = self.board.current.decision, self.parts
        assert isinstance(deed, Obey)
        self.board.emit(Commanded(deed.order.name, dict(deed.order.slots), deed.by_arm))
        return finished(None) if deed.by_arm else parts.thinker.start(lambda: parts.obey(deed.order))

    def finish(self, result: str | None) -> None:
        if result:
            self.board.say(result)


def execute(board: Board) -> Behaviour:
    def branch(name: str, kind: type | tuple[type, ...], work: Behaviour) -> Behaviour:
        return steps(name, Step(f"{name}?", board, lambda board: isinstance(board.current.decision, kind)), work)

    branches = (
        branch("Manipulate", Act, manipulate(board)),
        branch("Park", Park, park(board)),
        branch("Watch", Watch, Follow("Follow the motion", board)),
        branch("Drive", Drive, Roll("Roll", board)),
        branch("Meet", Meet, MeetVisitor("Find the visitor", board)),
        branch("Present", Present, PresentExhibit("Talk while they stay", board)),
        branch("Obey", Obey, PassOn("Pass the order on", board)),
        branch("Reply", (Refusal, Tell), Step("Answer", board, _reply)),
    )
    return FailureIsSuccess("However it goes", either("Execute", *branches))
