"""Iris: the gains and the tree that other programs give."""

import re

import pytest

from id3tree import ID3Classifier, datasets, discretize, information_gain, rank_features
from id3tree.export.standings import standings

SEPAL_LENGTH, SEPAL_WIDTH, PETAL_LENGTH, PETAL_WIDTH = IRIS = [
    f"{part} {size} (cm)" for part in ("sepal", "petal") for size in ("length", "width")
]


@pytest.mark.parametrize(
    ("numeric", "gains", "within"),
    [
        ("distinct", [0.8769, 0.5166, 1.4463, 1.4359], 5e-5),  # scikit-learn's mutual_info_score
        ("mdl", [0.698, 0.386, 1.418, 1.378], 5e-4),  # Weka's InfoGainAttributeEval
        ("threshold", [0.5572, 0.2831, 0.9183, 0.9183], 5e-5),  # brute force
    ],
)
def test_iris_gains(numeric, gains, within, cli):
    ranking = rank_features(*datasets.load("iris"), numeric=numeric)
    assert {row.feature: row.gain for row in ranking} == pytest.approx(dict(zip(IRIS, gains)), abs=within)
    # As distinct values, petal length's 43 owe far more to chance than petal width's 22.
    petals = [PETAL_WIDTH, PETAL_LENGTH] if numeric == "distinct" else [PETAL_LENGTH, PETAL_WIDTH]
    assert [row.feature for row in ranking] == [*petals, SEPAL_LENGTH, SEPAL_WIDTH]
    assert information_gain(*datasets.load("iris"), numeric=numeric) == pytest.approx(gains, abs=within)
    printed = re.findall(r"^(.+\(cm\)) +([\d.]+) ", cli("rank", "iris", "--numeric", numeric).out, re.MULTILINE)
    assert printed == [(row.feature, f"{row.gain:.4f}") for row in ranking]


def test_measurements_get_wekas_gains_by_default():
    assert information_gain(*datasets.load("iris")) == pytest.approx([0.698, 0.386, 1.418, 1.378], abs=5e-4)


def test_iris_cuts():
    cuts = {row.feature: row.cuts for row in rank_features(*datasets.load("iris"))}
    assert [cuts[name] for name in IRIS] == [(5.55,), (3.35,), (2.45,), (0.8,)]


def test_the_uci_copy_of_iris_changes_sepal_width():
    X, y = datasets.load("iris")
    width = X[SEPAL_WIDTH].copy()
    width[[34, 37]] = 3.1
    assert information_gain(width, y, numeric="distinct") == pytest.approx(0.5109, abs=5e-5)
    assert information_gain(discretize(width, y), y) == pytest.approx(0.376, abs=5e-4)


@pytest.mark.parametrize(("name", "quoted"), [(SEPAL_LENGTH, 0.483), (SEPAL_WIDTH, 0.184)])
def test_no_binning_gives_the_often_quoted_sepal_figures(name, quoted):
    X, y = datasets.load("iris")
    for method in ("width", "quantile"):
        for bins in (2, 3, 4, 5, 10):
            assert abs(information_gain(discretize(X[name], method=method, bins=bins), y) - quoted) > 0.001


def test_the_iris_tree():
    X, y = datasets.load("iris")
    model = ID3Classifier().fit(X, y)
    root = model.tree_.root
    assert (root.split.feature, root.split.threshold) == (PETAL_LENGTH, 2.45)
    assert root.split.gain == pytest.approx(0.9183, abs=5e-5)
    assert [candidate.feature for candidate in standings(root)[1]] == [PETAL_WIDTH]
    second = model.tree_.children(root)[1].split
    assert (second.feature, second.threshold) == (PETAL_WIDTH, 1.75)
    assert (model.get_n_leaves(), model.get_depth(), model.score(X, y)) == (9, 5, 1)
    assert model.split_order() == [PETAL_LENGTH, PETAL_WIDTH, SEPAL_LENGTH]


def test_rank_iris_shows_gains_split_order_and_the_tie(cli):
    result = cli("rank", "iris")
    *rows, _, _, last = result.out.splitlines()
    assert (result.status, result.err) == (0, "")
    cells = [re.split(r"  +", row) for row in rows]
    assert cells[0][3:5] == ["chance gain", "excess"]
    assert [float(row[3]) + float(row[4]) - float(row[1]) for row in cells[1:]] == pytest.approx([0] * 4, abs=2e-4)
    assert [row[:3] + row[5:] for row in cells] == [
        ["feature", "gain", "gain ratio", "split order", "cuts"],
        [PETAL_LENGTH, "0.9183", "1.0000", "1", "2.45"],
        [PETAL_WIDTH, "0.9183", "1.0000", "2", "0.8"],
        [SEPAL_LENGTH, "0.5572", "0.5763", "3", "5.55"],
        [SEPAL_WIDTH, "0.2831", "0.3513", "-", "3.35"],
    ]
    assert f"root is {PETAL_LENGTH}" in last and f"tied with {PETAL_WIDTH}" in last
