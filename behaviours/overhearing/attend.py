"""Attend: classifies overheard talk as it grows, and at its end keeps it or forgets it."""

from dataclasses import replace
from functools import partial

from py_trees.behaviour import Behaviour

from behaviours.nodes.composites import either, steps
from behaviours.nodes.leaves import Condition, Step
from behaviours.overhearing.background import Background
from behaviours.overhearing.erase import REMEMBERED, Erase
from behaviours.state.blackboard import Board
from behaviours.state.events import ConceptHeard, Forgot, Kept
from hardware.runtime.jobs import Handle
from hardware.runtime.native_libraries import give_back_memory
from learning.concepts import concept as concepts
from learning.concepts.attention import Ended
from learning.concepts.kept_conversations import conversation_item
from learning.dialogues.concepts import offer, react
from learning.dialogues.meaning import Meaning
from learning.mind import Mind

_QUIET_AFTER_OFFER = 600.0  # seconds. It doubles with each offer that is not taken up


def _notice(board: Board, concept: concepts.Concept | None, reacting: bool) -> None:
    board.emit(
        ConceptHeard(
            concept.name if concept else None, concept.reaction if concept else "none", not concept or concept.private
        )
    )
    if concept and reacting and concept.reaction != "none":
        board.dialogue.commands.append(Meaning("reaction", 1.0, partial(react, concept)))


class ClassifyTalk(Background[concepts.Concept | None]):
    writes = ("overhearing", "dialogue")

    def start(self) -> Handle[concepts.Concept | None]:
        parts, utterance, known = self.parts, self.board.overhearing.queue.popleft(), self.parts.mind.concepts
        if self.board.overhearing.last_heard is None:
            parts.thinker.start(parts.mind.refresh)
        self.board.overhearing.last_heard = parts.clock.now()
        return parts.attender.start(lambda: parts.attention.hear(utterance, known))

    def finish(self, result: concepts.Concept | None) -> None:
        if result:
            _notice(self.board, result, reacting=True)


class Filter(Background[tuple[Ended, str | None]]):
    """Its result is the verdict, and the name under which the conversation was kept."""

    writes = ("overhearing", "dialogue")

    def start(self) -> Handle[tuple[Ended, str | None]]:
        parts, mind = self.parts, self.parts.mind

        def note(ended: Ended) -> str | None:
            mind.discourse.last_talk = replace(ended, kept=())
            if not ended.kept:
                return None
            item = conversation_item(mind.new_name(), ended, parts.concepts, mind.learning.keep_sound)
            mind.memory.change([item])
            return item.name

        def judge() -> tuple[Ended, str | None]:
            parts.thinker.wait_for(mind.refresh)  # a concept may just have been made private
            ended = parts.attention.end(mind.concepts)
            return replace(ended, kept=()), parts.thinker.wait_for(partial(note, ended))

        return parts.attender.start(judge)

    def release(self) -> None:
        super().release()
        self.board.overhearing.last_heard = None

    def finish(self, result: tuple[Ended, str | None]) -> None:
        board, mind, now = self.board, self.parts.mind, self.parts.clock.now()
        ended, name = result
        if not ended.noticed:
            _notice(board, ended.concept, reacting=False)
        board.emit((Kept if name else Forgot)("a conversation", ended.why))
        board.overhearing.last_kept = name or board.overhearing.last_kept
        board.overhearing.remember_until = now + REMEMBERED
        unknown = ended.gist and not ended.concept
        if (
            unknown
            and now >= board.overhearing.offer_after
            and not mind.learning.frozen
            and not board.dialogue.exchange
        ):
            board.overhearing.offer_after = now + _QUIET_AFTER_OFFER * 2**mind.discourse.offers_declined
            board.dialogue.commands.append(Meaning("offer to learn", 1.0, lambda mind, _: offer(ended, mind)))


def _over(board: Board) -> bool:
    return (
        board.overhearing.last_heard is not None
        and board.parts.clock.now() > board.overhearing.last_heard + board.parts.concepts.pause
    )


def _expire(mind: Mind) -> None:
    mind.discourse.last_talk = None
    mind.memory.expire()


def _let_go(board: Board) -> bool:
    """Now and then, drop the gist of the last talk, erase the kept ones that have expired, and tidy up."""
    if (now := board.parts.clock.now()) > board.overhearing.remember_until:
        board.overhearing.last_kept = None
        board.overhearing.remember_until = now + REMEMBERED
        board.parts.thinker.start(partial(_expire, board.parts.mind))
        board.parts.attender.start(give_back_memory)
    return False


def attend(board: Board) -> Behaviour:
    growing = steps(
        "Gather",
        Condition("Overheard talk?", board, lambda board: bool(board.overhearing.queue), reads="overhearing"),
        ClassifyTalk("Classify", board),
    )
    ended = steps("End", Condition("A long pause?", board, _over, reads="overhearing"), Filter("Privacy filter", board))
    wish = Condition("Told to forget?", board, lambda board: bool(board.overhearing.wishes), reads="overhearing")
    return either(
        "Attend",
        steps("Forget", wish, Erase("Erase", board)),
        growing,
        ended,
        Step("Let old talk go", board, _let_go, writes="overhearing"),
    )
