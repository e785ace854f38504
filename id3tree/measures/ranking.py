"""Features in order of how much each, alone, tells about the target beyond what luck would."""

from dataclasses import dataclass, replace
from html import escape
from math import sqrt
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.checks import check_choice
from .._support.numbers import threshold_text
from .._support.text import printable
from .._support.text_tables import html_table, text_table
from ..evidence import Sample, as_evidence
from ..information import IMPURITIES, SQUARED_ERROR, TIE
from ..inputs.columns import Coded
from ..inputs.frame import Name
from ..inputs.source import to_source
from ..inputs.table import Table, check_not_empty, to_table
from ..inputs.target import to_classes, to_labels, to_numbers
from ..inputs.times import time_text
from ..inputs.weights import sample_weights
from ..scoring.formulas import variance
from .discretization import thresholds_after
from .luck import by_chance
from .root_scores import is_in_bits, root_scores

NUMERIC = ("threshold", "mdl", "distinct")
GAIN_NAMES = {
    "information_gain": "gain",
    "gain_ratio": "gain",
    "gini": "Gini gain",
    "error": "error gain",
    SQUARED_ERROR: "R²",
}
# Chance gains that differ by less than the impurity of this many rows count as equal. For two even classes that is
# three bits in the whole table, or odds of 8 to 1: about the least that is taken as evidence of anything.
_SLIGHT_ROWS = 3


@dataclass(frozen=True)
class RankedFeature:
    feature: Name
    gain: float  # the fall in the criterion's impurity; for a target of numbers, as a share of its variance
    gain_ratio: float | None  # None, like the split information, if that impurity is not entropy
    split_information: float | None
    cuts: tuple[float, ...]  # none for a column that was scored by its distinct values; for times, in seconds
    chance: float  # the mean gain with the classes shuffled; or the mean gain ratio, if that is the criterion
    excess: float  # by how much the feature beats that


class Ranking(list[RankedFeature]):
    """A list, best first, that prints as a table."""

    criterion: str
    cut_texts: dict[Name, str]
    notes: list[str]  # what the figures allow for

    def cells(self) -> list[list[str]]:
        headings = {"gain": GAIN_NAMES[self.criterion]}
        if is_in_bits(self.criterion):
            headings["gain_ratio"] = "gain ratio"
        score = {"gain_ratio": "ratio", SQUARED_ERROR: "R²"}.get(self.criterion, "gain")
        headings |= {"chance": f"chance {score}", "excess": "excess"}
        table = [["feature", *headings.values(), "cuts"]]
        for row in self:
            figures = [f"{getattr(row, name):z.4f}" for name in headings]
            table.append([printable(row.feature), *figures, self.cut_texts[row.feature]])
        return table if any(row.cuts for row in self) else [row[:-1] for row in table]

    def __repr__(self) -> str:
        return "\n".join([text_table(self.cells()), *self.notes])

    def _repr_html_(self) -> str:
        return html_table(self.cells()) + "".join(f"<p>{escape(note)}</p>" for note in self.notes)


def rank_features(
    X: Any,
    y: Any,
    criterion: str = "information_gain",
    numeric: str = "threshold",
    *,
    sample_weight: Any = None,
    group_by: Any = None,
    categorical: Any = None,
    identifiers: str = "drop",
) -> Ranking:
    """Rank the columns by how far their score exceeds what they would score by chance.

    Columns with nearly the same score by chance are compared by their scores alone, and tied ones keep their order.

    criterion: "information_gain", "gain_ratio", "gini" or "error"; or "squared_error", for a target of numbers.
    numeric: a column of numbers or times is scored by its best cut as the tree does ("threshold"), by its "mdl"
        intervals, or with each "distinct" value as a category.
    sample_weight: whole numbers that include a 1 are counts of rows. Any other weights are relative.
    group_by: a column's name, or a value for each row, that says which rows belong together.
    """
    check_choice("criterion", criterion, (*IMPURITIES, SQUARED_ERROR))
    check_choice("numeric", numeric, NUMERIC)
    check_choice("identifiers", identifiers, ("drop", "keep"))
    if criterion == SQUARED_ERROR and numeric == "mdl":
        raise ValueError("'mdl' intervals are cut by classes, so they do not go with a target of numbers")
    source = to_source(X)
    check_not_empty(source)
    labels, classes = _read_target(y, source.n_rows, criterion)
    weights = sample_weights(sample_weight, source.n_rows)
    table = to_table(source, labels, classes, weights, categorical, identifiers == "drop", group_by=group_by)
    table = _in_standard_units(table)
    columns = [at for at, feature in enumerate(table.features) if not feature.identifier]
    scores = root_scores(table, criterion, numeric)
    chance = by_chance(table, columns, criterion, numeric, scores)

    ranking = Ranking()
    in_bits = is_in_bits(criterion)
    ranking.criterion = criterion
    ranking.cut_texts = {}
    ranking.notes = _notes(table)
    score = scores.score
    chance_gain = chance * scores.split_information if criterion == "gain_ratio" else chance
    impurity = float(IMPURITIES[criterion].of(np.bincount(table.y, table.weights))) if len(classes) else 1.0
    slight = _SLIGHT_ROWS * impurity / Sample(table, np.arange(len(table.y))).independent_rows()
    for at in [columns[place] for place in _order(score[columns], chance[columns], chance_gain[columns], slight)]:
        name = table.features[at].name
        cuts = scores.cuts.get(at, [])
        ratio, split = (scores.ratio.item(at), scores.split_information.item(at)) if in_bits else (None, None)
        excess = score.item(at) - chance.item(at)
        thresholds = thresholds_after(table, at, cuts)
        excess = excess if abs(excess) > TIE else 0.0
        ranking.append(RankedFeature(name, scores.gain.item(at), ratio, split, (*thresholds,), chance.item(at), excess))
        ranking.cut_texts[name] = ", ".join(_cut_text(table, at, *cut) for cut in zip(cuts, thresholds))
    return ranking


def _read_target(y: Any, n_rows: int, criterion: str) -> tuple[Coded | Array, Array]:
    """The labels and the classes; or the numbers, and no classes."""
    if criterion == SQUARED_ERROR:
        return to_numbers(y, n_rows), np.empty(0)
    labels = to_labels(y, n_rows)
    return labels, to_classes(labels)


def _in_standard_units(table: Table) -> Table:
    """Relative weights add up to their worth in rows. Numbers get a variance of 1, so a gain is a share of that."""
    if table.weights is not None:
        table = replace(table, weights=as_evidence(table.weights, table.weights_are_counts))
    if not len(table.classes):
        table = replace(table, y=table.y / (sqrt(variance(table.y, table.weights)) or 1))
    return table


def _notes(table: Table) -> list[str]:
    notes = []
    if table.weights is not None:
        read_as = "counts of rows" if table.weights_are_counts else "relative"
        notes.append(f"The figures are weighted, and the weights are read as {read_as}.")
    if table.groups is not None:
        notes.append(f"Chance allows for the rows of one {printable(table.groups.name)} being alike.")
    return notes


def _cut_text(table: Table, column: int, code: int, threshold: float) -> str:
    values = table.values[column]
    time = table.features[column].time
    if time:
        return time_text(threshold, time)
    return threshold_text(threshold, values.item(code + 1) - values.item(code))


def _order(score: Array, chance: Array, chance_gain: Array, slight: float) -> list[int]:
    """By excess, except that two features whose gains by chance differ only slightly are compared by score alone.

    So a correction too small to mean anything does not upset the textbook's order. Ties go to the leftmost column.
    """
    order: list[int] = []
    scores = score.tolist()
    lucks = chance_gain.tolist()
    for at in (chance - score).argsort(kind="stable").tolist():
        place = len(order)
        while place and abs(lucks[above := order[place - 1]] - lucks[at]) <= slight:
            if scores[at] - scores[above] < (TIE if above < at else -TIE):
                break
            place -= 1
        order.insert(place, at)
    return order
