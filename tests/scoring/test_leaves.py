"""The table of leaves, and a fitted model on new rows."""

import csv
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from id3tree import C45Classifier, CARTClassifier, CARTRegressor, CompactTreeClassifier, ID3Classifier, datasets


def month(seed, n=2000, risk_of_b=0.1, jobs="abc", scale=1):
    rng = np.random.default_rng(seed)
    debt, job = rng.integers(100, 200, n), rng.choice(list(jobs), n)
    risk = np.select([debt > 180, job == "b"], [0.4, risk_of_b], 0.01)
    return {"debt": debt * scale, "job": job}, np.where(rng.random(n) < risk, "bad", "good")


def wilson(rate, n, z=1.959964):
    """The two rates p from which this one is z standard errors away: (rate − p)² = z² p (1 − p) / n."""
    return sorted(np.roots([1 + z**2 / n, -2 * rate - z**2 / n, rate**2]))


def leaves_of_ancestors(model, number):
    under = [[leaf.number for leaf in node.leaves()] for node in model.tree_.nodes]
    return [leaves for leaves in under if number in leaves]


@pytest.fixture(scope="module")
def model():
    return CompactTreeClassifier(max_leaf_nodes=3).fit(*month(0))


@pytest.mark.parametrize("class_weight", [None, {"bad": 5}])
def test_each_leaf_against_a_count_of_its_rows(class_weight):
    X, y = month(0)
    model = CARTClassifier(max_leaf_nodes=4, class_weight=class_weight).fit(X, y)
    table, leaves, so_far = model.leaf_table(), model.apply(X), np.zeros(2000, bool)
    assert [leaf.rate for leaf in table] == sorted((leaf.rate for leaf in table), reverse=True)
    for leaf in table:
        so_far |= (here := leaves == leaf.leaf)
        assert (leaf.rows, leaf.rate) == (here.sum(), pytest.approx(np.mean(y[here] == "bad")))
        assert (leaf.running_share, leaf.running_positives) == pytest.approx((so_far.mean(), so_far[y == "bad"].mean()))
        assert {leaf.prediction} == set(model.predict(X)[here]) and f"IF {leaf.rule} THEN" in model.to_rules()
        low, high = wilson(leaf.rate, leaf.rows)
        above = [np.mean(y[np.isin(leaves, under)] == "bad") for under in leaves_of_ancestors(model, leaf.leaf)]
        assert leaf.low == pytest.approx(max(min(low, *above), 2 * low - leaf.rate))
        assert leaf.high == pytest.approx(min(max(high, *above), 2 * high - leaf.rate))
    assert so_far.all()


def test_many_classes_and_an_empty_leaf():
    model = ID3Classifier().fit(*datasets.load("iris"))
    assert {leaf.rate for leaf in model.leaf_table()} == {1}
    assert model.leaf_table(positive="setosa")[0].running_positives == 1
    last = ID3Classifier().fit(*datasets.load("restaurant")).leaf_table()[-1]
    assert last.rows == 0 and np.isnan(last.rate)


def test_a_mean_has_students_interval_on_its_parents_variance_and_stretched_towards_it():
    y = [21, 22, 23, 24, 25, 26, 41, 43, 45, 47, 49, 51]
    top, bottom = CARTRegressor(max_depth=1).fit({"x": range(12)}, y).leaf_table()
    assert (top.mean, bottom.mean) == (46, 23.5)
    assert 23.5 - bottom.low == pytest.approx(2.571 * np.std(y) / np.sqrt(6 - 1), rel=0.01)
    y = [0, 2] * 50 + [1, 3] * 50
    top, bottom = CARTRegressor(max_depth=1).fit({"x": [0] * 100 + [1] * 100}, y).leaf_table()
    reach = 1.984 * np.std(y) / np.sqrt(100 - 1)
    assert (bottom.low, bottom.high) == pytest.approx((1 - reach, 1 + 2 * reach), abs=0.001)


def test_new_rows_stand_beside_the_old(model):
    X, y = month(1)
    result, leaves = model.evaluate(X, y), model.apply(X)
    assert result.accuracy == model.score(X, y) and repr(result.leaf_table) in repr(result)
    for leaf in model.leaf_table(X, y):
        here = leaves == leaf.leaf
        assert (leaf.new_rows, leaf.new_rate) == (here.sum(), pytest.approx(np.mean(y[here] == "bad")))
    assert "new_rate" not in model.leaf_table(X)[0]


def test_what_has_moved_is_pointed_out(model):
    assert [leaf.moved for leaf in model.leaf_table(*month(1, risk_of_b=0.3))] == ["", "rate", ""]
    assert [leaf.moved for leaf in model.leaf_table(month(1, jobs="abbbc")[0])] == ["", "share", "share"]
    for scale in (100, 0.01):
        assert "debt is outside its training range (100 to 199)" in repr(model.leaf_table(*month(1, scale=scale)))
    X, _ = month(1)
    X["debt"][0] = 205
    assert "outside" not in repr(model.leaf_table(X))
    X["debt"][0] = 99999
    assert "in 1 new row of 2,000" in repr(model.leaf_table(X))


@pytest.mark.slow
@pytest.mark.parametrize("n", [15, 1000])
def test_chance_alone_seldom_raises_an_alarm(n):
    """The splits are fixed, so that the training rates are not picked for being extreme."""
    splits, alarms = {(): ("debt", 180.5), (0,): "job"}, Counter()
    for seed in range(40):
        model = ID3Classifier(splits=splits, max_depth=2, min_gain=1).fit(*month([seed, 0], 1000))
        alarms[any(leaf.moved for leaf in model.leaf_table(*month([seed, 1], n)))] += 1
    assert alarms[True] <= 4


def test_rows_that_training_shared_among_leaves_have_not_moved():
    X, _ = month(2)
    y = np.where(X["debt"] > 140, "bad", "good")
    X["debt"] = np.where(np.arange(2000) % 3, X["debt"], np.nan)
    for leaf in C45Classifier().fit(X, y).leaf_table(X, y):
        assert (leaf.new_rows, leaf.new_rate, leaf.moved) == (pytest.approx(leaf.rows), pytest.approx(leaf.rate), "")


@pytest.mark.slow
def test_pandas_takes_it(model):
    frame = pytest.importorskip("pandas").DataFrame(model.leaf_table())
    assert frame["rows"].sum() == 2000 and list(frame)[:2] == ["leaf", "rule"]


def test_a_spreadsheet_runs_none_of_the_users_text(tmp_path):
    ID3Classifier().fit({"=1+1": [0, 1]}, ["@a", "@b"]).leaf_table().save(tmp_path / "leaves.csv")
    row = next(csv.DictReader((tmp_path / "leaves.csv").read_text("utf-8-sig").splitlines()))
    assert row["rule"].startswith("'=1+1") and row["prediction"] == "'@b"


def test_a_saved_model_on_the_command_line(cli, model):
    X, y = month(1, risk_of_b=0.3)
    model.save("model.json")
    for name, labels in ("labelled.csv", y), ("blank.csv", [""] * 2000):
        Path(name).write_text("job,debt,class\n" + "".join(map("{},{},{}\n".format, X["job"], X["debt"], labels)))
    assert cli("evaluate", "model.json").out == f"{model.leaf_table()}\n"
    assert cli("evaluate", "model.json", "--test", "blank.csv").out == f"{model.leaf_table(X)}\n"
    assert cli("evaluate", "model.json", "--test", "labelled.csv", "-o", "t.csv").out == f"{model.evaluate(X, y)}\n"
    assert [row["moved"] for row in csv.DictReader(Path("t.csv").read_text().splitlines())] == ["", "rate", ""]
    assert "own input" in cli("evaluate", "model.json", "--test", "blank.csv", "-o", "blank.csv").err
