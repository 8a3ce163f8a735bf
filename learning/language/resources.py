"""Loads en/lexicon.yaml, and splits text into its words."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

import yaml

from learning.store.schema import Stored

_CONTRACTIONS = (
    (r"\bcan'?t\b", "cannot"),
    (r"\bwon'?t\b", "will not"),
    (r"\blet'?s\b", "let us"),
    (r"\b(do|does|did|is|are|was|should|would|could|must|need|have|has)n'?t\b", r"\1 not"),
    (r"\b(it|that|what|where|there|who|here)'s\b", r"\1 is"),
    (r"'d\b", " would"),
    (r"'re\b", " are"),
    (r"'m\b", " am"),
    (r"'ll\b", " will"),
    (r"'ve\b", " have"),
)


class Wording(Stored):
    heads: frozenset[str]
    needs: frozenset[str] = frozenset()
    allows: frozenset[str] = frozenset()


class VerbWords(Stored):
    says: str
    wordings: tuple[Wording, ...]


class English(Stored):
    synonyms: dict[str, list[str]]
    roles: dict[str, list[str]]
    prepositions: dict[str, list[str]]
    particles: dict[str, list[str]]
    preludes: frozenset[str]
    searches: frozenset[str]
    verbs: dict[str, VerbWords]
    replies: dict[str, list[str]]


@cache
def english() -> English:
    return English.model_validate(
        yaml.load((files("learning.language") / "en" / "lexicon.yaml").read_bytes(), yaml.CBaseLoader)
    )


def words_of(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    for pattern, spelled in _CONTRACTIONS:
        plain = re.sub(pattern, spelled, plain)
    return re.findall(r"[^\W_]+", re.sub(r"'s\b", "", plain))


def listing(items: list[str], last: str) -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else items[0]
