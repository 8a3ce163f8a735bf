"""The robot's English: the fixed wordings joined to the words and verbs that it has learned."""

from collections.abc import Mapping
from functools import lru_cache

from learning.english import english
from learning.grammar import Grammar, Reading
from learning.knowledge import Knowledge
from learning.lexicon import Kind
from learning.nearness import Neighbours, sounds_alike
from learning.tagging import Tagger
from learning.wordnet import WordNet

_MISHEARD = 0.02  # that "ball" was heard for "bowl", beyond what the recogniser's own list shows


class Language:
    def __init__(self, knowledge: Knowledge, wordnet: WordNet) -> None:
        self.knowledge, self.wordnet = knowledge, wordnet
        self.kinds = {word.name: word.kind for word in knowledge.lexicon.words}
        self.verbs = {verb.name: verb for verb in knowledge.verbs}
        self.verb_words = {name: english().verbs[name] for name in self.verbs}
        looks = {text: name for name in self.kinds for text in (name, *english().synonyms.get(name, ()))}
        self._grammar = Grammar(self.verb_words, lambda head: self._heads.of(head, spoken=True))
        self._heads = Neighbours(wordnet, {head: head for head in self._grammar.heads}, ("verb",))
        self._looks = Neighbours(wordnet, looks, ("noun", "adj"))
        self.tagger = Tagger(looks, self._grammar.heads)
        self.meanings = lru_cache(1024)(self._meanings)

    def read(self, text: str) -> list[Reading]:
        """Raises NoCommand."""
        return self._grammar.read(self.tagger.tag(text))

    def _meanings(self, word: str, spoken: bool) -> Mapping[str, float]:
        """The known words that a word may stand for, each with its probability."""
        if word not in self.kinds:
            return self._looks.of(word, spoken)
        rivals = (name for name, kind in self.kinds.items() if spoken and kind is self.kinds[word])
        return {name: _MISHEARD for name in rivals if sounds_alike(word, name)} | {word: 1.0}

    def hint(self, wake_word: str) -> str:
        """Text that tells the recogniser what kind of talk to expect."""
        nouns = ", ".join(name for name, kind in self.kinds.items() if kind is Kind.NOUN)
        example = f"{wake_word.capitalize()}, raise the red can and put it in the bowl."
        return f"{nouns.capitalize()}, block, mug. Yes. No. {example}"
