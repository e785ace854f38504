"""What the lesson page and the workbench show beside the tree: the working at a node, and its fate in pruning."""

from .assets import FOLDER, WITH_WORKING, plain_blocks
from .fates import Fates
from .panel import MOST_POINTS, Panel, listed_rows
from .quiz import question_at
from .scored_tree import ScoredTree

__all__ = [
    "FOLDER",
    "MOST_POINTS",
    "WITH_WORKING",
    "Fates",
    "Panel",
    "ScoredTree",
    "listed_rows",
    "plain_blocks",
    "question_at",
]
