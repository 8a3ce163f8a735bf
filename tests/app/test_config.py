import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.config import load_config
from app.documents import load_yaml
from hardware.problems import Problem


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
