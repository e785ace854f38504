"""The topics. Each has a function that draws a table, and one that works through it and asks the questions.

A topic's tables all have one shape, so that every student has the same number of sums to do.
"""

from .topic import TOPICS, WHOLE_TREE, Topic

__all__ = ["TOPICS", "WHOLE_TREE", "Topic"]
