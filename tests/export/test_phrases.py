"""How conditions and counts are worded."""

import datetime as dt
import random

import pytest

from id3tree import CARTClassifier, ID3Classifier
from id3tree._support.language import joined, speaking
from id3tree._support.numbers import counted
from id3tree._support.text import shortened, width, wrapped
from id3tree.export.conditions import branch_condition, condition
from id3tree.export.phrases import support


def test_a_date_is_printed_as_a_date():
    model = ID3Classifier().fit({"day": [dt.date(2024, 1, day) for day in (1, 3, 5, 7)]}, list("abba"))
    assert "IF 2024-01-02 < day <= 2024-01-06 THEN class = b" in model.to_rules()
    assert model.to_text().startswith("day <= 2024-01-02: a")
    assert model.explain({"day": "2024-01-01"}).steps[0].text == "day = 2024-01-01, which is <= 2024-01-02"


def test_values_that_hold_a_comma_are_quoted():
    model = CARTClassifier(pruning=None).fit({"c": ["blue", "red", "blue, red", "green"] * 3}, list("aabb") * 3)
    assert [line.partition(":")[0] for line in model.to_text().splitlines()] == [
        "c in {blue, red}",
        'c in {"blue, red", green}',
    ]


def test_ordered_categories_keep_their_order():
    sizes = pytest.importorskip("pandas").Categorical(["low", "top"] * 3, ["low", "medium", "high", "top"], True)
    text = CARTClassifier(pruning=None).fit({"size": sizes}, list("ab") * 3).to_text()
    assert text == "size in {low, medium}: a (3 of 3 rows)\nsize in {high, top}: b (3 of 3 rows)"
    lines = ID3Classifier().fit({"size": sizes}, list("ab") * 3).to_text().splitlines()
    assert [line.split(":")[0] for line in lines] == ["size = low", "size in {medium, high}", "size = top"]


@pytest.fixture
def grouped():
    values = [f"v{at:03}" for at in range(120)]
    return CARTClassifier(pruning=None).fit({"c": values * 3}, ["a", "b"] * 180)


def test_a_shortened_list_says_how_many_values_it_has(grouped):
    tree = grouped.tree_
    assert condition(tree, tree.root, 0).short(30) == "v000, v002, v004 … (60 values)"
    assert condition(tree, tree.root, 0).short().count("v") == 60


def test_rules_write_a_long_list_once(grouped):
    rules = grouped.to_rules()
    assert rules.startswith("IF c in list 1 (60 values) THEN class = a")
    assert f"\nList 1: {', '.join(f'v{at:03}' for at in range(0, 120, 2))}\n" in rules


def test_a_split_outside_a_tree_has_no_branch_for_missing_values():
    tree = ID3Classifier().fit({"x": [1, 1, 2, None]}, list("aaba")).tree_
    assert str(condition(tree, tree.root, 0)) == "x <= 1.5 (or missing)"
    assert str(branch_condition(tree.features[0], tree.root.split, 0)) == "x <= 1.5"


def test_whole_numbers_may_be_worded_as_such():
    for cells, words in [([-4, -3], ["-4 or less", "-3 or more"]), ([3, 5], ["4 or less", "5 or more"])]:
        tree = ID3Classifier().fit({"x": cells}, list("ab")).tree_
        assert [condition(tree, tree.root, branch).plainly() for branch in (0, 1)] == words
    tree = ID3Classifier().fit({"x": [3, 4.5]}, list("ab")).tree_
    assert condition(tree, tree.root, 1).plainly() == "> 3.75"


def test_rows_are_not_weights():
    """Balanced weights are 5 for each of the 2 rare rows, and 5/9 for each of the other 18."""
    model = ID3Classifier(class_weight="balanced").fit({"x": ["in"] * 6 + ["out"] * 14}, ["rare"] * 2 + ["usual"] * 18)
    assert "[coverage 6 rows, 30.0%; accuracy 33.3%; by weight, 61.1% and 81.8%; 33% are rare]" in model.to_rules()
    assert "rare (2 of 6 rows, 82% by weight" in model.to_text()
    assert support(model.tree_.root) == "2 of 20 rows, 50% by weight"  # though its weight is also 20
    assert model.to_rules().endswith("the branch with the most training weight.")


@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
def test_chinese():
    model = ID3Classifier().fit({"纹理": ["清晰", "清晰", "模糊", None]}, ["是", "是", "否", "是"])
    with speaking("zh"):
        said = model.to_text() + model.to_rules() + str(model.explain({"纹理": "稍糊"}))
        assert joined([counted(1, "row"), counted(2, "leaf"), "根"]) == "1 个样本、2 个叶结点和根"
    assert "纹理 = 清晰（或缺失）" in said
    assert not any(sign.isascii() and sign.isalpha() for sign in said.replace("class", ""))


def test_wrapping_and_shortening_count_columns():
    assert wrapped("没有属性能把，其样本分开", 12) == ["没有属性能", "把，其样本分", "开"]
    assert wrapped("the quick brown fox", 10) == ["the quick", "brown fox"]
    rng = random.Random(0)
    for _ in range(200):
        text, most = "x" + "".join(rng.choices(["纹", "理，", "（", "ab", "c", " ", "é"], k=30)), rng.randint(6, 30)
        lines = wrapped(text, most)
        assert max(map(width, [*lines, shortened(text, most)])) <= most
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
