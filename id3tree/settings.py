"""Everything that tells one way of growing a tree from another. The defaults are the textbook's ID3."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Settings:
    criterion: str = "information_gain"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_gain: float = 0.0
    min_branch: float = 0.0  # the weight that two branches of a split must each hold; C4.5's m
    c45: bool = False  # cuts need larger sides and pay for being picked from many; a split must gain something
    group_values: bool = False  # categories may share a branch
