"""Sample weights reach every score, and groups reach every fold."""

import numpy as np
import pytest

from id3tree import CARTClassifier, CARTRegressor, CompactTreeClassifier, ID3Classifier, evaluate, size_table

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


@pytest.fixture
def survey():
    rng = np.random.default_rng(0)
    X = {"age": rng.integers(18, 80, 300), "town": rng.choice(list("abc"), 300)}
    return X, np.where(rng.random(300) < X["age"] / 90, "yes", "no"), rng.lognormal(5, 0.8, 300)


@pytest.fixture
def visits():
    """Each patient's outcome is a coin toss, and their height gives away who they are."""
    rng = np.random.default_rng(1)
    patient = np.arange(480) // 6
    X = {"height": rng.normal(170, 10, 80)[patient], "pulse": rng.normal(70, 9, 480), "patient": patient}
    return X, rng.choice(["ill", "well"], 80)[patient]


def test_scores_of_classes_are_weighted_and_rows_are_rows(survey):
    X, y, weights = survey
    result = evaluate(CARTClassifier(max_depth=2), X, y, sample_weight=weights)
    assert result.accuracy == pytest.approx(np.average(result.predictions == y, weights=weights))
    assert result.brier == pytest.approx(np.average((result.probabilities[:, 1] - (y == "yes")) ** 2, weights=weights))
    assert result.baseline == pytest.approx(max(weights[y == label].sum() for label in set(y)) / weights.sum())
    assert result.confusion.sum() == 300 and "300 rows\nThe scores are weighted" in repr(result)


def test_scores_of_numbers_are_weighted(survey):
    X, y, weights = survey
    y = X["age"] + 20.0 * (y == "yes")
    result = evaluate(CARTRegressor(max_depth=2), X, y, sample_weight=weights)
    errors = result.predictions - y
    assert result.mae == pytest.approx(np.average(abs(errors), weights=weights))
    assert result.r2 == pytest.approx(1 - weights @ errors**2 / (weights @ (y - np.average(y, weights=weights)) ** 2))


def test_counts_score_as_repeated_rows(survey):
    X, y, _ = survey
    counts = np.arange(300) % 3 + 1
    model = CARTClassifier(max_depth=3).fit(X, y)
    weighted = model.evaluate(X, y, sample_weight=counts)
    repeated = model.evaluate({name: column.repeat(counts) for name, column in X.items()}, y.repeat(counts))
    for score in "accuracy", "auc", "average_precision", "brier", "balanced_accuracy", "precision", "spread":
        assert getattr(weighted, score) == pytest.approx(getattr(repeated, score))


def test_sizes_and_leaves_are_weighted(survey):
    X, y, weights = survey
    stump = size_table(CARTClassifier(max_depth=3), X, y, sample_weight=weights)[1]
    result = evaluate(CARTClassifier(max_leaf_nodes=2), X, y, sample_weight=weights)
    assert (stump.accuracy, stump.loss) == pytest.approx((result.accuracy, result.brier))
    model = CompactTreeClassifier().fit(X, y, weights)
    for leaf in model.leaf_table(positive="yes"):
        here = model.apply(X) == leaf.leaf
        assert (leaf.rows, leaf.share) == (here.sum(), pytest.approx(weights[here].sum() / weights.sum()))
        assert leaf.rate == pytest.approx(np.average(y[here] == "yes", weights=weights[here]))


def test_a_cut_off_has_a_cost_on_new_rows(survey):
    X, y, _ = survey
    model = CompactTreeClassifier(cutoff=0.2, positive="yes").fit(X, y)
    wrong = model.predict(X) != y
    assert model.evaluate(X, y).cost == pytest.approx(np.mean(wrong * np.where(y == "yes", 4, 1)))


def test_groups_reach_scores_sizes_and_pruning(visits):
    X, y = visits
    without = {name: X[name] for name in ("height", "pulse")}
    assert evaluate(CARTClassifier(), without, y).accuracy > 0.85
    assert evaluate(CARTClassifier(), X, y, group_by="patient").accuracy < 0.65
    assert [size.leaves for size in size_table(CARTClassifier(), X, y, group_by="patient") if size.chosen] == [1]
    for model in CARTClassifier(pruning="cross_validation"), CompactTreeClassifier():
        assert model.fit(without, y).get_n_leaves() > 5
        assert model.fit(X, y, group_by="patient").get_n_leaves() == 1


@pytest.mark.parametrize("by_name", [True, False])
def test_a_column_that_groups_is_no_feature(visits, by_name):
    X, y = visits
    model = ID3Classifier().fit(X, y, group_by="patient" if by_name else X["patient"])
    assert model.feature_importances_[2] == 0


@pytest.mark.parametrize("order", [["site", "patient"], ["patient", "site"]])
def test_the_coarsest_groups_count(visits, order):
    X, y = visits
    X["site"] = X["patient"] // 8
    result = evaluate(ID3Classifier(max_depth=1), X, y, 5, group_by=order)
    sites = [set(X["site"][fold.rows]) for fold in result.folds]
    assert sum(map(len, sites)) == 10 and "'site' (10 groups)" in result.method


@pytest.fixture
def days():
    rng = np.random.default_rng(2)
    day = rng.permutation(720)
    X = {
        "year": 2020 + day // 360,
        "month": day // 30 % 12 + 1,
        "day": day % 30 + 1,
        "shop": rng.integers(12, size=720),
    }
    return X, day


def test_several_columns_make_one_order(days):
    X, day = days
    result = evaluate(CARTRegressor(max_depth=1), X, day * 1.0, 5, order_by=["year", "month", "day"])
    for number, fold in enumerate(result.folds, 1):
        assert sorted(day[fold.rows]) == list(range(120 * number, 120 * (number + 1)))
        assert fold.usual == np.mean(range(120 * number))  # the baseline knows only the earlier rows


def test_time_goes_with_groups(days):
    """The target gives away both the shop and the day, so a tree's answers show what it was trained on."""
    X, day = days
    y = X["shop"] * 1000.0 + day
    result = evaluate(CARTRegressor(), X, y, 3, order_by=["year", "month", "day"], group_by="shop")
    assert len(result.actual) == 540
    for fold in result.folds:
        assert (fold.predicted % 1000).max() < day[fold.rows].min()
        assert not set(fold.predicted // 1000) & set(X["shop"][fold.rows])
