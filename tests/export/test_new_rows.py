"""New rows that are laid out otherwise than the training rows, and what is said of their predictions."""

import itertools
import random

import numpy as np
import pytest
from helpers.export_runners import every_runner

from id3tree import CARTClassifier, CARTRegressor, CompactTreeClassifier, ID3Classifier, prune_rules

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
GRADES = ["low", "middle", "high", "top"]


@pytest.mark.parametrize("library", ["pandas", "polars"])
@pytest.mark.parametrize("n_rows", [3, 60])
def test_a_frame_may_lack_the_columns_that_were_left_out(library, n_rows):
    frame = pytest.importorskip(library).DataFrame
    columns = {"customer_id": list(range(60)), "age": [20, 60] * 30, "ward": [at // 6 for at in range(60)]}
    columns["size"] = [1] * 60
    y = ["young", "old"] * 30
    model = CARTClassifier().fit(frame(columns), y, group_by="ward")

    def predicted(*names):
        return model.predict(frame({name: columns[name][:n_rows] for name in names})).tolist()

    assert predicted("age", "size") == predicted("age", "ward", "size") == y[:n_rows]
    with pytest.raises(ValueError, match=r"yet now missing:\n- age\n$"):
        predicted("size")
    with pytest.raises(ValueError, match="same order"):
        predicted("size", "age")


def graded(cells, **others):
    pandas = pytest.importorskip("pandas")
    return pandas.DataFrame({"grade": pandas.Categorical(cells, GRADES, ordered=True), **others})


@pytest.mark.parametrize("learner", [CARTClassifier, CompactTreeClassifier])
def test_changes_reach_an_ordered_columns_leaf_for_missing_values(learner):
    cells = [*GRADES, None] * 20
    model = learner().fit(graded(cells), ["no" if cell else "yes" for cell in cells])
    assert str(model.explain({"grade": "low"}).changes).startswith("If grade were missing instead of low, ")
    assert str(model.explain({"grade": None}).changes).startswith("If grade were not missing, ")


def random_grades(seed):
    rng = random.Random(seed)
    rows = [{"grade": grade, "shop": shop} for grade, shop in itertools.product([*GRADES, None], "ab")]
    X = graded([row["grade"] for row in rows], shop=[row["shop"] for row in rows])
    y = [rng.choice("pq") if row["grade"] is None else rng.choice("pppq") for row in rows]
    return CARTClassifier().fit(X, y), rows


@pytest.mark.parametrize("seed", range(12))
def test_changes_of_ordered_columns_are_the_fewest(seed):
    model, rows = random_grades(seed)
    labels = model.predict(rows)
    for row, label in zip(rows, labels):
        sizes = [sum(row[name] != other[name] for name in row) for other, its in zip(rows, labels) if its != label]
        assert len(model.explain(row).changes) == min(sizes, default=0)


@every_runner
def test_exports_of_ordered_columns_with_missing_values(run):
    for seed in range(4):
        model, rows = random_grades(seed)
        assert run(model, rows, "leaf") == model.apply(rows).tolist()


def test_an_explanation_says_a_condition_once():
    model = CARTClassifier().fit({"shop": list("aaabbcc")}, list("pppqqrr"))
    explanation = model.explain({"shop": "c"})
    assert len(explanation.steps) == 2
    assert str(explanation) == "shop = c\nso class = r (2 of 2 rows)"


@pytest.mark.parametrize("options", [{"cutoff": 0.1}, {"class_weight": {"bad": 9}}])
def test_pruned_rules_count_rows_whatever_they_cost(options):
    X = {"x": ["risky"] * 300 + ["safe"] * 1700}
    y = ["bad"] * 84 + ["good"] * 1876 + ["bad"] * 40
    for validation in (None, (X, y)):
        assert "class = bad  [right on 84 of 300 rows;" in str(prune_rules(ID3Classifier(**options), X, y, validation))


def test_the_mean_of_a_count_is_not_put_below_zero():
    X = {"x": [0] * 3 + [1] * 30}
    y = np.array([0, 0, 1] + [5, 40, 12] * 10)
    leaf = CARTRegressor().fit(X, y).leaf_table(X, y)[-1]
    assert leaf.low == leaf.new_low == 0 < leaf.mean
    leaf = CARTRegressor().fit(X, y - 1).leaf_table(X, y - 1)[-1]
    assert leaf.low < -1 and leaf.new_low < -1
