"""The working at one node: each feature's score with the sums written out, and then what was decided, and why."""

from .branches import MOST_BRANCHES, branch_counts, count_table, split_name, threshold_at, unknown_weight
from .decision import branch_table, choice, compared, not_candidates, score, scoreboard
from .description import contents, path_to, why_a_leaf
from .splits_tried import alternatives
from .sums import node_impurity, penalty, scoring

__all__ = [
    "MOST_BRANCHES",
    "alternatives",
    "branch_counts",
    "branch_table",
    "choice",
    "compared",
    "contents",
    "count_table",
    "node_impurity",
    "not_candidates",
    "path_to",
    "penalty",
    "score",
    "scoreboard",
    "scoring",
    "split_name",
    "threshold_at",
    "unknown_weight",
    "why_a_leaf",
]
