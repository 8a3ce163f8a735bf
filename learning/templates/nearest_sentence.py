"""The sentences of a hassil grammar that are nearest to a transcript, by edit distance over letters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from hassil.expression import Alternative, Expression, Group, ListReference, Permutation, RuleReference, TextChunk
from hassil.intents import IntentData, Intents, RangeSlotList, TextSlotList
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from hardware.runtime.arrays import Array
from hardware.runtime.errors import Problem
from learning.language.numbers import numbers_in, spelled

LONGEST = 160  # letters of the transcript that are compared
_DEEPEST = 60  # nesting of rules and groups
_MOST_NUMBERS = 1000  # tried from one range
_BEAM = 16  # partial sentences kept
_PROGRESS = 0.6  # the bonus, in edits, for each letter that a partial sentence has covered
_UNREACHABLE = 1000  # the distance to a stretch that ends before it starts
_WILDCARD_TEXT = "?" * 200 + "z" * 200  # far from any transcript


@lru_cache(10_000)
def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", spelled(text).casefold())


@dataclass(frozen=True, eq=False)
class _Beam:
    """`costs[k, j]` is the distance between the kth text and the first j letters of the transcript."""

    texts: list[str]
    costs: Array


class Search:
    def __init__(self, intents: Intents, heard: str) -> None:
        self._intents = intents
        self._heard = letters(heard)[:LONGEST]
        self._starts, self._ends = np.triu_indices(len(self._heard) + 1)
        self._spans = [self._heard[start:end] for start, end in zip(self._starts, self._ends, strict=True)]
        self._numbers = sorted(numbers_in(heard))
        self._distances = cache(self._table)

    def _table(self, text: str) -> Array:
        """The distance from the text to each stretch of the transcript."""
        table = np.full((len(self._heard) + 1,) * 2, _UNREACHABLE, np.int16)
        table[self._starts, self._ends] = cdist([text], self._spans, scorer=Levenshtein.distance)[0]
        return table

    def _best(self, beams: list[_Beam]) -> _Beam:
        texts = [text for beam in beams for text in beam.texts]
        costs = np.concatenate([beam.costs for beam in beams])
        ranked = np.argsort((costs - _PROGRESS * np.arange(costs.shape[1])).min(1), kind="stable").tolist()
        kept = list({letters(texts[index]): index for index in ranked[: 4 * _BEAM]}.values())[:_BEAM]
        return _Beam([texts[index] for index in kept], costs[kept])

    def _values(self, reference: ListReference, data: IntentData) -> Iterator[Expression]:
        """A wildcard has no values to be near, so its sentences match only word for word.

        A range also gives the numbers that were said, so that one outside it is not taken for a neighbour.
        """
        values = data.slot_lists.get(reference.list_name) or self._intents.slot_lists.get(reference.list_name)
        numbers = reference.get_inline_range() if reference.is_inline_range else None
        if isinstance(values, TextSlotList):
            yield from (value.text_in for value in values.values)
        elif numbers := (values.start, values.stop, values.step) if isinstance(values, RangeSlotList) else numbers:
            allowed = list(map(str, range(numbers[0], numbers[1] + 1, numbers[2])[:_MOST_NUMBERS]))
            spellings = set(map(letters, allowed))
            yield from map(TextChunk, allowed + [said for said in self._numbers if letters(said) not in spellings])
        elif values is None:
            raise Problem(f"the list {{{reference.list_name}}} is not defined")
        else:
            yield TextChunk(_WILDCARD_TEXT)

    def _extend(self, beam: _Beam, part: Expression, data: IntentData, depth: int) -> _Beam:
        if depth > _DEEPEST:
            raise Problem("a rule refers to itself, or the templates are nested too deeply")
        if isinstance(part, TextChunk):
            costs = (
                (beam.costs[:, :, None] + self._distances(said)).min(1) if (said := letters(part.text)) else beam.costs
            )
            return _Beam([text + part.text for text in beam.texts], costs)
        if isinstance(part, RuleReference):
            if not (
                rule := data.expansion_rules.get(part.rule_name) or self._intents.expansion_rules.get(part.rule_name)
            ):
                raise Problem(f"the rule <{part.rule_name}> is not defined")
            return self._extend(beam, rule.expression, data, depth + 1)
        if isinstance(part, ListReference | Alternative):
            options = part.items if isinstance(part, Alternative) else self._values(part, data)
            return self._best([self._extend(beam, option, data, depth + 1) for option in options])
        if isinstance(part, Permutation) and len(part.items) > 1:
            if len(part.items) > 6:
                raise Problem("a permutation has more than 6 parts")
            firsts = ((self._extend(beam, first, data, depth + 1), rest) for first, rest in part.iterate_permutations())
            return self._best([self._extend(begun, rest, data, depth + 1) for begun, rest in firsts])
        for item in part.items if isinstance(part, Group) else ():
            beam = self._extend(beam, item, data, depth + 1)
        return beam

    def nearest(self) -> dict[str, int]:
        """Sentences with their distances. Raises Problem for a grammar that cannot be walked."""
        start = _Beam([""], np.arange(len(self._heard) + 1, dtype=np.int16)[None])
        found = dict[str, int]()
        for data in (data for intent in self._intents.intents.values() for data in intent.data):
            for sentence in data.sentences:
                beam = self._extend(start, sentence.expression, data, 0)
                found |= {
                    " ".join(text.split()): int(cost) for text, cost in zip(beam.texts, beam.costs[:, -1], strict=True)
                }
        return found
