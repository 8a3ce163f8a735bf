"""Watch: follows a thing that the person moves, to learn a verb or to practise."""

import re
from collections.abc import Generator

from py_trees.behaviour import Behaviour

from behaviours.nodes.leaves import Job
from behaviours.nodes.sense import start_look
from behaviours.skills.skill import Skill, branch_for
from behaviours.state.blackboard import Board
from behaviours.state.events import Watching
from hardware.runtime.jobs import Handle, Routine
from learning.decision.deeds import Outcome, Watch
from learning.dialogues.meaning import Meaning
from learning.dialogues.practice import practise
from learning.dialogues.teach_by_showing import show_verb
from learning.language.short_replies import plainly
from learning.mind import Mind
from perception.speech.utterance import Utterance
from perception.vision.demonstrations import LOOK_EVERY, Follower, Tracks

_PRACTISE = re.compile(r"(let us |i want to |time to |start )?(practi[sc]e|practi[sc]ing|train)( together| with me)?")
_VERB_LESSON = re.compile(
    r"watch (?:me|this)(?: and| now)? (?:(?:this|it|that) is |i call (?:this|it) )?"
    r"(?:called |how (?:to|you|i) |an? |to )?(?P<verb>.+)"
)


class Follow(Job[Tracks]):
    """Looks again and again while the person moves something."""

    writes = ("scene", "speech", "dialogue")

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
            began = clock.now()
            look = start_look(board)
            while not look.done() or clock.now() < began + LOOK_EVERY:
                yield
            board.scene.situation = look.result()
            if not follower.add(began, board.scene.situation.things) and not board.speech.queue:
                return follower.tracks()

    def finish(self, result: Tracks) -> None:
        self.board.current.outcome = Outcome(self.board.scene.situation, tracks=result)


class WatchSkill(Skill):
    def request_in(self, utterance: Utterance, mind: Mind) -> Meaning | None:
        text = plainly(utterance.text)
        if _PRACTISE.fullmatch(text):
            return Meaning("practice", 1.0, practise, needs_sight=True)
        if lesson := _VERB_LESSON.fullmatch(text):
            return Meaning("verb lesson", 1.0, lambda mind, _: show_verb(lesson["verb"], mind), needs_sight=True)
        return None

    def branches(self, board: Board) -> list[Behaviour]:
        return [branch_for(Watch, "Watch", board, Follow("Follow the motion", board))]
