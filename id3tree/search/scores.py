"""The result of the search: a score for each candidate, that is, for each feature at each node."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..information import TIE, total_entropy
from ..settings import Settings


@dataclass(slots=True, eq=False)
class Totals:
    """(candidates,) arrays, as a block's count tables give them: bits times counts."""

    gain: Array  # -inf where the feature offers no split
    split_information: Array
    upper: Array | int = 0  # the code of the first value right of the cut
    choices: Array | int = 0  # log2 of the number of cuts or groupings that this one was picked from
    merges: Array | None = None  # (3, n): a candidate, a category, and the first category of its group


class Scores:
    """(features, nodes) arrays, in bits per row."""

    def __init__(self, n_features: int, n_nodes: int, settings: Settings) -> None:
        self.settings = settings
        self.recorded = np.zeros((3, n_features, n_nodes))  # gain, split information and merit: the tree keeps these
        self.recorded[0] = -np.inf
        self.upper = np.zeros((n_features, n_nodes), np.int32)
        self.penalty = np.zeros((n_features, n_nodes) if settings.c45 else 0)  # already taken off the gain
        self.merges: list[Array] = []  # each (4, n): a feature, a node, a category, and the first category of its group

    def enter(
        self, columns: Array, nodes: slice, totals: Totals, count: Array, weight: Array, known: Array | None
    ) -> None:
        """Enter a block, given each candidate's node's `count` and `weight`, and how much of the count is `known`.

        Dividing by the whole count, not the known part, is C4.5's scaling of the gain by the known share.
        In split information, the rows with no value form one more part.
        """
        shape, bits = (len(columns), -1), np.array([totals.gain, totals.split_information])
        if known is not None:
            bits[1] += total_entropy(np.array([known, count - known]), n=count)
        bits /= count
        if self.settings.c45:
            penalty = totals.choices * self.settings.penalty_factor / weight
            self.penalty[columns, nodes] = penalty.reshape(shape)
            bits[0] -= penalty
            np.putmask(bits[0], (bits[0] <= TIE) & (penalty + totals.upper > 0), -np.inf)
        np.putmask(bits, np.abs(bits) <= TIE, 0.0)
        self.recorded[:2, columns, nodes] = bits.reshape(2, *shape)
        if not isinstance(totals.upper, int):
            self.upper[columns, nodes] = totals.upper.reshape(shape)
        if totals.merges is not None:
            column, node = np.divmod(totals.merges[0], nodes.stop - nodes.start)
            self.merges.append(np.array([columns[column], node + nodes.start, *totals.merges[1:]]))
