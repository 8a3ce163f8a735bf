import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.config.documents import load_yaml
from app.config.load import load_config
from hardware.runtime.errors import Problem


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_file_holds_only_changes_and_set_wins(tmp_path, encoding):
    (tmp_path / "mine.yaml").write_text("speech:\r\n  wake_word: armar\r\n  end_silence: 1\r\narm:\r\n", encoding)
    config = load_config(tmp_path / "mine.yaml", ["speech.end_silence=2"])
    assert (config.speech.wake_word, config.speech.end_silence, config.arm.hand_speed) == ("armar", 2, 0.25)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("speach: {}", "speach: unknown key"),
        ("arm:\n\t- [", "line 2"),
        ("- a", "top level"),
        ("arm: {}\narm: {}", "stands twice"),
        ("dialogue: {utilities: {act_wrong: 5}}", "must rise"),
        ("a: &a [*a]", "more than"),
        ("[" * 3000, "nested"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(Problem, match=rf"mine\.yaml.*{cause}"):
        load_config(tmp_path / "mine.yaml")


@given(st.text("ab1:-[]{},&*!|>'\" \n\t", max_size=30))
def test_any_text_loads_or_is_a_problem(text):
    try:
        load_yaml(text, "source")
    except Problem as problem:
        assert str(problem).startswith("source")


def test_text_that_was_copied_from_a_page_reads_as_if_typed(tmp_path):
    (tmp_path / "mine.yaml").write_text("speech:\n  wake_word:\u00a0\uff41rmar.\n  end_silence: 1\n", "utf-8")
    assert load_config(tmp_path / "mine.yaml").speech.wake_word == "armar"


@pytest.mark.parametrize(
    "setting",
    [
        "keep_out=[{x: [300, 500], y: [-100, 100]}]",
        "keep_out=[{x: [0.3, 0.5], y: [0, 0.2], z: [100, 400]}]",
        "person={at: [1300, 0], radius: 200}",
        "person.at=[130, 0]",
    ],
)
def test_a_guarded_place_in_another_unit_is_refused(setting):
    with pytest.raises(Problem, match=f"{setting[:6]}.*in metres, not millimetres"):
        load_config(None, [setting])


def test_a_person_and_a_wall_just_beyond_reach_are_accepted():
    config = load_config(None, ["person.at=[2.5, 0]", "keep_out=[{x: [-10, -1.5], y: [-10, 10]}]"])
    assert (config.person.at, len(config.keep_out)) == ((2.5, 0), 1)
