"""The privacy filter of an exchange. Only a filter writes speech down, so a branch that is cut short leaks nothing."""

from dataclasses import replace

from behaviours.nodes.leaves import Job
from behaviours.state.events import (
    Acted,
    Asked,
    Commanded,
    ConceptHeard,
    Error,
    Event,
    Forgot,
    Heard,
    Kept,
    Learned,
    wordless,
    words_in,
)
from behaviours.state.exchange import Exchange
from behaviours.state.parts import Parts
from hardware.runtime.jobs import Handle
from learning.dialogues.router import TABLE_COMMAND
from learning.dialogues.writable_words import is_answer, may_be_written, quotable
from learning.language.resources import words_of
from perception.speech.utterance import Utterance


def _understood(exchange: Exchange) -> bool:
    def follows_up(event: Event) -> bool:
        return isinstance(event, Acted | Commanded | Learned) or (isinstance(event, Asked) and event.kind != "repeat")

    return exchange.kind not in ("", TABLE_COMMAND) or any(map(follows_up, exchange.events))


def _said(exchange: Exchange, parts: Parts) -> list[tuple[Utterance, float, bool]]:
    """Each of the person's utterances, with its time and whether it was understood."""
    said = [
        (turn.answer, turn.time, is_answer(turn.answer, turn.question, parts.mind, parts.router))
        for turn in exchange.turns
    ]
    if isinstance(exchange.command, Utterance):
        said.insert(0, (exchange.command, exchange.taken_up, _understood(exchange)))
    return said


class KeepExchange(Job[tuple[Utterance, ...]]):
    """Writes what was said to the robot, and what it did about it; nothing about talk that went on meanwhile."""

    reads = ("overhearing",)
    writes = ("dialogue",)

    def start(self) -> Handle[tuple[Utterance, ...]]:
        self.board.current.over = True
        parts, keepers = self.parts, tuple(self.board.keepers)
        exchange = replace(self.board.current, events=list(self.board.current.events))
        on_the_record = not (self.board.overhearing.off_the_record or exchange.off_the_record)

        def keep() -> tuple[Utterance, ...]:
            passed, withheld, events = [], set[str](), list[Event]()
            for utterance, time, understood in _said(exchange, parts):
                if on_the_record and may_be_written(utterance, understood, parts.mind, parts.sensitivity):
                    passed.append(utterance)
                    events.append(Heard(utterance.text, time=time))
                else:
                    withheld |= quotable(utterance, parts.mind)
            for event in exchange.events:
                if not isinstance(event, Heard | ConceptHeard | Kept | Forgot):
                    events.append(wordless(event) if withheld & set(words_of(words_in(event))) else event)
            for keeper in keepers:
                keeper.keep(sorted(events, key=lambda event: event.time))
            return tuple(passed)

        return parts.thinker.start(keep)

    def finish(self, result: tuple[Utterance, ...]) -> None:
        self.board.current.passed = result

    def fail(self, reason: str) -> None:
        self.board.emit(Error(f"This exchange is not written down: {reason}"))
