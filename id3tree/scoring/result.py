"""The result of an evaluation: its figures, and how they print."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.numbers import counted
from .._support.text import printable, shortened
from .._support.text_tables import text_table
from ..export.records import Records, measured
from ..inputs.frame import Name

_MOST_IN_MATRIX = 10  # classes
_MOST_LISTED = 30
_MOST_MISTAKES = 10


@dataclass(eq=False)
class Fold:
    """One tree's answers on the rows that it did not see."""

    rows: Array  # their positions in the user's table
    actual: Array  # each row's class, as a position in the classes; or its number
    predicted: Array
    probabilities: Array  # (rows, classes)
    leaves: int
    depth: int
    tested: list[Name]  # the tree's features, the root's first


@dataclass(repr=False, eq=False)
class Evaluation:
    """How a model did on rows that it had not seen. Only `cost` is weighted: every other figure counts rows."""

    method: str
    classes: Array  # empty if the target is numbers
    folds: list[Fold]
    n_rows: int  # in the user's table, tested or not
    usual: Any  # the guess that needs no tree: the commonest class's position, or the mean
    positive_at: int | None = None  # a position in `classes`
    costs: Array | None = None  # (classes,): of a mistake on each, if the model has class weights
    later: "Evaluation | None" = None  # the same model with folds in time order, if its trees test a date
    leaf_table: Records | None = None  # of a fitted model, then and now

    # For any target.

    @property
    def predictions(self) -> Array:
        """Each row's, from the fold that did not train on it. A row that none tested has None, or NaN for a number."""
        if not len(self.classes):
            return self._by_row("predicted")
        positions = np.nan_to_num(self._by_row("predicted"), nan=-1).astype(int)
        classes = self.classes if positions.min() >= 0 else np.array([*self.classes.tolist(), None], object)
        return np.asarray(classes[positions])

    @property
    def roots(self) -> dict[Name, int]:
        """How many folds each feature was the root of, the most first."""
        return dict(Counter(fold.tested[0] for fold in self.folds if fold.tested).most_common())

    @property
    def leaves(self) -> float:
        return float(np.mean([fold.leaves for fold in self.folds]))

    @property
    def depth(self) -> float:
        return float(np.mean([fold.depth for fold in self.folds]))

    def _joined(self, field: str) -> Array:
        return np.concatenate([getattr(fold, field) for fold in self.folds])

    def _by_row(self, field: str) -> Array:
        values = self._joined(field)
        in_place = np.full((self.n_rows, *values.shape[1:]), np.nan)
        in_place[self._joined("rows")] = values
        return in_place

    # For numbers.

    @property
    def rmse(self) -> float:
        """The root of the mean squared error."""
        return float(np.sqrt(np.mean(self._errors**2)))

    @property
    def mae(self) -> float:
        """The mean absolute error."""
        return float(np.abs(self._errors).mean())

    @property
    def r2(self) -> float:
        """The share of the tested rows' variance that the predictions explain; NaN if they have none."""
        return 1 - self.rmse**2 / (float(self._joined("actual").var()) or np.nan)

    @property
    def _errors(self) -> Array:
        if len(self.classes):
            raise AttributeError("this model predicts classes, so read accuracy and not r2, rmse or mae")
        return np.asarray(self._joined("predicted") - self._joined("actual"))

    # For classes.

    @property
    def positive(self) -> object:
        return None if self.positive_at is None else self.classes.tolist()[self.positive_at]

    @property
    def probabilities(self) -> Array:
        """(rows, classes), from the same folds as `predictions`. A row that none tested has NaN."""
        return self._by_row("probabilities")

    @cached_property
    def confusion(self) -> Array:
        """(actual class, predicted class): rows."""
        if not (n := len(self.classes)):
            raise AttributeError("this model predicts numbers, so read r2, rmse or mae")
        return np.bincount(self._joined("actual") * n + self._joined("predicted"), minlength=n * n).reshape(n, n)

    @property
    def fold_accuracies(self) -> Array:
        return np.array([np.mean(fold.actual == fold.predicted) for fold in self.folds])

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def spread(self) -> float:
        """The standard deviation of the folds' accuracies or, for a test set, the standard error of its accuracy."""
        if len(self.folds) > 1:
            return float(self.fold_accuracies.std(ddof=1))
        return float(np.sqrt(self.accuracy * (1 - self.accuracy) / self.confusion.sum()))

    @property
    def baseline(self) -> float:
        """The accuracy of always predicting the commonest class."""
        return float(self.confusion[self.usual].sum() / self.confusion.sum())

    @property
    def cost(self) -> float | None:
        """The mean cost for each row, where a mistake costs the weight of the row's true class."""
        return None if self.costs is None else self._cost_of(self._joined("predicted"))

    def _cost_of(self, predicted: Array | int) -> float:
        actual = self._joined("actual")
        return float(np.mean(np.asarray(self.costs)[actual] * (actual != predicted)))

    @property
    def precision(self) -> Any:
        """For each class, the share of its predictions that were right; NaN if there were none."""
        return self.confusion.diagonal() / np.where(self.confusion.any(axis=0), self.confusion.sum(axis=0), np.nan)

    @property
    def recall(self) -> Any:
        """For each class, the share of its rows that were found; NaN if there were none."""
        return self.confusion.diagonal() / np.where(self.confusion.any(axis=1), self.confusion.sum(axis=1), np.nan)

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that have rows."""
        return float(np.nanmean(self.recall))

    @cached_property
    def auc(self) -> float:
        """The area under the ROC curve."""
        return self._mean_over_folds(area_under_curve)

    @cached_property
    def average_precision(self) -> float:
        return self._mean_over_folds(average_precision)

    @cached_property
    def brier(self) -> float:
        """The mean squared error of the positive class's probability; with no positive class, summed over all."""
        truth = self._joined("actual")[:, None] == np.arange(len(self.confusion))
        errors = (self._joined("probabilities") - truth) ** 2
        return float(np.mean(errors.sum(axis=1) if self.positive_at is None else errors[:, self.positive_at]))

    def _mean_over_folds(self, measure: Callable[[Array, Array], float]) -> float:
        """Each fold is measured alone, and only if it has rows on both sides. NaN if none has.

        Pooling the folds would mislead. Holding out a positive row lowers the probability that its own tree gives to
        that class, so with one row in each fold, a tree that knows nothing would get an AUC of 0.
        """
        means = []
        for label in range(len(self.confusion)) if self.positive_at is None else [self.positive_at]:
            pairs = [(fold.actual == label, fold.probabilities[:, label]) for fold in self.folds]
            if figures := [measure(*pair) for pair in pairs if pair[0].any() and not pair[0].all()]:
                means.append(np.mean(figures))
        return float(np.mean(means)) if means else np.nan

    # In print.

    def __repr__(self) -> str:
        heading = f"{self.method}, {counted(len(self._joined('rows')), 'row')}"
        if len(self.classes):
            names = [shortened(printable(label), 40) for label in self.classes.tolist()]
            lines = [*self._accuracy_lines(names), *self._tree_lines(), "", *self._probability_lines(names)]
            tables = [self._mistakes(names), self._by_class(names)]
        else:
            lines = [*self._error_lines(), *self._tree_lines()]
            tables = []
        if self.leaf_table:
            tables.append(repr(self.leaf_table))
        return "\n\n".join(["\n".join([heading, *lines]), *tables])

    def _accuracy_lines(self, names: list[str]) -> list[str]:
        spread = "standard deviation over folds" if len(self.folds) > 1 else "standard error"
        lines = [
            f"Accuracy   {self.accuracy:.3f} ± {self.spread:.3f} ({spread})",
            f"Baseline   {self.baseline:.3f} (always the majority class)",
        ]
        if later := self.later:
            scores = f"accuracy {later.accuracy:.3f}, baseline {later.baseline:.3f}, AUC {_figure(later.auc)}"
            lines.append(f"Later rows {scores} ({later.method})")
        if self.costs is not None:
            always = [self._cost_of(label) for label in range(len(names))]
            beside = f"{min(always):.3f} for always predicting {names[int(np.argmin(always))]}"
            if len(names) == 2 and (at := self.positive_at) is not None:
                beside = f"{always[1 - at]:.3f} for flagging nobody as {names[at]}, {always[at]:.3f} for everybody"
            lines.append(f"Cost       {self.cost:.3f} per row ({beside})")
        return lines

    def _error_lines(self) -> list[str]:
        off_mean = np.abs(self.usual - self._joined("actual"))
        lines = [
            f"R²         {_figure(self.r2)} (1 is perfect, and 0 is no better than the mean)",
            f"RMSE       {measured(self.rmse)} ({measured(np.sqrt(np.mean(off_mean**2)))} for predicting the mean)",
            f"MAE        {measured(self.mae)} ({measured(off_mean.mean())} for predicting the mean)",
        ]
        if later := self.later:
            lines.append(f"Later rows R² {_figure(later.r2)}, RMSE {measured(later.rmse)} ({later.method})")
        return lines

    def _tree_lines(self) -> list[str]:
        size = f"{counted(round(self.leaves, 1), 'leaf', 'leaves')}, depth {round(self.depth, 1):g}"
        if len(self.folds) == 1:
            return [f"Tree size  {size}"]
        roots = [f"{shortened(printable(name), 40)} in {counted(n, 'fold')}" for name, n in self.roots.items()]
        if unsplit := len(self.folds) - sum(self.roots.values()):
            roots.append(f"no split in {counted(unsplit, 'fold')}")
        return [f"Tree size  {size} (mean over folds)", f"Root       {', '.join(roots)}"]

    def _probability_lines(self, names: list[str]) -> list[str]:
        scope = "mean over the classes" if self.positive_at is None else f"positive class: {names[self.positive_at]}"
        if np.isnan(self.auc):
            scope = "it compares rows of two classes within one set of test rows, and no set has both"
        brier = "lower is better" if self.costs is None else "it is higher because the probabilities are weighted"
        return [
            f"Balanced accuracy  {self.balanced_accuracy:.3f} (mean recall)",
            f"AUC                {_figure(self.auc)} ({scope})",
            f"Average precision  {_figure(self.average_precision)}",
            f"Brier score        {self.brier:.3f} ({brier})",
        ]

    def _mistakes(self, names: list[str]) -> str:
        if len(names) <= _MOST_IN_MATRIX:
            rows = [[name, *map(str, row)] for name, row in zip(names, self.confusion.tolist())]
            return "Confusion matrix\n" + text_table([["actual \\ predicted", *names], *rows])
        cells = sorted((-self.confusion[a, p], a, p) for a, p in zip(*self.confusion.nonzero()) if a != p)
        rows = [[names[actual], names[predicted], str(-n)] for n, actual, predicted in cells[:_MOST_MISTAKES]]
        return "Commonest mistakes\n" + text_table([["actual", "predicted", "rows"], *rows]) if rows else "No mistakes"

    def _by_class(self, names: list[str]) -> str:
        rows = self.confusion.sum(axis=1)
        precision = self.precision
        recall = self.recall
        listed = sorted((-rows).argsort(kind="stable")[:_MOST_LISTED].tolist())
        cells = [[names[at], _figure(precision[at]), _figure(recall[at]), str(rows[at])] for at in listed]
        left_out = len(names) - len(listed)
        more = f"\nand {counted(left_out, 'smaller class', 'smaller classes')}" if left_out else ""
        return text_table([["class", "precision", "recall", "rows"], *cells]) + more


def _figure(share: float) -> str:
    return "-" if np.isnan(share) else f"{share:.3f}"


def area_under_curve(is_positive: Array, scores: Array) -> float:
    """The chance that a random positive row scores above a random negative one, a tie counting half."""
    positives, negatives = _by_score(is_positive, scores)
    beaten = negatives.sum() - negatives.cumsum() + negatives / 2
    return float(positives @ beaten / (positives.sum() * negatives.sum()))


def average_precision(is_positive: Array, scores: Array) -> float:
    """The mean, over the positive rows, of the precision among all the rows that score at least as high."""
    positives, negatives = _by_score(is_positive, scores)
    return float(positives @ (positives.cumsum() / (positives + negatives).cumsum()) / positives.sum())


def _by_score(is_positive: Array, scores: Array) -> tuple[Array, Array]:
    """The positive and the negative rows at each distinct score, highest first."""
    rank = np.unique(-scores, return_inverse=True)[1]
    return np.bincount(rank, is_positive), np.bincount(rank, ~is_positive)
