"""What the lesson page holds. test_lesson_page.py uses it in a browser."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import id3tree
from id3tree import C45Classifier, CARTClassifier, ID3Classifier
from id3tree._support.language import catalogue
from id3tree.page.page_tree import told_apart
from id3tree.teach import lesson

IRIS, TENNIS = id3tree.datasets.load("iris"), id3tree.datasets.load("play-tennis")
pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


def data_of(page):
    return json.loads(re.search(r'<script type="application/json"[^>]*>(.*?)</script>', page)[1])


def test_rows_are_declared_and_can_be_left_out():
    X = {"name": [f"person {n}" for n in range(8)], "pay": [1234.567 + 1000 * n for n in range(8)]}
    validation = {"name": ["someone"], "pay": [7654.321]}, ["b"]
    with_rows, without = (lesson(X, list("aaaabbbb"), rows=rows, validation=validation) for rows in (True, False))
    assert "holds 8 training rows" in with_rows
    assert "holds no training rows" in without
    for cell in ("1234.567", "7654.321"):
        assert cell in with_rows
        assert cell not in without
    assert "person" not in with_rows + without


def test_a_lesson_names_nobody():
    X = {"score": list(range(12)), "email": [f"user{n // 2}@ex.test" for n in range(12)]}
    assert "ex.test" not in lesson(X, ["no"] * 6 + ["yes"] * 6)


@pytest.mark.parametrize("model", [ID3Classifier(), CARTClassifier(ccp_alpha=0.1)], ids=repr)
def test_without_rows_it_holds_no_value_of_a_column_that_the_tree_does_not_test(model):
    X = {
        "score": list(range(12)),
        "town": ["Avonlea", "Bree"] * 6,
        "pay": [7000 + 37 * (5 * n % 12) for n in range(12)],
    }
    page = lesson(X, ["no"] * 6 + ["yes"] * 6, model, rows=False)
    assert not re.search("Avonlea|Bree", page)
    assert [bool(trial["curve"]) for trial in data_of(page)["work"]["0"]["trials"]] == [True, False, False]


def test_a_leaf_shows_the_class_that_the_cut_off_gives_it():
    X, y = {"x": [0] * 10 + [1] * 10}, ["good"] * 17 + ["bad"] * 3
    data = data_of(lesson(X, y, CARTClassifier(cutoff=0.2, positive="bad")))
    leaf = data["grown"]["2"] | data["final"]["nodes"]["2"]
    assert (leaf["title"], leaf["rows"]) == ("bad", "3 of 10 rows")
    assert "cut-off" in leaf["why"]
    assert "cut-off" in str(data["final"]["outcome"])


def test_the_command_says_when_it_embeds_rows(cli):
    assert "holds training" in cli("explain", "iris", "-o", "lesson.html").err
    assert "holds training" not in cli("explain", "iris", "-o", "lesson.html", "--no-rows").err


def test_the_command_passes_on_validation_rows_language_and_quiz(cli):
    Path("held.csv").write_text("Outlook,Temperature,Humidity,Wind,PlayTennis\nRain,Hot,High,Strong,No\n")
    cli("explain", "play-tennis", "--validation", "held.csv", "--lang", "zh", "--quiz", 2, "-o", "quiz.html")
    page = Path("quiz.html").read_text("utf-8")
    data = data_of(page)
    assert '<html lang="zh">' in page
    assert (data["quiz"], len(data["questions"])) == (True, 2)
    ((_, row),) = (block["cells"] for block in data["validation"] if "cells" in block)
    assert {"Rain", "Strong", "No"} <= set(row)
    assert "goes with a lesson page" in cli("explain", "play-tennis", "--quiz", 2).err


def test_weights_are_not_called_rows():
    root = data_of(lesson(*TENNIS, sample_weight=np.full(14, 10.0)))["grown"]["0"]
    assert root["rows"] == "14 rows"
    assert root["contents"] == "14 rows (No: 5, Yes: 9). The weight is 140 (No: 50, Yes: 90)."


def test_cart_shows_the_gini_index():
    data = data_of(lesson(*TENNIS, CARTClassifier()))
    assert data["grown"]["0"]["figure"] == f"Gini {1 - (5 / 14) ** 2 - (9 / 14) ** 2:.3f}"
    assert sorted(data["grown"]["0"]["edges"]) == ["Overcast", "Rain, Sunny"]


def test_an_impurity_with_no_abbreviation_is_named_in_full(monkeypatch):
    monkeypatch.delitem(catalogue("en")["page_gain"], "entropy")
    assert data_of(lesson(*TENNIS))["grown"]["0"]["figure"] == "entropy 0.940"


def test_a_feature_with_no_score_has_its_reason():
    X = {"telling": list("aaaabbbb"), "noise": [1, 4, 5, 8, 2, 3, 6, 7]}
    root = data_of(lesson(X, list("ppppqqqq"), C45Classifier(min_branch=1)))["work"]["0"]
    assert root["lines"][1][-3:] == ["-", "-", "-"]
    assert "noise" in root["notes"][-1]


def test_a_chosen_threshold_is_listed_beside_the_best_and_is_not_the_right_answer():
    data = data_of(lesson(*IRIS, ID3Classifier(splits={(): ("sepal width (cm)", 3)})))
    root = data["work"]["0"]
    assert root["lines"][root["first"]][0] == "sepal width (cm) ≤ 3 (chosen)"
    assert "chosen by hand" in root["notes"][0]
    assert [option["right"] for option in data["questions"][0]["options"]] == [False, False, True, True]


@pytest.mark.slow
def test_a_quiz_is_bounded_and_every_question_can_be_missed():
    rng = np.random.default_rng(0)
    X, y = rng.integers(3, size=(90, 8)), rng.integers(2, size=90)
    questions = data_of(lesson(X, y, quiz=True))["questions"]
    assert len(questions) == 10
    assert len(data_of(lesson(X, y, quiz=3))["questions"]) == 3
    for question in data_of(lesson(X, y, quiz=1000))["questions"]:
        assert {option["right"] for option in question["options"]} == {True, False}
        assert len(question["options"]) <= 6
    with pytest.raises(ValueError, match="quiz must be a whole number"):
        lesson(X, y, quiz=0)
    with pytest.warns(id3tree.DataNotice, match="no quiz"):
        assert not data_of(lesson([[1], [2]], ["a", "b"], quiz=True))["quiz"]


@pytest.mark.slow
def test_a_wide_table_shows_its_best_candidates():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 600)), rng.integers(2, size=40)
    root = data_of(lesson(X, y))["work"]["0"]
    gains = sorted(candidate.gain for candidate in ID3Classifier().fit(X, y).tree_.root.candidates)
    assert float(root["lines"][root["first"]][1]) == round(gains[-1], 4)
    assert sorted(float(line[1]) for line in root["lines"]) == [round(gain, 4) for gain in gains[-40:]]
    assert "These are the best 40 of 600 candidates." in root["notes"]


@pytest.mark.slow
def test_a_deep_chain_is_worked_out_only_at_its_top():
    page = lesson(np.arange(200)[:, None], np.arange(200) % 2)
    assert "the first 30 of 200 levels" in page
    assert len(data_of(page)["work"]) == 59


def test_long_labels_stay_apart_wherever_they_differ():
    side = "the same long words " * 4
    texts = [f"{side}{middle}{side}{end}{side}" for middle in "AB" for end in "CD"] + ["short", side + "x", side + "y"]
    assert len(set(told_apart(texts))) == len(texts)
    assert max(map(len, told_apart([f"{side}A{side}", f"{side}B{side}"]))) < 50


def test_the_scripts_say_only_what_the_catalogue_has():
    teach, known = Path(id3tree.__file__).with_name("teach"), catalogue("en")
    sources = [file.read_text("utf-8") for kind in ("js", "html") for file in teach.rglob(f"*.{kind}")]
    keys = re.findall(r'"((?:page|lesson_\w+|workbench\w*|explanation))\.(?!js"|html")(\w+)"', "".join(sources))
    assert len(keys) > 80
    assert [key for key in keys if not isinstance(known[key[0]].get(key[1]), str)] == []


def test_a_chinese_lesson_has_no_english():
    X = {"纹理": list("甲甲乙乙丙丙甲乙丙甲"), "密度": [1, 2, 3, 4, 5, 6, 7, None, 9, 10]}
    page = lesson(X, list("是是否否是否是否否是"), C45Classifier(min_branch=1), lang="zh", quiz=True)
    data = data_of(page)
    for decision in data["decisions"]:
        del decision["method"], decision["outcome"]
    del data["timeline"], data["colours"]

    def texts(item):
        parts = item.values() if isinstance(item, dict) else item if isinstance(item, list) else None
        return [text for part in parts for text in texts(part)] if parts is not None else [item] * isinstance(item, str)

    said = re.sub(r"\{\w+\}", "", " ".join(texts(data)))
    assert set(re.findall(r"[A-Za-z]{4,}", said)) <= {
        "Gain",
        "ratio",
        "JavaScript",
        "class",
    }  # the last is the target's name
    assert '<html lang="zh">' in page
