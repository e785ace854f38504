"""Ranking with weights, with groups, and for a target of numbers."""

import numpy as np
import pytest

from id3tree import rank_features


def figures(ranking):
    return np.array([[row.gain, row.chance, row.excess] for row in ranking])


def noise(random, n, n_columns=40):
    """Half are numbers, and half are categories."""
    columns = [random.normal(size=n) if at % 2 else random.choice(list("abcd"), n) for at in range(n_columns)]
    return {f"c{at}": column for at, column in enumerate(columns)}


@pytest.mark.parametrize(
    ("criterion", "numeric"),
    [("information_gain", "threshold"), ("gain_ratio", "mdl"), ("error", "distinct"), ("squared_error", "threshold")],
)
def test_counts_give_what_repeated_rows_give(criterion, numeric):
    random = np.random.default_rng(0)
    X = noise(random, 60, 4)
    X["c1"] = X["c1"].round(1)
    y = (X["c1"] + random.normal(size=60) > 0).astype(int)
    X["c3"][:5] = np.nan
    counts = random.integers(0, 5, 60)
    weighted = rank_features(X, y, criterion, numeric, sample_weight=counts)
    repeated = rank_features({name: X[name].repeat(counts) for name in X}, y.repeat(counts), criterion, numeric)
    assert [(row.feature, row.cuts) for row in weighted] == [(row.feature, row.cuts) for row in repeated]
    assert figures(weighted) == pytest.approx(figures(repeated))


def test_huge_counts_have_the_luck_of_that_many_rows():
    """Twice the gain in nats, times the rows, is χ² with a mean of (values − 1)(classes − 1)."""
    counts = np.array([1, 3e8, 2e8, 4e8, 1e8, 5e8])
    (row,) = rank_features({"x": list("aabbcc")}, list("pqpqpq"), sample_weight=counts)
    assert 2 * np.log(2) * row.chance * counts.sum() == pytest.approx(2, rel=0.01)


def test_only_the_ratios_of_relative_weights_matter():
    random = np.random.default_rng(0)
    X = noise(random, 100, 4)
    y = X["c1"] > 0.5
    weights = random.lognormal(size=100)
    small, large = (rank_features(X, y, numeric="mdl", sample_weight=weights * scale) for scale in (0.001, 1000))
    assert figures(small) == pytest.approx(figures(large))
    assert small[0].cuts and "weighted" in str(small)


@pytest.mark.parametrize("criterion", ["information_gain", "squared_error"])
def test_noise_gains_what_chance_says_under_skewed_weights(criterion):
    random = np.random.default_rng(0)
    weights = 1000 * random.lognormal(0, 1.2, 400)
    ranking = rank_features(noise(random, 400, 100), random.integers(0, 2, 400), criterion, sample_weight=weights)
    gain, chance, _ = figures(ranking).mean(axis=0)
    assert gain / chance == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("is_of_the_patient", [True, False])
def test_noise_gains_what_chance_says_when_rows_come_in_groups(is_of_the_patient):
    random = np.random.default_rng(0)
    patient = np.arange(60).repeat(6)
    X = noise(random, len(patient), 100)
    if is_of_the_patient:
        X = {name: column[patient] for name, column in X.items()}
    ranking = rank_features(X, random.integers(0, 2, 60)[patient], group_by=patient)
    gain, chance, _ = figures(ranking).mean(axis=0)
    assert gain / chance == pytest.approx(1, abs=0.2)


def test_for_numbers_a_gain_is_the_share_of_the_variance_that_a_split_explains():
    random = np.random.default_rng(0)
    x = random.choice(list("abc"), 90)
    y = 1000 * (random.normal(size=90) + (x == "a"))
    (row,) = rank_features({"x": x}, y, "squared_error")
    within = sum(y[x == value].var() * (x == value).mean() for value in "abc")
    assert row.gain == pytest.approx(1 - within / y.var())
    assert row.chance == pytest.approx(2 / 89, rel=0.15)  # (values − 1) / (rows − 1)
