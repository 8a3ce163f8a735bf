"""A text as the short stretches that are judged for privacy, and what WordNet says of their words."""

import re
from functools import lru_cache

from learning.language.resources import words_of
from learning.language.wordnet import WordNet

_WINDOW = 6  # words
_CLAUSE_LENGTHS = range(3, 13)  # words
_STRIDE = 3  # words
LONGEST_SENTENCE = 24  # words; a longer sentence is judged by its windows alone
_FIGURE_COUNTS = (1, 3, 4, 5, 6)  # a span has a trait for each of these numbers of digits that it reaches
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)\s+|\n+")
# Regular English inflection, as endings and what replaces each in the base form.
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e"))
_SHORTEST_BASE = 3  # letters


def sentences_of(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if words_of(sentence)]


def spans_of(sentence: str) -> list[str]:
    """The sentence, its overlapping windows and its clauses, without case or punctuation, which a recogniser may not give."""
    words = words_of(sentence)
    last = max(0, len(words) - _WINDOW)
    windows = [words[start : start + _WINDOW] for start in (*range(0, last, _STRIDE), last)]
    whole = [words] if len(words) <= LONGEST_SENTENCE else []
    clauses = [clause for clause in map(words_of, re.split("[,;:]", sentence)) if len(clause) in _CLAUSE_LENGTHS]
    return list(dict.fromkeys(" ".join(span) for span in (*whole, *windows, *clauses) if span))


@lru_cache(4096)
def base_forms(word: str, wordnet: WordNet) -> frozenset[str]:
    """The word, and each word that it may be an inflection of."""
    regular = {word.removesuffix(ending) + base for ending, base in _ENDINGS if word.endswith(ending)}
    return frozenset({word, *(form for form in regular if len(form) >= _SHORTEST_BASE), *wordnet.irregular_bases(word)})


@lru_cache(4096)
def _kinds(word: str, wordnet: WordNet) -> frozenset[str]:
    """The hypernyms of the noun's commonest sense. They go by name, since offsets differ between builds of WordNet."""
    forms = sorted(base_forms(word, wordnet), key=lambda form: (-len(form), form))
    found = level = set([sense for form in forms for sense in wordnet.senses(form, "noun")][:1])
    while level := {parent for sense in level for parent in wordnet.linked(sense, "@")} - found:
        found = found | level
    return frozenset(f"{synset.words[0]}.{synset.topic}" for synset in map(wordnet.synset, found))


def _figures(word: str, wordnet: WordNet) -> int:
    """How many digits it holds. A number that is spelled out counts as one."""
    return sum(map(str.isdigit, word)) or int("integer.23" in _kinds(word, wordnet))


def traits_of(span: str, wordnet: WordNet) -> set[str]:
    """The kinds of thing that it names, and how many figures it has."""
    words = span.split()
    figures = sum(_figures(word, wordnet) for word in words)
    # WordNet reads a short word, such as "in" or "he", as an abbreviation.
    kinds = {kind for word in words if len(word) > _SHORTEST_BASE for kind in _kinds(word, wordnet)}
    return kinds | {f"{count} figures" for count in _FIGURE_COUNTS if figures >= count}
