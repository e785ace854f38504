"""Cross-validation and test sets, in Python and as a command."""

import re

import numpy as np
import pytest
from oracle import Learner, random_table, rows_of

from id3tree import C45Classifier, DataNotice, ID3Classifier, datasets, evaluate

TRAIN = {"x": [1, 2, 3, 4, 5]}, list("aaabb")
TEST = {"x": [1, 1, 1, 5, 5, 5, 1, 1]}, ["a", "a", "b", "b", "b", "a", "c", None]


@pytest.mark.parametrize("seed", range(8))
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
    trained_on = []

    class Spy(ID3Classifier):
        def fit(self, X, y):
            trained_on.append(X["row"].astype(int))
            return super().fit(X, y)

    y = np.random.default_rng(0).permutation([0] * 50 + [1] * 30 + [2] * 20)
    model = Spy(identifiers="keep")
    result = evaluate(model, {"row": np.arange(100)}, y)
    assert [np.bincount(y[rows]).tolist() for rows in trained_on] == [[45, 27, 18]] * 10
    assert np.bincount(np.concatenate(trained_on)).tolist() == [9] * 100
    assert result.baseline == 0.5
    assert result.spread == pytest.approx(np.std(result.fold_accuracies, ddof=1))
    assert not hasattr(model, "tree_")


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
