"""One trial's episodes, as the tree's exchanges end. Words go in only from an exchange that its privacy filter passed."""

from pathlib import Path
from typing import Any

from app.config.documents import write_whole
from app.studies.episode_rows import EpisodeRow
from app.studies.records import Mark, Result, Run, TrialRecord
from app.studies.rerun_inputs import Collector
from behaviours.state.events import Acted, Asked, Commanded
from behaviours.state.exchange import Exchange
from learning.world.situation import Action
from perception.speech.utterance import Utterance

_ORDERS = ("own phrase", "sentence", "preset command")


class TrialLog:
    def __init__(self, name: str) -> None:
        self.name, self.overrides = name, list[tuple[float, str]]()
        self._ended: list[tuple[Exchange, float]] = []
        self._objected: set[int] = set()

    def __len__(self) -> int:
        return len(self._ended)

    def add(self, exchange: Exchange, now: float) -> None:
        if exchange.kind in ("objection", "correction"):
            self._objected.add(len(self._ended) - 1)
        if isinstance(exchange.command, Utterance) and (exchange.first or exchange.kind in _ORDERS):
            self._ended.append((exchange, now))

    def withhold(self, since: float) -> int:
        """The words of the exchanges since then are left out of whatever is written from now on."""
        worded = [exchange for exchange, _ in list(self._ended) if exchange.passed and exchange.taken_up >= since]
        for exchange in worded:
            exchange.passed = ()
        return len(worded)

    def _columns(self, index: int, intent: Action | None, mark: Mark) -> tuple[dict[str, Any], Action | None]:
        """The experimenter's mark counts most, then the intent, and then what the participant said of it."""
        (exchange, ended), events = self._ended[index], self._ended[index][0].events
        questions, orders = sum(isinstance(e, Asked) for e in events), [e for e in events if isinstance(e, Commanded)]
        moved, action = exchange.moved or (None, None)
        agreed = action if action and exchange.turns and exchange.turns[-1].question.guess == action else None
        last = index == len(self._ended) - 1
        meant = (
            action if last and mark == "right" and action else intent or (None if index in self._objected else agreed)
        )
        columns = EpisodeRow(*exchange.first, questions, action).columns(meant) if exchange.first else {}
        if exchange.kind in _ORDERS:
            done = f"{orders[0].name}({', '.join(orders[0].slots.values())})" if orders else ""
            columns = {"action": done, "questions": questions, "outcome": "unknown" if done else "refused"}
            columns["confidence"] = round(exchange.probability, 6)
        if columns["outcome"] == "unknown" and index in self._objected:
            columns["outcome"] = "wrong"
        if mark == "void" or (last and mark != "done" and columns["outcome"] != "refused"):
            columns["outcome"] = mark
        times = {"to_reply_s": exchange.replied, "to_motion_s": moved, "to_end_s": ended}
        columns |= {key: round(time - exchange.began, 3) for key, time in times.items() if time is not None}
        return columns | {"checked": next((e.ok for e in events[::-1] if isinstance(e, Acted)), None)}, meant

    def write(
        self, file: Path, who: dict[str, str], run: Run, intent: Action | None, mark: Mark, consent: bool
    ) -> None:
        """Slow. The record is written last, so a kill leaves no trial half kept."""
        collector, results = Collector(file, consent), []
        for index, (exchange, _) in enumerate(self._ended):
            (columns, meant), heard = self._columns(index, intent, mark), exchange.command
            if isinstance(heard, Utterance) and any(heard is passed for passed in exchange.passed):
                columns["words"] = heard.text
                turns = [turn for turn in exchange.turns if any(turn.answer is passed for passed in exchange.passed)]
                if exchange.first and exchange.kind == "table command":
                    collector.add(index, exchange.first[1], meant, heard, turns)
            results.append(Result.model_validate({**who, **columns, "trial": self.name, "override": exchange.override}))
        file.parent.mkdir(0o700, exist_ok=True)
        collector.write()
        record = TrialRecord(name=self.name, mark=mark, run=run, overrides=self.overrides, episodes=results)
        write_whole(file, record.model_dump_json(indent=1))
