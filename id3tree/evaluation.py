"""How well a model does on rows that it was not trained on."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from ._support.arrays import Array
from ._support.messages import progress
from ._support.wording import counted, printable, text_table
from .estimator import TreeClassifier
from .inputs.columns import MISSING, Coded
from .inputs.frame import Frame, to_source
from .inputs.table import check_not_empty
from .inputs.target import class_array, class_positions, to_classes, to_labels


@dataclass(repr=False, eq=False)
class Evaluation:
    method: str
    classes: Array
    confusion: Array  # (actual class, predicted class): rows
    fold_accuracies: Array
    baseline: float  # the accuracy of always predicting the training rows' commonest class
    leaves: float  # these two are means over the folds
    depth: float

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def spread(self) -> float:
        """The standard deviation of the folds' accuracies or, for a test set, the standard error of its accuracy."""
        if len(self.fold_accuracies) > 1:
            return float(self.fold_accuracies.std(ddof=1))
        return float(np.sqrt(self.accuracy * (1 - self.accuracy) / self.confusion.sum()))

    @property
    def precision(self) -> Array:
        """For each class, the share of its predictions that were right; NaN if there were none."""
        return self._right_among(self.confusion.sum(axis=0))

    @property
    def recall(self) -> Array:
        """For each class, the share of its rows that were found; NaN if there were none."""
        return self._right_among(self.confusion.sum(axis=1))

    def _right_among(self, totals: Array) -> Array:
        shares: Array = self.confusion.diagonal() / np.where(totals > 0, totals, np.nan)
        return shares

    def __repr__(self) -> str:
        names, folded = [printable(label) for label in self.classes.tolist()], len(self.fold_accuracies) > 1
        matrix = [["actual \\ predicted", *names]]
        matrix += [[name, *map(str, row)] for name, row in zip(names, self.confusion.tolist())]
        by_class = [["class", "precision", "recall", "rows"]]
        for name, *shares, rows in zip(names, self.precision, self.recall, self.confusion.sum(axis=1)):
            by_class.append([name, *("-" if np.isnan(share) else f"{share:.3f}" for share in shares), str(rows)])
        spread = "standard deviation over folds" if folded else "standard error"
        return "\n".join(
            [
                f"{self.method}, {counted(self.confusion.sum(), 'row')}",
                f"Accuracy   {self.accuracy:.3f} ± {self.spread:.3f} ({spread})",
                f"Baseline   {self.baseline:.3f} (always the majority class)",
                f"Tree size  {counted(round(self.leaves, 1), 'leaf', 'leaves')}, depth {round(self.depth, 1):g}"
                + " (mean over folds)" * folded,
                f"\nConfusion matrix\n{text_table(matrix)}\n\n{text_table(by_class)}",
            ]
        )


def evaluate(
    model: TreeClassifier, X: Any, y: Any, folds: int = 10, *, test: tuple[Any, Any] | None = None, seed: int = 0
) -> Evaluation:
    """Score copies of `model` by stratified cross-validation or, given `test=(X, y)`, on those rows."""
    if not isinstance(model, TreeClassifier):
        raise TypeError("evaluate takes a model first: evaluate(C45Classifier(), X, y)")
    source = to_source(X)
    check_not_empty(source)
    labels = to_labels(y, source.n_rows)
    classes = to_classes(labels)
    if test is not None:
        predicted = (fitted := model._unfitted_copy().fit(X, y)).predict(test[0])
        classes, actual = _with_new_classes(classes, to_labels(test[1], len(predicted)))
        return _summarise("Test set", classes, [_trial(fitted, predicted, actual, labels.codes, classes)])

    labelled = (labels.codes != MISSING).nonzero()[0]
    if not isinstance(folds, Integral) or not 2 <= folds <= len(labelled):
        raise ValueError(f"folds must be a whole number from 2 to the number of rows ({len(labelled)}), not {folds!r}")
    # Identifiers are judged on the whole table, and blanked: in a fold, a row counter has gaps and would pass for data.
    features, blank = model._prepare(X, y, None)[0].features, np.zeros(source.n_rows)
    frame = Frame({f.name: blank if f.identifier else source.column(at) for at, f in enumerate(features)}, len(blank))
    # Shuffled, then sorted by class, then dealt out like cards: every fold gets its share of each class.
    order = np.random.default_rng(seed).permutation(labelled)
    order = order[labels.codes[order].argsort(kind="stable")]
    trials = []
    with progress(f"fold {{}} of {folds}") as report:
        for fold in range(folds):
            report(fold + 1)
            held, train = order[fold::folds], np.delete(order, slice(fold, None, folds))
            fitted = model._unfitted_copy().set_params(identifiers="keep").fit(frame[train], labels[train])
            trials.append(_trial(fitted, fitted.predict(frame[held]), labels.codes[held], labels.codes[train], classes))
    return _summarise(f"{folds}-fold stratified cross-validation", classes, trials)


Trial = tuple[Array, Array, int, int, int]  # actual and predicted classes, the baseline's hits, leaves, depth


def _with_new_classes(classes: Array, labels: Coded) -> tuple[Array, Array]:
    """The classes followed by any that only the test rows have, and each test row's position among them."""
    positions = class_positions(Coded(np.arange(len(labels.values)), labels.values), classes)
    classes = class_array(classes.tolist() + [label for label, at in zip(labels.values, positions) if at == MISSING])
    return classes, class_positions(labels, classes)


def _trial(model: TreeClassifier, predicted: Array, actual: Array, trained_on: Array, classes: Array) -> Trial:
    known = actual != MISSING
    if not known.any():
        raise ValueError("no test row has a label")
    hits = np.count_nonzero(actual == np.bincount(trained_on + 1)[1:].argmax())
    guesses = class_positions(to_labels(predicted), classes)
    return actual[known], guesses[known], int(hits), model.get_n_leaves(), model.get_depth()


def _summarise(method: str, classes: Array, trials: list[Trial]) -> Evaluation:
    actual, predicted, hits, leaves, depths = zip(*trials)
    n = len(classes)
    confusion = np.bincount(np.concatenate(actual) * n + np.concatenate(predicted), minlength=n * n).reshape(n, n)
    accuracies = np.array([np.mean(a == p) for a, p in zip(actual, predicted)])
    baseline = sum(hits) / int(confusion.sum())
    return Evaluation(method, classes, confusion, accuracies, baseline, float(np.mean(leaves)), float(np.mean(depths)))
