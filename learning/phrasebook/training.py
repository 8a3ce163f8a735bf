"""Learns from one example: stimulus encoding, then association (the paper's sections 4.1 and 4.2)."""

from collections.abc import Mapping, Sequence

import numpy as np

from learning.language.config_commands import Order
from learning.phrasebook.associations import Book, Links, Name, Pattern
from learning.phrasebook.decoder import Decoder, ModelChain
from learning.phrasebook.features import Sounds
from learning.phrasebook.hmm import Model

# The thresholds below are mean cosines.
FITS = 0.72  # an existing model counts as heard
_SAME = 0.8  # it is retrained, and no new model is added
_SAID = 0.62  # a name counts as said
_LEAST_SAID = 0.45  # a name counts as said if no other name fits there better
_RIVAL = 0.03  # models that fit nearly as well as the best were heard too
_GENERAL = 0.08  # the bonus for each slot of a pattern
_SPENT = 0.2  # a link strength; a weaker pattern can no longer mark an example as mislabelled


Slots = Mapping[str, Sequence[str]]


class Silent(Exception):
    """An example with no speech in it."""


def _heard(chains: Sequence[ModelChain], decoder: Decoder) -> list[ModelChain]:
    """The chains that fit well enough, best first.

    Slots earn a bonus, because a pattern with a name built into it fits better but cannot take other names.
    """
    merits = {chain: decoder.likeness(chain) + _GENERAL * len(chain.names) * bool(chain.pattern) for chain in chains}
    least = max(FITS, max(merits.values(), default=0) - _RIVAL)
    return sorted((chain for chain in chains if merits[chain] > least), key=lambda chain: -merits[chain])


def learn_name(book: Book, sounds: Sounds, symbol: str) -> Book:
    if not (spoken := sounds.spoken(0, len(sounds.frames))):
        raise Silent
    decoder = Decoder(book, sounds)
    heard = _heard(decoder.alone(book.names), decoder)
    if not heard or (decoder.likeness(heard[0]) < _SAME and not heard[0].names[0].links.of(symbol)):
        return Book(
            (*book.names, Name(Model.of(sounds.frames[spoken]), Links[str]({}).conditioned(symbol, 0))), book.patterns
        )
    expected = sum(chain.names[0].links.of(symbol) for chain in heard)
    names = {name: name for name in book.names}
    for chain in heard:
        (name,) = chain.names
        model = name.model.retrained(sounds.frames, decoder.align(chain)[0]) if chain is heard[0] else name.model
        names[name] = Name(model, name.links.conditioned(symbol, expected))
    return Book(tuple(names.values()), book.patterns)


def _cut(decoder: Decoder, order: Order) -> tuple[list[Model | str], dict[str, Name]]:
    """A new pattern's parts: the slots whose names can be found, and a model for each stretch of speech between."""
    sounds = decoder.sounds
    taken = np.zeros(len(decoder.sounds.frames), bool)
    found = []
    waiting = dict(order.slots)
    while spots := [
        (*decoder.spot(n, taken), slot, n) for slot, value in waiting.items() for n in decoder.book.called([value])
    ]:
        fit, start, end, slot, name = max(spots, key=lambda spot: spot[0])
        elsewhere = (np.arange(len(taken)) < start - 2) | (np.arange(len(taken)) > end + 1)
        rivals = (
            decoder.spot(other, elsewhere)[0] for other in decoder.book.names if other.links.best != waiting[slot]
        )
        if fit < _LEAST_SAID or (fit < _SAID and fit < max(rivals, default=1)):
            break
        taken[start:end] = True
        found.append((start, end, slot, name))
        del waiting[slot]
    parts = list[Model | str]()
    reached = 0
    for start, end, slot, _ in [*sorted(found, key=lambda spot: spot[0]), (len(taken), 0, "", None)]:
        spoken = sounds.spoken(reached, start)
        parts += [*([Model.of(sounds.frames[spoken])] if spoken else []), *([slot] if slot else [])]
        reached = end
    return parts, {slot: name for _, _, slot, name in found}


def _unsaid(order: Order, pattern_slots: Sequence[str]) -> Order:
    return Order(order.name, tuple(pair for pair in order.slots if pair[0] not in pattern_slots))


def _is_for(chain: ModelChain, order: Order) -> bool:
    return chain.pattern is not None and chain.pattern.links.best.name == order.name


def learn_order(book: Book, sounds: Sounds, order: Order, slots: Slots) -> Book:
    if not sounds.spoken(0, len(sounds.frames)):
        raise Silent
    decoder = Decoder(book, sounds)
    values = dict(order.slots)
    parts, said = _cut(decoder, order)
    chains = decoder.patterned(lambda slot: book.called(slots.get(slot, ())))
    fitting = decoder.patterned(lambda slot: book.called([values[slot]]) if slot in values else [])
    names = {name: name for name in book.names}
    patterns = {pattern: pattern for pattern in book.patterns}
    # Patterns that share a word sound alike, so one of another command must fit closely to count.
    heard = _heard([c for c in (*fitting, *chains) if _is_for(c, order) or decoder.likeness(c) > _SAME], decoder)
    agreeing = [chain for chain in heard if chain in fitting]
    known = heard[0].pattern if heard and not agreeing and decoder.likeness(heard[0]) > FITS else None
    if known and known.links.of(known.links.best) > _SPENT:
        # A known phrase with other names than its label has is probably mislabelled. It only weakens the known pattern,
        # so the new label wins if it is repeated.
        return Book(book.names, tuple({**patterns, known: Pattern(known.parts, known.links.faded())}.values()))
    general = [chain for chain in agreeing if len(chain.names) >= len(said)]
    present = list(dict.fromkeys(chain.pattern for chain in agreeing if chain.pattern))
    expected = sum(pattern.links.of(_unsaid(order, pattern.slots)) for pattern in present)
    for chain in chains:  # weaken similar patterns that have a name built in
        if (
            chain.pattern
            and len(chain.names) < max(len(said), len(general and general[0].names))
            and decoder.likeness(chain) > _SAID
        ):
            patterns[chain.pattern] = Pattern(chain.pattern.parts, chain.pattern.links.faded())
    for pattern in present:
        patterns[pattern] = Pattern(pattern.parts, pattern.links.conditioned(_unsaid(order, pattern.slots), expected))

    if general and general[0].pattern:
        chain = general[0]
        pattern = general[0].pattern
    else:
        pattern = Pattern(tuple(parts), Links[Order]({}).conditioned(_unsaid(order, list(said)), 0))
        chain = ModelChain(pattern, tuple(said[slot] for slot in pattern.slots), 0)
        patterns[pattern] = pattern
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
    decoder = Decoder(book, sounds)
    values = dict(order.slots)
    chains = decoder.patterned(lambda slot: book.called([values[slot]]) if slot in values else [])
    blamed = max(chains, key=lambda chain: chain.score).pattern if chains else None
    return Book(book.names, tuple(Pattern(p.parts, p.links.faded()) if p is blamed else p for p in book.patterns))
