import pytest

from behaviours.state.events import Acted, Asked, Refused
from tests.support.playing import of, prop, response

TWO_BOXES = ("red cup", "green box", "blue box")


def test_with_one_box_it_just_does_it(start):
    assert response(start("red cup", "green box").tell("put the cup on the box")).ok


def test_with_two_boxes_it_asks_which(start):
    person = start(*TWO_BOXES)
    question = response(person.tell("put the cup on the box"))
    assert (question.kind, question.role) == ("which", "landmark")
    assert sorted(question.text.replace("?", "").split()) == sorted(
        ["Which", "box,", "the", "green", "one", "or", "the", "blue", "one"]
    )
    assert response(person.send(say="the blue one")).text == "put the cup on the blue box"


@pytest.mark.parametrize(
    "answer",
    [
        "The green one. No, the blue one.",
        "green, sorry, I mean blue",
        "not the green one",
        "the blue one, not the green one",
        "not the green one, the blue one",
    ],
)
def test_an_answer_may_correct_itself_or_rule_a_thing_out(start, answer):
    person = start(*TWO_BOXES)
    person.tell("lift the box")
    assert not person.send(say="my sister said no, the green one")
    assert response(person.send(say=answer)).text == "pick up the blue box"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("lift the purple cup", "I see no purple cup."),
        ("lift the duck", "I see no duck."),
        ("lift the stapler", "I see no stapler"),
    ],
)
def test_a_refusal_says_why(start, text, reason):
    assert reason in response(start(*TWO_BOXES).tell(text)).reason


def test_an_empty_table_has_no_cup(start):
    assert response(start().tell("put the cup on the box")).reason == "I see no cup."


@pytest.mark.parametrize(
    "text", ["lift the cup sneakily", "throw the cup on the green box", "cup on the green box", "fling the cup up"]
)
def test_a_word_that_is_not_understood_never_moves_the_arm_unasked(start, text):
    assert not of(Acted, start(*TWO_BOXES).tell(text))


def test_a_near_word_is_taken_as_far_as_it_is_near(start):
    person = start("red cup", "green bottle")
    near = response(person.tell("rotate the vermilion cup"))
    far = response(person.tell("rotate the shiny cup"))
    assert isinstance(near, Acted)
    assert isinstance(far, Asked)
    assert near.confidence > far.confidence


def test_size_words_compare_things_of_a_kind(start):
    person = start(prop("a red cup", scale=1.2), prop("b red cup", scale=0.75), "blue bowl")
    person.tell("lift the small cup")
    assert [name for name, thing in person.truth().items() if thing.held] == ["b red cup"]


def test_it_and_an_omitted_object_mean_the_held_thing_but_words_outweigh_context(start):
    person = start("red cup", "blue cup", "green box")
    person.tell("lift the red cup")
    assert response(person.tell("put the yellow cup on the box")).reason == "I see no yellow cup."
    assert response(person.tell("put on the box")).text == "put the red cup on the box"
    assert response(person.tell("now lift it")).text == "pick up the red cup"


def test_an_omitted_landmark_is_the_one_thing_that_can_bear_another(start):
    assert response(start("red cup", "blue ball", "green box").tell("stack the cup")).action.landmark[
        :2
    ] == pytest.approx((0.52, 0.25), abs=0.01)


@pytest.mark.parametrize("reply", [{"wait": 30}, {"say": "Never mind."}])
def test_silence_is_never_consent(start, reply):
    person = start("red cup")
    assert response(person.tell("lift the shiny cup")).kind == "confirm"
    assert isinstance(response(person.send(**reply)), Refused)
    assert not of(Acted, person.send(say="yes") + person.tell("yes"))


def test_after_a_no_it_checks_the_next_guess(start):
    person = start("red cup", "green box")
    first = response(person.tell("move the cup to the box"))
    second = response(person.send(say="no"))
    assert {first.action.verb, second.action.verb} == {"place-on", "move-closer"}
    assert response(person.send(say="yes")).action == second.action


def test_a_new_command_replaces_the_open_question(start):
    person = start(*TWO_BOXES)
    person.tell("put the cup on the box")
    assert response(person.tell("rotate the blue box")).text == "turn the blue box"


def test_it_gives_up_after_a_few_senseless_answers(start):
    person = start(*TWO_BOXES)
    person.tell("put the cup on the box")
    assert [type(response(person.tell("hmm"))) for _ in range(4)] == [Asked, Asked, Asked, Refused]


def test_silence_makes_it_bolder_only_with_a_user_who_objects(start):
    person = start("red cup", "green box")
    mind = person.robot.parts.mind
    for _ in range(3):
        person.lay("red cup", "green box")
        person.tell("rotate the cup")
    assert mind.language.knowledge.confidence.mean == pytest.approx(mind.starter.confidence.mean)
    person.tell("that was wrong")
    assert mind.language.knowledge.confidence.mean != pytest.approx(mind.starter.confidence.mean)
