"""Everything that tells one way of growing a tree from another. The defaults are the textbook's ID3."""

from dataclasses import dataclass, field
from enum import Enum, auto

from ..information import GINI, IMPURITIES, SQUARED_ERROR, Impurity
from ..tree import Stop

# Parts of rows and weights add up only to within round-off, so a size may fall this far short of a limit.
ROUND_OFF = 1e-9


class Branching(Enum):
    """How a categorical feature splits."""

    EACH_VALUE = auto()
    MERGED_VALUES = auto()  # C4.5's value groups
    TWO_SUBSETS = auto()  # CART's


@dataclass(slots=True)
class Settings:
    # When to stop.
    max_depth: int | None = None
    at_max_depth: Stop = Stop.MAX_DEPTH  # the reason to give there, since a limit on leaves limits the depth too
    min_samples_split: int = 2
    min_gain: float = 0.0
    needs_gain: bool = False  # a split must gain something

    # Which splits are allowed.
    branching: Branching = Branching.EACH_VALUE
    min_samples_leaf: int = 1  # the rows that every branch must hold, unless it is empty
    min_branch: float = 0.0  # the weight that two branches must each hold; C4.5's m
    side_share: float = 0.0  # each side of a threshold must also hold this share of the known weight,
    side_cap: float = 0.0  # or this weight if that is less

    # Which split wins.
    criterion: str = "information_gain"
    choice_penalty: bool = False  # whether a split that is picked from n thresholds or groupings pays log₂ n bits
    ratio_offset: float = 0.0  # added to split information, so that peeling off a few rows cannot win on ratio
    average_gain_slack: float = 0.0  # how far below the average gain a candidate may be, and still compete on ratio
    preferred_class: int = 0  # it wins a tie for the majority; otherwise the first of the tied classes does

    # What becomes of a row with no value.
    learns_missing: bool = False  # each split learns which branch it takes; otherwise it is shared among the branches
    smallest_to_share: float = 1.0  # a smaller part of a row than this is not shared again

    # What follows from those. The builder reads these at every node, so they are worked out once.
    impurity: Impurity = field(init=False)
    by_ratio: bool = field(init=False)
    limits_branches: bool = field(init=False)
    least_rows_in_branch: float = field(init=False)
    rows_to_split: int = field(init=False)
    weight_to_split: float = field(init=False)

    def __post_init__(self) -> None:
        self.impurity = GINI if self.criterion == SQUARED_ERROR else IMPURITIES[self.criterion]
        self.by_ratio = self.criterion == "gain_ratio"
        self.limits_branches = self.min_branch > 0 or self.min_samples_leaf > 1
        self.least_rows_in_branch = self.min_samples_leaf * (1 - ROUND_OFF)
        self.rows_to_split = max(self.min_samples_split, 2 * self.min_samples_leaf)
        self.weight_to_split = 2 * self.min_branch * (1 - ROUND_OFF)
