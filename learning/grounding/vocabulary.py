"""The robot's vocabulary: the built-in English wordings, and the words and verbs that it has learned."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from learning.grounding.appearance_words import Kind
from learning.grounding.complements import gathered
from learning.grounding.knowledge import Knowledge
from learning.grounding.picture_names import PictureNames
from learning.language.noun_phrases import Phrase
from learning.language.parser import Grammar, Reading
from learning.language.request_filter import joined
from learning.language.resources import VerbWords, Wording, english, words_of
from learning.language.tagger import Role, Tagger, Token
from learning.language.word_similarity import Neighbours, sounds_alike
from learning.language.wordnet import WordNet
from learning.motion.verb import Verb

_MISHEARD = 0.02  # the probability of "ball" heard for "bowl", beyond the recogniser's own alternatives
_UNSEEN = 0.3  # the pseudo-count of every bigram
_HINTED = 30  # taught words in the recogniser's hint
_LONGEST_NAME = 4  # words
_VIEWS = {"robot": 0.3, "person": 0.2}  # the pseudo-count of each viewpoint
_HABIT = 1.3  # scales a viewpoint's log odds, so that the robot stops asking after about six commands that agree
_MOST_TAUGHT_WORDS = 3  # in the name of a taught thing or verb


def _taught_words(verb: Verb) -> VerbWords:
    """A taught verb is its own name, with any preposition before its landmark."""
    landmark = verb.motion.reference.has_landmark
    paths = frozenset([*english().prepositions, "around"] if landmark else ["around"])
    says = f"{verb.name.replace('{', '').replace('}', '')} {{object}}{' by {landmark}' * landmark}"
    return VerbWords(says=says, wordings=(Wording(heads=frozenset([" ".join(words_of(verb.name))]), allows=paths),))


class Language:
    def __init__(self, knowledge: Knowledge, wordnet: WordNet, naming: PictureNames) -> None:
        self.naming = naming
        self.knowledge = knowledge
        self.wordnet = wordnet
        self.kinds = knowledge.lexicon.kinds()
        self.verbs = {verb.name: verb for verb in knowledge.verbs}
        self.verb_words = {name: english().verbs.get(name) or _taught_words(verb) for name, verb in self.verbs.items()}
        self.names = {text: name for name in self.kinds for text in english().synonyms.get(name, ())}
        self.names |= {text: name for text, name in knowledge.synonyms.items() if name in self.kinds}
        self.names |= {name: name for name in self.kinds}
        nouns = frozenset(name for name, kind in self.kinds.items() if kind is Kind.NOUN)
        self._grammar = Grammar(self.verb_words, nouns, lambda head: self._heads.of(head, spoken=True))
        self._heads = Neighbours(wordnet, {head: head for head in self._grammar.heads}, ("verb",))
        self._looks = Neighbours(wordnet, self.names, ("noun", "adj"))
        self.meanings = lru_cache(1024)(self._meanings)

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self.names, self._grammar.heads)

    def read(self, text: str) -> list[Reading]:
        """Raises NoCommand."""
        text = re.sub(r"(?<=\w)[,. ]+(?:no[, ]+)?(?:sorry[, ]+)?i mean\b,?", ", no,", text, flags=re.IGNORECASE)
        sentences = re.split(r"[.;!?()]| - |,(?= *(?:please )?(?:pick|grab|take|lift)\b)", text, flags=re.IGNORECASE)
        return self._grammar.read(joined([self.tag(sentence) for sentence in sentences]))

    def tag(self, text: str) -> list[Token]:
        """With the words that only describe a thing gathered into its phrase."""
        return gathered(self.tagger.tag(text), self.kinds, self.wordnet)

    def _meanings(self, word: str, spoken: bool) -> Mapping[str, float]:
        """The known words that a word may stand for, each with its probability."""
        if word not in self.kinds:
            return self._looks.of(word, spoken)
        rivals = (name for name, kind in self.kinds.items() if spoken and kind is self.kinds[word])
        return {name: _MISHEARD for name in rivals if sounds_alike(word, name)} | {word: 1.0}

    def near_in_sense(self, word: str) -> dict[str, float]:
        return self._looks.by_sense(word)

    def is_new_noun(self, phrase: Phrase) -> bool:
        """Whether it names an everyday thing that only the picture model can know."""
        if phrase.generic:
            return bool(phrase.complement)
        noun = phrase.words[-1] if 0 < len(phrase.words) <= _LONGEST_NAME else ""
        return bool(noun) and noun not in self.kinds and self.wordnet.names_a_thing(noun)

    def is_colour(self, word: str) -> bool:
        return self.wordnet.is_a(word, "chromatic color")

    def could_be_a_name(self, text: str) -> bool:
        """Whether the text could be taught as a name. "On the box" and "not red" cannot: they are remarks."""
        tokens = self.tagger.tag(text)
        named = all(token.role in (Role.LOOK, Role.UNKNOWN, Role.HEAD) for token in tokens)
        return named and (
            len(tokens) == 1 or (len(tokens) <= _MOST_TAUGHT_WORDS and any(t.role is not Role.LOOK for t in tokens))
        )

    def unusable_verb(self, name: str) -> str | None:
        """Why a motion cannot be given this name, if it cannot."""
        if not 0 < len(words_of(name)) <= _MOST_TAUGHT_WORDS:
            return f"{name!r} cannot name a motion: give one to three words."
        tokens = self.tagger.tag(name)
        taken = len(tokens) == 1 and tokens[0].role not in (Role.UNKNOWN, Role.INFLECTED)
        if (taken and name not in self.verbs) or name in english().verbs or Role.NEGATION in {t.role for t in tokens}:
            return f"{name!r} already means something else to me. Please choose another name."
        return None

    def orders(self, reading: Reading) -> tuple[tuple[str, ...], ...]:
        """The order of a reading's phrases, and of the kinds of word in each, as the bigrams count them."""
        kinds = (tuple(self.kinds[w].value for w in phrase.words if w in self.kinds) for phrase in reading.phrases)
        return (
            tuple(reading.order),
            *(order for order in kinds if order),
            *([("view", reading.view)] if reading.view else ()),
        )

    @cached_property
    def _totals(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for pair, count in self.knowledge.bigrams.items():
            totals[pair.split()[0]] += round(count)
        return totals

    def usualness(self, order: Sequence[str]) -> float:
        """The log probability of an order under the bigrams: the paper's grammar G."""
        counts = self.knowledge.bigrams
        pairs = pairwise(["^", *order, "$"])
        return float(
            sum(np.log((counts.get(f"{a} {b}", 0) + _UNSEEN) / (self._totals[a] + 4 * _UNSEEN)) for a, b in pairs)
        )

    def habit(self, view: str) -> float:
        """The log odds of this viewpoint against the user's usual one, for a command that names none."""
        counts = {name: prior + self.knowledge.bigrams.get(f"view {name}", 0) for name, prior in _VIEWS.items()}
        return _HABIT * float(np.log(counts[view] / max(counts.values()))) if view else 0.0

    def hint(self, wake_word: str) -> str:
        """Text that tells the recogniser what kind of talk to expect, and how taught words are spelled."""
        starter = [word.name for word in self.knowledge.lexicon.words if word.kind is Kind.NOUN]
        taught = [
            *(word.name for word in self.knowledge.lexicon.taught),
            *(v for v in self.verbs if v not in english().verbs),
        ]
        words = ", ".join(dict.fromkeys([*starter, "block", "mug", *taught[-_HINTED:]]))
        return f"{words.capitalize()}. Yes. No. {wake_word.capitalize()}, raise the red can and put it in the bowl."
