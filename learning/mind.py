"""The starter knowledge together with the memory: what this robot knows now."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar, cast

import numpy as np
from pydantic import ValidationError

from hardware.runtime.errors import Problem
from learning.concepts.concept import Concept
from learning.decision.episodes import Episode, confidence_validated, tuned
from learning.decision.settings import Confirms
from learning.discourse import Discourse, Reversal
from learning.grounding.knowledge import TERMS, Knowledge, Weights
from learning.grounding.picture_names import PictureNames
from learning.grounding.taught_words import Synonym, TaughtWord
from learning.grounding.vocabulary import Language
from learning.language.wordnet import WordNet
from learning.motion.taught_verbs import TaughtVerb
from learning.motion.verb import Verb
from learning.phrasebook.associations import Book
from learning.phrasebook.examples import Example, Phrasebook
from learning.settings import MindSettings
from learning.store.database import Memory
from learning.store.schema import Lesson
from learning.templates.matcher import Sentences
from learning.user_goals.network import GoalNetwork
from perception.speech.recogniser import Encoder
from perception.vision.siglip import open_siglip

L = TypeVar("L", bound=Lesson)
LESSONS: dict[str, type[Lesson]] = {
    kind.kind: kind for kind in (TaughtWord, Synonym, TaughtVerb, Episode, Concept, Example, Sentences, GoalNetwork)
}
MOST_EPISODES = 500


class Mind:
    """For one thread at a time, except that any thread may read `language`, `concepts`, `examples` and
    `grammars`, which are only ever replaced."""

    def __init__(
        self, memory: Memory, settings: MindSettings, rng: np.random.Generator, encoder: Callable[[], Encoder]
    ) -> None:
        self.memory = memory
        self.rng = rng
        self.mobile = settings.base.mobile
        self.commands = settings.commands
        self.dialogue = settings.dialogue
        self.learning = settings.learning
        self.table = settings.table
        self.concepts: tuple[Concept, ...] = ()
        self.discourse = Discourse()
        self.encoder_name = settings.speech.whisper_model
        self._shipped = GoalNetwork.shipped()
        self.phrasebook = Phrasebook(encoder, self.commands)
        self.starter = Knowledge.starter()
        self._wordnet = WordNet(self.dialogue.wordnet)
        self.naming = PictureNames(open_siglip(settings.vision.model), self._wordnet)
        self.real = settings.real
        self._episodes = list[Episode]()
        self._experience = tuned(self.starter, [])
        self._stamp = self._serial = 0
        self.reload()

    def reload(self) -> None:
        self._stamp = self.memory.stamp()
        try:
            self._lessons = {
                kind: {item.name: model.model_validate_json(item.value) for item in self.memory.items(kind)}
                for kind, model in LESSONS.items()
            }
        except ValidationError:
            raise Problem(f"{self.memory.path}: an item is damaged; restore the file from a copy") from None
        self._rebuild_language()

    def refresh(self) -> None:
        """Take up what another process has taught or erased."""
        if self.memory.stamp() != self._stamp:
            self.reload()

    def known(self, model: type[L]) -> dict[str, L]:
        return cast(dict[str, L], self._lessons[model.kind])

    def new_name(self) -> str:
        """For items that have none of their own. Later ones sort later."""
        self._serial = max(self._serial + 1, time.time_ns() // 1000)
        return str(self._serial)

    def learn(self, put: Iterable[Lesson] = (), erase: Iterable[Lesson] = ()) -> None:
        """One transaction. Raises Problem, and then nothing has changed."""
        if self.learning.frozen:
            raise Problem("Learning is switched off. Set learning.frozen to false to teach me.")
        put = list(put)
        episodes = self.known(Episode)
        if not self.learning.keep_sound and any(isinstance(lesson, Example) for lesson in put):
            raise Problem("I may not keep the sound of your voice, and a phrase cannot be learned without it.")
        erase = [*erase, *(episodes[name] for name in sorted(episodes)[:-MOST_EPISODES])]
        erased = [(lesson.kind, lesson.name) for lesson in erase]
        private = [lesson.name for lesson in put if isinstance(lesson, Concept) and lesson.private]
        self.memory.change([lesson.item() for lesson in put], erased, erase_talk_about=private)
        self.discourse.last_lesson = None
        for lesson in erase:
            self._lessons[lesson.kind].pop(lesson.name, None)
        for lesson in put:
            self._lessons[lesson.kind][lesson.name] = lesson
        self._rebuild_language()

    def teach(self, lessons: Sequence[Lesson]) -> None:
        """Learns what the person has just taught, so that "that was wrong" can take it back."""
        earlier = [self._lessons[lesson.kind].get(lesson.name) for lesson in lessons]
        self.learn(lessons)
        added = tuple(lesson for lesson, before in zip(lessons, earlier, strict=True) if not before)
        self.discourse.last_lesson = Reversal(lessons[0].name, tuple(filter(None, earlier)), added)

    def take_back(self) -> str | None:
        """Undoes the lesson of the last turn, if there was one, and gives its name."""
        if reversal := self.discourse.last_lesson:
            self.learn(reversal.restore, erase=reversal.erase)
        return reversal.name if reversal else None

    @property
    def book(self) -> Book:
        return self.phrasebook.book(self.examples)

    @property
    def confirms(self) -> Confirms:
        """When to ask before moving.

        A real robot always asks until the user's answers have validated the confidence, which was fitted in simulation.
        """
        trusted = not self.real or confidence_validated(
            self.language.knowledge, self._episodes, self.dialogue.utilities.act_above
        )
        return self.dialogue.confirm if trusted else "always"

    def hint(self, wake_word: str) -> str:
        return " ".join([self.language.hint(wake_word), *(grammar.hint for grammar in self.grammars)])

    def _rebuild_language(self) -> None:
        self.network = self.known(GoalNetwork).get("answers", self._shipped)
        self.examples = tuple(self.known(Example).values())
        self.grammars = tuple(self.known(Sentences).values())
        if list(map(id, self.concepts)) != list(map(id, self.known(Concept).values())):
            self.concepts = tuple(self.known(Concept).values())
        verbs = {verb.name: verb for verb in self.starter.verbs}
        verbs |= {name: Verb(name=name, motion=verb.motion) for name, verb in self.known(TaughtVerb).items()}
        changes = {
            "lexicon": self.starter.lexicon.model_copy(update={"taught": tuple(self.known(TaughtWord).values())}),
            "verbs": tuple(verbs.values()),
            "synonyms": {name: synonym.means for name, synonym in self.known(Synonym).items()},
        }
        episodes = [episode for episode in self.known(Episode).values() if episode.real or not self.real]
        if list(map(id, episodes)) != list(map(id, self._episodes)):
            self._experience = tuned(self.starter, episodes)
            self._episodes = episodes
        speech_only = {"weights": Weights(**dict.fromkeys(TERMS[1:], 0))} if self.dialogue.terms == "speech" else {}
        knowledge = self.starter.model_copy(update={**changes, **self._experience, **speech_only})
        self.language = Language(knowledge, self._wordnet, self.naming)
