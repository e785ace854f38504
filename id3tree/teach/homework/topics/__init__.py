"""The topics. Each draws a table of a fixed shape, so that every student has the same number of sums to do."""

from contextlib import suppress
from random import Random

from ..problem import Problem, Topic
from ..questions import Unsuitable
from ..stories import Story
from . import gain_ratio, missing, numeric, pruning, two_levels

TOPICS = {
    "id3": Topic((3, 3, 2, 2), two_levels.by_gain),
    "gain-ratio": Topic((3, 3, 2), gain_ratio.draw),
    "gini": Topic((3, 3, 2, 2), two_levels.by_gini),
    "numeric": Topic((3,), numeric.draw),
    "missing": Topic((3, 3, 2), missing.draw),
    "pruning": Topic((3, 3, 2, 2), pruning.draw),
}


def draw_story(topic: str, rng: Random) -> Story:
    return Story.drawn(rng).with_sizes(rng, TOPICS[topic].sizes)


def draw_problem(topic: str, rng: Random, story: Story) -> Problem:
    while True:
        with suppress(Unsuitable):
            return TOPICS[topic].draw(rng, story)
