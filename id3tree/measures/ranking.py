"""Features in order of how much each, alone, tells about the class."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.messages import check_choice
from .._support.wording import html_table, printable, text_table, threshold_text
from ..growth.rows import root_rows
from ..growth.rules import Rules
from ..information import TIE
from ..inputs.columns import MISSING
from ..inputs.frame import Name, to_source
from ..inputs.table import Table, check_not_empty, to_table
from ..inputs.target import to_classes, to_labels
from ..search.gains import score_features
from ..search.splits import midpoint
from .discretization import mdl_cuts


@dataclass(frozen=True)
class RankedFeature:
    feature: Name
    gain: float
    gain_ratio: float
    split_information: float
    cuts: tuple[float, ...]  # none for a column that was scored by its distinct values


class Ranking(list[RankedFeature]):
    """A list, best first, that prints as a table."""

    cut_texts: dict[Name, str]

    def cells(self) -> list[list[str]]:
        table = [["feature", "gain", "gain ratio", "cuts"]]
        table += [
            [printable(r.feature), f"{r.gain:.4f}", f"{r.gain_ratio:.4f}", self.cut_texts[r.feature]] for r in self
        ]
        return table if any(row.cuts for row in self) else [row[:-1] for row in table]

    def __repr__(self) -> str:
        return text_table(self.cells())

    def _repr_html_(self) -> str:
        return html_table(self.cells())


def rank_features(
    X: Any,
    y: Any,
    criterion: str = "information_gain",
    numeric: str = "threshold",
    *,
    categorical: Any = None,
    identifiers: str = "drop",
) -> Ranking:
    """Rank the columns by "information_gain" or "gain_ratio". Tied columns keep their order.

    A numeric column is scored by its best cut as the tree does ("threshold"), by its "mdl" intervals, or with each
    "distinct" value as a category.
    """
    check_choice("criterion", criterion, ("information_gain", "gain_ratio"))
    check_choice("numeric", numeric, ("threshold", "mdl", "distinct"))
    check_choice("identifiers", identifiers, ("drop", "keep"))
    source = to_source(X)
    check_not_empty(source)
    labels = to_labels(y, source.n_rows)
    table = to_table(source, labels, to_classes(labels), None, categorical, identifiers == "drop")
    cuts = {at: mdl_cuts(table, at) for at in table.numeric.nonzero()[0].tolist()} if numeric == "mdl" else {}
    scored = table if numeric == "threshold" else _as_categories(table, cuts)
    scores = score_features(root_rows(scored, Rules(criterion="gain_ratio"))[0].batch)
    assert scores.split_information is not None

    rows, texts = [], {}
    for at, feature in enumerate(table.features):
        gain, split, values = scores.gain.item(at), scores.split_information.item(at), table.values[at]
        if gain >= 0 and scored.numeric[at]:
            lower, upper = values[scores.upper[at, 0] - 1 :][:2].tolist()
            cuts[at] = np.array([midpoint(feature, lower, upper)])
        if not feature.identifier:
            gain, points = max(gain, 0.0), tuple(cuts[at].tolist()) if at in cuts else ()
            rows.append(RankedFeature(feature.name, gain, gain / split if split else 0.0, split, points))
            texts[feature.name] = ", ".join(_cut_text(cut, values) for cut in points)
    ranking = Ranking(_best_first(rows, "gain" if criterion == "information_gain" else "gain_ratio"))
    ranking.cut_texts = texts
    return ranking


def _as_categories(table: Table, cuts: dict[int, Array]) -> Table:
    """The table with every number a category: its interval where the column has cuts, or else its own value."""
    codes = table.codes.copy()
    for at, points in cuts.items():
        codes[at] = np.append(points.searchsorted(table.values[at]), MISSING)[codes[at]]
    features = [replace(feature, categories=feature.categories or ()) for feature in table.features]
    return replace(table, features=features, codes=codes)


def _cut_text(cut: float, values: Array) -> str:
    above = values.searchsorted(np.float64(cut), "right")
    return threshold_text(cut, values.item(above) - values.item(above - 1))


def _best_first(rows: list[RankedFeature], score: str) -> list[RankedFeature]:
    """Sorted by a score, taking scores within round-off of each other as equal."""
    level: dict[float, float] = {}
    top = np.inf
    for value in sorted({getattr(row, score) for row in rows}, reverse=True):
        level[value] = top = top if top - value <= TIE else value
    return sorted(rows, key=lambda row: -level[getattr(row, score)])
