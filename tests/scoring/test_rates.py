"""Intervals and alarms keep their stated rates, and a prediction stays among its leaf's rows."""

import numpy as np
import pytest

from id3tree import CARTClassifier, CARTRegressor, CompactTreeClassifier, CompactTreeRegressor, ID3Classifier

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
samples = pytest.mark.parametrize("sample", ["plain", "weighted", "grouped"])
targets = pytest.mark.parametrize("target", ["classes", "numbers", "skewed"])


def draw(rng, n, target, sample="plain", shift=0):
    """X, y, and the arguments that say how they were sampled. A group's rows share a column and half their noise."""
    group = np.arange(n) // (4 if sample == "grouped" else 1)
    X = np.column_stack([rng.random(n)[group], rng.random((n, 2))])
    score = shift + (X[:, 0] > 0.5) + X[:, 1] + (rng.normal(size=n)[group] + rng.normal(size=n)) / np.sqrt(2)
    y = {"classes": score > 1, "numbers": score, "skewed": np.exp(score)}[target]
    how = {"plain": {}, "weighted": {"sample_weight": rng.lognormal(0, 0.8, n)}, "grouped": {"group_by": group}}
    return X, y, how[sample]


def fitted(rng, target, sample="plain"):
    X, y, how = draw(rng, 600, target, sample)
    return (CompactTreeClassifier() if target == "classes" else CompactTreeRegressor()).fit(X, y, **how)


@targets
@samples
def test_leaves_intervals_hold_the_truth_and_alarms_are_seldom_false(target, sample):
    rng = np.random.default_rng(0)
    X, y, _ = draw(rng, 20_000, target)
    covered, false_alarms, true_alarms = [], 0, 0
    for _ in range(20):
        model = fitted(rng, target, sample)
        at = model.apply(X)
        table = model.leaf_table(positive=True) if target == "classes" else model.leaf_table()
        covered += [leaf.low <= y[at == leaf.leaf].mean() <= leaf.high for leaf in table]
        false_alarms += is_alarmed(model, *draw(rng, 300, target, sample))
        true_alarms += is_alarmed(model, *draw(rng, 300, target, sample, shift=1.5))
    assert np.mean(covered) >= 0.88 and false_alarms <= 2 and true_alarms >= 18


@pytest.mark.parametrize("model", [ID3Classifier(), CARTClassifier(max_depth=4)], ids=repr)
def test_an_overgrown_tree_seldom_raises_a_false_alarm(model):
    rng = np.random.default_rng(1)
    fits = (model.fit(*draw(rng, 600, "classes")[:2]) for _ in range(20))
    assert sum(is_alarmed(fit, *draw(rng, 1500, "classes")) for fit in fits) <= 1


def is_alarmed(model, X, y, how):
    return any(leaf.moved for leaf in model.leaf_table(X, y, sample_weight=how.get("sample_weight")))


@pytest.mark.parametrize("target", ["numbers", "skewed"])
@samples
def test_prediction_intervals_hold_their_share_of_new_rows(target, sample):
    rng = np.random.default_rng(1)
    X, y, _ = draw(rng, 3000, target)
    models = [fitted(rng, target, sample) for _ in range(10)]
    for coverage in 0.5, 0.8, 0.9:
        ends = np.array([model.predict_interval(X, coverage) for model in models])
        assert np.mean((ends[..., 0] <= y) & (y <= ends[..., 1])) == pytest.approx(coverage, abs=0.04)


def test_an_interval_is_of_the_leafs_rows_and_ten_rows_worth_from_above():
    rng = np.random.default_rng(2)
    X, y, _ = draw(rng, 99, "numbers")
    y += 3 * (X[:, 0] > 0.5)
    model = CompactTreeRegressor().fit(X, y)
    at = model.apply(X)
    assert len(set(at)) > 1
    for leaf, (low, high) in zip(at, model.predict_interval(X)):
        weights = (at == leaf) + 10 / 99
        weights /= weights.sum()
        assert weights[y < low].sum() <= 0.1 <= weights[y <= low].sum()
        assert weights[y > high].sum() <= 0.1 <= weights[y >= high].sum()


def test_parts_that_all_cost_the_same_are_predicted_to():
    rng = np.random.default_rng(3)
    X = {"kind": ["washer"] * 180 + ["engine"] * 60}
    model = CompactTreeRegressor().fit(X, [20] * 180 + [*rng.lognormal(9, 1, 60)])
    assert model.predict({"kind": ["washer"]}).tolist() == [20]
    assert model.predict_interval({"kind": ["washer"]}).tolist() == [[20, 20]]


def test_the_table_gives_each_leafs_typical_error_and_range():
    X, y, _ = draw(np.random.default_rng(4), 600, "skewed")
    model = CompactTreeRegressor().fit(X, y)
    in_range = 0
    for leaf in model.leaf_table():
        own = y[model.apply(X) == leaf.leaf]
        assert own.min() <= leaf.prediction <= own.max()
        assert leaf.typical_error == pytest.approx(np.sqrt(np.mean((own - leaf.prediction) ** 2)))
        in_range += np.count_nonzero((leaf.range_low <= own) & (own <= leaf.range_high))
    assert in_range / 600 == pytest.approx(0.8, abs=0.04)


@pytest.mark.parametrize(
    ("model", "coverage", "cause"),
    [
        (CompactTreeRegressor(), 0.95, "0.5, 0.8 or 0.9"),
        (CARTRegressor(), 0.8, "CART has no intervals"),
        (CompactTreeClassifier(), 0.8, "predicts classes"),
    ],
)
def test_an_interval_that_cannot_be_given(model, coverage, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit([[1], [2]], [1, 2]).predict_interval([[1]], coverage)
