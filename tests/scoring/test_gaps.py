"""A notice when new rows lack a tested column far more often than training did, and none for chance."""

import json
import warnings
from math import comb

import numpy as np
import pytest

import id3tree
from id3tree import CARTClassifier, CompactTreeClassifier, DataNotice, ID3Classifier, prune_rules
from id3tree.gaps import gap_notices

CLASSIFIERS = [ID3Classifier, id3tree.C45Classifier, CARTClassifier, CompactTreeClassifier]
LEARNERS = [*CLASSIFIERS, id3tree.CARTRegressor, id3tree.CompactTreeRegressor]
KINDS = {
    "numbers": (20.5, 70.5),
    "categories": ("low", "high"),
    "booleans": (False, True),
    "dates": ("2024-01-05", "2024-03-05"),
}


def table(n_rows, n_gaps, kind="numbers"):
    y = [at % 2 for at in range(n_rows)]
    return {"income": [None if at < n_gaps else KINDS[kind][label] for at, label in enumerate(y)]}, y


def notices(call, *arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DataNotice)
        call(*arguments)
    return sorted({str(warning.message) for warning in caught})


def as_rows(X):
    return [{"income": cell} for cell in X["income"]]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_and_kind_of_column(learner, kind, tmp_path):
    learner().fit(*table(600, 10, kind)).save(tmp_path / "model.json")
    model = id3tree.load(tmp_path / "model.json")
    for n_rows, n_gaps in (5, 5), (200, 200), (200, 60):
        X, _ = table(n_rows, n_gaps, kind)
        (said,) = notices(model.predict, X)
        assert f"'income' is missing in {n_gaps} of {n_rows} rows" in said and "against 1.7% in training" in said
        assert notices(model.predict, as_rows(X)) == [said]
    for n_rows, n_gaps in (1, 1), (5, 1), (200, 8), (5000, 250):
        assert notices(model.predict, table(n_rows, n_gaps, kind)[0]) == []


def test_every_way_of_predicting():
    X, y = table(600, 10)
    model = CARTClassifier().fit(X, y)
    blank, labels = table(40, 40)
    said = notices(model.predict, blank)
    assert len(said) == 1
    for call in (model.predict_proba, model.apply, model.leaf_table, prune_rules(model, X, y).predict):
        assert notices(call, blank) == said
    for call in (model.score, model.evaluate):
        assert notices(call, blank, labels) == said
    assert notices(lambda: id3tree.evaluate(model, X, y, test=(blank, labels))) == said


def test_an_array_is_counted_across_its_blocks_and_only_where_tested():
    X, y = table(600, 10)
    model = CARTClassifier().fit(np.array([[0] * 600, X["income"]], float).T, y)
    new = np.full((20_000, 2), 20.5)
    new[:, 0] = np.nan
    assert notices(model.predict, new) == []
    new[::2, 1] = np.nan
    for layout in (new, np.asfortranarray(new), new.astype(np.float32)):
        (said,) = notices(model.predict, layout)
        assert "'x1' is missing in 10,000 of 20,000 rows (50%)" in said


@pytest.mark.parametrize("learner", [ID3Classifier, CARTClassifier])
def test_a_new_category_is_not_a_gap(learner):
    model = learner().fit(*table(600, 10, "categories"))
    (said,) = notices(model.predict, {"income": ["middling"] * 50})
    assert "never seen" in said


@pytest.mark.parametrize("blank", ["#REF!", "", "?", "NA"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_command_line_and_the_table_of_leaves(cli, tmp_path, kind, blank):
    for name, (X, y) in ("old", table(600, 10, kind)), ("new", table(50, 50, kind)):
        cells = [(blank if name == "new" else "") if cell is None else cell for cell in X["income"]]
        lines = [f"{cell},a,{'ny'[label]}\n" for cell, label in zip(cells, y)]
        (tmp_path / f"{name}.csv").write_text("income,shop,repaid\n" + "".join(lines))
    assert cli("fit", "old.csv", "-o", "model.json").status == 0
    said = "olumn 'income' is missing in 50 of 50 rows (100%), against 1.7% in training"
    assert cli("predict", "model.json", "new.csv", "--proba", "--explain").err.count(said) == 1
    assert said in cli("evaluate", "model.json", "--test", "new.csv").out
    assert said in cli("evaluate", "old.csv", "--test", "new.csv").err


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_file_without_the_share_gets_a_bound(learner, tmp_path):
    path = tmp_path / "model.json"
    X, y = table(600, 10)
    learner().fit(X, y).save(path)
    document = json.loads(path.read_text())
    assert document["features"][0].pop("missing_share") == 10 / 600
    path.write_text(json.dumps(document))
    model = id3tree.load(path)
    assert notices(model.predict, X) == []
    (said,) = notices(model.predict, table(50, 50)[0])
    assert "against at most" in said


def test_one_group_without_values_is_one_case():
    X, y = table(600, 60)
    model = CARTClassifier().fit(X, y, group_by=np.arange(600) // 20)
    assert notices(model.predict, table(20, 20)[0]) == []
    assert len(notices(model.predict, table(200, 200)[0])) == 1


@pytest.mark.parametrize("share", [0.02, 0.2, 0.6])
def test_the_exact_chance_of_a_false_alarm(share):
    def chance(k, n):
        return comb(n, k) * share**k * (1 - share) ** (n - k)

    n_then = 40
    alarms = dict.fromkeys([1, 2, 5, 30], 0.0)
    for k_then in range(n_then - 3):
        tree = CARTClassifier().fit(*table(n_then, k_then)).tree_
        for n in alarms:
            alarming = [k for k in range(n + 1) if gap_notices(tree, [0], {0: k}, n)]
            alarms[n] += chance(k_then, n_then) * sum(chance(k, n) for k in alarming)
    assert max(alarms.values()) < 0.001 and alarms[1] == 0
