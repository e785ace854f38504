"""The result of an evaluation: its figures, and how they print."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._support.arrays import Array
from .._support.wording import counted, printable, shortened, text_table

_MOST_IN_MATRIX = 10  # classes
_MOST_LISTED = 30
_MOST_MISTAKES = 10


@dataclass(eq=False)
class Fold:
    """One tree's answers on the rows that it did not see."""

    actual: Array
    predicted: Array
    probabilities: Array  # (rows, classes)
    commonest: int  # the majority class of its training rows
    leaves: int
    depth: int


@dataclass(repr=False, eq=False)
class Evaluation:
    """Every figure counts rows, whatever weights the model was trained with."""

    method: str
    classes: Array
    folds: list[Fold]
    positive_at: int | None  # a position in `classes`
    weighted: bool  # whether the model has class weights, which its probabilities reflect

    @property
    def positive(self) -> object:
        return None if self.positive_at is None else self.classes.tolist()[self.positive_at]

    @cached_property
    def confusion(self) -> Array:
        """(actual class, predicted class): rows."""
        n = len(self.classes)
        cells = np.concatenate([fold.actual * n + fold.predicted for fold in self.folds])
        return np.bincount(cells, minlength=n * n).reshape(n, n)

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
        """The accuracy of always predicting the training rows' commonest class."""
        return float(sum(np.count_nonzero(fold.actual == fold.commonest) for fold in self.folds) / self.confusion.sum())

    @property
    def leaves(self) -> float:
        return float(np.mean([fold.leaves for fold in self.folds]))

    @property
    def depth(self) -> float:
        return float(np.mean([fold.depth for fold in self.folds]))

    @property
    def precision(self) -> Array:
        """For each class, the share of its predictions that were right; NaN if there were none."""
        return self._right_among(self.confusion.sum(axis=0))

    @property
    def recall(self) -> Array:
        """For each class, the share of its rows that were found; NaN if there were none."""
        return self._right_among(self.confusion.sum(axis=1))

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
        actual, shares = self._all_rows()
        errors = (shares - (actual[:, None] == np.arange(len(self.classes)))) ** 2
        return float(np.mean(errors.sum(axis=1) if self.positive_at is None else errors[:, self.positive_at]))

    def _right_among(self, totals: Array) -> Array:
        shares: Array = self.confusion.diagonal() / np.where(totals > 0, totals, np.nan)
        return shares

    def _all_rows(self) -> tuple[Array, Array]:
        return np.concatenate([f.actual for f in self.folds]), np.concatenate([f.probabilities for f in self.folds])

    def _mean_over_folds(self, measure: Callable[[Array, Array], float]) -> float:
        """Different trees' probabilities do not rank against each other, so each fold is measured alone.

        Only if no fold has rows on both sides, as with one row in each, are the folds pooled.
        """
        means = []
        for label in range(len(self.classes)) if self.positive_at is None else [self.positive_at]:
            for parts in ([(fold.actual, fold.probabilities) for fold in self.folds], None):
                pairs = [(actual == label, shares[:, label]) for actual, shares in parts or [self._all_rows()]]
                if figures := [measure(*pair) for pair in pairs if pair[0].any() and not pair[0].all()]:
                    means.append(np.mean(figures))
                    break
        return float(np.mean(means)) if means else np.nan

    def __repr__(self) -> str:
        folded, names = len(self.folds) > 1, [shortened(printable(label), 40) for label in self.classes.tolist()]
        scope = "mean over the classes" if self.positive_at is None else f"positive class: {names[self.positive_at]}"
        size = f"{counted(round(self.leaves, 1), 'leaf', 'leaves')}, depth {round(self.depth, 1):g}"
        spread, mean = ("standard deviation over folds", " (mean over folds)") if folded else ("standard error", "")
        lines = [
            f"{self.method}, {counted(self.confusion.sum(), 'row')}",
            f"Accuracy   {self.accuracy:.3f} ± {self.spread:.3f} ({spread})",
            f"Baseline   {self.baseline:.3f} (always the majority class)",
            f"Tree size  {size}{mean}",
            "",
            f"Balanced accuracy  {self.balanced_accuracy:.3f} (mean recall)",
            f"AUC                {_figure(self.auc)} ({scope})",
            f"Average precision  {_figure(self.average_precision)}",
            f"Brier score        {self.brier:.3f} (lower is better)",
        ]
        if self.weighted:
            lines.append("With class weights, the probabilities are weighted, which raises the Brier score.")
        return "\n\n".join(["\n".join(lines), self._mistakes(names), self._by_class(names)])

    def _mistakes(self, names: list[str]) -> str:
        if len(names) <= _MOST_IN_MATRIX:
            rows = [[name, *map(str, row)] for name, row in zip(names, self.confusion.tolist())]
            return "Confusion matrix\n" + text_table([["actual \\ predicted", *names], *rows])
        cells = sorted((-self.confusion[a, p], a, p) for a, p in zip(*self.confusion.nonzero()) if a != p)
        rows = [[names[actual], names[predicted], str(-n)] for n, actual, predicted in cells[:_MOST_MISTAKES]]
        return "Commonest mistakes\n" + text_table([["actual", "predicted", "rows"], *rows]) if rows else "No mistakes"

    def _by_class(self, names: list[str]) -> str:
        rows, precision, recall = self.confusion.sum(axis=1), self.precision, self.recall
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
