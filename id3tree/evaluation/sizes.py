"""How well a learner does on unseen rows at each number of leaves."""

from dataclasses import replace
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.numbers import counted
from ..estimator import TreeLearner
from ..export.records import Record, Records, measured
from ..folds import make_folds
from ..pruning.cross_validation import SizeScores, score_sizes, sizes_of
from ..pruning_methods import METHODS
from ..scoring.fitted import user_costs
from ..training import N_FOLDS, Validation
from ..tree import Tree
from .cross_validate import check_arguments, class_totals

_MEASURES = {"brier": "Brier score", "cost": "cost per row", "squared_error": "mean squared error"}


class SizeTable(Records):
    measure: str  # what the `loss` of each size is: a key of `_MEASURES`


def size_table(
    model: TreeLearner,
    X: Any,
    y: Any,
    folds: Any = N_FOLDS,
    *,
    test: tuple[Any, Any] | None = None,
    group_by: Any = None,
    order_by: Any = None,
    seed: int = 0,
) -> SizeTable:
    """Score each size that the model's unpruned tree passes through as it grows, best split first.

    The arguments are those of `evaluate`. Left as they are, they give the very folds of `pruning="cross_validation"`.
    To fit a size, set `pruning="best_first"` and `max_leaf_nodes`.
    """
    check_arguments("size_table", model, test, group_by, order_by)
    asking = {"keep_ties", *(method.parameter for method in METHODS.values())}  # for pruning, so these are reset
    defaults = {name: getattr(type(model), name) for name in model.get_params() if name in asking}
    model = model.unfitted_copy().set_params(pruning=None, **defaults)
    training = model.prepare(X, y)
    table = training.table
    method = f"{N_FOLDS}-fold cross-validation"
    if test is not None:
        method = "Test set"
    elif isinstance(folds, int) and (folds, seed) == (N_FOLDS, 0) and group_by is None and order_by is None:
        training.deal_folds()
    else:
        made = make_folds(table, X, folds, seed, group_by, order_by)
        method = made.method
        training.folds = [replace(model.prepare_rows(table, rows), held_out=(held, None)) for rows, held in made.pairs]
    (grown,) = model.grow([training])
    sizes = sizes_of(grown)
    tree = model.finish(grown, training)
    seen = [(tree, replace(training, held_out=(np.arange(len(table.y)), None)).validation_on(tree))]
    if test is None:
        unseen = [(grown, fold.validation_on(grown)) for fold, grown in training.fold_trees.items()]
    else:
        unseen = [(tree, replace(training, validation=test).validation_on(tree))]
    costs = user_costs(getattr(model, "class_weight", None), table.classes, class_totals(table))
    measure = "squared_error" if tree.is_regression else "brier" if costs is None else "cost"
    score = "r2" if tree.is_regression else "accuracy"

    (loss, right, right_se), (own_loss, own_right, _) = (_scores(sizes, rows, costs) for rows in (unseen, seen))
    columns = {"leaves": sizes, "loss": loss.mean, "loss_se": loss.standard_error, "training_loss": own_loss.mean}
    columns |= {score: right, f"{score}_se": right_se, f"training_{score}": own_right}
    columns["chosen"] = np.arange(len(sizes)) == loss.picked
    result = SizeTable(Record(zip(columns, row)) for row in zip(*(column.tolist() for column in columns.values())))
    result.measure = measure
    result.title = f"{method}. The loss is the {_MEASURES[measure]}, and se a standard error"
    result.printed = {name: measured if tree.is_regression and "loss" in name else "{:z.4f}".format for name in columns}
    result.printed |= {"leaves": str, "chosen": lambda is_chosen: "<-" if is_chosen else ""}
    result.most_printed = min(max(int(loss.mean.argmin()) + 5, 10), 100)  # as far as a little past the best
    chosen = sizes.item(loss.picked)
    result.notes = [
        f"The smallest tree within one standard error of the best has {counted(chosen, 'leaf', 'leaves')}.",
        f"To fit it: --pruning best_first --max-leaf-nodes {chosen}",
    ]
    return result


def _scores(sizes: Array, folds: list[tuple[Tree, Validation]], costs: Array | None) -> tuple[SizeScores, Array, Array]:
    """For each size: the loss that it is judged by; then its accuracy or R², with the standard error."""
    counting = [(tree, replace(rows, weights=(rows.weights > 0).astype(float))) for tree, rows in folds]
    errors = loss = score_sizes(sizes, counting, by_brier=False)
    if folds[0][0].is_regression:
        variance = np.concatenate([rows.y[rows.weights > 0] for _, rows in folds]).var() or np.nan
        return loss, 1 - errors.mean / variance, errors.standard_error / variance
    if costs is None:
        loss = score_sizes(sizes, counting, by_brier=True)
    else:  # the weighted share of errors, times the mean weight, is the cost for each row
        costing = [(tree, replace(rows, weights=rows.weights * costs[rows.y])) for tree, rows in counting]
        loss = score_sizes(sizes, costing, by_brier=False)
        loss.by_fold *= loss.fold_weights.sum() / errors.fold_weights.sum()
    return loss, 1 - errors.mean, errors.standard_error
