"""The single ID3 exercise: grow a tree of two or three levels, and write its rules. A person marks it.

Teachers keep seeds from year to year, so the draws here must stay as they are, and in this order.
"""

from random import Random

from ..._support.language import say
from ..._support.wording import joined
from ...classifiers import ID3Classifier
from ...export.standings import standings
from ...inputs.target import Labels
from ...tree import Stop, Tree
from ..document import Block, Listing
from ..figures import bits
from ..solution import worked_solution
from .problem import numbered_table
from .questions import MARGIN
from .stories import Row, Story, described

_FEATURES, _FEWEST_ROWS, _MOST_ROWS, _UNSEEN = 4, 12, 20, 2


def draw_whole_tree(rng: Random) -> tuple[list[Row], Labels, list[Block], list[Block]]:
    """A table, its questions, and their answers."""
    whole_story = Story.drawn(rng)
    while True:
        story = whole_story.keeping(rng.sample(list(whole_story.features), _FEATURES))
        weights = story.hidden_weights(rng)
        rows = rng.sample(story.every_row(), rng.randint(_FEWEST_ROWS, _MOST_ROWS) + _UNSEEN)
        unseen, X = rows[:_UNSEEN], rows[_UNSEEN:]
        y = story.labels_by(rng, [story.favour(row, weights) for row in X])
        model = ID3Classifier().fit(X, y)
        if _is_solvable_by_hand(model.tree_) and len(set(model.apply(unseen))) > 1:
            return X, y, _questions(X, y, unseen), _answers(model, unseen) + worked_solution(X, y).blocks


def _is_solvable_by_hand(tree: Tree) -> bool:
    contests = [standings(node) for node in tree.nodes if node.split]
    clear = all(not tied and best.gain - (rival.gain if rival else 0) >= MARGIN for best, tied, rival in contests)
    pure = all(node.stop in (None, Stop.PURE) for node in tree.nodes)
    return clear and pure and tree.depth in (2, 3) and len(contests) <= 4 <= tree.n_leaves


def _questions(X: list[Row], y: Labels, unseen: list[Row]) -> list[Block]:
    return [
        say("whole_tree.task", rows=len(X)),
        numbered_table(X, y),
        say("whole_tree.ask_entropy", target=y.name, rows=len(X)),
        say("whole_tree.ask_gains", features=joined(list(X[0]))),
        say("whole_tree.ask_tree"),
        say("whole_tree.ask_rules"),
        say("whole_tree.ask_predictions", a=described(unseen[0]), b=described(unseen[1])),
    ]


def _answers(model: ID3Classifier, unseen: list[Row]) -> list[Block]:
    root = model.tree_.root
    gains = joined([f"{candidate.feature} {bits(candidate.gain)}" for candidate in root.candidates])
    a, b = (str(model.explain(row)).replace("\n", say("homework.semicolon")) for row in unseen)
    rules = model.to_rules().split("\n")[: model.get_n_leaves()]
    return [
        say("whole_tree.entropy", entropy=bits(root.entropy)),
        say("whole_tree.gains", gains=gains, root=model.split_order()[0]),
        say("whole_tree.tree"),
        Listing(model.to_text()),
        say("whole_tree.rules"),
        Listing("\n".join(rule.partition("  [")[0] for rule in rules)),
        say("whole_tree.predictions", a=a, b=b),
    ]
