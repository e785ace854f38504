"""Entropy, gain, ranking and discretisation, against known figures and plain formulas."""

from collections import Counter
from itertools import pairwise
from math import log2

import numpy as np
import oracle
import pytest

from id3tree import (
    conditional_entropy,
    cut_points,
    datasets,
    discretize,
    entropy,
    gain_ratio,
    information_gain,
    rank_features,
    split_information,
)


def plain_entropy(labels):
    return oracle.entropy(Counter(labels).values())


def plain_measures(feature, target):
    """Conditional entropy, gain and split information."""
    known = [(value, label) for value, label in zip(feature, target) if value is not None]
    groups = [[label for value, label in known if value == wanted] for wanted in set(feature) - {None}]
    conditional = sum(len(group) / len(known) * plain_entropy(group) for group in groups)
    gain = len(known) / len(target) * (plain_entropy(label for _, label in known) - conditional)
    return conditional, gain, plain_entropy(feature)


@pytest.mark.parametrize(("shares", "bits"), [([1], 0), ([0.5, 0.5], 1), ([0.9, 0.1], 0.469), ([0.7, 0.3], 0.881)])
def test_entropy_of_probabilities(shares, bits):
    assert entropy(shares) == pytest.approx(bits, abs=5e-4)
    assert entropy(np.array([*shares, 0])) == entropy(shares)


def test_entropy_of_counts_and_labels():
    expected = pytest.approx(-9 / 14 * log2(9 / 14) - 5 / 14 * log2(5 / 14))
    for counts in ([9, 5], (9, 0, 5), Counter("y" * 9 + "n" * 5), [9e-300, 5e-300], [9 * 1.9e307, 5 * 1.9e307]):
        assert entropy(counts=counts) == expected
    for yes, no in (("yes", "no"), (True, False), (-1, 10**12), (0.5, 2.5), (1, "1")):
        assert entropy(labels=[yes] * 9 + [no] * 5) == expected
        assert entropy(labels=[yes] * 9 + [None, float("nan")] + [no] * 5) == expected


@pytest.mark.parametrize("given", [[9, 5], [0.5, 0.4], [1.5, -0.5], ["a", "b"], [], [[0.5, 0.5]], [float("nan"), 1], 1])
def test_what_is_not_probabilities_points_to_counts_and_labels(given):
    with pytest.raises(ValueError, match=r"counts=.*labels="):
        entropy(given)


@pytest.mark.parametrize("given", [{}, {"counts": [1], "labels": [1]}, {"counts": [-1, 2]}, {"counts": ["a"]}])
def test_entropy_refuses_bad_arguments(given):
    with pytest.raises(ValueError, match="counts"):
        entropy(**given)


def test_the_humidity_example():
    humidity, play = [0, 0, 1, 1, 0, 1], [1, 1, 0, 0, 0, 1]
    assert conditional_entropy(humidity, play) == pytest.approx(0.9183, abs=5e-5)
    assert information_gain(humidity, play) == pytest.approx(0.0817, abs=5e-5)


@pytest.mark.parametrize("n", [1, 3, 49, 1000])
def test_a_constant_gives_exactly_zero(n):
    feature, same = np.arange(n) % 7, ["a"] * n
    zeros = [entropy(labels=same), entropy(counts=[n]), split_information(same), gain_ratio(same, feature)]
    zeros += [measure(feature, same) for measure in (conditional_entropy, information_gain, gain_ratio)]
    assert {repr(zero) for zero in zeros} == {"0.0"}


@pytest.mark.parametrize("seed", range(40))
def test_measures_of_random_tables(seed):
    X, y = oracle.random_table(np.random.default_rng(seed))
    conditional, gain, split = np.array([plain_measures(column, y) for column in X.values()]).T
    assert conditional_entropy(X, y) == pytest.approx(conditional, abs=1e-9)
    assert information_gain(X, y) == pytest.approx(gain, abs=1e-9)
    assert split_information(X) == pytest.approx(split, abs=1e-9)
    assert gain_ratio(X, y) == pytest.approx(gain / np.where(split > 0, split, 1), abs=1e-9)
    assert information_gain(X["c0"], y) == pytest.approx(gain[0], abs=1e-9)
    assert type(information_gain(X["c0"], y)) is float


@pytest.mark.parametrize("n_rows", [50, 30_000])
def test_a_matrix_with_gaps_in_it_and_in_its_target(n_rows):
    rng = np.random.default_rng(0)
    X = rng.integers(5, size=(n_rows, 3)) / 2
    y = (X[:, 0] * 2 + rng.integers(2, size=n_rows)).astype(float)
    X[rng.random(X.shape) < 0.1], y[:5] = np.nan, np.nan
    columns = [[None if value != value else value for value in column] for column in X[5:].T.tolist()]
    assert information_gain(X, y) == pytest.approx([plain_measures(column, y[5:].tolist())[1] for column in columns])


def test_lengths_must_agree():
    with pytest.raises(ValueError, match=r"3 rows.*2 labels"):
        information_gain([1, 2, 3], [1, 2])


def test_gain_is_mutual_information_and_selects_features():
    metrics, selection = (pytest.importorskip(f"sklearn.{name}") for name in ("metrics", "feature_selection"))
    X, y = pytest.importorskip("sklearn.datasets").load_iris(return_X_y=True)
    selector = selection.SelectKBest(information_gain, k=2).fit(X, y)
    assert selector.scores_ == pytest.approx([metrics.mutual_info_score(x.astype(str), y) / np.log(2) for x in X.T])
    assert selector.get_support().tolist() == [False, False, True, True]
    assert np.array_equal(np.asarray(datasets.load("iris")[0]), X)


@pytest.mark.parametrize("seed", range(30))
def test_ranking_of_random_tables(seed):
    X, y = oracle.random_table(np.random.default_rng(seed), n_rows=40)
    splits = {split.feature: split for split in oracle.Learner(X, y, max_depth=1).grow().candidates}
    ranking = rank_features(X, y, identifiers="keep")
    gains = {name: round(splits[name].gain, 9) if name in splits else 0 for name in X}
    assert [row.feature for row in ranking] == sorted(X, key=lambda name: -gains[name])
    for row in ranking:
        assert row.gain == pytest.approx(gains[row.feature], abs=1e-9)
        if split := splits.get(row.feature):
            assert row.gain_ratio == pytest.approx(split.gain / split.split_information, abs=1e-9)
            assert row.cuts == (() if split.groups else (pytest.approx(split.threshold),))

    distinct = {row.feature: row.gain for row in rank_features(X, y, numeric="distinct", identifiers="keep")}
    assert distinct == pytest.approx({name: plain_measures(X[name], y)[1] for name in X}, abs=1e-9)
    ratios = [round(row.gain_ratio, 9) for row in rank_features(X, y, "gain_ratio", identifiers="keep")]
    assert ratios == sorted(ratios, reverse=True)


def test_a_ranking_prints_as_a_table():
    ranking = rank_features({"<b>": [1, 2, 3, 4], "same": list("aabb")}, list("xyyy"))
    assert [line.split() for line in str(ranking).splitlines()] == [
        ["feature", "gain", "gain", "ratio", "cuts"],
        ["<b>", "0.8113", "1.0000", "1.5"],
        ["same", "0.3113", "0.3113"],
    ]
    assert ">&lt;b&gt;</td>" in ranking._repr_html_()


def plain_mdl(pairs, every_row=False):
    """Fayyad and Irani's cuts. Their paper counts a cut between `every_row`; Weka, those between distinct values."""
    values, labels = sorted({value for value, _ in pairs}), [label for _, label in pairs]
    if len(values) < 2:
        return []

    def halves(cut):
        return [pair for pair in pairs if pair[0] <= cut], [pair for pair in pairs if pair[0] > cut]

    def gain(cut):
        return plain_measures([value > cut for value, _ in pairs], labels)[1]

    def kh(part):
        return len({label for _, label in part}) * plain_entropy(label for _, label in part)

    cut = oracle.first_best([(a + b) / 2 for a, b in pairwise(values)], gain)
    left, right = halves(cut)
    price = log2(len(pairs if every_row else values) - 1) + log2(3 ** len(set(labels)) - 2)
    if gain(cut) <= max(oracle.TIE, (price - kh(pairs) + kh(left) + kh(right)) / len(pairs)):
        return []
    return [*plain_mdl(left, every_row), cut, *plain_mdl(right, every_row)]


@pytest.mark.parametrize("seed", range(25))
def test_mdl_cuts_of_random_columns(seed):
    X, y = oracle.random_table(np.random.default_rng(seed), 80, 1, kinds=["real", "tenths", "whole"])
    cuts = plain_mdl([(value, label) for value, label in zip(X["c0"], y) if value is not None])
    assert cut_points(X["c0"], y).tolist() == pytest.approx(cuts)
    intervals = [None if value is None else sum(value > cut for cut in cuts) for value in X["c0"]]
    assert np.array_equal(discretize(X["c0"], y), np.array(intervals, float), equal_nan=True)
    assert rank_features(X, y, numeric="mdl")[0].gain == pytest.approx(plain_measures(intervals, y)[1], abs=1e-9)


def test_counting_every_row_would_change_two_iris_figures():
    X, y = datasets.load("iris")
    gains = []
    for name in X.columns:
        cuts = plain_mdl(list(zip(X[name].tolist(), y.tolist())), every_row=True)
        gains.append(information_gain(np.searchsorted(cuts, X[name]), y))
    assert gains == pytest.approx([0.652, 0.386, 1.357, 1.378], abs=5e-4)


def test_equal_width_and_quantiles():
    values = [0, 1, 2, 3, 4, 5, 6, 100]
    assert cut_points(values, method="width", bins=4).tolist() == [25, 50, 75]
    assert discretize(values, method="width", bins=4).tolist() == [0, 0, 0, 0, 0, 0, 0, 3]
    assert discretize(values, method="quantile", bins=4).tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert discretize([0, 5, 10], method="width", bins=2).tolist() == [0, 0, 1]  # a value on a cut goes below it
    assert discretize([-1.7e308, 1.7e308], method="width", bins=2).tolist() == [0, 1]


@pytest.mark.parametrize("method", ["mdl", "width", "quantile"])
def test_discretising_nothing_much(method):
    assert discretize([7, 7, 7], list("aba"), method).tolist() == [0, 0, 0]
    assert np.isnan(discretize([np.nan, np.nan], list("ab"), method)).all()
    assert np.array_equal(discretize([1, None, 9], list("aab"), method, bins=2), [0, np.nan, 1], equal_nan=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2],), "needs a target"),
        ((["a", "b"], [0, 1]), "finite numbers"),
        (([1, np.inf], [0, 1]), "finite numbers"),
        (([1, 2], None, "width", 0), "bins"),
        (([1, 2], None, "kmeans"), "quantile"),
    ],
)
def test_discretize_refuses(arguments, message):
    with pytest.raises(ValueError, match=message):
        discretize(*arguments)
