"""The table behind `ccp_alpha="cross_validation"`: each alpha, its leaves, and its error on unseen rows."""

from typing import Any

from .._support.numbers import counted
from ..estimator import TreeLearner
from ..export.records import Record, Records, measured
from .cross_validate import check_arguments


def alpha_table(model: TreeLearner, X: Any, y: Any, *, sample_weight: Any = None, group_by: Any = None) -> Records:
    """A row for each subtree of the learner's pruning path, from the root alone. The arguments are those of `fit`."""
    check_arguments("alpha_table", model, None, None)
    fitted = model.unfitted_copy().set_params(ccp_alpha="cross_validation").fit(X, y, sample_weight, group_by=group_by)
    return alphas_tried(fitted)


def alphas_tried(fitted: TreeLearner) -> Records:
    scores = fitted.alpha_scores_
    assert scores is not None
    columns = {
        "alpha": scores.alphas,
        "leaves": scores.leaves,
        "error": scores.mean,
        "error_se": scores.standard_error,
        "training_error": scores.training_errors,
        "chosen": scores.alphas == scores.alpha,
    }
    table = Records(Record(zip(columns, row)) for row in zip(*(column[::-1].tolist() for column in columns.values())))
    error = "mean squared error" if fitted.tree_.is_regression else "error rate"
    table.title = (
        f"{len(scores.by_fold)}-fold cross-validation of alpha. The error is the {error}, and se a standard error"
    )
    table.printed = dict.fromkeys(columns, measured)
    table.printed |= {"leaves": str, "chosen": lambda is_chosen: "<-" if is_chosen else ""}
    table.most_printed = max(len(table) - scores.picked + 4, 10)  # as far as a little past the best
    leaves = counted(scores.leaves.item(scores.picked), "leaf", "leaves")
    table.notes = [
        f"The least error is at alpha = {measured(scores.alpha)}, which leaves {leaves}.",
        "Being the least, that error flatters the tree a little. `evaluate` gives a fair one.",
    ]
    return table
