"""The dialogue about a command at the table, and what the passive phase learns from it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from learning.decision.clarification import absorb, described, description
from learning.decision.deeds import NEVER_MIND, Act, Dialogue, Outcome, Park, Question, Refusal, Talk, Tell, agrees
from learning.decision.episodes import RIVALS, Episode
from learning.decision.policy import SLOTS, Negotiation, decide, overridden
from learning.grounding.action_scores import Candidate, Scorer
from learning.grounding.appearance_words import Kind
from learning.grounding.descriptions import Describer
from learning.grounding.parses import Parse, steps_in
from learning.grounding.taught_words import Synonym
from learning.grounding.vocabulary import Language
from learning.language.parser import Reading
from learning.language.resources import listing
from learning.language.short_replies import Reply, split_reply
from learning.mind import Mind
from learning.store.schema import Lesson
from learning.world.situation import Action, Situation
from perception.speech.utterance import Utterance

_NEAR_ENOUGH = 0.15  # the least similarity times fit at which an unknown word becomes a synonym


def episode(
    mind: Mind, ranking: Sequence[Candidate], meant: Action | None, wrong: set[Action], active: bool
) -> Episode:
    """The best action comes first, then "none of these", then the other rivals."""
    first, *others = (candidate for candidate in ranking if candidate.action)
    kept = [first, *(candidate for candidate in ranking if not candidate.action), *others][:RIVALS]
    actions = [candidate.action for candidate in kept]
    index = actions.index(meant) if meant and meant in actions else None
    reading = None if index is None or active else kept[index].parse.reading
    return Episode(
        name=mind.new_name(),
        active=active,
        real=mind.real,
        terms=np.array([candidate.terms for candidate in kept]),
        actions=tuple(action is not None for action in actions),
        meant=index,
        wrong=tuple(i for i, action in enumerate(actions) if action in wrong or (meant and action != meant)),
        orders=mind.language.orders(reading) if isinstance(reading, Reading) else (),
    )


def _synonyms(talk: Negotiation, scorer: Scorer) -> list[Synonym]:
    """Synonyms learned from a confirmed command.

    Each unknown word is paired with the similar known word that best fits the thing that was meant.
    """
    language = scorer.language
    action = talk.agreed
    source = next((c.parse for c in talk.first if c.action == action), None)
    if not (action and source and isinstance(source.reading, Reading)):
        return []
    found = []
    for phrase, identity in ((source.reading.thing, action.thing), (source.reading.landmark, action.landmark)):
        for word in phrase.words if phrase and identity is not None else ():
            index = scorer.situation.ids.index(identity or 0)
            fits = {k: near * scorer.looks.of_words([k])[index] for k, near in language.near_in_sense(word).items()}
            if (
                scorer.looks.plain[index]
                and word not in language.kinds
                and max(fits.values(), default=0) > _NEAR_ENOUGH
            ):
                found.append(Synonym(name=word, means=max(fits, key=lambda known: fits[known])))
    return found


def _perform(act: Act) -> Talk[Outcome]:
    outcome = yield replace(act, may_retry=True)
    return (yield act) if outcome.retry else outcome


def carry_out(act: Act, scorer: Scorer) -> Talk[Outcome]:
    """Whatever lies on the thing is first set on the table, after asking."""
    situation = scorer.situation
    describer = Describer.by(scorer)
    pile = [] if situation.held else situation.pile_on(act.action.thing)
    names = [describer.name(identity) for identity in pile]
    if pile and not (yield from agrees(f"Shall I first take {listing(names, 'and')} off {act.it}?", pile[0])):
        return (yield NEVER_MIND)
    for identity, name in zip(pile, names, strict=True):
        if not (outcome := (yield from _perform(Act(Action("put-down", identity), f"put down {name}", name)))).ok:
            return replace(outcome, ok=None)
    return (yield from _perform(act))


def command(utterance: Utterance, mind: Mind, situation: Situation) -> Dialogue:
    """Several steps are done in turn, for as long as each succeeds."""
    mind.discourse.last_phrase = None
    for parses in steps_in(utterance, mind.language):
        outcome = yield from _step(parses, mind, situation, careful=utterance.doubtful)
        if not outcome.ok:
            return
        situation = outcome.situation


def _complete(candidate: Candidate, language: Language) -> bool:
    """Whether its words name each thing to the end, unlike "lift the white" or "put the cup"."""
    reading = candidate.parse.reading
    action = candidate.action
    if not (action and isinstance(reading, Reading) and reading.thing and (reading.landmark or not action.landmark)):
        return False
    return all(
        phrase.pronoun or language.is_new_noun(phrase) or any(language.kinds.get(w) is Kind.NOUN for w in phrase.words)
        for phrase in reading.phrases
    )


def _clear_decision(talk: Negotiation, scorer: Scorer, mind: Mind) -> Act | Question | None:
    decision = decide(talk, scorer, mind.dialogue, mind.confirms)
    if (
        isinstance(decision, Refusal)
        or mind.discourse.override
        or not _complete(decision.why.ranking[0], mind.language)
    ):
        return None
    return None if isinstance(decision, Act) and scorer.situation.pile_on(decision.action.thing) else decision


def foresee(utterance: Utterance, mind: Mind, situation: Situation) -> Act | Question | None:
    """The first action or question that a command would lead to, if that is clear. It changes nothing."""
    talk = Negotiation(steps_in(utterance, mind.language)[0], careful=utterance.doubtful)
    decision = _clear_decision(talk, Scorer(mind.language, situation), mind)
    # Any other question may come only from errors in the draft transcript.
    certain = not isinstance(decision, Question) or decision.kind == "which" or mind.confirms == "always"
    return decision if certain else None


def _foresee_answer(talk: Negotiation, scorer: Scorer, mind: Mind, answer: Utterance) -> Act | None:
    absorb(talk := replace(talk, declined=set(talk.declined)), answer, mind.language)
    return decision if isinstance(decision := _clear_decision(talk, scorer, mind), Act) else None


def free_hand(mind: Mind, situation: Situation) -> Talk[Outcome]:
    """Puts down whatever is held. It is `ok` if the hand is then empty."""
    if not situation.held:
        return Outcome(situation, ok=True)
    if mind.confirms == "always" and not (yield from agrees("Shall I first put down what I hold?", situation.held)):
        return (yield NEVER_MIND)
    return (yield Act(Action("put-down", situation.held), "put down what I hold", "what I hold"))


def park(mind: Mind, situation: Situation) -> Dialogue:
    if situation.held:
        yield from free_hand(mind, situation)  # this also parks the arm
    elif mind.confirms != "always" or (yield from agrees("Shall I park my arm?")):
        yield Park()
    else:
        yield NEVER_MIND


def is_correction(utterance: Utterance, mind: Mind) -> bool:
    reply, rest = split_reply(utterance.text)
    return bool(reply is Reply.NO and mind.discourse.last_parses and description(rest, mind.language))


def correct(answer: Utterance, mind: Mind, situation: Situation) -> Dialogue:
    """Handles a correction such as "no, the blue one" after the motion.

    The wrong thing is put down, and the command is done again.
    """
    parses = described(mind.discourse.last_parses, answer, SLOTS, mind.language)
    mind.discourse.last_parses = []
    yield from objection(mind)
    if (outcome := (yield from free_hand(mind, situation))).ok:
        yield from _step(parses, mind, replace(outcome.situation, recent=None), careful=True)


def _decision(talk: Negotiation, scorer: Scorer, mind: Mind) -> Act | Question | Refusal:
    decision = decide(talk, scorer, mind.dialogue, mind.confirms)
    override = mind.discourse.override
    mind.discourse.override = None
    return overridden(override, decision.why, scorer) if override else decision


def _step(parses: list[Parse], mind: Mind, situation: Situation, careful: bool = False) -> Talk[Outcome]:
    scorer = Scorer(mind.language, situation)
    talk = Negotiation(parses, careful=careful)
    while isinstance(decision := _decision(talk, scorer, mind), Question):
        talk.questions.append(decision)
        # Only a "which" is answered from a draft. A yes or no is judged by its sound, which must be free of the robot's
        # voice.
        if decision.kind == "which":
            decision = replace(decision, foresee=partial(_foresee_answer, talk, scorer, mind))
        answer = (yield decision).answer
        if not mind.discourse.override:
            absorb(talk, answer, mind.language)
    mind.discourse.last_parses = talk.parses  # a correction may come in mid-motion
    mind.discourse.latest = ()
    outcome = (yield from carry_out(decision, scorer)) if isinstance(decision, Act) else (yield decision)
    mind.discourse.last_parses = [] if outcome.ok is None else talk.parses
    yield from _learn(talk, decision, outcome, scorer, mind)
    return outcome


def _learn(talk: Negotiation, decision: Act | Refusal, outcome: Outcome, scorer: Scorer, mind: Mind) -> Dialogue:
    meant = decision.action if isinstance(decision, Act) else None
    if decision.why.override:  # an experimenter's choice is no evidence of what the person meant
        return
    if mind.learning.frozen or not (meant or talk.declined) or not any(candidate.action for candidate in talk.first):
        return
    # A motion is stored as right. `objection` takes that back.
    taught = episode(mind, talk.first, meant, talk.declined, active=False)
    lessons: list[Lesson] = [taught.model_copy(update={"unasked": not talk.questions}), *_synonyms(talk, scorer)]
    if outcome.ok is not None or talk.questions:
        mind.learn(lessons)
    mind.discourse.latest = () if outcome.ok is None else tuple(lessons)
    for synonym in lessons[1:]:
        yield Tell("", ("synonym", synonym.name))


def objection(mind: Mind) -> Dialogue:
    """The person said that the last motion was wrong, or touched the robot."""
    latest = mind.discourse.latest
    mind.discourse.latest = ()
    if not latest or not isinstance(last := latest[0], Episode):
        yield Tell("Sorry about that.")
        return
    wrong = last.wrong if last.meant is None else (last.meant,)
    mind.learn([last.model_copy(update={"meant": None, "wrong": wrong, "orders": ()})], erase=latest[1:])
    yield Tell("Sorry. I will be more careful.", ("episode", "a wrong motion"))
