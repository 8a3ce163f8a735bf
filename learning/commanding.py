"""The dialogue about a command at the table, and what the passive phase learns from it."""

from collections.abc import Sequence

import numpy as np

from learning.answers import absorb
from learning.deciding import Negotiation, decide
from learning.dialogue import Act, Dialogue, Question, Tell
from learning.experience import RIVALS, Episode
from learning.grammar import Reading
from learning.mind import Mind
from learning.situation import Action, Situation
from learning.stored import Lesson
from learning.taught import Synonym
from learning.understanding import Candidate, Scorer, parse
from perception.hearing import Utterance

_NEAR_ENOUGH = 0.15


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
        terms=np.array([candidate.terms for candidate in kept]),
        actions=tuple(action is not None for action in actions),
        meant=index,
        wrong=tuple(i for i, action in enumerate(actions) if action in wrong or (meant and action != meant)),
        orders=mind.language.orders(reading) if isinstance(reading, Reading) else (),
    )


def _synonyms(talk: Negotiation, scorer: Scorer) -> list[Synonym]:
    """The unknown words of a confirmed command, each for the near word that was true of its thing."""
    language, action = scorer.language, talk.agreed
    source = next((c.parse for c in talk.first if c.action == action), None)
    if not (action and source and isinstance(source.reading, Reading)):
        return []
    found = []
    for phrase, identity in ((source.reading.thing, action.thing), (source.reading.landmark, action.landmark)):
        for word in phrase.words if phrase and identity is not None else ():
            index = scorer.situation.ids.index(identity or 0)
            fits = {k: near * scorer.looks.of_words([k])[index] for k, near in language.near_in_sense(word).items()}
            if word not in language.kinds and max(fits.values(), default=0) > _NEAR_ENOUGH:
                found.append(Synonym(name=word, means=max(fits, key=lambda known: fits[known])))
    return found


def command(utterance: Utterance, mind: Mind, situation: Situation) -> Dialogue:
    scorer, talk = Scorer(mind.language, situation), Negotiation(parse(utterance, mind.language))
    while isinstance(decision := decide(talk, scorer, mind.dialogue), Question):
        talk.questions.append(decision)
        absorb(talk, (yield decision).answer, mind.language)
    outcome = yield decision
    meant = decision.action if isinstance(decision, Act) else None
    if mind.learning.frozen or not (meant or talk.declined) or not any(candidate.action for candidate in talk.first):
        return
    # A motion that nobody objects to counts as right. `objection` takes that back.
    lessons: list[Lesson] = [episode(mind, talk.first, meant, talk.declined, active=False), *_synonyms(talk, scorer)]
    if outcome.ok is not None or talk.questions:
        mind.learn(lessons)
    mind.latest = () if outcome.ok is None else tuple(lessons)
    for synonym in lessons[1:]:
        yield Tell("", ("synonym", synonym.name))


def objection(mind: Mind) -> Dialogue:
    """The person said that the last motion was wrong, or touched the robot."""
    latest, mind.latest = mind.latest, ()
    if not latest or not isinstance(last := latest[0], Episode):
        yield Tell("Sorry about that.")
        return
    wrong = last.wrong if last.meant is None else (last.meant,)
    mind.learn([last.model_copy(update={"meant": None, "wrong": wrong, "orders": ()})], erase=latest[1:])
    yield Tell("Sorry. I will be more careful.", ("episode", "a wrong motion"))
