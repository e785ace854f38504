"""A table of frequencies is scored as the cases that it counts, and a survey's rows stay whole."""

from itertools import product

import numpy as np
import pytest

from id3tree import CARTClassifier, CompactTreeClassifier, DataNotice, ID3Classifier, evaluate, size_table

ROWS = np.array(list(product("abc", "xy", ["no", "yes"])))
COUNTS = np.array([60, 5, 40, 1, 9, 50, 30, 31, 0, 12, 7, 45])
CASES = ROWS.repeat(COUNTS, axis=0)


@pytest.mark.parametrize("model", [ID3Classifier(), CompactTreeClassifier(), CARTClassifier(class_weight={"no": 3})])
def test_the_scores_are_those_of_a_row_for_each_case(model):
    counted = evaluate(model, ROWS[:, :2], ROWS[:, 2], sample_weight=COUNTS, importances=True, positive="yes")
    listed = evaluate(model, CASES[:, :2], CASES[:, 2], importances=True, positive="yes")
    assert counted.confusion.tolist() == listed.confusion.tolist() and counted.against_baseline == "better"
    assert (counted.auc, counted.cost, counted.importances) == (listed.auc, listed.cost, listed.importances)
    assert size_table(model, ROWS[:, :2], ROWS[:, 2], sample_weight=COUNTS) == size_table(
        model, CASES[:, :2], CASES[:, 2]
    )


@pytest.mark.parametrize("n_columns", [1, 3, 6, 12])
def test_a_survey_with_whole_weights_holds_each_person_out_whole(n_columns):
    rng = np.random.default_rng(n_columns)
    X = rng.choice(list("abc"), (100, n_columns))
    weights = np.append(1, rng.integers(1, 30, 99))
    assert evaluate(ID3Classifier(), X, rng.integers(2, size=100), sample_weight=weights).confusion.sum() == 100


def test_given_folds_and_relative_weights_keep_the_rows():
    rows = ROWS[:, :2], ROWS[:, 2]
    given = evaluate(ID3Classifier(), *rows, [(range(6), range(6, 12))], sample_weight=COUNTS)
    relative = evaluate(CompactTreeClassifier(weights_are="relative"), *rows, sample_weight=COUNTS)
    assert (given.confusion.sum(), relative.confusion.sum()) == (5, 11)


def test_what_still_holds_out_whole_rows_says_so():
    with pytest.warns(DataNotice, match="table of frequencies"):
        CARTClassifier(pruning="cross_validation").fit(ROWS[:, :2], ROWS[:, 2], COUNTS)
    with pytest.warns(DataNotice, match="held out whole"):
        evaluate(ID3Classifier(), ROWS[:, :2], ROWS[:, 2], sample_weight=np.where(COUNTS > 1, COUNTS * 10**6, COUNTS))


def test_counts_that_include_no_1():
    rows = ROWS[:, :2], ROWS[:, 2]
    assert evaluate(ID3Classifier(), *rows, sample_weight=2 * COUNTS).confusion.sum() == 2 * len(CASES)
    with pytest.warns(DataNotice, match="set weights_are to 'counts'"):
        CompactTreeClassifier().fit(*rows, 2 * COUNTS)
