"""Cross-validation and test sets, in Python and as a command."""

import gc
import re

import numpy as np
import pytest
from helpers.oracle import Learner, random_table, rows_of, seeds

from id3tree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    CompactTreeRegressor,
    DataNotice,
    ID3Classifier,
    datasets,
    evaluate,
    size_table,
)
from id3tree.learners import CLASSIFIERS

TRAIN = {"x": [1, 2, 3, 4, 5]}, list("aaabb")
TEST = {"x": [1, 1, 1, 5, 5, 5, 1, 1]}, ["a", "a", "b", "b", "b", "a", "c", None]


@pytest.mark.parametrize("seed", seeds(8, quick=2))
def test_leave_one_out_against_the_oracle(seed):
    X, y = random_table(np.random.default_rng(seed), 18, n_classes=3)
    confusion, leaves = np.zeros((3, 3), int), []
    for at, row in enumerate(rows_of(X)):
        learner = Learner(X, y, [float(other != at) for other in range(18)])
        root = learner.grow()
        confusion[y[at], learner.predict(root, row)] += 1
        leaves.append(len(root.leaves()))
    result = evaluate(ID3Classifier(identifiers="keep"), X, y, folds=18)
    assert result.confusion.tolist() == confusion.tolist()
    assert (result.accuracy, result.leaves) == pytest.approx((confusion.trace() / 18, np.mean(leaves)))
    assert result.baseline == pytest.approx(1 / 3)  # not 0, though the row left out is always of the rarest class


def test_folds_are_stratified_and_hold_each_row_once():
    y = np.random.default_rng(0).permutation([0] * 50 + [1] * 30 + [2] * 20)
    result = evaluate(model := ID3Classifier(identifiers="keep"), {"row": np.arange(100)}, y)
    assert [np.bincount(fold.actual).tolist() for fold in result.folds] == [[5, 3, 2]] * 10
    assert result.accuracy < 0.6  # a tree that had seen its own test rows would know them by their numbers
    assert result.baseline == 0.5
    assert result.spread == pytest.approx(np.std(result.fold_accuracies, ddof=1))
    assert not hasattr(model, "tree_")


@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
@pytest.mark.parametrize("seed", seeds(4, quick=1))
@pytest.mark.parametrize(
    "model",
    [
        ID3Classifier(class_weight="balanced", max_leaf_nodes=6),
        ID3Classifier(pruning="reduced_error", min_weight_fraction_leaf=0.05),
        C45Classifier(),
        CARTClassifier(min_samples_leaf=3),
        CompactTreeClassifier(class_weight={0: 3}),
        CompactTreeClassifier(max_leaf_nodes=4),
    ],
    ids=repr,
)
def test_folds_grown_together_are_the_trees_that_fit_would_grow(model, seed):
    X, y = random_table(np.random.default_rng([8, seed]), 24, 4, 2, missing=0.1)
    model.set_params(identifiers="keep")
    expected = []
    for at, row in enumerate(rows_of(X)):
        model.fit({name: column[:at] + column[at + 1 :] for name, column in X.items()}, y[:at] + y[at + 1 :])
        expected.append((y[at], model.get_n_leaves(), round(model.predict_proba([row])[0, 0], 9)))
    folds = evaluate(model, X, y, 24).folds
    assert sorted((f.actual[0], f.leaves, round(f.probabilities[0, 0], 9)) for f in folds) == sorted(expected)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("seed", seeds(5, quick=2))
def test_ranking_and_probability_scores_by_their_definitions(seed, n_classes):
    X, y = random_table(np.random.default_rng([9, seed]), 120, 4, n_classes, kinds=["real", "whole"])
    train, test = (({name: c[part] for name, c in X.items()}, y[part]) for part in (slice(70), slice(70, None)))
    model, actual = ID3Classifier(max_depth=2), np.array(test[1])
    shares = model.fit(*train).predict_proba(test[0])
    results = [evaluate(model, *train, test=test, positive=label) for label in range(n_classes)]
    for label, (result, p) in enumerate(zip(results, shares.T)):
        yes, no = p[actual == label], p[actual != label]
        assert result.auc == pytest.approx(np.mean([(a > b) + (a == b) / 2 for a in yes for b in no]))
        assert result.average_precision == pytest.approx(np.mean([np.mean(actual[p >= a] == label) for a in yes]))
        assert result.brier == pytest.approx(np.mean((p - (actual == label)) ** 2))
    result = evaluate(model, *train, test=test)
    assert result.auc == pytest.approx(np.mean([each.auc for each in results]))
    recalls = [np.mean(model.predict(test[0])[actual == label] == label) for label in range(n_classes)]
    assert result.balanced_accuracy == pytest.approx(np.mean(recalls))


def test_the_positive_class_is_the_rarer_unless_named():
    X, y = datasets.load("play-tennis")
    assert [evaluate(ID3Classifier(), X, y, 3, positive=given).positive for given in (None, "Yes")] == ["No", "Yes"]
    with pytest.raises(ValueError, match="positive is 'Maybe', but the classes are 'No', 'Yes'"):
        evaluate(ID3Classifier(), X, y, 3, positive="Maybe")


def test_many_classes_stay_readable():
    rng = np.random.default_rng(0)
    lines = str(evaluate(ID3Classifier(), rng.random((600, 2)), [f"c{at % 60}" for at in range(600)], 2)).splitlines()
    assert len(lines) < 60 and max(map(len, lines)) < 80
    assert "Commonest mistakes" in lines and lines[-1] == "and 30 smaller classes"


def test_class_costs_on_the_command_line_are_said_to_weight_the_scores(cli):
    result = cli("evaluate", "play-tennis", "--folds", 3, "--class-weight", "no=5,Yes=1", "--positive", "Yes")
    expected = evaluate(ID3Classifier(class_weight={"No": 5}), *datasets.load("play-tennis"), 3, positive="Yes")
    assert result.out == f"{expected}\n" and "probabilities are weighted" in result.out
    assert "costs such as" in cli("fit", "iris", "--class-weight", "setosa").err


def test_the_seed_decides_the_folds():
    X, y = datasets.load("iris")
    first, again, other = (evaluate(C45Classifier(), X, y, seed=seed).fold_accuracies.tolist() for seed in (0, 0, 1))
    assert first == again != other


def test_every_kind_of_table_gives_the_same_result():
    X, y = datasets.load("iris")
    tables = X, np.asarray(X), np.asarray(X).tolist(), list(X), X.to_dict()
    assert len({evaluate(ID3Classifier(), table, y, 3).probabilities.tobytes() for table in tables}) == 1


def test_parameters_that_name_columns_and_classes_reach_each_fold():
    X, y = [[0], [1], [2]] * 10, [7, -1, 7] * 10
    result = evaluate(ID3Classifier(categorical=[0], class_weight={7: 2}, max_depth=1), X, y, 5)
    assert (result.accuracy, result.leaves, result.classes.tolist()) == (1, 3, [-1, 7])


def test_a_test_set():
    with pytest.warns(DataNotice, match="never saw count as wrong: 'c'"):
        result = evaluate(ID3Classifier(), *TRAIN, test=TEST)
    assert result.predictions.tolist() == [*"aaabbba", None]
    assert result.classes.tolist() == ["a", "b", "c"]
    assert result.confusion.tolist() == [[2, 1, 0], [1, 2, 0], [1, 0, 0]]
    assert (result.accuracy, result.baseline, result.leaves, result.depth) == pytest.approx((4 / 7, 3 / 7, 2, 1))
    assert result.spread == pytest.approx(np.sqrt(4 / 7 * 3 / 7 / 7))
    assert result.precision == pytest.approx([2 / 4, 2 / 3, np.nan], nan_ok=True)
    assert result.recall == pytest.approx([2 / 3, 2 / 3, 0])


def test_rows_with_no_label_are_set_aside_with_one_notice():
    X, y = datasets.load("iris")
    with pytest.warns(DataNotice, match="3 of 150") as notices:
        result = evaluate(ID3Classifier(), X, [None] * 3 + y[3:].tolist())
    assert (result.confusion.sum(), len(notices)) == (147, 1)


@pytest.mark.parametrize("folds", [1, 6, 2.5, "3"])
def test_bad_folds(folds):
    with pytest.raises(ValueError, match="folds must be"):
        evaluate(ID3Classifier(), *TRAIN, folds)


def test_the_model_comes_first():
    with pytest.raises(TypeError, match="model first"):
        evaluate(*TRAIN, ID3Classifier())


def test_the_command_cross_validates(cli):
    result = cli("evaluate", "iris", "--algorithm", "c45", "--folds", 5, "--seed", 3)
    assert (result.status, result.err) == (0, "")
    assert result.out == f"{evaluate(C45Classifier(), *datasets.load('iris'), 5, seed=3)}\n"
    assert result.out.startswith("5-fold stratified cross-validation, 150 rows\n")
    assert 0.9 < float(re.search(r"Accuracy +([\d.]+) ±", result.out)[1]) < 0.98
    assert "Baseline   0.333" in result.out


def test_the_command_takes_a_test_file(cli, tmp_path):
    (tmp_path / "train.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(TRAIN[0]["x"], TRAIN[1])))
    (tmp_path / "test.csv").write_text("y,x\n" + "".join(f"{y or ''},{x}\n" for x, y in zip(TEST[0]["x"], TEST[1])))
    result = cli("evaluate", "train.csv", "--test", "test.csv")
    assert [" ".join(line.split()) for line in result.out.splitlines() if line] == [
        "Test set, 7 rows",
        "The predictions show no pattern beyond chance on these rows.",
        "Accuracy 0.571 ± 0.187 (standard error)",
        "Baseline 0.429 (always the majority class)",
        "Tree size 2 leaves, depth 1",
        "Balanced accuracy 0.444 (mean recall)",
        "AUC 0.597 (mean over the classes)",
        "Average precision 0.402",
        "Brier score 0.857 (lower is better)",
        "Confusion matrix",
        "actual \\ predicted a b c",
        "a 2 1 0",
        "b 1 2 0",
        "c 1 0 0",
        "class precision recall rows",
        "a 0.500 0.667 3",
        "b 0.667 0.667 3",
        "c - 0.000 1",
    ]


def test_the_command_refuses_too_many_folds_in_one_line(cli):
    result = cli("evaluate", "play-tennis", "--folds", 15)
    assert result.status != 0 and result.out == ""
    assert len(result.err.splitlines()) == 1 and "(14)" in result.err


def test_fit_calls_its_own_score_training_accuracy(cli):
    assert "training accuracy 1.000" in cli("fit", "iris").out


def test_a_row_counter_is_left_out_of_every_fold():
    """A fold has gaps in the count, so it would take the counter for a measurement, and learn the file's order."""
    X, y = {"No": list(range(1, 41)), "colour": ["red"] * 40}, ["a"] * 20 + ["b"] * 20
    with pytest.warns(DataNotice, match="identifiers: 'No'") as notices:
        result = evaluate(ID3Classifier(), X, y)
    assert (result.accuracy, result.leaves, len(notices)) == (0.5, 1, 1)
    assert evaluate(ID3Classifier(identifiers="keep"), X, y).accuracy > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("kind", CLASSIFIERS.values())
def test_the_folds_leave_nothing_for_the_garbage_collector(kind):
    """It is paused while they grow, so a reference cycle would hold every fold's rows in memory."""
    X, y = datasets.load("iris")
    evaluate(kind(), X, y)
    gc.collect()
    gc.disable()
    try:
        evaluate(kind(), X, y)
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_one_row_in_each_fold_gives_no_auc_and_says_why():
    result = evaluate(ID3Classifier(), {"x": [1] * 10}, list("ab" * 5), 10)
    assert np.isnan(result.auc) and np.isnan(result.average_precision)
    assert re.search(r"AUC +- \(it compares rows of two classes", str(result))


@pytest.mark.parametrize("labels", [[0, 1], ["no", "Y"]])
def test_test_labels_that_are_written_another_way_are_refused(labels):
    X = {"x": [0, 1] * 20}
    with pytest.raises(ValueError, match=repr(labels[1])):
        evaluate(ID3Classifier(), X, ["no", "yes"] * 20, test=(X, labels * 20))


# Folds that do not flatter.


@pytest.fixture(scope="module")
def visits():
    """Each patient has one height and one outcome, which are unrelated. A tree can only learn who is who."""
    rng = np.random.default_rng(0)
    patient = np.arange(1, 61).repeat(5)
    X = {"patient_id": patient, "height": rng.normal(170, 9, 61)[patient], "ward": rng.choice(list("abc"), 300)}
    return X, rng.choice(["ill", "well"], 61)[patient]


def test_a_column_that_names_groups_keeps_them_whole(visits):
    X, y = visits
    with pytest.warns(DataNotice):
        result = evaluate(ID3Classifier(), X, y)
    assert "grouped by 'patient_id' (60 groups)" in result.method
    assert sum(len(set(X["patient_id"][fold.rows])) for fold in result.folds) == 60
    others = {"height": X["height"], "ward": X["ward"]}
    assert evaluate(ID3Classifier(), others, y, group_by=X["patient_id"]).accuracy == result.accuracy < 0.7
    assert evaluate(ID3Classifier(), others, y).accuracy > 0.9
    assert len(evaluate(ID3Classifier(), others, y, group_by="ward").folds) == 3


@pytest.fixture(scope="module")
def bookings():
    """Each week has an outcome of its own, so the date tells all about the past and nothing about the future."""
    rng = np.random.default_rng(1)
    day = rng.integers(0, 280, 500)
    return {"booked": np.datetime64("2024-01-01") + day.astype("m8[D]")}, rng.choice(["kept", "lost"], 40)[day // 7]


def test_folds_in_time_order_train_only_on_the_past(bookings):
    X, y = bookings
    result, days = evaluate(ID3Classifier(), X, y, 4, order_by="booked"), X["booked"]
    for fold in result.folds:
        past = days < days[fold.rows].min()
        alone = ID3Classifier().fit({"booked": days[past]}, y[past])
        assert result.predictions[fold.rows].tolist() == alone.predict({"booked": days[fold.rows]}).tolist()
        assert set(fold.rows) == set(np.flatnonzero(~past & (days <= days[fold.rows].max())))
    untested = days < days[result.folds[0].rows].min()
    assert set(result.predictions[untested]) == {None} and np.isnan(result.probabilities[untested]).all()
    assert 90 < untested.sum() < 110


def test_a_tree_that_tests_a_date_is_also_scored_on_later_rows(bookings):
    result = evaluate(ID3Classifier(), *bookings)
    assert result.accuracy > 0.9 and result.later.accuracy < 0.7
    assert result.later.accuracy == evaluate(ID3Classifier(), *bookings, order_by="booked").accuracy
    assert f"Later rows accuracy {result.later.accuracy:.3f}" in str(result)
    assert evaluate(ID3Classifier(max_depth=0), *bookings).later is None


@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
def test_given_folds_count_the_rows_of_the_users_table():
    X, y = datasets.load("iris")
    y, odd = np.array([None, *y[1:]], object), np.arange(150) % 2 == 1
    result = evaluate(C45Classifier(), X, y, [(odd.nonzero()[0], (~odd).nonzero()[0]), (~odd, odd)])
    for held in (odd, ~odd & (np.arange(150) > 0)):
        alone = C45Classifier().fit(X[~held], y[~held])
        assert result.predictions[held].tolist() == alone.predict(X[held]).tolist()
        assert result.probabilities[held] == pytest.approx(alone.predict_proba(X[held]))
    assert result.predictions[0] is None


@pytest.mark.slow
def test_splitters_give_scikit_learns_own_predictions():
    selection = pytest.importorskip("sklearn.model_selection")
    X, y = (np.asarray(part) for part in datasets.load("iris"))
    for folds, groups in (selection.StratifiedKFold(4), None), (selection.GroupKFold(3), np.arange(150) % 7):
        expected = selection.cross_val_predict(CARTClassifier(), X, y, groups=groups, cv=folds)
        assert evaluate(CARTClassifier(), X, y, folds, group_by=groups).predictions.tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"group_by": "who"}, "no column 'who'"),
        ({"group_by": ["a"] * 5}, "only one group"),
        ({"group_by": [1, 2]}, "each of the 5 rows"),
        ({"order_by": [1, 1, 1, 2, 2]}, "too few dates"),
        ({"order_by": list("abcde")}, "no order"),
        ({"order_by": "x", "folds": [([0, 1], [2])]}, "does not go with a splitter"),
        ({"order_by": "x", "test": TRAIN}, "test set"),
        ({"folds": [([0, 1, 2], [2, 3])]}, "also trains on"),
        ({"folds": [([0, 1], [9])]}, "positions in X"),
    ],
)
def test_folds_that_cannot_be_made(given, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate(ID3Classifier(), *TRAIN, **{"folds": 2} | given)


def test_roots_are_counted():
    X, y = datasets.load("play-tennis")
    result = evaluate(ID3Classifier(), X, y, 14)
    alone = [ID3Classifier().fit(X[rows], y[rows]).split_order()[0] for rows in ~np.eye(14, dtype=bool)]
    assert result.roots == {name: alone.count(name) for name in alone}


def test_the_command_groups_by_a_column_that_it_ignores_and_writes_predictions(cli, tmp_path, visits):
    X, y = visits
    rows = "".join(f"{height},{label},={who}\n" for who, height, label in zip(X["patient_id"], X["height"], y))
    (tmp_path / "t.csv").write_text("height,outcome,who\n" + rows)
    result = cli("evaluate", "t.csv", "--ignore", "who", "--group-by", "WHO", "-o", "rows.csv")
    assert "grouped by 'who' (60 groups)" in result.out
    header, *lines = (line.split(",") for line in (tmp_path / "rows.csv").read_text().splitlines())
    assert header == ["height", "outcome", "prediction", "p(ill)", "p(well)"]
    assert f"Accuracy   {np.mean([line[1] == line[2] for line in lines]):.3f}" in result.out


# Costs, numbers and sizes.


@pytest.fixture(scope="module")
def loans():
    rng = np.random.default_rng(2)
    X = {"debt": rng.integers(0, 30, 600), "job": rng.choice(list("abc"), 600), "age": rng.integers(20, 40, 600)}
    risk = 0.02 + 0.35 * (X["debt"] > 23) + 0.08 * (X["job"] == "a")
    return X, np.where(rng.random(600) < risk, "bad", "good")


def test_the_cost_stands_beside_that_of_flagging_nobody_and_everybody(loans):
    X, y = loans
    result = evaluate(CompactTreeClassifier(class_weight={"bad": 5}), X, y)
    missed, needless = (np.sum((y == label) & (result.predictions != label)) for label in ("bad", "good"))
    assert result.cost == pytest.approx((5 * missed + needless) / 600)
    nobody, everybody = 5 * np.mean(y == "bad"), np.mean(y == "good")
    assert f"{nobody:.3f} for flagging nobody as bad, {everybody:.3f} for everybody" in str(result)
    assert evaluate(CompactTreeClassifier(), X, y, 2).cost is None


def test_regression_scores_by_their_definitions(loans):
    X = loans[0]
    y = X["debt"] * 0.5 + np.random.default_rng(3).normal(size=600)
    result = evaluate(CompactTreeRegressor(), X, y, 5)
    errors = result.predictions - y
    assert (result.rmse, result.mae) == pytest.approx((np.sqrt(np.mean(errors**2)), np.abs(errors).mean()))
    assert 0.85 < result.r2 == pytest.approx(1 - np.mean(errors**2) / y.var())
    assert f"({y.std():.4g} for predicting the mean)" in str(result)
    assert not hasattr(result, "accuracy")


def at_size(model, leaves):
    return model.unfitted_copy().set_params(pruning="best_first", max_leaf_nodes=leaves)


@pytest.mark.parametrize(
    "model",
    [
        CARTClassifier(max_depth=4),
        CompactTreeClassifier(class_weight={"bad": 5}),
        pytest.param(CARTClassifier(class_weight={"bad": 5}, max_depth=4), marks=pytest.mark.slow),
        pytest.param(CompactTreeClassifier(max_leaf_nodes=3), marks=pytest.mark.slow),
        pytest.param(C45Classifier(), marks=pytest.mark.slow),
        CARTRegressor(max_depth=3),
    ],
    ids=repr,
)
def test_each_size_can_be_fitted_and_scores_as_the_table_says(model, loans):
    X, y = loans
    is_regressor = isinstance(model, CARTRegressor)
    y = (y == "bad") + X["age"] / 100 if is_regressor else y
    table = size_table(model, X, y, 3, seed=1)
    assert table[0].leaves == 1 and len(table) > 2
    for size in table[:4]:
        fitted, result = at_size(model, size.leaves).fit(X, y), evaluate(at_size(model, size.leaves), X, y, 3, seed=1)
        assert fitted.get_n_leaves() == size.leaves
        if is_regressor:
            assert (size.loss, size.r2, size.training_r2) == pytest.approx(
                (result.rmse**2, result.r2, fitted.score(X, y))
            )
        else:
            misses = result.probabilities[:, 0] - (y == "bad")
            costs = np.where(y == "bad", 5 if model.class_weight else 1, 1)
            assert size.loss == pytest.approx(np.average(misses**2, weights=costs))
            assert (size.accuracy, size.training_accuracy) == pytest.approx((result.accuracy, fitted.score(X, y)))
    best = min(table, key=lambda size: size.loss)
    within = [size.leaves for size in table if size.loss <= best.loss + best.loss_se]
    assert [size.leaves for size in table if size.chosen] == within[:1]


@pytest.mark.parametrize("class_weight", [None, {"bad": 5}])
def test_the_chosen_size_is_the_one_that_cross_validation_fits(class_weight, loans):
    model = CARTClassifier(pruning="cross_validation", class_weight=class_weight, max_depth=4)
    (chosen,) = [size.leaves for size in size_table(model, *loans) if size.chosen]
    assert model.fit(*loans).get_n_leaves() == chosen > 1


def test_sizes_on_a_test_file(cli):
    lines = cli("evaluate", "play-tennis", "--sizes", "--test", "play-tennis").out.splitlines()
    assert [(line.split()[0], line.split()[4]) for line in lines[2:6]] == [
        ("1", "0.6429"),
        ("3", "0.7143"),
        ("4", "0.8571"),
        ("5", "1.0000"),
    ]


@pytest.mark.parametrize(
    "model", [CARTClassifier(pruning="cross_validation"), CompactTreeClassifier(), CompactTreeRegressor()]
)
def test_columns_that_never_vary_change_no_prediction(model):
    rng = np.random.default_rng(0)
    X = {"a": rng.normal(size=300), "b": rng.normal(size=300), "late": np.arange(300) >= 250}
    y = np.digitize(X["a"] * X["b"] + X["a"] + 2 * X["late"] + rng.normal(size=300), [0, 1])
    padded = X | {f"remark {at}": ["checked"] * 300 for at in range(30)}
    assert evaluate(model, padded, y).predicted.tolist() == evaluate(model, X, y).predicted.tolist()
    assert "late" in model.fit(padded, y).tree_.split_order()
