"""What the lesson page and the workbench show: their words, a tree as they draw it, and the panel beside it.

Python works out and words everything, and the scripts in this folder lay it out.
"""

from .assets import FOLDER, SHARED_SCRIPTS, SHARED_STYLES, Json, plain_blocks, words
from .fates import Fates
from .page_tree import PageTree, field_for, told_apart
from .panel import MOST_POINTS, Panel, listed_rows
from .quiz import question_at

__all__ = [
    "FOLDER",
    "MOST_POINTS",
    "SHARED_SCRIPTS",
    "SHARED_STYLES",
    "Fates",
    "Json",
    "PageTree",
    "Panel",
    "field_for",
    "listed_rows",
    "plain_blocks",
    "question_at",
    "told_apart",
    "words",
]
