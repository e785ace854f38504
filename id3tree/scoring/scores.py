"""What each fold's tree answered, and the figures that follow from that."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._support.arrays import Array
from ..information import TIE
from ..inputs.columns import MISSING
from ..inputs.frame import Name
from . import formulas
from .chance import Luck
from .estimates import CHANCE


@dataclass(eq=False)
class Fold:
    """One tree's answers on the rows that it did not see."""

    rows: Array  # their positions in the user's table
    actual: Array  # each row's class, as a position in the classes; or its number
    weights: Array | None  # their sample weights
    predicted: Array
    probabilities: Array  # (rows, classes)
    usual: float  # the guess that needs no tree: the commonest class's position, or the mean
    mean_answer: Array  # the tree's mean probability of each class over its training rows; or (1,), their mean
    leaves: int
    depth: int
    tested: list[Name]  # the tree's features, the root's first
    found_nothing: bool  # whether it found no pattern beyond chance
    extra_errors: Array | None = None  # (rows, features): the rise in squared error when that column is shuffled


@dataclass(repr=False, eq=False)
class Scores:
    """How a model did on rows that it had not seen. With sample weights, every figure but `confusion` is weighted."""

    method: str
    classes: Array  # empty if the target is numbers
    folds: list[Fold]
    n_rows: int  # in the user's table, tested or not
    positive_at: int | None = None  # a position in `classes`
    costs: Array | None = None  # (classes,): of a mistake on each, if the model has class weights or a cut-off
    class_weights: Array | None = None  # (classes,), if any have gone into the probabilities
    follows_time: bool = False  # whether each fold, and its baseline, knew only earlier rows
    independent_rows: float | None = None  # that a test set is worth
    weights_are_counts: bool = True
    groups: Array | None = None  # of the tested rows, if they are known; MISSING for a row that stands alone
    design_effect: float = 1.0  # of a test set, which is taken to come in such groups as the training rows did

    # The tested rows, fold after fold.

    @cached_property
    def actual(self) -> Array:
        return self.joined("actual")

    @cached_property
    def predicted(self) -> Array:
        return self.joined("predicted")

    @cached_property
    def usual(self) -> Array:
        """What the baseline predicts."""
        return np.repeat([fold.usual for fold in self.folds], [len(fold.rows) for fold in self.folds])

    @cached_property
    def weights(self) -> Array | None:
        return None if self.folds[0].weights is None else self.joined("weights")

    def joined(self, field: str) -> Array:
        return np.concatenate([getattr(fold, field) for fold in self.folds])

    def _mean(self, values: Array) -> float:
        return float(np.average(values, weights=self.weights))

    def _by_row(self, field: str) -> Array:
        values = self.joined(field)
        in_place = np.full((self.n_rows, *values.shape[1:]), np.nan)
        in_place[self.joined("rows")] = values
        return in_place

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
    def baseline(self) -> float:
        """The accuracy of always predicting the commonest class, or the R² of always predicting the mean."""
        if len(self.classes):
            return self._mean(self.actual == self.usual)
        return formulas.r_squared(self.actual, self.usual, self.weights)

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

    # The squared error, of the numbers or of the probabilities. Accuracy would be blind to a rare class.

    @cached_property
    def skill(self) -> float:
        """The share of the squared error that the trees remove: R², or for classes the Brier skill score."""
        errors = formulas.squared_errors(self._answers, self.actual, np.arange(len(self.actual)))
        return 1 - self._mean(self.as_skill(errors))

    def as_skill(self, errors: Array) -> Array:
        """Scale the rows' squared errors so that the best constant answer has a mean of 1. NaN if that has no error.

        Under class weights the probabilities are weighted, so the rows must be too.
        """
        costs = np.ones(len(self.actual)) if self.class_weights is None else self.class_weights[self.actual]
        weights = costs * self.luck.weights
        if not weights.any() or np.ptp(self.actual[weights > 0]) == 0:
            return errors * np.nan
        if len(self.classes):
            variance = 1 - np.square(np.bincount(self.actual, weights) / weights.sum()).sum()
        else:
            variance = formulas.variance(self.actual, weights)
        return np.asarray(errors * (costs / self._mean(costs) / variance))

    @property
    def _answers(self) -> Array:
        return self.joined("probabilities") if len(self.classes) else self.predicted

    @property
    def weighs_classes(self) -> bool:
        return self.class_weights is not None

    # Whether it is more than chance.

    @cached_property
    def luck(self) -> Luck:
        groups = self.joined("rows")  # a row that several folds test is still one row
        if self.groups is not None:
            groups = np.where(self.groups == MISSING, groups, self.n_rows + self.groups.astype(np.intp))
        weights = np.ones(len(groups)) if self.weights is None else self.weights
        are_counts = self.weights_are_counts and self.groups is None
        return Luck(weights, are_counts, groups, self.design_effect, shares_rows=len(self.folds) > 1)

    @property
    def can_show_pattern(self) -> bool:
        """Rows that all have one class or one number cannot."""
        return bool(np.ptp(self.actual))

    @cached_property
    def shows_pattern(self) -> bool:
        """Whether the answers go with the truth by more than chance would.

        An unpruned tree may have found a real pattern and still err more than the baseline, so the error cannot tell.
        Each answer is measured from its own tree's mean, which would otherwise differ with the rows held out.
        """
        if not (self.can_show_pattern and self.roots):
            return False
        mean_answers = np.repeat([fold.mean_answer for fold in self.folds], [len(fold.rows) for fold in self.folds], 0)
        answers = self._answers.reshape(mean_answers.shape) - mean_answers
        truth = self.actual[:, None]
        if len(self.classes):
            return self.luck.go_together(answers, truth == np.arange(len(self.classes)), CHANCE / 2)

        # A few huge numbers can drown a pattern among the rest, so try again with both sides evened out. The answers
        # are not ranked, since ranks would magnify the small differences between the trees' means.
        evened = np.sign(answers) * np.sqrt(np.abs(answers)), formulas.ranks(self.actual, self.weights)[:, None]
        return self.luck.go_together(answers, truth, CHANCE / 2) or self.luck.go_together(*evened, CHANCE / 2)

    @cached_property
    def against_baseline(self) -> str:
        """Either "better", "worse" or, within chance, the "same": row by row, in mistakes, cost or squared error.

        "better" needs a pattern too. When the commonest class changes over time, even guessing beats the baseline.
        """
        usual = self.usual
        if self.costs is not None:
            usual = np.array(min(range(len(self.classes)), key=self.cost_of))
        of_baseline = self._losses(usual)
        saved = of_baseline - self._losses(self.predicted)
        saved[np.abs(saved) <= TIE * of_baseline] = 0  # two ways to work out one mean differ by round-off
        if self.luck.is_beyond_chance(saved, CHANCE / 2) and self.shows_pattern:
            return "better"
        return "worse" if self.luck.is_beyond_chance(-saved, CHANCE / 2) else "same"

    def _losses(self, predicted: Array | int) -> Array:
        if not len(self.classes):
            return np.asarray(np.square(predicted - self.actual))
        return np.asarray((self.actual != predicted) * (1.0 if self.costs is None else self.costs[self.actual]))

    # For numbers.

    @property
    def rmse(self) -> float:
        """The root of the mean squared error."""
        return self.rmse_of(self._numbers)

    @property
    def mae(self) -> float:
        """The mean absolute error."""
        return self.mae_of(self._numbers)

    @property
    def r2(self) -> float:
        """The share of the tested rows' variance that the predictions explain; NaN if they have none."""
        return formulas.r_squared(self.actual, self._numbers, self.weights)

    def rmse_of(self, predicted: Array) -> float:
        return float(np.sqrt(formulas.mean_squared_error(self.actual, predicted, self.weights)))

    def mae_of(self, predicted: Array) -> float:
        return self._mean(np.abs(predicted - self.actual))

    @property
    def _numbers(self) -> Array:
        if len(self.classes):
            raise AttributeError("this model predicts classes, so read accuracy and not r2, rmse or mae")
        return self.predicted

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
        return self._confusion(None)

    @cached_property
    def weighted_confusion(self) -> Array:
        """The same, in sample weight."""
        return self._confusion(self.weights)

    def _confusion(self, weights: Array | None) -> Array:
        n = len(self.classes)
        if not n:
            raise AttributeError("this model predicts numbers, so read r2, rmse or mae")
        return np.bincount(self.actual * n + self.predicted, weights, n * n).reshape(n, n)

    @property
    def fold_accuracies(self) -> Array:
        return np.array([np.average(fold.actual == fold.predicted, weights=fold.weights) for fold in self.folds])

    @property
    def accuracy(self) -> float:
        return float(self.weighted_confusion.trace() / self.weighted_confusion.sum())

    @property
    def spread(self) -> float:
        """The standard deviation of the folds' accuracies or, for a test set, the standard error of its accuracy."""
        if len(self.folds) > 1:
            return float(self.fold_accuracies.std(ddof=1))
        return float(np.sqrt(self.accuracy * (1 - self.accuracy) / (self.independent_rows or len(self.actual))))

    @property
    def cost(self) -> float | None:
        """The mean cost for each row, where a mistake costs what the row's true class does."""
        return None if self.costs is None else self.cost_of(self.predicted)

    def cost_of(self, predicted: Array | int) -> float:
        return self._mean(self._losses(predicted))

    @property
    def precision(self) -> Any:
        """For each class, the share of its predictions that were right; NaN if there were none."""
        return self._right_out_of(self.weighted_confusion.sum(axis=0))

    @property
    def recall(self) -> Any:
        """For each class, the share of its rows that were found; NaN if there were none."""
        return self._right_out_of(self.weighted_confusion.sum(axis=1))

    def _right_out_of(self, totals: Array) -> Array:
        return np.asarray(self.weighted_confusion.diagonal() / np.where(totals > 0, totals, np.nan))

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that have rows."""
        return float(np.nanmean(self.recall))

    @cached_property
    def auc(self) -> float:
        """The area under the ROC curve."""
        return self._mean_over_folds(formulas.area_under_curve)

    @cached_property
    def average_precision(self) -> float:
        return self._mean_over_folds(formulas.average_precision)

    @cached_property
    def brier(self) -> float:
        """The mean squared error of the positive class's probability; with no positive class, summed over all."""
        truth = self.actual[:, None] == np.arange(len(self.confusion))
        errors = (self.joined("probabilities") - truth) ** 2
        return self._mean(errors.sum(axis=1) if self.positive_at is None else errors[:, self.positive_at])

    def _mean_over_folds(self, measure: Callable[[Array, Array, Array | None], float]) -> float:
        """Each fold is measured alone, and only if it has rows on both sides. NaN if none has.

        Pooling the folds would mislead. Holding out a positive row lowers the probability that its own tree gives to
        that class, so with one row in each fold, a tree that knows nothing would get an AUC of 0.
        """
        means = []
        for label in range(len(self.confusion)) if self.positive_at is None else [self.positive_at]:
            figures = []
            for fold in self.folds:
                is_positive = fold.actual == label
                if is_positive.any() and not is_positive.all():
                    figures.append(measure(is_positive, fold.probabilities[:, label], fold.weights))
            if figures:
                means.append(np.mean(figures))
        return float(np.mean(means)) if means else np.nan
