"""Cross-validation and test sets, in Python and as a command."""

import gc
import re

import numpy as np
import pytest
from oracle import Learner, random_table, rows_of, seeds

from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, DataNotice, ID3Classifier, datasets, evaluate
from id3tree.classifiers import CLASSIFIERS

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
    assert result.baseline == 0  # the class of the row left out is always the rarest among the rest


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
    assert len({str(evaluate(ID3Classifier(), table, y, 3)) for table in tables}) == 1


def test_parameters_that_name_columns_and_classes_reach_each_fold():
    X, y = [[0], [1], [2]] * 10, [7, -1, 7] * 10
    result = evaluate(ID3Classifier(categorical=[0], class_weight={7: 2}, max_depth=1), X, y, 5)
    assert (result.accuracy, result.leaves, result.classes.tolist()) == (1, 3, [-1, 7])


def test_a_test_set():
    result = evaluate(ID3Classifier(), *TRAIN, test=TEST)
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
