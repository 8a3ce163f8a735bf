"""Confirm: weigh, ask and hear answers until there is a deed to do. It fails when the dialogue is over."""

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.decorators import Inverter

from behaviours.nodes.composites import Loop, either, steps
from behaviours.nodes.leaves import Condition, Job, Leaf, Step
from behaviours.state.blackboard import Board
from behaviours.state.events import Asked, SeenAction
from behaviours.state.exchange import Turn
from hardware.runtime.errors import Failure
from hardware.runtime.jobs import Handle
from learning.decision.deeds import Act, Decision, Outcome, Question, Refusal
from learning.dialogues.judge_answer import YES_OR_NO, Ruling, rule
from learning.user_goals.evidence import Goal


class Weigh(Job[Decision | None]):
    """The dialogue's next turn. A request or a command in place of an answer begins a new dialogue."""

    reads = ("scene",)
    writes = ("dialogue", "speech")

    def start(self) -> Handle[Decision | None]:
        exchange, mind, situation = self.board.current, self.parts.mind, self.board.scene.situation
        question = exchange.decision if isinstance(exchange.decision, Question) else None
        exchange.decision = None

        def turn() -> Decision | None:
            answer = exchange.outcome and exchange.outcome.answer
            if answer and question and (other := self.parts.router.instead_of_answer(answer, question, situation)):
                exchange.dialogue, exchange.outcome = other.begin(mind, situation), None
            assert exchange.dialogue
            try:
                return exchange.dialogue.send(exchange.outcome) if exchange.outcome else next(exchange.dialogue)
            except StopIteration:
                return None

        return self.parts.thinker.start(turn)

    def finish(self, result: Decision | None) -> None:
        self.board.current.decision, self.board.current.outcome = result, Outcome(self.board.scene.situation)
        if isinstance(result, Act | Question | Refusal) and result.why.ranking:
            self.board.dialogue.weighed = result.why, self.board.scene.situation, self.parts.mind.language
            self.board.current.first = self.board.current.first or self.board.dialogue.weighed
            self.board.current.override = result.why.override or self.board.current.override
            self.feedback_message = f"confidence {result.why.confidence:.3f}"


def _ask(board: Board) -> None:
    question = board.current.decision
    assert isinstance(question, Question)
    guess = SeenAction.of(question.guess, board.scene.situation) if question.guess else None
    board.current.stale, board.current.anticipated = True, False
    board.face(question.about)
    board.voice(f"{question.aloud} {question.text}".strip())
    board.emit(
        Asked(question.text, question.kind, question.role, guess, round(question.why.confidence, 4), question.showing)
    )


class AwaitAnswer(Leaf):
    """The wait starts when the question has been said. Silence is never consent."""

    reads = ("speech", "scene")
    writes = ("dialogue",)

    def initialise(self) -> None:
        self.board.dialogue.asking = True
        self._since = self.parts.clock.now()

    def update(self) -> Status:
        board, now = self.board, self.parts.clock.now()
        if board.speech.queue:
            self._since = now
        if not board.dialogue.answers and now < self._since + self.parts.mind.dialogue.patience:
            return Status.RUNNING
        answer, question = board.dialogue.answers.popleft() if board.dialogue.answers else None, board.current.decision
        if answer and isinstance(question, Question):
            board.current.turns.append(Turn(question, answer, round(now, 3)))
        board.current.outcome = Outcome(board.scene.situation, answer)
        return Status.SUCCESS

    def terminate(self, new_status: Status) -> None:
        self.board.dialogue.asking = False
        self.board.dialogue.answers.clear()


def _needs_judging(board: Board) -> bool:
    question, outcome = board.current.decision, board.current.outcome
    return (
        isinstance(question, Question)
        and question.kind in YES_OR_NO
        and bool(outcome and outcome.answer and outcome.answer.spoken)
    )


class Judge(Job[Ruling]):
    """Every spoken yes or no goes through the network. It fails if the question should be asked once more."""

    reads = ("scene",)
    writes = ("dialogue", "speech")

    def start(self) -> Handle[Ruling]:
        turn, parts = self.board.current.turns[-1], self.parts

        def judge() -> Ruling:
            turn.scan = parts.laser.scan() if parts.laser else None
            return rule(turn.question, turn.answer, turn.scan, parts.mind)

        return parts.thinker.start(judge)

    def finish(self, result: Ruling) -> None:
        exchange, judgement = self.board.current, result.judgement
        self.board.dialogue.posterior = tuple(judgement.goals.round(3).tolist())
        self.feedback_message = f"yes {judgement.goals[Goal.YES]:.2f}, somebody there {judgement.present:.2f}"
        exchange.outcome = Outcome(self.board.scene.situation, result.answer)
        exchange.deserted = result.deserted
        exchange.unclear = 0 if result.answer or exchange.deserted else exchange.unclear + 1
        if exchange.unclear == 1:
            raise Failure("unclear")
        exchange.unclear = 0

    def fail(self, reason: str) -> None:
        self.board.say("Sorry, I did not catch that.")


def confirm(board: Board) -> Behaviour:
    open_question = Condition(
        "A question?", board, lambda board: isinstance(board.current.decision, Question), reads="dialogue"
    )
    judge = either(
        "Judge",
        Condition("Not a spoken yes or no?", board, lambda board: not _needs_judging(board), reads="dialogue"),
        Judge("Infer the goal", board),
    )
    ask = steps(
        "Question",
        Step("Ask", board, _ask, reads="scene", writes="dialogue speech"),
        AwaitAnswer("Await the answer", board),
        judge,
    )
    one_round = steps(
        "Round", Weigh("Weigh", board), open_question, Loop("Until it is clear", ask, again=Status.FAILURE)
    )
    rounds = Inverter("Then", Loop("While it asks", one_round, again=Status.SUCCESS))
    return steps(
        "Confirm",
        rounds,
        Condition("A deed to do?", board, lambda board: board.current.decision is not None, reads="dialogue"),
    )
