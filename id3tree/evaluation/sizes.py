"""How well a learner does on unseen rows at each number of leaves."""

from dataclasses import replace
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.numbers import counted
from ..estimator import TreeLearner
from ..export.records import Record, Records, measured
from ..folds import N_FOLDS
from ..inputs.weights import labelled_rows
from ..pruning.cross_validation import Folds, errors, folds_of, judge_sizes, score_sizes, sizes_of, with_costs
from ..pruning_methods import LIMITS, TUNING
from ..scoring.fitted import user_costs
from ..scoring.formulas import variance
from .cross_validate import check_arguments, class_totals
from .schemes import make_folds, to_deal

_MEASURES = {
    "brier": "Brier score",
    "weighted_brier": "Brier score, weighted by the costs",
    "squared_error": "mean squared error",
}


class SizeTable(Records):
    measure: str  # what the `loss` of each size is: a key of `_MEASURES`


def size_table(
    model: TreeLearner,
    X: Any,
    y: Any,
    folds: Any = N_FOLDS,
    *,
    sample_weight: Any = None,
    test: Any = None,
    group_by: Any = None,
    order_by: Any = None,
    seed: int = 0,
) -> SizeTable:
    """Score each size that the model's unpruned tree passes through as it grows, best split first.

    The arguments are those of `evaluate`. With the default folds and seed, the size that is chosen is that of
    `pruning="cross_validation"`. To fit any size, set `pruning="best_first"` and `max_leaf_nodes`.
    """
    check_arguments("size_table", model, test, order_by)
    model.check_params()
    model = _unpruned(model)
    table = model.read_table(X, y, sample_weight, group_by)
    if test is None:
        table = to_deal(model, table, folds, order_by)
    training = model.prepare_rows(table, np.arange(len(table.y)))
    if test is None:
        scheme = make_folds(table, X, min(folds, len(table.y)) if folds is N_FOLDS else folds, seed, order_by)
        for trained_on, held in scheme.pairs:
            training.add_fold(np.isin(training.rows, trained_on), np.isin(training.rows, held))
    (grown,) = model.grow([training])
    sizes = sizes_of(grown)
    tree = model.finish(grown, training)

    seen = [(tree, replace(training, held_out=(np.arange(len(table.y)), table.weights)).validation_on(tree))]
    if test is None:
        unseen = folds_of(training)
        method = scheme.method
        is_weighted = table.weights is not None
    else:
        _, _, test_weights = labelled_rows(test, "test")
        unseen = [(tree, replace(training, validation=test).validation_on(tree))]
        method = "Test set"
        is_weighted = test_weights is not None

    loss = judge_sizes(sizes, unseen, training)
    columns = {"leaves": sizes, "loss": loss.mean, "loss_se": loss.standard_error}
    columns["training_loss"] = judge_sizes(sizes, seen, training).mean
    score = "r2" if tree.is_regression else "accuracy"
    columns[score], columns[f"{score}_se"] = _accuracy_or_r2(sizes, unseen)
    columns[f"training_{score}"], _ = _accuracy_or_r2(sizes, seen)
    measure = "squared_error" if tree.is_regression else "brier"
    if (costs := user_costs(model, table.classes, class_totals(table), training.positive)) is not None:
        measure = "weighted_brier"
        columns["cost"] = _cost_per_row(sizes, unseen, costs)
    columns["chosen"] = np.arange(len(sizes)) == loss.picked
    return _table(columns, f"{method}, with sample weights" if is_weighted else method, measure)


def _unpruned(model: TreeLearner) -> TreeLearner:
    defaults = {name: getattr(type(model), name) for name in model.get_params() if name in (*TUNING, *LIMITS)}
    return model.unfitted_copy().set_params(pruning=None, **defaults)


def _accuracy_or_r2(sizes: Array, folds: Folds) -> tuple[Array, Array]:
    """For each size, with its standard error."""
    loss = score_sizes(sizes, folds, errors)
    scale = 1.0
    if folds[0][0].is_regression:
        y = np.concatenate([rows.y for _, rows in folds])
        scale = variance(y, np.concatenate([rows.weights for _, rows in folds])) or np.nan
    return 1 - loss.mean / scale, loss.standard_error / scale


def _cost_per_row(sizes: Array, folds: Folds, costs: Array) -> Array:
    """The share of all the costs that the mistakes make up, times the mean cost of a row."""
    wrong = score_sizes(sizes, with_costs(folds, costs), errors)
    return np.asarray(wrong.mean * wrong.fold_weights.sum() / sum(rows.weights.sum() for _, rows in folds))


def _table(columns: dict[str, Array], method: str, measure: str) -> SizeTable:
    table = SizeTable(Record(zip(columns, row)) for row in zip(*(column.tolist() for column in columns.values())))
    table.measure = measure
    table.title = f"{method}. The loss is the {_MEASURES[measure]}, and se a standard error"
    for name in columns:
        table.printed[name] = measured if measure == "squared_error" and "loss" in name else "{:z.4f}".format
    table.printed |= {"leaves": str, "chosen": lambda is_chosen: "<-" if is_chosen else ""}
    table.most_printed = min(max(int(columns["loss"].argmin()) + 5, 10), 100)  # as far as a little past the best
    chosen = columns["leaves"][columns["chosen"]].item()
    table.notes = [
        f"The smallest tree within one standard error of the best has {counted(chosen, 'leaf', 'leaves')}.",
        f"To fit it in Python: pruning='best_first', max_leaf_nodes={chosen}",
        f"On the command line: --pruning best_first --max-leaf-nodes {chosen}",
    ]
    return table
