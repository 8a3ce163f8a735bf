"""Finds the chains of models that explain an utterance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hardware.runtime.arrays import Array
from learning.phrasebook.associations import Book, Name, Pattern
from learning.phrasebook.features import Sounds
from learning.phrasebook.hmm import Model, best_path, through

SPOTTED = 0.72  # a frame that scores less counts against a model being somewhere in an utterance
_PATTERNS = 10  # kept after pruning
_NAMES = 8  # kept for each slot
_ROWS = 12  # partial chains kept in the beam
_TAKEN_PENALTY = 10  # for each frame that another name already covers
_SHORTEST_SPOT = 0.6  # frames for each state of the name's model


@dataclass(frozen=True, eq=False)
class ModelChain:
    """A pattern with a name in each of its slots, or a name by itself."""

    pattern: Pattern | None
    names: tuple[Name, ...]
    score: float

    @property
    def models(self) -> list[Model]:
        names = iter(self.names)
        return [
            next(names).model if isinstance(part, str) else part
            for part in (self.pattern.parts if self.pattern else [""])
        ]


class Decoder:
    def __init__(self, book: Book, sounds: Sounds, slack: float = 0.0) -> None:
        self.book = book
        self.sounds = sounds
        self._opening = sounds.opening(slack)
        parts = (part for pattern in book.patterns for part in pattern.parts if isinstance(part, Model))
        models = [*(name.model for name in book.names), *parts]
        stacked = np.concatenate([sounds.frames[:0], *(model.means for model in models)]) @ sounds.frames.T
        self._best_state = stacked.max(0, initial=0)
        self._gains = dict(zip(models, np.split(stacked, np.cumsum([len(m.means) for m in models])), strict=False))

    @cached_property
    def _presence(self) -> dict[Model, float]:
        """A cheap guess at whether each model is somewhere in the utterance, with the order of its states ignored."""
        return {model: float(gains.max(1).mean()) for model, gains in self._gains.items()}

    def misfit(self, chain: ModelChain) -> float:
        """How much worse the chain scores, per frame of speech, than the paper's second recogniser: all states in any
        order.
        """
        free = np.maximum(self._best_state, np.diff(self._opening)).sum()
        return float((free - chain.score) / max(self.sounds.speech.sum(), 1))

    def likeness(self, chain: ModelChain) -> float:
        """The mean cosine over the frames of speech."""
        quiet = np.diff(self._opening)[~self.sounds.speech].sum()
        return float((chain.score - quiet) / max(self.sounds.speech.sum(), 1))

    def alone(self, names: Sequence[Name]) -> list[ModelChain]:
        names = sorted(names, key=lambda name: -self._presence[name.model])[: 2 * _NAMES]
        if not names:
            return []
        rows = self.sounds.paused(through(self._opening, [self._gains[name.model] for name in names]))
        return [ModelChain(None, (name,), float(row[-1])) for name, row in zip(names, rows, strict=True)]

    def patterned(self, fillers: Callable[[str], Sequence[Name]]) -> list[ModelChain]:
        """`fillers` gives the names that a slot may hold."""

        def promise(pattern: Pattern) -> float:
            return min((self._presence[part] for part in pattern.parts if isinstance(part, Model)), default=1)

        choices = dict[str, list[Name]]()
        chains = []
        for pattern in sorted(self.book.patterns, key=promise, reverse=True)[:_PATTERNS]:
            for slot in set(pattern.slots) - choices.keys():
                choices[slot] = sorted(fillers(slot), key=lambda name: -self._presence[name.model])[:_NAMES]
            if all(choices[slot] for slot in pattern.slots):
                chains += self._decode(pattern, choices)
        return chains

    def _decode(self, pattern: Pattern, choices: dict[str, list[Name]]) -> list[ModelChain]:
        rows = self._opening[None]
        fillings = [tuple[Name, ...]()]
        for part in pattern.parts:
            models = [name.model for name in choices[part]] if isinstance(part, str) else [part]
            exits = through(rows, [self._gains[model] for model in models])
            rows = self.sounds.paused(exits).reshape(-1, rows.shape[-1])
            if isinstance(part, str):
                fillings = [(*before, name) for name in choices[part] for before in fillings]
                kept = np.argsort(-(rows - SPOTTED * np.arange(rows.shape[1]) * 0.8).max(1))[:_ROWS]
                rows = rows[kept]
                fillings = [fillings[index] for index in kept]
        return [ModelChain(pattern, names, float(row[-1])) for names, row in zip(fillings, rows, strict=True)]

    def align(self, chain: ModelChain) -> list[Array]:
        """For each of the chain's models, the state of each frame, or -1 for a frame that is not the model's."""
        entries = [self._opening]
        exits = []
        for model in chain.models:
            exits.append(through(entries[-1], [self._gains[model]])[0])
            entries.append(self.sounds.paused(exits[-1]))
        filled = np.append(0, np.cumsum(self.sounds.filler))
        end = len(self.sounds.frames)
        paths = []
        for model, entry, row in reversed(list(zip(chain.models, entries, exits, strict=False))):
            paths.append(best_path(entry, self._gains[model], int((row - filled)[: end + 1].argmax())))
            end = int((paths[-1] < 0).sum())
        return paths[::-1]

    def spot(self, name: Name, taken: Array) -> tuple[float, int, int]:
        """Where the name fits best, away from frames that are `taken`: the mean cosine there, the start and the end."""
        gains = self._gains[name.model] - SPOTTED - _TAKEN_PENALTY * taken
        entry = np.zeros(len(taken) + 1)
        states = best_path(entry, gains, int(through(entry, [gains])[0].argmax()))
        frames = np.flatnonzero(states >= 0)
        if len(frames) < _SHORTEST_SPOT * len(gains):
            return 0.0, 0, 0
        return float(gains[states[frames], frames].mean() + SPOTTED), int(frames[0]), len(states)
