"""Learns from one example: stimulus encoding, then association (the paper's sections 4.1 and 4.2)."""

from collections.abc import Sequence

import numpy as np

from learning.orders import Order
from learning.phrasebook.book import Book, Links, Name, Pattern
from learning.phrasebook.decoding import Chain, Decoder
from learning.phrasebook.hmm import Model
from learning.phrasebook.sounds import Sounds

FITS, SAID = 0.72, 0.62  # mean cosines: for an old model to take an example, and for a name to count as said in one
_RIVAL = 0.03  # models that fit nearly as well as the best were heard too


class Silent(Exception):
    """An example with no speech in it."""


def _heard(chains: Sequence[Chain], decoder: Decoder) -> list[Chain]:
    best = max(map(decoder.likeness, chains), default=0)
    return sorted((c for c in chains if decoder.likeness(c) > max(FITS, best - _RIVAL)), key=lambda chain: -chain.score)


def learn_name(book: Book, sounds: Sounds, symbol: str) -> Book:
    if not (spoken := sounds.spoken(0, len(sounds.frames))):
        raise Silent
    decoder = Decoder(book, sounds)
    if not (heard := _heard(decoder.alone(book.names), decoder)):
        return Book(
            (*book.names, Name(Model.of(sounds.frames[spoken]), Links[str]({}).conditioned(symbol, 0))), book.patterns
        )
    expected, names = sum(chain.names[0].links.of(symbol) for chain in heard), {name: name for name in book.names}
    for chain in heard:
        (name,) = chain.names
        model = name.model.retrained(sounds.frames, decoder.align(chain)[0]) if chain is heard[0] else name.model
        names[name] = Name(model, name.links.conditioned(symbol, expected))
    return Book(tuple(names.values()), book.patterns)


def _cut(decoder: Decoder, order: Order) -> tuple[list[Model | str], dict[str, Name]]:
    """A new pattern's parts: the slots whose names can be found, and a model for each stretch of speech between."""
    sounds, taken, found, waiting = decoder.sounds, np.zeros(len(decoder.sounds.frames), bool), [], dict(order.slots)
    while spots := [
        (*decoder.spot(n, taken), slot, n) for slot, value in waiting.items() for n in decoder.book.called([value])
    ]:
        fit, start, end, slot, name = max(spots, key=lambda spot: spot[0])
        if fit < SAID:
            break
        taken[start:end] = True
        found.append((start, end, slot, name))
        del waiting[slot]
    parts, reached = list[Model | str](), 0
    for start, end, slot, _ in [*sorted(found, key=lambda spot: spot[0]), (len(taken), 0, "", None)]:
        spoken = sounds.spoken(reached, start)
        parts += [*([Model.of(sounds.frames[spoken])] if spoken else []), *([slot] if slot else [])]
        reached = end
    return parts, {slot: name for _, _, slot, name in found}


def _unsaid(order: Order, pattern_slots: Sequence[str]) -> Order:
    return Order(order.name, tuple(pair for pair in order.slots if pair[0] not in pattern_slots))


def learn_order(book: Book, sounds: Sounds, order: Order) -> Book:
    if not sounds.spoken(0, len(sounds.frames)):
        raise Silent
    decoder, values = Decoder(book, sounds), dict(order.slots)
    parts, said = _cut(decoder, order)
    heard = _heard(decoder.patterned(lambda slot: book.called([values[slot]]) if slot in values else []), decoder)
    # A pattern that has swallowed a name may fit, but could never take another.
    general = [chain for chain in heard if chain.pattern and len(chain.pattern.slots) >= len(said)]
    names, patterns = {name: name for name in book.names}, {pattern: pattern for pattern in book.patterns}
    present = list(dict.fromkeys(chain.pattern for chain in heard if chain.pattern))
    expected = sum(pattern.links.of(_unsaid(order, pattern.slots)) for pattern in present)
    for pattern in present:
        patterns[pattern] = Pattern(pattern.parts, pattern.links.conditioned(_unsaid(order, pattern.slots), expected))

    if general and general[0].pattern:
        chain, pattern = general[0], general[0].pattern
    else:
        pattern = Pattern(tuple(parts), Links[Order]({}).conditioned(_unsaid(order, list(said)), 0))
        chain, patterns[pattern] = Chain(pattern, tuple(said[slot] for slot in pattern.slots), 0), pattern
        decoder = Decoder(Book(chain.names, (pattern,)), sounds)
    retrained = {
        m: m.retrained(sounds.frames, states) for m, states in zip(chain.models, decoder.align(chain), strict=True)
    }
    names |= {name: Name(retrained[name.model], name.links) for name in chain.names}
    if general:
        parts = [part if isinstance(part, str) else retrained[part] for part in pattern.parts]
        patterns[pattern] = Pattern(tuple(parts), patterns[pattern].links)
    return Book(tuple(names.values()), tuple(patterns.values()))


def unlearn(book: Book, sounds: Sounds, order: Order) -> Book:
    """The person said that the utterance did not mean this. Its best pattern gets a trial with no reward."""
    decoder, values = Decoder(book, sounds), dict(order.slots)
    chains = decoder.patterned(lambda slot: book.called([values[slot]]) if slot in values else [])
    blamed = max(chains, key=lambda chain: chain.score).pattern if chains else None
    return Book(book.names, tuple(Pattern(p.parts, p.links.faded()) if p is blamed else p for p in book.patterns))
