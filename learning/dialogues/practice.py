"""The active phase: the robot gives commands, and learns from what the person does."""

from learning.decision.active_learning import choose, exercises, worded
from learning.decision.deeds import Dialogue, Refusal, Tell, Watch
from learning.decision.episodes import Episode, samples
from learning.dialogues.table_command import episode
from learning.grounding.action_scores import Scorer
from learning.grounding.descriptions import Describer
from learning.grounding.parses import parse
from learning.mind import Mind
from learning.motion.taught_verbs import MotionRecogniser, Unusable, demonstration_in
from learning.world.situation import Action, Situation
from perception.speech.utterance import Utterance


def practise(mind: Mind, situation: Situation) -> Dialogue:
    if situation.held:
        yield Refusal("Tell me where to put what I am holding first.")
        return
    recogniser = MotionRecogniser(mind.language.verbs.values(), situation.table)
    done = 0
    while done < mind.learning.exercises:
        scorer = Scorer(mind.language, situation.uncovered())
        if not (options := exercises(scorer, mind.rng)):
            yield Refusal("I need two things that stand free, and that I have words for.")
            break
        so_far = samples(mind.language.knowledge.weights, [e for e in mind.known(Episode).values() if e.active])
        exercise = choose(options, mind.learning.criterion, mind.starter.confidence, *so_far, mind.rng)
        text = worded(exercise, Describer.by(scorer))
        outcome = yield Watch(f"Please {text}.")
        try:
            mover, shown = demonstration_in(outcome.tracks or {})
        except Unusable:
            break
        seen = recogniser.recognise(shown)
        did = Action(seen.verb, int(mover), int(seen.landmark) if seen.landmark else None)
        ranking = scorer.rank(parse(Utterance.typed(text, addressed=True), mind.language))
        mind.learn([episode(mind, ranking, did, set(), active=True)])
        yield Tell("Thank you." if did == exercise.action else "I see.", ("episode", text))
        situation = outcome.situation
        done = done + 1
    yield Tell(f"That is enough practice. I learned from {done} of your moves.")
