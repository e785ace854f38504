"""The result of the search: one score for each candidate, that is, for each feature at each node."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array
from ..information import TIE, total_entropy
from ..level import Level
from ..settings import Settings


@dataclass(slots=True, eq=False)
class Scores:
    """Arrays of (features, nodes). While the search runs they hold totals: bits times weight."""

    weight: Array  # (nodes,)
    recorded: Array  # the next three as one array, which the nodes keep
    gain: Array  # after any penalty; -inf where the feature offers no split
    split_information: Array
    merit: Array  # what candidates are compared by; -inf for one that is out of the running
    known: Array  # the weight of the rows that have a value
    penalty: Array  # what C4.5 takes off the gain for having had many cuts or groupings to pick from
    lower: Array  # the codes on either side of the best cut
    upper: Array
    scale: Array | None  # (nodes,): what each node's weights were divided by for counting, if they were
    merges: list[tuple[Array, Array, Array]] = field(default_factory=list)  # candidate, code, its group's first code

    @classmethod
    def blank(cls, n_features: int, level: Level) -> "Scores":
        shape = n_features, len(level.nodes)
        recorded, rest, codes = np.zeros((3, *shape)), np.zeros((2, *shape)), np.zeros((2, *shape), np.int32)
        recorded[0] = -np.inf
        weight = np.add.reduce(level.counts, axis=1)
        scale = None if weight.dtype.kind == "i" else weight
        return cls(weight, recorded, recorded[0], recorded[1], recorded[2], rest[0], rest[1], codes[0], codes[1], scale)

    def finish(self, has_missing: bool, settings: Settings) -> None:
        """Turn totals into bits per row.

        Dividing by the node's whole weight, not the known weight, is C4.5's scaling of the gain by the known share.
        In split information, the rows with no value form one more part.
        """
        if self.scale is None:
            self.recorded /= self.weight
        if has_missing:
            known = self.known if self.scale is not None else self.known / self.weight
            self.split_information += total_entropy(np.array([known, np.abs(1 - known)]))
        if settings.c45:
            self.penalty *= settings.penalty_factor / self.weight
            self.gain -= self.penalty
            self.gain[(self.gain <= TIE) & ((self.penalty > 0) | (self.upper > 0))] = -np.inf
        self.recorded[np.abs(self.recorded) <= TIE] = 0.0

    def merged_values(self, best: Array, width: int) -> tuple[Array, Array]:
        """In the winning groupings: sorted keys `node × width + code`, and the first code of each one's group."""
        if not self.merges:
            return best[:0], best[:0]
        candidate, code, leader = (np.concatenate(arrays) for arrays in zip(*self.merges))
        column, node = np.divmod(candidate, len(best))
        won = best[node] == column
        keys = node[won] * width + code[won]
        order = keys.argsort()
        return keys[order], leader[won][order]
