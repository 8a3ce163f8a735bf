"""Orders: the config's commands, in their own wording, in a taught phrase or in a template."""

from collections.abc import Callable

from py_trees.behaviour import Behaviour

from behaviours.nodes.leaves import Job
from behaviours.skills.skill import Skill, branch_for
from behaviours.state.blackboard import Board
from behaviours.state.events import Commanded
from hardware.runtime.jobs import Handle, finished
from learning.decision.deeds import Obey
from learning.dialogues.meaning import Meaning
from learning.dialogues.order_matching import order_in
from learning.dialogues.table_command import is_correction
from learning.language.config_commands import Order
from learning.mind import Mind
from learning.world.situation import Situation
from perception.speech.utterance import Utterance

Handler = Callable[[Order], str | None]  # carries out an order, and gives what to say


class PassOn(Job[str | None]):
    reads = ("dialogue",)
    writes = ("speech",)

    def __init__(self, name: str, board: Board, obey: Handler) -> None:
        super().__init__(name, board)
        self._obey = obey

    def start(self) -> Handle[str | None]:
        deed = self.board.current.decision
        assert isinstance(deed, Obey)
        self.board.emit(Commanded(deed.order.name, dict(deed.order.slots), deed.by_arm))
        return finished(None) if deed.by_arm else self.parts.thinker.start(lambda: self._obey(deed.order))

    def finish(self, result: str | None) -> None:
        if result:
            self.board.say(result)


class OrdersSkill(Skill):
    def __init__(self, obey: Handler) -> None:
        self._obey = obey

    def command_in(self, utterance: Utterance, mind: Mind, situation: Situation) -> Meaning | None:
        return None if is_correction(utterance, mind) else order_in(utterance, mind, situation)

    def branches(self, board: Board) -> list[Behaviour]:
        return [branch_for(Obey, "Obey", board, PassOn("Pass the order on", board, self._obey))]
