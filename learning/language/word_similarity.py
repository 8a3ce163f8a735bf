"""How likely an unknown word is to mean a known one: by its sense, its spelling or its sound."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

import jellyfish

from learning.language.wordnet import Sense, WordNet

_SAME_SENSE = 0.97  # the closeness of a synonym
_KIND_OF = 0.92  # of a word whose hypernym is known
_KIND_OF_KIND = 0.75  # of one that is two steps below a known word
_BROADER = 0.7  # of one that is above a known word
_SIBLING = 0.2  # of one that shares a hypernym with a known word
_RARER = 0.85  # for each step down a word's list of senses
_TYPO = 0.9
_SOUNDS_ALIKE = 0.85
_SOUNDS_CLOSE = 0.5
_CONCRETE = {0, 5, 6, 7, 25}  # WordNet's files of adjectives, animals, artefacts, attributes and shapes
_SENSES_TRIED = 3  # of an unknown word


def sounds_alike(one: str, other: str) -> bool:
    return one[0] == other[0] and jellyfish.metaphone(one) == jellyfish.metaphone(other) != ""


class Neighbours:
    """`known` gives the meaning of each known word. `parts` are the parts of speech that they can be."""

    def __init__(self, wordnet: WordNet, known: Mapping[str, str], parts: tuple[str, ...]) -> None:
        self._wordnet = wordnet
        self._known = known
        self._parts = parts

    def _senses(self, word: str, most: int) -> list[tuple[Sense, float]]:
        weighted = []
        for part in self._parts:
            senses = self._wordnet.senses(word, part)
            fitting = [s for s in senses if part == "verb" or self._wordnet.synset(s).topic in _CONCRETE]
            weighted += [(sense, _RARER**rank) for rank, sense in enumerate(fitting[:most])]
        return weighted

    @cached_property
    def _anchors(self) -> dict[Sense, list[tuple[str, float]]]:
        anchors = defaultdict(list)
        for word, meaning in self._known.items():
            for sense, weight in self._senses(word, 1 if word != meaning else 2):
                anchors[sense].append((meaning, weight))
        return anchors

    def by_sense(self, word: str) -> dict[str, float]:
        near: dict[str, float] = {}
        linked = self._wordnet.linked
        for sense, weight in self._senses(word, _SENSES_TRIED):
            parents = linked(sense, "@")
            rings = [({sense}, _SAME_SENSE), (parents, _KIND_OF)]
            if sense[0] != "verb":  # verbs are vaguer: nearly any of them is two steps from "move"
                children = linked(sense, "~ &")
                rings += [
                    ({s for parent in parents for s in linked(parent, "@")}, _KIND_OF_KIND),
                    (children | {s for child in children for s in linked(child, "~")}, _BROADER),
                    ({s for parent in parents for s in linked(parent, "~")}, _SIBLING),
                ]
            for senses, closeness in rings:
                for meaning, usual in (anchor for s in senses for anchor in self._anchors.get(s, ())):
                    near[meaning] = max(near.get(meaning, 0), closeness * weight * usual)
        return near

    def by_form(self, word: str, spoken: bool) -> dict[str, float]:
        near: dict[str, float] = {}
        for known, meaning in self._known.items():
            edits = jellyfish.damerau_levenshtein_distance(word, known)
            if spoken and sounds_alike(word, known):
                closeness = _SOUNDS_ALIKE
            elif spoken and (edits == 1 or (edits == 2 and len(known) > 3 and word[0] == known[0])):
                closeness = _SOUNDS_CLOSE
            elif edits == 1 and len(word) > 2 and not self._wordnet.knows(word):
                closeness = _TYPO
            else:
                continue
            near[meaning] = max(near.get(meaning, 0), closeness)
        return near

    def of(self, word: str, spoken: bool) -> dict[str, float]:
        senses = self.by_sense(word)
        forms = self.by_form(word, spoken)
        return {meaning: max(senses.get(meaning, 0), forms.get(meaning, 0)) for meaning in senses | forms}
