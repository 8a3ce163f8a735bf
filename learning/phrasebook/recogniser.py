"""Recognises a taught phrase, and gives its meaning with a probability (the paper's section 4.3)."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy.special import expit

from learning.language.config_commands import Commands, Order
from learning.phrasebook.associations import Book
from learning.phrasebook.decoder import Decoder, ModelChain
from learning.phrasebook.features import Sounds

SIGNALS = ("YES", "NO", "STOP", "WAKE")  # the person's own words for these are taught as names
_SHARPNESS = 4.0  # nats for each unit of summed cosine
_TRUST = 0.15  # added to the mean cosine for each unit of link strength
_SLOT = 0.02  # added to the mean cosine for each slot
_MOST_MISFIT = 0.175  # the misfit at which speech is as likely untaught as taught
_LEAST_LIKENESS = 0.46  # the same point for the likeness
_MISFIT_SLOPE = 60
_LIKENESS_SLOPE = 40
_NEGLIGIBLE = 1e-4  # a chain's weight against the best one


def _meanings(chain: ModelChain, commands: Commands) -> Iterator[tuple[Order | str, float]]:
    """World knowledge: a slot takes only the values that the config lists for it."""
    if not chain.pattern:
        yield from chain.names[0].links.shares().items()
        return
    namings = product(*(name.links.shares().items() for name in chain.names))
    for (part, share), fillers in product(chain.pattern.links.shares().items(), namings):
        values = dict(part.slots) | {
            slot: symbol for slot, (symbol, _) in zip(chain.pattern.slots, fillers, strict=True)
        }
        command = commands.each().get(part.name)
        if command and set(command.slots) == set(values) and all(v in commands.slots[s] for s, v in values.items()):
            yield (
                Order(part.name, tuple((s, values[s]) for s in command.slots)),
                share * np.prod([p for _, p in fillers]),
            )


def recognise(book: Book, sounds: Sounds, commands: Commands, slack: float = 0.0) -> tuple[Order | str, float] | None:
    """An order or a name by itself, with its probability."""
    decoder = Decoder(book, sounds, slack)
    chains = [*decoder.alone(book.names), *decoder.patterned(lambda slot: book.called(commands.slots.get(slot, ())))]
    if not chains:
        return None

    def merit(chain: ModelChain) -> float:
        """The chain's score, with a bonus for strong links.

        Without it, a model made from one similar example would beat a well-confirmed one.
        """
        links = chain.pattern.links if chain.pattern else chain.names[0].links
        bonus = _TRUST * max(links.strengths.values()) + _SLOT * len(chain.names) * bool(chain.pattern)
        return float(chain.score + bonus * sounds.speech.sum())

    best = max(chains, key=merit)
    odds = defaultdict[Order | str, float](float)
    for chain in chains:
        if (weight := np.exp(_SHARPNESS * (merit(chain) - merit(best)))) > _NEGLIGIBLE:
            for meaning, share in _meanings(chain, commands):
                odds[meaning] += weight * share
    if not odds:
        return None
    meaning = max(odds, key=lambda option: odds[option])
    # Few models leave little misfit, so the likeness must be high as well.
    taught = expit(_MISFIT_SLOPE * (_MOST_MISFIT - decoder.misfit(best))) * expit(
        _LIKENESS_SLOPE * (decoder.likeness(best) - _LEAST_LIKENESS)
    )
    return meaning, float(odds[meaning] / max(sum(odds.values()), 1) * taught)
