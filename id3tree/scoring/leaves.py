"""The table of leaves: who is in each, and how risky it is. `drift.py` adds whether that still holds on new rows."""

from collections.abc import Sequence
from functools import partial
from math import nan, sqrt
from typing import Any

import numpy as np

from .._support.notices import notice
from .._support.numbers import amount, percent
from .._support.text import printable
from ..export.phrases import mean_text, prediction_notes
from ..export.records import Record, Records, measured
from ..export.rules import premises, rules_of
from ..predict import predictor_of
from ..tree import COVERAGES, Node, Sampling, Tree
from .drift import compare
from .estimates import Estimate
from .fitted import group_effect

_MOST = 0.8  # of a leaf's rows, that its range holds


class LeafTable(Records):
    changed_columns: Sequence[str] = ()  # those of its notes that are about the columns of the new rows


def leaf_table(tree: Tree, X: Any = None, y: Any = None, sample_weight: Any = None, positive: Any = None) -> Records:
    """See `Model.leaf_table`."""
    table = leaf_figures(tree, X, y, sample_weight, positive)
    rules = rules_of(tree)
    texts = {rule.leaf.number: text for rule, text in zip(rules, premises(rules))}
    table[:] = [Record({"leaf": record.leaf, "rule": texts[record.leaf]} | record) for record in table]
    table.printed["rule"] = printable
    return table


def leaf_figures(
    tree: Tree, X: Any = None, y: Any = None, sample_weight: Any = None, positive: Any = None
) -> LeafTable:
    """The table without its rules. With more than two classes and none named, a leaf's rate is of its own class."""
    if X is None and y is not None:
        raise ValueError("leaf_table was given labels, but not their rows")
    if X is None and sample_weight is not None:
        raise ValueError("sample_weight is for new rows, but none were given; the training rows' weights go to fit")
    if X is not None and sample_weight is None and tree.sampling.weights_are and not tree.is_imported:
        tree = _without_weights(tree)
    at = tree.positive_class(positive)

    then = _in_training(tree, at)
    leaves = [node for node, _, _ in tree.walk() if not node.split]
    leaves.sort(key=lambda leaf: (-then[leaf].value if leaf.rows else np.inf, -leaf.rows))
    table = LeafTable(_record(tree, leaf, then[leaf], at) for leaf in leaves)
    _add_running_sums(table, at is not None)
    if X is not None:
        table.changed_columns = compare(table, tree, then, X, y, sample_weight, at)
        table.notes += table.changed_columns
    if tree.is_imported:
        _leave_out_unknown(table, tree)
    _lay_out(table, tree, at, has_new_rows=X is not None)
    if sample_weight is not None and not tree.sampling.weights_are:
        table.notes.append("The new rows' figures are weighted, but the tree was fitted without weights.")
    return table


def _without_weights(tree: Tree) -> Tree:
    """To compare like with like. For numbers that cannot be done, since only the weighted means are kept."""
    if tree.is_regression:
        notice("the tree was fitted with sample weights, but the new rows have none, so their figures may differ")
        return tree
    notice("the tree was fitted with sample weights, but the new rows have none, so the table of leaves uses none")
    plain = tree.with_features(tree.features)
    plain.sampling = Sampling(group_name=tree.sampling.group_name, correlation=tree.sampling.correlation)
    if tree.evidence is not None:
        plain.evidence = np.array([[node.rows for node in tree.nodes], tree.evidence[:, 1]]).T
    return plain


def _in_training(tree: Tree, positive: int | None) -> dict[Node, Estimate]:
    """Each leaf's rate or mean."""
    if tree.is_regression:
        figures = np.array([[node.mean] for node in tree.nodes])
    else:  # the rate of every class
        counts = np.array([tree.sample_counts(node) for node in tree.nodes])
        with np.errstate(invalid="ignore"):  # an empty leaf has no rate
            figures = counts / counts.sum(axis=1, keepdims=True)
    least = figures.copy()  # of each node and those above it
    greatest = figures.copy()
    depths = np.array([node.depth for node in tree.nodes])
    for depth in range(1, tree.depth + 1):
        level = slice(*depths.searchsorted([depth, depth + 1]))
        parents = tree.parent_numbers[level]
        least[level] = np.fmin(least[level], least[parents])
        greatest[level] = np.fmax(greatest[level], greatest[parents])

    never_negative = tree.is_regression and _is_never_negative(tree)
    estimates = {}
    for leaf in tree.root.leaves():
        cell = leaf.number, 0 if tree.is_regression else leaf.label if positive is None else positive
        rows = leaf.rows if tree.evidence is None else tree.evidence.item(leaf.number, 0)
        # The splits were also chosen to leave little variance, so the parent's counts if it is greater.
        variance = max(tree.impurities([leaf, tree.parents[leaf.number]])) if tree.is_regression else None
        above = least.item(cell), greatest.item(cell)
        estimates[leaf] = Estimate(figures.item(cell), rows / group_effect(tree, leaf), variance, above, never_negative)
    return estimates


def _is_never_negative(tree: Tree) -> bool:
    """Whether the target is, so far as the leaves' means and ranges show."""
    has_negative_range = tree.ranges is not None and bool((tree.ranges < 0).any())
    return not has_negative_range and all(node.mean >= 0 for node in tree.nodes)


def _record(tree: Tree, leaf: Node, estimate: Estimate, positive: int | None) -> Record:
    predictor = predictor_of(tree)
    record = Record(leaf=leaf.number, prediction=predictor.predictions.item(leaf.number))
    record["rows"] = int(leaf.rows) if leaf.rows % 1 == 0 else leaf.rows
    record["share"] = tree.sample_size(leaf) / tree.sample_size(tree.root)
    record["mean" if tree.is_regression else "rate"] = estimate.value
    record["low"], record["high"] = estimate.interval()
    if positive is not None:
        record["probability"] = predictor.probabilities.item(leaf.number, positive)  # what a cut-off is compared with
    if tree.is_regression:
        record["typical_error"] = sqrt(tree.impurity(leaf) + (record.prediction - leaf.mean) ** 2)
        record["range_low"], record["range_high"] = _range(tree, leaf)
    return record


def _range(tree: Tree, leaf: Node) -> list[float]:
    if tree.ranges is not None:
        return list(tree.ranges[leaf.number, COVERAGES.index(_MOST)].tolist())
    return [nan, nan] if leaf.squared_error else [leaf.mean, leaf.mean]


def _add_running_sums(table: Records, has_positive: bool) -> None:
    shares = np.array([record.share for record in table])
    for record, so_far in zip(table, shares.cumsum().tolist()):
        record["running_share"] = so_far
    if has_positive:
        positives = np.nancumsum(shares * [record.rate for record in table])
        for record, so_far in zip(table, (positives / (positives[-1] or nan)).tolist()):
            record["running_positives"] = so_far


def _leave_out_unknown(table: Records, tree: Tree) -> None:
    """An imported tree keeps less than ours do. A figure that rests on what it lacks is left out."""
    unknown = []
    if not tree.describes_rows:
        unknown += ["mean", "rate", "running_positives"]
    if not tree.knows_impurity:
        unknown += ["low", "high", "new_low", "new_high", "typical_error", "range_low", "range_high"]
        table.notes.append(
            "The original tree does not keep what the leaves' intervals need. "
            "So there are none, and only a leaf's share can be marked as moved."
        )
    elif tree.sampling.weights_are:
        table.notes.append(
            "The original tree keeps only sums of weights, so they cannot be taken out of the training figures. "
            "Intervals count its rows as equal, and so may be too narrow."
        )
    for record in table:
        for name in unknown:
            record.pop(name, None)


def _lay_out(table: Records, tree: Tree, positive: int | None, has_new_rows: bool) -> None:
    figure = "mean" if tree.is_regression else "rate"
    of = printable(tree.target_name) if tree.is_regression else "the class that each predicts"
    if positive is not None:
        of = printable(tree.classes.item(positive))
    table.title = f"Leaves by {figure} of {of}, with its 95% interval"
    if not tree.knows_impurity:
        table.title = f"Leaves by {figure if tree.describes_rows else 'prediction'} of {of}"
    if tree.sampling.weights_are:
        table.title += f". Shares and {figure}s are weighted" if tree.describes_rows else ". Shares are weighted"

    written = partial(mean_text, tree=tree) if tree.is_regression else percent
    printed: dict[str, Any] = {"leaf": str, "rows": amount, "share": percent}
    printed |= dict.fromkeys([figure, "low", "high"], written)
    if not (has_new_rows and tree.describes_rows):  # beside those there is no room for these
        printed |= {"running_share": percent, "running_positives": percent, "probability": "{:.3f}".format}
    printed |= {"new_rows": amount, "new_share": percent, f"new_{figure}": written, "moved": str}
    printed["prediction"] = written if tree.is_regression else printable
    if tree.is_regression and not has_new_rows:
        printed |= {"typical_error": measured, "range_low": written, "range_high": written}
    if tree.is_regression and tree.knows_impurity and not has_new_rows:
        table.notes.append(
            f"Low and high bound the leaf's mean. Single rows vary more: about {_MOST:.0%} lie in its range, "
            "and the typical error is the root of their mean squared error."
        )
    table.printed = {name: write for name, write in printed.items() if name in table[0]}
    if tree.sampling.group_name is not None:
        table.notes.append(
            f"The intervals allow for the rows of one {printable(tree.sampling.group_name)} being alike."
        )
    table.notes += prediction_notes(tree)
