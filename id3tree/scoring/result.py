"""The result of an evaluation, and how it prints."""

from dataclasses import dataclass

import numpy as np

from .._support.numbers import counted
from .._support.text import printable, shortened
from .._support.text_tables import text_table
from ..export.records import Records, measured
from ..tree import Stop
from .scores import Scores

_MOST_IN_MATRIX = 10  # classes
_MOST_LISTED = 30
_MOST_MISTAKES = 10


@dataclass(repr=False, eq=False)
class Evaluation(Scores):
    later: "Evaluation | None" = None  # the same model with folds in time order, if its trees test a date
    leaf_table: Records | None = None  # of a fitted model, then and now
    importances: Records | None = None  # of the columns, if they were asked for

    def __repr__(self) -> str:
        lines = [f"{self.method}, {counted(len(self.actual), 'row')}"]
        if self.weights is not None:
            lines.append("The scores are weighted by the sample weights.")
        if not self.shows_pattern:
            lines.append("The predictions show no pattern beyond chance on these rows.")
        tables = []
        if len(self.classes):
            names = [shortened(printable(label), 40) for label in self.classes.tolist()]
            lines += [*self._accuracy_lines(names), *self._tree_lines(), "", *self._probability_lines(names)]
            tables = [self._mistakes(names), self._by_class(names)]
        else:
            lines += [*self._error_lines(), *self._tree_lines()]
        if self.importances:
            tables.append(repr(self.importances))
        if self.leaf_table:
            tables.append(repr(self.leaf_table))
        return "\n\n".join(["\n".join(lines), *tables])

    def _accuracy_lines(self, names: list[str]) -> list[str]:
        spread = "standard deviation over folds" if len(self.folds) > 1 else "standard error"
        usual = "the majority class of the earlier rows" if self.follows_time else "always the majority class"
        lines = [
            f"Accuracy   {self.accuracy:.3f} ± {self.spread:.3f} ({spread})",
            f"Baseline   {self.baseline:.3f} ({usual})",
        ]
        if later := self.later:
            scores = f"accuracy {later.accuracy:.3f}, baseline {later.baseline:.3f}, AUC {_figure(later.auc)}"
            lines.append(f"Later rows {scores} ({later.method})")
        return lines if self.costs is None else [*lines, *self._cost_lines(names)]

    def _cost_lines(self, names: list[str]) -> list[str]:
        always = [self.cost_of(label) for label in range(len(names))]
        beside = f"{min(always):.3f} for always predicting {names[int(np.argmin(always))]}"
        at = self.positive_at
        if len(names) == 2 and at is not None:
            beside = f"{always[1 - at]:.3f} for flagging nobody as {names[at]}, {always[at]:.3f} for everybody"
        lines = [f"Cost       {self.cost:.3f} per row ({beside})"]
        if not self.weighs_classes and self.costs is not None:
            each = " and ".join(f"a {name} row costs {cost:.3g}" for name, cost in zip(names[:2], self.costs))
            lines.append(f"           The cut-off implies that getting wrong {each}")
        return lines

    def _error_lines(self) -> list[str]:
        usual = "predicting the mean of the earlier rows" if self.follows_time else "predicting the mean"
        scale = f"{_figure(self.baseline)} for {usual}" if self.follows_time else "and 0 is no better than the mean"
        lines = [
            f"R²         {_figure(self.r2)} (1 is perfect, {scale})",
            f"RMSE       {measured(self.rmse)} ({measured(self.rmse_of(self.usual))} for {usual})",
            f"MAE        {measured(self.mae)} ({measured(self.mae_of(self.usual))} for {usual})",
        ]
        if later := self.later:
            scores = f"R² {_figure(later.r2)}, baseline {_figure(later.baseline)}, RMSE {measured(later.rmse)}"
            lines.append(f"Later rows {scores} ({later.method})")
        return lines

    def _tree_lines(self) -> list[str]:
        size = f"{counted(round(self.leaves, 1), 'leaf', 'leaves')}, depth {round(self.depth, 1):g}"
        n_by_chance = sum(fold.found_nothing for fold in self.folds)
        if len(self.folds) == 1:
            return [f"Tree size  {size} ({Stop.CHANCE.reason})" if n_by_chance else f"Tree size  {size}"]
        roots = [f"{shortened(printable(name), 40)} in {counted(n, 'fold')}" for name, n in self.roots.items()]
        if n_by_chance:
            roots.append(f"{Stop.CHANCE.reason} in {counted(n_by_chance, 'fold')}")
        if unsplit := len(self.folds) - sum(self.roots.values()) - n_by_chance:
            roots.append(f"no split in {counted(unsplit, 'fold')}")
        return [f"Tree size  {size} (mean over folds)", f"Root       {', '.join(roots)}"]

    def _probability_lines(self, names: list[str]) -> list[str]:
        scope = "mean over the classes" if self.positive_at is None else f"positive class: {names[self.positive_at]}"
        if np.isnan(self.auc):
            scope = "it compares rows of two classes within one set of test rows, and no set has both"
        brier = "it is higher because the probabilities are weighted" if self.weighs_classes else "lower is better"
        return [
            f"Balanced accuracy  {self.balanced_accuracy:.3f} (mean recall)",
            f"AUC                {_figure(self.auc)} ({scope})",
            f"Average precision  {_figure(self.average_precision)}",
            f"Brier score        {self.brier:.3f} ({brier})",
        ]

    def _mistakes(self, names: list[str]) -> str:
        if len(names) <= _MOST_IN_MATRIX:
            title = "Confusion matrix" if self.weights is None else "Confusion matrix, in rows"
            rows = [[name, *map(str, row)] for name, row in zip(names, self.confusion.tolist())]
            return f"{title}\n" + text_table([["actual \\ predicted", *names], *rows])
        mistakes = [(actual, predicted) for actual, predicted in zip(*self.confusion.nonzero()) if actual != predicted]
        commonest = sorted(mistakes, key=lambda cell: -self.confusion[cell])[:_MOST_MISTAKES]
        rows = [
            [names[actual], names[predicted], str(self.confusion[actual, predicted])] for actual, predicted in commonest
        ]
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
    return "-" if np.isnan(share) else f"{share:z.3f}"
