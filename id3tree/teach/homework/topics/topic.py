"""What a topic is, and the list of them all."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from ....estimator import TreeLearner
from ....learners import CARTClassifier, CARTRegressor, ID3Classifier
from ..stories import Problem, Story
from ..worksheet import UnsuitableTable, Worksheet
from .cart import work_cart
from .gain_ratio import work_gain_ratio
from .missing import draw_missing, work_missing
from .pruning import draw_pruning, work_pruning
from .shared import draw_table
from .thresholds import draw_numeric, draw_regression, work_numeric, work_regression
from .two_levels import draw_two_levels, work_two_levels
from .whole_tree import draw_whole_tree, work_whole_tree


@dataclass(frozen=True)
class Topic:
    name: str
    sizes: tuple[int, ...]  # how many values each categorical feature has; () leaves the features to `draw`
    draw: Callable[[Random, Story], Problem]
    work: Callable[[Worksheet, Problem], None]
    learner: Callable[[], TreeLearner]  # whose worked solution is in the key
    # How many rows it may have. A count is left out if it seldom gives a suitable table; () leaves it to `draw`.
    rarer_class: tuple[int, ...] = (4, 5, 6, 7)

    def draw_story(self, rng: Random) -> Story:
        story = Story.drawn(rng)
        return story.with_sizes(rng, self.sizes) if self.sizes else story

    def draw_problem(self, rng: Random, story: Story) -> tuple[Problem, list[Worksheet]]:
        """A suitable table, with a worksheet for each way of breaking a tie. The first is the learner's way."""
        if self.rarer_class:  # settled first, or most sheets would have the balance that is the easiest to draw
            story = replace(story, n_rarer=rng.choice(self.rarer_class))
        while True:
            with suppress(UnsuitableTable):
                problem = self.draw(rng, story)
                first = Worksheet()
                self.work(first, problem)
                others = []
                for number, question in enumerate(first.questions, 1):
                    others += [Worksheet(ties_taken={number: answer}) for answer in question.tied[1:]]
                for sheet in others:
                    self.work(sheet, problem)
                return problem, [first, *others]


WHOLE_TREE = Topic("id3", (), draw_whole_tree, work_whole_tree, ID3Classifier, rarer_class=())

_DRAW_CART = partial(draw_table, n_rows=16, copies=2, noise=0.5)
_TWO_SPLITS = partial(CARTClassifier, max_depth=2)
_STUMP = partial(ID3Classifier, max_depth=1)
_PRUNED = partial(ID3Classifier, pruning="reduced_error")
_TOPICS = [
    Topic("id3", (3, 3, 2, 2), draw_two_levels, work_two_levels, ID3Classifier),
    Topic("gain-ratio", (3, 3, 2, 2), draw_table, work_gain_ratio, partial(_STUMP, "gain_ratio")),
    Topic(
        "gini", (3, 3, 2, 2), draw_two_levels, partial(work_two_levels, by_gini=True), partial(ID3Classifier, "gini")
    ),
    Topic("cart", (3, 3), _DRAW_CART, work_cart, _TWO_SPLITS, rarer_class=(4, 5, 6, 8)),
    Topic("numeric", (3,), draw_numeric, work_numeric, _STUMP),
    Topic("missing", (3, 3, 2), draw_missing, work_missing, _STUMP, rarer_class=(4, 5)),
    Topic("pruning", (3, 3, 2, 2), draw_pruning, work_pruning, _PRUNED, rarer_class=(4, 5, 6)),
    Topic("regression", (), draw_regression, work_regression, partial(CARTRegressor, max_depth=1), rarer_class=()),
]
TOPICS = {topic.name: topic for topic in _TOPICS}
