"""Reads Princeton WordNet's database files, as Debian's wordnet-base installs them."""

import mmap
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from hardware.runtime.errors import Problem

_PARTS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
# WordNet's lexicographer files of animals, artefacts, writings, food, objects, plants and substances.
_TANGIBLE = {5, 6, 10, 13, 17, 20, 27}
_ARTEFACTS = 6
_WRITINGS = 10
_HYPERNYM_STEPS = 4  # that `is_a` climbs
Sense = tuple[str, int]  # a part of speech, and the offset of a synset in its file


@dataclass(frozen=True)
class Synset:
    """`links` pair a pointer symbol, such as @ for a hypernym, with the synset that it points to."""

    words: tuple[str, ...]
    topic: int
    links: tuple[tuple[str, Sense], ...]
    gloss: str


def parse_synset(line: str) -> Synset:
    data, _, gloss = line.partition(" | ")
    fields = data.split()
    end = 4 + 2 * int(fields[3], 16)
    pointers = [fields[at : at + 3] for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)]
    words = tuple(word.partition("(")[0].lower().replace("_", " ") for word in fields[4:end:2])
    links = tuple((symbol, (_PARTS[part], int(offset))) for symbol, offset, part in pointers)
    return Synset(words, int(fields[1]), links, gloss.strip())


class WordNet:
    def __init__(self, folder: Path) -> None:
        if not (folder / "data.noun").is_file():
            raise Problem(
                f"WordNet is not in {folder}. Run: sudo apt-get install wordnet-base (or set dialogue.wordnet)"
            )
        self.folder = folder
        self._file = cache(self._map)
        self.kinds_of = lru_cache(4096)(self._kinds_of)
        self.linked = lru_cache(16384)(self._linked)
        self.senses = lru_cache(4096)(self._senses)

    def _map(self, name: str) -> mmap.mmap:
        with (self.folder / name).open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def _line(self, name: str, start: int) -> str:
        file = self._file(name)
        return file[start : file.find(b"\n", start)].decode()

    def _senses(self, word: str, part: str) -> tuple[Sense, ...]:
        """Commonest first."""
        start = self._file(f"index.{part}").find(f"\n{word.replace(' ', '_')} ".encode())
        if start < 0 or not word:
            return ()
        fields = self._line(f"index.{part}", start + 1).split()
        return tuple((part, int(offset)) for offset in fields[-int(fields[2]) :])

    def irregular_bases(self, word: str) -> list[str]:
        """What the word is an irregular form of, as "stole" is of "steal"."""
        names = ("noun.exc", "verb.exc", "adj.exc")
        starts = {name: self._file(name).find(f"\n{word} ".encode()) for name in names}
        return [
            base for name, start in starts.items() if start >= 0 for base in self._line(name, start + 1).split()[1:]
        ]

    def synset(self, sense: Sense) -> Synset:
        return parse_synset(self._line(f"data.{sense[0]}", sense[1]))

    def _linked(self, sense: Sense, symbols: str) -> set[Sense]:
        return {target for symbol, target in self.synset(sense).links if symbol in symbols.split()}

    def is_a(self, word: str, kind: str) -> bool:
        """Whether one of the noun's first senses is, a few steps up, a `kind`."""
        level = set(self.senses(word, "noun")[:3])
        goal = set(self.senses(kind, "noun"))
        for _ in range(_HYPERNYM_STEPS):
            level |= {parent for sense in level for parent in self.linked(sense, "@")}
        return bool(level & goal)

    def _kinds_of(self, name: str) -> frozenset[Sense]:
        """A noun's first senses, and all that they are a kind of. An unlisted compound goes by its last word."""
        found = set(self.senses(name.lower(), "noun")[:2] or self.senses(name.lower().split()[-1], "noun")[:3])
        level = found
        while level := {parent for sense in level for parent in self.linked(sense, "@")} - found:
            found |= level
        return frozenset(found)

    def names_a_thing(self, word: str) -> bool:
        """Whether one of its first senses, in the singular or the plural, is something that can lie on a table."""
        forms = (word, word.removesuffix("s"), word.removesuffix("es"))
        senses = (sense for form in forms for sense in self.senses(form, "noun")[:4])
        return any(self.synset(sense).topic in _TANGIBLE for sense in senses)

    def mostly_a_thing(self, word: str) -> bool:
        """Whether its commonest sense is a physical thing, or its second a made one.

        That is true of "stapler" and "football", but not of "mess" or "joke".
        """
        topics = [self.synset(sense).topic for sense in self.senses(word, "noun")[:2]]
        return _ARTEFACTS in topics or bool(set(topics[:1]) & (_TANGIBLE - {_WRITINGS}))

    def knows(self, word: str) -> bool:
        return any(self.senses(word, part) for part in ("noun", "verb", "adj", "adv"))
