"""Accuracy against size: how a tree does on its own rows and on unseen ones, as it is pruned back to its root."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say, speaking
from .._support.messages import DataNotice
from .._support.wording import counted
from ..estimator import TreeClassifier
from ..evaluation import deal
from ..information import TIE
from ..inputs.columns import MISSING
from ..inputs.target import class_positions, to_labels
from ..pruning.cost_complexity import pruning_path, weakest_links
from ..training import Validation
from ..tree import Tree
from .canvas import BLUE, GREY, ORANGE, axes, label_axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LINEAR = 20  # more leaves than this go on a logarithmic axis, since the best tree is usually among the smallest
_MOST_MARKED = 40


def pruning_curve(
    model: TreeClassifier,
    X: Any,
    y: Any,
    folds: int = 10,
    *,
    test: tuple[Any, Any] | None = None,
    ax: "Axes | None" = None,
    lang: str | None = None,
) -> "Axes":
    """Grow an unpruned copy of the model, and plot the accuracy of each subtree that weakest-link pruning leaves.

    The unseen rows are `test=(X, y)`, or else those of cross-validation. If the model is fitted, its size is marked.
    """
    if not isinstance(model, TreeClassifier):
        raise TypeError("pruning_curve takes a model first, one of id3tree's: pruning_curve(ID3Classifier(), X, y)")
    unpruned = model.unfitted_copy().set_params(pruning=None, ccp_alpha=0.0, max_leaf_nodes=None).fit(X, y)
    tree, path = unpruned.tree_, pruning_path(unpruned.tree_.root)
    alphas, sizes = path.ccp_alphas, path.n_leaves
    # Each subtree is best over a range of alphas. As Breiman does, let the geometric middle of the range stand for it.
    alphas = np.append(np.sqrt(alphas[:-1] * alphas[1:]), np.inf)
    if sizes[0] < tree.n_leaves:  # even an alpha of 0 cuts the splits that mend no error
        alphas, sizes = np.append(-np.inf, alphas), np.append(tree.n_leaves, sizes)
    own = _accuracies(tree, _routed(unpruned, X, y), alphas)
    if test is None:
        unseen = _cross_validated(unpruned, X, y, folds, alphas)
    else:
        unseen = _accuracies(tree, _routed(unpruned, *test), alphas)

    ax = axes(ax)
    with speaking(lang):
        unseen_name = say("plot.cross_validated", n=folds) if test is None else say("plot.test_rows")
        _draw(ax, sizes, own, unseen, unseen_name, model.get_n_leaves() if "tree_" in vars(model) else None)
    return ax


def _routed(model: TreeClassifier, X: Any, y: Any) -> Validation:
    leaves = model.apply(X)
    labels = to_labels(y, len(leaves))
    if not labels.values:
        raise ValueError("no test row has a label")
    return Validation(leaves, class_positions(labels, model.classes_), (labels.codes != MISSING).astype(float))


def _accuracies(tree: Tree, rows: Validation, alphas: Array) -> Array:
    """At each alpha, the errors are those of the root as a leaf, less what each split that is still there saves."""
    errors, links = rows.errors(tree), {link.origin: link.alpha for link in weakest_links(tree.root)}
    cut_at, saved = np.full(len(errors), np.inf), np.zeros(len(errors))
    for node, parent in zip(tree.nodes, tree.parents):
        cut_at[node.number] = min(links.get(node.origin, np.inf), cut_at[parent.number])  # it goes when its parent does
        if node.split:
            saved[node.number] = errors[node.number] - sum(errors[child] for child in node.children)
    order = cut_at.argsort()
    lost = np.append(0, saved[order].cumsum())[cut_at[order].searchsorted(alphas + TIE, "right")]
    accuracies: Array = 1 - (errors[0] - saved.sum() + lost) / rows.weights.sum()
    return accuracies


def _cross_validated(model: TreeClassifier, X: Any, y: Any, folds: int, alphas: Array) -> Array:
    """Each fold's tree is pruned at the same alphas. A row is held out by giving it no weight."""
    classes = to_labels(y).codes
    labelled = (classes != MISSING).nonzero()[0]
    fold_of = deal(classes[labelled], folds)
    right = np.zeros(len(alphas))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DataNotice)  # fitting on all the rows has given them once
        for fold in range(folds):
            held = np.zeros(len(classes), bool)
            held[labelled[fold_of == fold]] = True
            fitted = model.unfitted_copy().fit(X, y, sample_weight=~held)
            rows = Validation(fitted.apply(X), classes, held.astype(float))
            right += _accuracies(fitted.tree_, rows, alphas) * held.sum()
    return right / len(labelled)


def _draw(ax: "Axes", sizes: Array, own: Array, unseen: Array, unseen_name: str, model_size: int | None) -> None:
    from matplotlib import ticker

    marker_size = 4 if len(sizes) <= _MOST_MARKED else 0
    best = len(unseen) - 1 - int((unseen[::-1] >= unseen.max() - TIE).argmax())  # the smallest of any that tie
    best_name = say("plot.best_size", leaves=counted(sizes.item(best), "leaf"), accuracy=f"{unseen[best]:.1%}")
    entries = [
        (ax.plot(sizes, own, "o-", color=ORANGE, markersize=marker_size)[0], say("plot.training_rows")),
        (ax.plot(sizes, unseen, "s-", color=BLUE, markersize=marker_size)[0], unseen_name),
        (ax.plot(sizes[best], unseen[best], "o", color="black", markersize=11, fillstyle="none")[0], best_name),
    ]
    if model_size:
        name = say("plot.model_size", leaves=counted(model_size, "leaf"))
        entries.append((ax.axvline(model_size, color=GREY, linestyle=":"), name))
    if sizes[0] > _MOST_LINEAR:
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if sizes[0] < 2000 else (1,)))
        ax.xaxis.set_minor_formatter(ticker.NullFormatter())
        ax.xaxis.set_major_formatter("{x:,.0f}")
    else:
        ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    ax.grid(axis="y", alpha=0.3)
    label_axes(ax, say("plot.leaves"), say("plot.accuracy"))
    legend(ax, entries, loc="best")
