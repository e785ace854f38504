"""Noise gives one leaf, however it is weighted, skewed or grouped; and a real pattern is still found."""

import numpy as np
import pytest

from id3tree import CARTClassifier, CompactTreeClassifier, CompactTreeRegressor, ID3Classifier

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")

TARGETS = {
    "two classes": lambda rng, n: rng.choice(["a", "b"], n, p=[0.7, 0.3]),
    "many classes": lambda rng, n: rng.choice(list("abcdef"), n),
    "numbers": lambda rng, n: rng.normal(size=n),
    "skewed numbers": lambda rng, n: rng.negative_binomial(0.3, 0.1, n).astype(float),
}


def compact(y, **params):
    return CompactTreeRegressor(**params) if y.dtype.kind == "f" else CompactTreeClassifier(**params)


def columns(rng, n):
    return {"a": rng.random(n), "b": rng.integers(0, 10, n), "c": rng.choice(list("uvwxyz"), n), "d": rng.random(n)}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("sample", ["plain", "weighted", "grouped"])
def test_noise_seldom_gives_a_split(target, sample):
    found = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        n = [24, 60, 400, 400][seed % 4]
        X, y, how = columns(rng, n), TARGETS[target](rng, n), {}
        if sample == "weighted":
            how["sample_weight"] = rng.lognormal(7, 0.8, n)
        if sample == "grouped":
            how["group_by"] = group = np.arange(n) // 4
            X, y = {name: column[group] for name, column in X.items()}, y[group]
        found += compact(y).fit(X, y, **how).get_n_leaves() > 1
    assert found <= 2


@pytest.mark.parametrize("target", TARGETS)
def test_one_leaf_says_why_and_a_real_pattern_is_found(target):
    rng = np.random.default_rng(1)
    X, y = columns(rng, 400), TARGETS[target](rng, 400)
    model = compact(y).fit(X, y)
    assert "No pattern beyond chance" in model.to_text() and "No pattern beyond chance" in model.to_rules()
    y = np.where(X["a"] > 0.5, y, np.sort(y)[-20])
    model = compact(y).fit(X, y, rng.lognormal(0, 0.8, 400))
    assert "a <=" in model.to_text().splitlines()[0] and "beyond chance" not in model.to_text()


def test_the_textbooks_learners_still_fit_noise():
    rng = np.random.default_rng(0)
    X, y = columns(rng, 100), TARGETS["two classes"](rng, 100)
    assert ID3Classifier().fit(X, y).score(X, y) == 1


def test_cross_validation_with_class_weights_seldom_keeps_noise():
    found = 0
    for seed in range(12):
        rng = np.random.default_rng(seed)
        model = CARTClassifier(class_weight="balanced", pruning="cross_validation", max_depth=4)
        found += model.fit(columns(rng, 200), TARGETS["two classes"](rng, 200)).get_n_leaves() > 1
    assert found <= 2


@pytest.mark.parametrize("target", ["two classes", "numbers"])
class TestWeights:
    @pytest.fixture
    def rows(self, target):
        rng = np.random.default_rng(2)
        X, y = columns(rng, 300), TARGETS[target](rng, 300)
        return X, np.where(X["a"] + X["d"] > 1.1, np.sort(y)[-5], y), rng.integers(1, 5, 300)

    def test_counts_are_repeated_rows(self, rows):
        X, y, counts = rows
        repeated = compact(y).fit({name: column.repeat(counts) for name, column in X.items()}, y.repeat(counts))
        weighted = compact(y).fit(X, y, counts)
        assert weighted.tree_.root.weight == repeated.tree_.root.weight
        assert weighted.tree_.root.split.threshold == repeated.tree_.root.split.threshold

    def test_only_the_ratios_of_relative_weights_matter(self, rows):
        X, y, counts = rows
        models = [compact(y).fit(X, y, counts * scale) for scale in (0.001, 1000)]
        models.append(compact(y, weights_are="relative").fit(X, y, counts))
        for model in models:
            assert model.tree_.root.weight == pytest.approx(counts.sum() ** 2 / (counts**2).sum())
            assert model.tree_.root.rows == 300
            assert model.apply(X).tolist() == models[0].apply(X).tolist()

    def test_the_user_may_say_that_weights_are_counts(self, rows):
        X, y, counts = rows
        assert compact(y, weights_are="counts").fit(X, y, counts * 2).tree_.root.weight == 2 * counts.sum()


@pytest.mark.parametrize(
    ("weights", "cause"),
    [([1, -1, 2], "negative in 1 of 3 rows, first in row 2"), ([1, np.nan, 2], "missing"), ([0, 0, 0], "is zero")],
)
def test_weights_that_mean_nothing(weights, cause):
    with pytest.raises(ValueError, match=cause):
        CompactTreeClassifier().fit({"x": [1, 2, 3]}, ["a", "b", "a"], weights)


@pytest.mark.parametrize(
    "pruning", ["compact", "cross_validation", "reduced_error", "pessimistic", "chi_squared", None]
)
def test_costs_and_the_cut_off_that_they_imply_flag_the_same_rows(pruning):
    rng = np.random.default_rng(3)
    X = columns(rng, 800)
    y = np.where(rng.random(800) < 0.4 * X["a"] * (X["b"] > 3), "claim", "none")
    by_costs = CompactTreeClassifier(pruning=pruning, class_weight={"claim": 5}).fit(X, y).predict(X)
    by_cut_off = CompactTreeClassifier(pruning=pruning, cutoff=1 / 6).fit(X, y).predict(X)
    assert by_costs.tolist() == by_cut_off.tolist()
    assert "claim" in by_costs or pruning not in ("compact", "cross_validation")
