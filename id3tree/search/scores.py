"""The result of the search: a score for each candidate, that is, for each feature at each node."""

from dataclasses import dataclass

import numpy as np

from .._support.arrays import Array
from ..information import TIE, total_entropy
from ..settings import Settings
from .tables import CountTables


@dataclass(slots=True, eq=False)
class Totals:
    """(candidates,) arrays, as a block's count tables give them: bits times counts."""

    gain: Array  # -inf where the feature offers no split
    split_information: Array | None  # None where the criterion has no use for it
    lower: Array | int = 0  # the codes of the values on either side of the cut; `upper` is 0 for categories
    upper: Array | int = 0
    choices: Array | int = 0  # log2 of the number of cuts or groupings that this one was picked from
    merges: Array | None = None  # (3, n): a candidate, a category, and the first category of its group


class Scores:
    """(features, nodes) arrays, in bits per row."""

    def __init__(self, n_features: int, n_nodes: int, settings: Settings) -> None:
        self.settings = settings
        # The tree keeps these: gain; and for the gain ratio, also split information and merit.
        self.recorded = np.zeros((3 if settings.by_ratio else 1, n_features, n_nodes))
        self.recorded[0] = -np.inf
        self.lower, self.upper = np.zeros((n_features, n_nodes), np.intp), np.zeros((n_features, n_nodes), np.intp)
        self.penalty = np.zeros((n_features, n_nodes) if settings.c45 else 0)  # already taken off the gain
        self.merges: list[Array] = []  # each (4, n): a feature, a node, a category, and the first category of its group

    def enter(self, tables: CountTables, totals: Totals, first_node: int, has_missing: bool) -> None:
        """Dividing by the whole count, not the known part, is C4.5's scaling of the gain by the known share."""
        gain, split_information, count = totals.gain, totals.split_information, tables.count
        if has_missing:
            known, entropy = tables.known()
            if split_information is not None:  # the rows with no value form one more part
                split_information += total_entropy(np.array([known, count - known]), n=count)
            # Where only rows with no value have another class, splitting would peel off the known rows one by one.
            np.putmask(gain, entropy < 1e-200, -np.inf)
        gain /= count

        columns, nodes = tables.lines.column, tables.lines.node + first_node if first_node else tables.lines.node
        at = columns * self.upper.shape[1] + nodes
        if self.settings.c45:
            self.penalty.ravel()[at] = penalty = totals.choices * self.settings.penalty_factor / tables.weight
            gain -= penalty
            np.putmask(gain, (gain <= TIE) & (penalty + totals.upper > 0), -np.inf)
        np.putmask(gain, np.abs(gain) <= TIE, 0.0)
        self.recorded.ravel()[at] = gain
        if split_information is not None:
            self.recorded[1].ravel()[at] = split_information / count
        if not isinstance(totals.upper, int):
            self.lower.ravel()[at], self.upper.ravel()[at] = totals.lower, totals.upper
        if (merges := totals.merges) is not None:
            self.merges.append(np.array([columns[merges[0]], nodes[merges[0]], merges[1], merges[2]]))
