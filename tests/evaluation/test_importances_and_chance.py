"""What shuffling a column costs, and whether a score is more than chance."""

import pickle

import numpy as np
import pytest

from id3tree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    CompactTreeRegressor,
    ID3Classifier,
    evaluate,
)
from id3tree.evaluation.cross_validate import evaluate_fitted
from id3tree.scoring import importance

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


def table(n_rows, strength=2.0, seed=0):
    """Columns, and a number that depends on "size" and, half as much, on "town"."""
    rng = np.random.default_rng(seed)
    X = {"size": rng.random(n_rows), "town": rng.choice(list("abc"), n_rows), "idle": rng.random(n_rows)}
    return X, strength * (X["size"] > 0.5) + strength / 2 * (X["town"] == "a") + rng.normal(size=n_rows)


def rows_of(X, rows):
    return {name: column[rows] for name, column in X.items()}


def falls(result):
    return {row.feature: row.fall for row in result.importances}


def marked(result):
    return [row.feature for row in result.importances if row.beyond_chance]


def by_brute_force(fitted_and_rows, X, y, weights, costs):
    """The skill, and each column's fall when every tested row takes every tested row's value in turn."""
    tested = np.concatenate([rows for _, rows in fitted_and_rows])
    is_number = y.dtype.kind == "f"
    truth = y[:, None] if is_number else y[:, None] == np.unique(y)

    def error(column=None, donor=None):
        errors = []
        for model, rows in fitted_and_rows:
            changed = rows_of(X, rows) | ({column: X[column][[donor] * len(rows)]} if column else {})
            answers = model.predict(changed)[:, None] if is_number else model.predict_proba(changed)
            errors += np.square(answers - truth[rows]).sum(axis=1).tolist()
        return np.average(errors, weights=(weights * costs)[tested])

    mean = np.average(truth[tested], axis=0, weights=(weights * costs)[tested])
    baseline = np.average(np.square(truth[tested] - mean).sum(axis=1), weights=(weights * costs)[tested])
    shuffled = {name: np.average([error(name, donor) for donor in tested], weights=weights[tested]) for name in X}
    return 1 - error() / baseline, {name: (after - error()) / baseline for name, after in shuffled.items()}


@pytest.mark.parametrize("has_test_set", [False, True])
@pytest.mark.parametrize(
    "model", [CARTRegressor(), ID3Classifier(), C45Classifier(), CARTClassifier(class_weight={0: 4, 1: 1, 2: 2})]
)
def test_the_fall_is_that_of_trying_every_value_in_every_row(model, has_test_set, monkeypatch):
    X, y = table(48)
    X["size"][::9] = np.nan
    X["town"][3] = "d"  # which only tested rows have
    if not isinstance(model, CARTRegressor):
        y = np.digitize(y, [0.5, 2])
    weights = 1 + np.arange(48) % 3
    costs = np.array([4, 1, 2])[y] if getattr(model, "class_weight", None) else 1
    first, second = np.split(np.arange(48), 2)
    pairs = [(second, first)] if has_test_set else [(second, first), (first, second)]
    fitted = [(model.unfitted_copy().fit(rows_of(X, a), y[a], weights[a]), b) for a, b in pairs]

    monkeypatch.setattr(importance, "N_SHUFFLES", 96)  # the total weight, so each row meets each value its due times
    if has_test_set:
        result = evaluate_fitted(fitted[0][0], (rows_of(X, first), y[first], weights[first]), importances=True)
    else:
        result = evaluate(model, X, y, pairs, sample_weight=weights, importances=True)
    skill, expected = by_brute_force(fitted, X, y, weights, costs)
    assert result.skill == pytest.approx(skill)
    assert falls(result) == pytest.approx(expected) and any(expected.values())


def test_real_columns_come_first_and_identifiers_are_left_out():
    X, y = table(600)
    X["customer_id"] = np.array([f"C{at:05}" for at in range(600)])
    result = evaluate(CompactTreeRegressor(), X, y, importances=True)
    assert [(row.feature, row.root) for row in result.importances] == [("size", 10), ("town", 0), ("idle", 0)]
    assert marked(result) == ["size", "town"]
    assert result.skill == pytest.approx(result.r2) and result.against_baseline == "better"
    assert repr(result.importances) in repr(result) and "no pattern" not in repr(result)


def test_they_are_measured_only_if_asked_for_and_change_no_score():
    X, y = table(100)
    plain = evaluate(CARTRegressor(), X, y)
    assert plain.importances is None
    assert repr(evaluate(CARTRegressor(), X, y, importances=True)).startswith(repr(plain))


def test_a_result_can_be_pickled():
    result = evaluate(CARTRegressor(max_depth=2), *table(60), importances=True)
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize("how", ["folds", "group_by", "order_by", "test"])
def test_they_follow_the_seed_and_not_the_order_of_the_rows(how):
    X, y = table(120)

    def measured(rows, seed=0):
        option = {"folds": 4, "test": (rows_of(X, rows), y[rows])}.get(how, rows // 4)
        trained_on = table(120, seed=1) if how == "test" else (rows_of(X, rows), y[rows])
        return falls(evaluate(CARTRegressor(max_depth=3), *trained_on, importances=True, seed=seed, **{how: option}))

    in_order = measured(np.arange(120))
    assert measured(np.random.default_rng(0).permutation(120)) == pytest.approx(in_order)
    assert measured(np.arange(120), seed=1) != pytest.approx(in_order)


def test_one_row_in_each_fold_is_enough():
    X, y = table(60, strength=6)
    assert marked(evaluate(CARTRegressor(max_depth=1), X, y, folds=60, importances=True)) == ["size"]


def test_copies_of_a_row_add_no_evidence_but_counts_do():
    X, y = table(200)
    model = CARTRegressor(max_depth=1)
    halves = [tuple(np.split(np.arange(200), 2))]

    def error(*data, **options):
        return evaluate(model, *data, importances=True, **options).importances[0].se

    once = error(X, y, halves)
    assert error(X, y, halves * 4) == pytest.approx(once, rel=0.15)
    assert error(X, y, halves, sample_weight=np.full(200, 4.5)) == pytest.approx(once)
    assert error(X, y, halves, sample_weight=[1] + [4] * 199) == pytest.approx(once / 2, rel=0.05)  # but for one row
    copies = np.arange(200).repeat(4)
    grouped = error(rows_of(X, copies), y[copies], [tuple(np.split(np.arange(800), 2))], group_by=copies)
    assert grouped == pytest.approx(once, rel=0.15)


def test_an_unpruned_tree_may_show_a_pattern_and_be_worse_than_the_baseline():
    result = evaluate(CARTRegressor(), *table(800, strength=1.2), folds=3)
    assert result.shows_pattern and result.against_baseline == "worse"


def test_a_few_huge_numbers_do_not_hide_a_pattern():
    X, y = table(300)
    assert evaluate(CARTRegressor(), X, np.exp(3 * y), folds=3).shows_pattern


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("unit", [1e-90, 1e90])
def test_the_unit_of_the_target_does_not_matter(unit):
    X, y = table(200)
    plain, scaled = (evaluate(CARTRegressor(max_depth=1), X, y * each, 2, importances=True) for each in (1, unit))
    assert falls(scaled) == pytest.approx(falls(plain))
    assert marked(scaled) == ["size"] and scaled.against_baseline == "better"


def test_missing_a_rare_class_by_luck_is_no_pattern():
    """The 20 rows that the tree calls safe hold none of the 5%, as happens one time in three."""
    X = {"x": np.arange(400) < 20}
    y = np.arange(400) >= 380
    model = CARTClassifier().fit(X, y)
    assert model.get_n_leaves() == 2 and not evaluate_fitted(model, (X, y)).shows_pattern


def test_under_costs_the_baseline_is_the_cheapest_class():
    X, y = table(600)
    result = evaluate(CompactTreeClassifier(class_weight={False: 1, True: 8}), X, y > 3, folds=3)
    assert result.accuracy < result.baseline and result.against_baseline == "better"


def test_guessing_is_not_better_though_the_commonest_class_has_changed():
    X, y = table(600, strength=0)
    result = evaluate(CARTClassifier(), X, y > 0.3, test=(table(600, seed=1)[0], y > -1))
    assert result.accuracy > result.baseline + 0.1 and result.against_baseline == "same"


@pytest.mark.parametrize("y", [np.ones(30), np.full(30, "a")])
def test_a_constant_target_has_no_skill_and_no_pattern(y):
    model = CARTRegressor() if y.dtype.kind == "f" else CARTClassifier()
    result = evaluate(model, table(30)[0], y, importances=True)
    assert np.isnan(result.skill) and not marked(result) and result.against_baseline == "same"
    assert "The predictions show no pattern beyond chance" in repr(result)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["plain", "skewed", "weighted", "grouped", "drifting"])
def test_noise_is_seldom_taken_for_a_pattern(kind):
    claims = 0
    for seed in range(40):
        X, y = table(100, strength=0, seed=seed)
        rows = np.arange(100) // (5 if kind == "grouped" else 1)
        y = y[rows] + (np.linspace(-1, 1, 100) if kind == "drifting" else 0)
        options = {
            "weighted": {"sample_weight": np.random.default_rng(seed + 40).lognormal(0, 1, 100)},
            "grouped": {"group_by": rows},
            "drifting": {"order_by": rows},
        }.get(kind, {})
        model, y = (CARTRegressor(), np.exp(1.5 * y)) if kind == "skewed" else (CARTClassifier(), y > 0)
        result = evaluate(model, rows_of(X, rows), y, 5, importances=True, **options)
        claims += result.shows_pattern or result.against_baseline == "better" or bool(marked(result))
    assert claims <= 3


def test_the_command_gives_them_for_a_learner_and_for_a_saved_model(cli, tmp_path):
    for name, seed in ("train.csv", 0), ("test.csv", 1):
        X, y = table(200, seed=seed)
        lines = [",".join(map(str, row)) for row in zip(*X.values(), y)]
        (tmp_path / name).write_text("\n".join(["size,town,idle,price", *lines]))
    learning = "train.csv", "--algorithm", "compact"
    cli("fit", *learning, "-o", "model.json")
    refitted = cli("evaluate", *learning, "--test", "test.csv", "--importances").out
    shown = refitted[refitted.index("How far the R²") :]
    assert shown.splitlines()[2].split()[::3] == ["size", "yes"]
    assert shown in cli("evaluate", "model.json", "--test", "test.csv", "--importances").out
    assert "needs --test" in cli("evaluate", "model.json", "--importances").err
    assert "--sizes" in cli("evaluate", *learning, "--importances", "--sizes").err
