"""Generated exercises."""

import hashlib

import pytest

import id3tree
from id3tree.teach import make_exercise


@pytest.mark.parametrize("seed", range(6))
def test_an_exercise_is_solvable_by_hand(seed, tmp_path):
    table, questions, key = make_exercise(seed).save(tmp_path, "txt")
    X, y = id3tree.read_csv(table)
    model = id3tree.ID3Classifier().fit(X, y)
    assert 10 <= len(y) <= 20
    assert model.get_depth() in (2, 3)
    assert model.score(X, y) == 1
    for node in model.tree_.nodes:
        if node.split:
            best, runner_up, *_ = *sorted((candidate.gain for candidate in node.candidates), reverse=True), 0
            assert best - runner_up >= 0.01
    answer = f"{id3tree.entropy(labels=y):.4f}"
    assert answer in key.read_text("utf-8")
    assert answer not in questions.read_text("utf-8")


def test_the_seed_decides_the_exercise():
    assert make_exercise(5).X == make_exercise(5).X != make_exercise(6).X


def test_the_command_replaces_no_other_file(cli, tmp_path):
    assert cli("exercise", "--seed", 1, "-o", "sheet").status == 0
    assert sorted(path.name for path in (tmp_path / "sheet").iterdir()) == ["data.csv", "key.md", "questions.md"]
    assert cli("exercise", "--seed", 1, "-o", "sheet", "--format", "tex").status == 0
    before = (tmp_path / "sheet" / "data.csv").read_text()
    assert "already holds" in cli("exercise", "--seed", 2, "-o", "sheet").err
    assert (tmp_path / "sheet" / "data.csv").read_text() == before


@pytest.mark.parametrize(
    ("seed", "target", "digest"),
    [
        (0, "Plant thrives", "c1f6f53864a0"),
        (7, "Pass exam", "ced3bd0ea07a"),
        (42, "See the film", "446b015ab8d8"),
        (99999, "Cycle to work", "e13f06459020"),
    ],
)
def test_a_seed_gives_the_table_that_it_gave_in_the_first_release(seed, target, digest):
    made = make_exercise(seed)
    assert (made.y.name, hashlib.sha256(repr((made.X, made.y.tolist())).encode()).hexdigest()[:12]) == (target, digest)


@pytest.mark.parametrize(("topic", "lang"), [("id3", "en"), ("numeric", "zh"), ("pruning", "en"), ("regression", "zh")])
def test_only_the_key_states_the_seed(topic, lang, cli, tmp_path):
    assert cli("exercise", "--topic", topic, "--lang", lang, "--seed", 86420, "-o", "one").status == 0
    assert [path.name for path in (tmp_path / "one").iterdir() if "86420" in path.read_text("utf-8")] == ["key.md"]
    assert id3tree.read_csv(tmp_path / "one/data.csv")[1].name == make_exercise(86420, topic=topic, lang=lang).y.name


def test_a_moodle_quiz_needs_a_class(cli, tmp_path):
    assert "count or names" in cli("exercise", "--format", "moodle", "-o", "one").err
    assert not (tmp_path / "one").exists()
