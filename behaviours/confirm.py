"""Confirm: act, ask or refuse, and judge each answer. It succeeds only with an action to carry out."""

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.decorators import Inverter, Retry

from behaviours.board import Board
from behaviours.events import Asked, SeenAction
from behaviours.leaves import Job, Leaf, Step, either, steps
from hardware.handles import Handle
from learning.answers import absorb
from learning.deciding import Decision, Question, Refusal, decide
from learning.understanding import Scorer


class Weigh(Job[Decision]):
    def start(self) -> Handle[Decision]:
        talk, parts, situation = self.board.current.talk, self.parts, self.board.situation
        return parts.thinker.start(lambda: decide(talk, Scorer(parts.language, situation), parts.dialogue))

    def finish(self, result: Decision) -> None:
        self.board.current.decision = result
        self.feedback_message = f"confidence {self.board.current.talk.confidence:.3f}"


def _ask(board: Board) -> None:
    question, talk = board.current.decision, board.current.talk
    assert isinstance(question, Question)
    talk.questions.append(question)
    guess = SeenAction.of(question.guess, board.situation) if question.guess else None
    board.speech.append(question.text)
    board.emit(Asked(question.text, question.kind, question.role, guess, round(talk.confidence, 4)))


class AwaitAnswer(Leaf):
    """The wait starts when the question has been said. Silence is never consent."""

    def initialise(self) -> None:
        self.board.asking = True
        self._since = self.parts.clock.now()

    def update(self) -> Status:
        board, now = self.board, self.parts.clock.now()
        if board.answers:
            absorb(board.current.talk, board.answers.popleft(), self.parts.language)
        elif board.speech or now < self._since + self.parts.dialogue.patience:
            self._since = now if board.speech else self._since
            return Status.RUNNING
        else:
            board.current.talk.dropped = True
        return Status.SUCCESS

    def terminate(self, new_status: Status) -> None:
        self.board.asking = False
        self.board.answers.clear()


def _agreed(board: Board) -> bool:
    if isinstance(decision := board.current.decision, Refusal):
        board.refuse(decision.reason)
    return not isinstance(decision, Refusal)


def confirm(board: Board) -> Behaviour:
    settled = Step("Settled?", board, lambda board: not isinstance(board.current.decision, Question))
    question = steps("Question", Step("Ask", board, _ask), AwaitAnswer("Await the answer", board))
    one_round = steps("Round", Weigh("Weigh", board), either("Settle", settled, Inverter("Then weigh again", question)))
    rounds = Retry("Until settled", one_round, num_failures=board.parts.dialogue.most_questions + 1)
    return steps("Confirm", rounds, Step("Agreed?", board, _agreed))
