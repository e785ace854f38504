"""Everything that tells one way of growing a tree from another. The defaults are the textbook's ID3."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Settings:
    criterion: str = "information_gain"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_gain: float = 0.0
    min_branch: float = 0.0  # the weight that two branches of a split must each hold; C4.5's m
    c45: bool = False  # cuts need larger sides and pay for being picked from many; a split must gain something
    group_values: bool = False  # categories may share a branch
    most_for_a_side: float = 25.0  # the cap on the weight that each side of a cut needs
    penalty_factor: float = 1.0  # scales what a split pays for being picked from many
    ratio_offset: float = 0.0  # added to split information when ratios are compared
    shrinkage: float = 0.0  # how many rows' worth of its parent's probabilities each node borrows
    raising: bool = True  # pessimistic pruning may put a node's heaviest child in its place
    global_pruning: float = 0.0  # the rise in training error, in standard errors, that a last pass of pruning may spend

    @property
    def by_ratio(self) -> bool:
        return self.criterion == "gain_ratio"


# Where C45Classifier departs from Quinlan's numbers by default. docs/c45.md says what each is worth.
REFINEMENTS: dict[str, Any] = {
    "min_branch": 1.0,
    "most_for_a_side": 5.0,
    "penalty_factor": 1.25,
    "ratio_offset": 0.2,
    "raising": False,
    "global_pruning": 0.75,
}
