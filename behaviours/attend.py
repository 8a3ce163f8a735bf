"""Attend: classifies overheard talk as it grows, and at its end keeps it or forgets it."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

from py_trees.behaviour import Behaviour

from behaviours.board import Board
from behaviours.events import Concept, Error, Forgot, Kept
from behaviours.leaves import Job, Step, either, steps
from hardware.handles import Handle
from hardware.native import give_back_memory
from learning.concepts import concept as concepts
from learning.concepts.attention import Ended
from learning.concepts.dialogues import offer, react
from learning.concepts.keeping import conversation_item
from learning.dialogue import Meaning

T = TypeVar("T")
_QUIET_AFTER_OFFER, _REMEMBERED = 600.0, 300.0  # the first doubles with each offer that is not taken up


def _notice(board: Board, concept: concepts.Concept | None, reacting: bool) -> None:
    board.emit(
        Concept(
            concept.name if concept else None, concept.reaction if concept else "none", not concept or concept.private
        )
    )
    if concept and reacting and concept.reaction != "none":
        board.commands.append(Meaning("reaction", 1.0, partial(react, concept)))


class Background(Job[T]):
    def fail(self, reason: str) -> None:
        self.board.emit(Error(reason))

    def initialise(self) -> None:
        self.board.attending = True
        super().initialise()

    def release(self) -> None:
        self.board.attending = False


class ClassifyTalk(Background[concepts.Concept | None]):
    def start(self) -> Handle[concepts.Concept | None]:
        parts, utterance, known = self.parts, self.board.overheard.popleft(), self.parts.mind.concepts
        if self.board.overheard_at is None:
            parts.thinker.start(parts.mind.refresh)
        self.board.overheard_at = parts.clock.now()
        return parts.attender.start(lambda: parts.attention.hear(utterance, known))

    def finish(self, result: concepts.Concept | None) -> None:
        if result:
            _notice(self.board, result, reacting=True)


class Filter(Background[Ended]):
    def start(self) -> Handle[Ended]:
        parts = self.parts

        def judge() -> Ended:
            parts.thinker.wait_for(parts.mind.refresh)  # a concept may just have been made private
            ended = parts.attention.end(parts.mind.concepts)
            if ended.kept:
                item = conversation_item(parts.mind.new_name(), ended, parts.concepts, parts.mind.learning.keep_sound)
                parts.thinker.wait_for(lambda: parts.mind.memory.change([item]))
                parts.mind.last_kept = item.name
            return ended

        return parts.attender.start(judge)

    def release(self) -> None:
        super().release()
        self.board.overheard_at = None

    def finish(self, result: Ended) -> None:
        board, mind, now = self.board, self.parts.mind, self.parts.clock.now()
        if not result.noticed:
            _notice(board, result.concept, reacting=False)
        board.emit((Kept if result.kept else Forgot)("a conversation", result.why))
        mind.last_talk, board.remember_until = replace(result, kept=()), now + _REMEMBERED
        if (
            result.gist
            and not result.concept
            and now >= board.offer_after
            and not mind.learning.frozen
            and not board.exchange
        ):
            board.offer_after, mind.offers_declined = (
                now + _QUIET_AFTER_OFFER * 2**mind.offers_declined,
                mind.offers_declined + 1,
            )
            board.commands.append(Meaning("offer to learn", 1.0, lambda mind, _: offer(replace(result, kept=()), mind)))


def _over(board: Board) -> bool:
    return board.overheard_at is not None and board.parts.clock.now() > board.overheard_at + board.parts.concepts.pause


def _let_go(board: Board) -> bool:
    """Now and then, drop the gist of the last talk, erase the kept ones that have expired, and tidy up."""
    if (now := board.parts.clock.now()) > board.remember_until:
        board.parts.mind.last_talk = board.parts.mind.last_kept = None
        board.remember_until = now + _REMEMBERED
        board.parts.thinker.start(board.parts.mind.memory.expire)
        board.parts.attender.start(give_back_memory)
    return False


def attend(board: Board) -> Behaviour:
    growing = steps(
        "Gather", Step("Overheard talk?", board, lambda board: bool(board.overheard)), ClassifyTalk("Classify", board)
    )
    ended = steps("End", Step("A long pause?", board, _over), Filter("Privacy filter", board))
    return either("Attend", growing, ended, Step("Let old talk go", board, _let_go))
