"""Kraft's Table I with synthetic voices in simulated rooms; WordSim-353; and the cost of classifying."""

from pathlib import Path
from statistics import median

import jellyfish
import numpy as np
from gensim.test.utils import datapath
from scipy.stats import spearmanr

from app.config.load import load_config
from app.wiring.models import hearing_for, open_topics
from benchmarks.measuring import seconds
from hardware.devices.audio import SPEECH_RATE, Audio, Sound
from hardware.drivers.sound.piper import Voice
from hardware.runtime.arrays import unit
from learning.concepts.attention import Attention, confidences
from learning.concepts.classifier import Topics
from learning.concepts.concept import Concept
from learning.concepts.terms import term_of
from learning.language.resources import words_of
from perception.speech.utterance import Utterance
from sim.physics.acoustics import across, crowd
from tests.support.talks import KEYWORDS, SENTENCES, SMALL_TALK, conversation, sentences

CONCEPTS = tuple(Concept(name=name, keywords=tuple(words)) for name, words in KEYWORDS.items())
_NOISE, _REVERBERATION = 0.2, 0.6


def _edits(said: list[str], heard: list[str]) -> int:
    letters = {word: chr(0x4E00 + index) for index, word in enumerate({*said, *heard})}
    return jellyfish.levenshtein_distance(*("".join(map(letters.get, words)) for words in (said, heard)))


def _table(topics: Topics) -> None:
    rng, hearing = np.random.default_rng(3), hearing_for(load_config())
    lines = [*SMALL_TALK, *(line for topic in SENTENCES for line in sentences(topic))]
    voices = [Voice(name) for name in ("en_US-john-medium", "en_US-ljspeech-medium")]
    clips = {line: np.pad(voices[i % 2].synthesise(line).at(SPEECH_RATE).samples, 2000) for i, line in enumerate(lines)}
    backwards = [clip[::-1] for clip in clips.values()]  # a crowd that says no words
    talks = [(topic, conversation(topic, rng)) for topic in SENTENCES for _ in range(5 if topic in KEYWORDS else 2)]
    for distance in (None, 0.6, 1.2, 2.4):
        edits = words = wrong = 0
        for topic, talk in talks:
            heard = [Utterance.typed(line, False) for line in talk]
            if distance:
                sound = across(np.concatenate([clips[line] for line in talk]), distance, _REVERBERATION, rng)
                heard = hearing.listen(
                    [Sound(Audio(sound + _NOISE * crowd(backwards, len(sound), 8, rng), SPEECH_RATE))], ""
                )
            text, said = topics.text(""), words_of(" ".join(talk))
            for utterance in heard:
                text.add(confidences(utterance))
            concept, _ = topics.classify(text, CONCEPTS)
            wrong += (concept and concept.name) != (topic if topic in KEYWORDS else None)
            edits, words = edits + _edits(said, words_of(" ".join(u.text for u in heard))), words + len(said)
        source = f"{distance} m" if distance else "references"
        print(
            f"  {source}: word errors {edits / words:.1%}, task errors {wrong / len(talks):.1%} ({wrong} of {len(talks)})"
        )


def _costs(topics: Topics) -> None:
    lines = [Utterance.typed(line, False) for topic in SENTENCES for line in sentences(topic)]
    many = tuple(Concept(name=str(i), keywords=tuple(words_of(lines[i % len(lines)].text))) for i in range(100))
    attention = Attention(lambda: topics)
    hour = [seconds(attention.hear, lines[i % len(lines)], CONCEPTS) for i in range(1200)]  # one every 3 s
    hundred = [seconds(attention.hear, line, many) for line in lines]
    first, last, crowded = (1000 * median(times) for times in (hour[:20], hour[-20:], hundred))
    print(
        f"  an utterance: {first:.1f} ms in the first minute, {last:.1f} ms in the 60th, {crowded:.1f} ms with 100 concepts"
    )


def main() -> None:
    topics = open_topics(load_config())
    pairs = [line.split("\t") for line in Path(datapath("wordsim353.tsv")).read_text().splitlines() if line[0] != "#"]
    vectors = {word: unit(topics.index.vector({term_of(word.lower()): 1})) for pair in pairs for word in pair[:2]}
    agreement = spearmanr([vectors[a] @ vectors[b] for a, b, _ in pairs], [float(score) for *_, score in pairs])[0]
    print(f"  WordSim-353: {agreement:.3f}")
    _costs(topics)
    _table(topics)
