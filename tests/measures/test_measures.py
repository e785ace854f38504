"""Entropy, gain, ranking and discretisation, against known figures and plain formulas."""

from collections import Counter
from datetime import date
from functools import partial
from itertools import pairwise
from math import log2

import numpy as np
import pytest
from helpers import oracle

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
    assert conditional_entropy(X, y, numeric="distinct") == pytest.approx(conditional, abs=1e-9)
    assert information_gain(X, y, numeric="distinct") == pytest.approx(gain, abs=1e-9)
    assert split_information(X) == pytest.approx(split, abs=1e-9)
    assert gain_ratio(X, y, numeric="distinct") == pytest.approx(gain / np.where(split > 0, split, 1), abs=1e-9)
    assert information_gain(X["c0"], y, numeric="distinct") == pytest.approx(gain[0], abs=1e-9)
    assert type(information_gain(X["c0"], y)) is float


@pytest.mark.parametrize("n_rows", [50, 30_000])
def test_a_matrix_with_values_missing_in_it_and_in_its_target(n_rows):
    rng = np.random.default_rng(0)
    X = rng.integers(5, size=(n_rows, 3)) / 2
    y = (X[:, 0] * 2 + rng.integers(2, size=n_rows)).astype(float)
    X[rng.random(X.shape) < 0.1], y[:5] = np.nan, np.nan
    columns = [[None if value != value else value for value in column] for column in X[5:].T.tolist()]
    gains = [plain_measures(column, y[5:].tolist())[1] for column in columns]
    assert information_gain(X, y, numeric="distinct") == pytest.approx(gains)
    assert information_gain(X, y) == pytest.approx(information_gain(X[5:], y[5:]))


def test_lengths_must_agree():
    with pytest.raises(ValueError, match=r"3 rows.*2 labels"):
        information_gain([1, 2, 3], [1, 2])


@pytest.mark.slow
def test_gain_is_mutual_information_and_selects_features():
    metrics, selection = (pytest.importorskip(f"sklearn.{name}") for name in ("metrics", "feature_selection"))
    X, y = pytest.importorskip("sklearn.datasets").load_iris(return_X_y=True)
    selector = selection.SelectKBest(partial(information_gain, numeric="distinct"), k=2).fit(X, y)
    assert selector.scores_ == pytest.approx([metrics.mutual_info_score(x.astype(str), y) / np.log(2) for x in X.T])
    assert selector.get_support().tolist() == [False, False, True, True]
    assert np.array_equal(np.asarray(datasets.load("iris")[0]), X)


@pytest.mark.parametrize("score", [information_gain, gain_ratio])
@pytest.mark.slow
def test_selecting_features_picks_no_noise(score):
    X, y = pytest.importorskip("sklearn.datasets").load_breast_cancer(return_X_y=True)
    noisy = np.column_stack([X, np.random.default_rng(0).random((len(y), 5))])
    selector = pytest.importorskip("sklearn.feature_selection").SelectKBest(score, k=20).fit(noisy, y)
    assert not selector.get_support()[-5:].any()


@pytest.mark.parametrize("n_rows", [7, 5000])
@pytest.mark.parametrize(
    "values",
    [
        np.array([0, 1, 2]),
        np.array([-128, 0, 127], np.int8),
        np.array([1, 2**63 + 1, 2**63 + 2], np.uint64),
        np.array([-(2**63), 0, 2**63 - 1]),
        np.array([250, 255], np.uint8),
        np.arange(3000),
        np.array([1.0, 2.0, np.inf]),
        np.array([True, False]),
        np.array(["", "a", "a ", "晴", "\U0001f600"]),
        np.array([f"text{number}" for number in range(3000)]),
        np.array(["a", None, 1, "1"], object),
        np.array([2**60, 2**60 + 1, None], object),
    ],
    ids=lambda values: f"{values.dtype}-{len(values)}",
)
@pytest.mark.slow
def test_every_kind_of_column_of_categories(values, n_rows):
    rng = np.random.default_rng(0)
    column, other = (values[rng.integers(len(values), size=2 * n_rows)][::2] for _ in range(2))
    y = rng.integers(3, size=n_rows)
    assert information_gain(column, y) == pytest.approx(plain_measures(column.tolist(), y.tolist())[1], abs=1e-9)
    assert information_gain(column.tolist(), y.tolist()) == pytest.approx(information_gain(column, y), abs=1e-9)
    assert information_gain(y, other) == pytest.approx(information_gain(y, other.tolist()), abs=1e-9)


def test_fractions_are_measurements_and_whole_numbers_are_categories():
    whole, y = np.arange(40), np.arange(40) % 2
    assert information_gain({"int": whole, "float": whole * 1.0, "fractions": whole / 4}, y).tolist() == [1, 1, 0]
    assert information_gain(np.column_stack([whole, whole / 4]), y).tolist() == [1, 0]
    assert information_gain(whole, y, numeric="mdl") == 0
    assert conditional_entropy(whole / 4, y) == 1
    assert information_gain([*(whole[:-1] / 4), np.inf], whole >= 20) == 1
    with pytest.raises(ValueError, match="numeric must be"):
        information_gain(whole, y, numeric="bins")
    with pytest.raises(ValueError, match="no target"):
        split_information(whole, numeric="mdl")


DAYS = np.datetime64("2024-01-01") + np.arange(60).astype("m8[D]")


@pytest.mark.parametrize("days", [DAYS, DAYS.astype(str), DAYS.tolist(), DAYS - DAYS[0]], ids=range(4))
def test_dates_are_measurements(days):
    alternate, late = np.arange(60) % 2, np.arange(60) >= 30
    assert (information_gain(days, alternate), information_gain({"day": days}, alternate).item()) == (0, 0)
    assert information_gain(days, alternate, numeric="distinct") == pytest.approx(1)
    assert gain_ratio(days, late) == pytest.approx(1)


def test_dates_are_cut_at_dates():
    late = np.arange(60) >= 30
    assert cut_points(DAYS, late).tolist() == [date(2024, 1, 30)]
    assert discretize(DAYS.tolist(), late).tolist() == late.tolist()
    assert np.bincount(discretize(DAYS, method="quantile", bins=3)).tolist() == [20, 20, 20]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_data_frame_of_every_kind(library):
    rng = np.random.default_rng(0)
    table = {"day": DAYS, "size": rng.random(60), "code": np.arange(60) % 7, "text": list("abc" * 20)}
    frame, y = pytest.importorskip(library).DataFrame(table), np.arange(60) % 2
    assert information_gain(frame, y) == pytest.approx([0, 0, plain_measures(table["code"].tolist(), y)[1], 0])
    assert [information_gain(frame[name], y) for name in table] == pytest.approx(information_gain(frame, y))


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


@pytest.mark.parametrize("seed", oracle.seeds(25, quick=4))
def test_mdl_cuts_of_random_columns(seed):
    X, y = oracle.random_table(np.random.default_rng(seed), 80, 1, kinds=["real", "tenths", "whole"])
    cuts = plain_mdl([(value, label) for value, label in zip(X["c0"], y) if value is not None])
    assert cut_points(X["c0"], y).tolist() == pytest.approx(cuts)
    intervals = [None if value is None else sum(value > cut for cut in cuts) for value in X["c0"]]
    assert np.array_equal(discretize(X["c0"], y), np.array(intervals, float), equal_nan=True)
    assert rank_features(X, y, numeric="mdl")[0].gain == pytest.approx(plain_measures(intervals, y)[1], abs=1e-9)


@pytest.mark.parametrize("numeric", ["mdl", "threshold"])
@pytest.mark.parametrize("seed", oracle.seeds(15, quick=1))
def test_measures_of_many_columns_cut_together(seed, numeric):
    X, y = oracle.random_table(np.random.default_rng(seed), 60, 5, kinds=["real", "tenths", "whole"])
    best = {split.feature: [split.threshold] for split in oracle.Learner(X, y, max_depth=1).grow().candidates}
    expected = []
    for name, column in X.items():
        known = [(value, label) for value, label in zip(column, y) if value is not None]
        cuts = plain_mdl(known) if numeric == "mdl" else best.get(name, [])
        intervals = [None if value is None else sum(value > cut for cut in cuts) for value in column]
        expected.append(plain_measures(intervals, y))
    conditional, gain, split = np.array(expected).T
    assert conditional_entropy(X, y, numeric=numeric) == pytest.approx(conditional, abs=1e-9)
    assert information_gain(X, y, numeric=numeric) == pytest.approx(gain, abs=1e-9)
    assert split_information(X, y, numeric=numeric)[gain > 1e-9] == pytest.approx(split[gain > 1e-9], abs=1e-9)
    ranked = {row.feature: row.gain for row in rank_features(X, y, numeric=numeric, identifiers="keep")}
    assert ranked == pytest.approx(dict(zip(X, gain)), abs=1e-9)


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
