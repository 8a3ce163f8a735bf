import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.language.clauses import clauses_in
from learning.language.place_patterns import folded
from learning.language.request_filter import NoCommand
from learning.language.resources import english
from learning.language.short_replies import Reply, split_reply
from learning.language.wake_word import uncalled

WORDINGS = {
    ("place-on", "cup", "box"): """
        Would you mind setting the mug down on the block? | I'd like the cup on the box | the cup goes on the box
        onto the box, place the cup | grab the cup and stick it on top of the cube | the cup should be placed on the box
        take the cup, put it on the box, thanks | cup on the box please | let's get the cup onto the box
        pop the cup up on the box for me | make the cup go on the box | see that cup? put it on the box""",
    ("jump-over", "can", "duck"): """
        hop the can over the duck | can you have the can leap over the rubber duck | lift the tin over the duck
        carry the can across the duck and set it down | get the can to jump over the duckling
        move the can to the other side of the duck | pick up the can and pass it over the duck""",
    ("move-closer", "ball", "bowl"): """
        slide the ball a little closer to the bowl | nudge the ball towards the dish | set the ball down beside the bowl
        I want the ball next to the bowl | bring the sphere over to the bowl | take the ball near the bowl""",
    ("move-away", "teddy", "bottle"): """
        get the bear away from the bottle | push the teddy bear farther from the flask | separate the teddy from the bottle
        take the teddy further from the bottle | keep the teddy well clear of the bottle""",
    ("raise", "small cup", None): """
        hoist the tiny cup | pick the little mug up | grab a little cup | lift the small cup off the table
        hold up the cup that is small | I need the small cup lifted | raise the small cup and hold it there""",
    (
        "put-down",
        "",
        None,
    ): "put it down | set that back on the table | let go of it | lower it gently | you can drop it now",
    (
        "rotate",
        "red box",
        None,
    ): "give the red box a spin | twist the crimson block | turn the red box round by 90 degrees",
}
NO_COMMANDS = """
    don't lift the cup | never put the cup on the box | I put the cup on the box | the cup is on the box | leave the cup alone
    did you lift the cup? | where is the cup | he lifted the cup | I like the cup | lift the cup tomorrow | eat the cup
    if it rains, lift the cup | no need to move the cup | why is the cup on the box | can I lift the cup? | paint the box
    lifting the cup is hard | lift the cup and rotate the box | thanks | I wouldn’t lift the cup"""


def each(text):
    return [sentence.strip() for line in text.splitlines() for sentence in line.split("|") if sentence.strip()]


@pytest.mark.parametrize(
    ("text", "meant"), [(text, meant) for meant, texts in WORDINGS.items() for text in each(texts)]
)
def test_ordinary_wordings_are_read(language, text, meant):
    verb, thing, landmark = meant
    reading = language.read(text)[0]
    assert reading.verbs[verb] == 1
    assert sorted(reading.thing.words if reading.thing else ()) == sorted(thing.split())
    assert (reading.landmark and " ".join(reading.landmark.words)) == landmark


@pytest.mark.parametrize("text", each(NO_COMMANDS))
def test_negations_remarks_questions_and_unknown_verbs_are_no_commands(language, text):
    with pytest.raises(NoCommand):
        language.read(text)


known = [
    text
    for group in (english().roles, english().prepositions, english().particles)
    for texts in group.values()
    for text in texts
]
sentences = st.lists(
    st.sampled_from(known) | st.sampled_from(["put", "lift", "cup", "red", "the"]) | st.text(max_size=5)
).map(" ".join)


@given(sentences)
def test_any_text_is_read_or_turned_away(language, text):
    try:
        assert all(0 < fit <= 1 for reading in language.read(text) for fit in reading.verbs.values())
    except NoCommand as refusal:
        assert str(refusal)


@given(sentences)
def test_nothing_after_do_not_is_a_command(language, text):
    with pytest.raises(NoCommand):
        language.read(f"do not {text}")


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Robot, lift it", "lift it"),
        ("hey robot lift it", "lift it"),
        ("robot lift it", "lift it"),
        ("Lift it, robot.", "Lift it"),
        ("the robot broke", None),
        ("Robot arms are dear", None),
        ("Robots lift things", None),
        ("Robot's arm is bent", None),
        ("I told the robot, and my doctor", None),
    ],
)
def test_the_wake_word_counts_only_as_a_form_of_address(language, text, rest):
    assert uncalled(text, "robot", language.tagger) == rest


@pytest.mark.parametrize(
    ("text", "reply"), [("Yes, please.", Reply.YES), ("yes, no", Reply.NO), ("OK, stop", Reply.STOP), ("", None)]
)
def test_a_reply_that_contradicts_itself_is_no_yes(text, reply):
    assert split_reply(text)[0] is reply


@given(
    st.lists(
        st.sampled_from(
            [
                "on",
                "the",
                "my",
                "your",
                "far",
                "left",
                "right",
                "of",
                "to",
                "next",
                "second",
                "from",
                "box",
                "blue",
                "one",
                "between",
            ]
        ),
        max_size=14,
    )
)
def test_folding_place_words_keeps_every_description_in_order(words):
    described = {"box", "blue"}
    assert [w for w in folded(words, described) if w in described] == [w for w in words if w in described]


def test_words_with_nothing_to_parse_are_no_command():
    assert clauses_in([])[0].head is None
