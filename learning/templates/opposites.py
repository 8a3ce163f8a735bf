"""Whether a sentence that is spelled nearly like another says the opposite."""

import re

from learning.language.resources import words_of
from learning.language.wordnet import WordNet

_REVERSING = r"(?:un|de|dis|non)"
_ANTONYM = "!"  # WordNet's pointer symbol


def _words(text: str) -> set[str]:
    """A prefix that was written apart, as in "un-lock", is joined to its word."""
    return set(re.sub(rf"\b({_REVERSING}) ", r"\1", " ".join(words_of(text))).split())


def _reverses(word: str, other: str, wordnet: WordNet) -> bool:
    if re.fullmatch(rf"{_REVERSING}{other}|{other}(?:out|less)", word):
        return True
    senses = (sense for part in ("verb", "adj", "adv", "noun") for sense in wordnet.senses(word, part))
    antonyms = (antonym for sense in senses for antonym in wordnet.linked(sense, _ANTONYM))
    return any(other in wordnet.synset(antonym).words for antonym in antonyms)


def opposed(heard: str, sentence: str, wordnet: WordNet) -> bool:
    """Whether the sentence has a word in place of its opposite."""
    said = _words(heard)
    offered = _words(sentence)
    return any(
        _reverses(one, other, wordnet) or _reverses(other, one, wordnet)
        for one in said - offered
        for other in offered - said
    )
