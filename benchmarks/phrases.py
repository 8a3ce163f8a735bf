"""Own phrases from continuous synthetic speech, by the number of examples; and the cost of learning and recognising."""

from statistics import median

import numpy as np

from app.config.load import load_config
from app.wiring.models import hearing_for
from benchmarks.measuring import seconds
from learning.language.config_commands import Commands, Order
from learning.phrasebook.associations import Book, Name, Pattern
from learning.phrasebook.examples import Example, Phrasebook
from learning.phrasebook.hmm import Model
from perception.speech.pipeline import Hearing
from perception.speech.utterance import Utterance
from tests.support.espeak import PATTERNS, name_of, say_order, speak


def _order(name: str, commands: Commands, rng: np.random.Generator) -> Order:
    return Order(name, tuple((slot, str(rng.choice(commands.slots[slot]))) for slot in commands.each()[name].slots))


def _lesson(book: Phrasebook, commands: Commands, language: str, rng: np.random.Generator) -> list[list[Example]]:
    """Ten rounds, each of every name and then every pattern."""
    rounds = []
    for _ in range(10):
        said = [(symbol, speak(name_of(symbol, language), language, rng)) for symbol in commands.names]
        for name, patterns in PATTERNS[language].items():
            said += [
                (order := _order(name, commands, rng), say_order(order, language, rng, i)) for i in range(len(patterns))
            ]
        rounds.append([book.example(f"{len(rounds)}-{i}", *pair) for i, pair in enumerate(said)])
    return rounds


def _taught(rounds: list[list[Example]]) -> list[Example]:
    return sorted((example for each in rounds for example in each), key=lambda example: "(" in example.meaning)


def _mislabelled(examples: list[Example], rng: np.random.Generator) -> list[Example]:
    wrong = list(examples)
    for index in rng.choice(len(examples), len(examples) // 10 + 1, replace=False):
        own = examples[index].meaning
        others = [e.meaning for e in examples if e.meaning != own and ("(" in e.meaning) == ("(" in own)]
        wrong[index] = examples[index].model_copy(update={"meaning": str(rng.choice(others)), "name": f"wrong {index}"})
    return wrong


def _costs(hearing: Hearing, book: Phrasebook, examples: list[Example], tests: list[tuple[Order, Utterance]]) -> None:
    def learn(order: Order, heard: Utterance) -> None:
        examples.append(book.example(f"more {len(examples)}", order, heard.audio))
        book.book(examples)

    def copied(model: Model | str) -> Model | str:
        """As many states, but of no word: a worst case for nothing being pruned early."""
        return (
            model
            if isinstance(model, str)
            else Model.of(model.sums[np.random.default_rng(0).permutation(len(model.sums))])
        )

    def recognition() -> tuple[float, float]:
        matching = median(seconds(book.match, heard, examples) for _, heard in tests[:20])
        return matching, matching + median(seconds(hearing.encoder().encode, heard.audio) for _, heard in tests[:20])

    small = book.book(examples)
    learning, saying = median(seconds(learn, *test) for test in tests[:10]), median(h.audio.duration for _, h in tests)
    print(f"  learning an example: {1000 * learning:.0f} ms; saying it: {1000 * saying:.0f} ms")
    before = recognition()
    book._book = Book(
        (*small.names, *(Name(copied(name.model), name.links) for name in small.names * 9)),
        (*small.patterns, *(Pattern(tuple(map(copied, p.parts)), p.links) for p in small.patterns * 9)),
    )
    after = recognition()
    print(
        f"  ten times the models: matching {after[0] / before[0]:.1f}x, with encoding {after[1] / before[1]:.1f}x the time"
    )


def main() -> None:
    config, rng = load_config(), np.random.default_rng(2)
    hearing, commands = hearing_for(config), config.commands
    for language, patterns in PATTERNS.items():
        book, tests = Phrasebook(hearing.encoder, commands), []
        rounds = _lesson(book, commands, language, rng)
        for name, index in [(key, i) for key, texts in patterns.items() for i in range(len(texts))] * 10:
            audio = say_order(order := _order(name, commands, rng), language, rng, index)
            tests.append((order, Utterance((), True, audio=audio, encoding=hearing.encoder().encode(audio))))
        lessons = {f"{n} examples": _taught(rounds[:n]) for n in (1, 3, 10)}
        lessons |= {f"3, a tenth wrong (draw {draw})": _mislabelled(_taught(rounds[:3]), rng) for draw in (1, 2, 3)}
        for title, examples in lessons.items():
            matches = [(order, book.match(heard, examples)) for order, heard in tests]
            right = np.mean([match is not None and match[0] == order and match[1] > 0.3 for order, match in matches])
            print(f"  {language}, {title}: {right:.1%} of {len(tests)}")
    _costs(hearing, book, _taught(rounds[:3]), tests)
