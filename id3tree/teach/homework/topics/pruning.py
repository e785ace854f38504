"""The topic "pruning": prune a given tree of three splits by its errors on validation rows."""

from contextlib import suppress
from random import Random

from ...._support.language import say
from ....tree import CategorySplit, Node, Stop
from ...document import Listing
from ..stories import TARGET, Problem, Row, Story, described, labelled, rows_with
from ..worksheet import UnsuitableTable, Worksheet, require
from .shared import draw_table

# Which splits are meant to be kept, from the bottom up. They vary, so no fixed list of answers does well.
_KEEP = True
_CUT = False
_PLANS = [
    (_KEEP, _KEEP, _CUT),
    (_CUT, _KEEP, _KEEP),
    (_KEEP, _CUT, _KEEP),
    (_CUT, _CUT, _KEEP),
    (_CUT, _KEEP, _CUT),
    (_KEEP, _CUT, _CUT),
]


def _paths_and_splits(problem: Problem) -> tuple[dict[Node, Row], list[Node]]:
    """The values that lead to each node, and the splits from the bottom up."""
    model = problem.given_tree()
    paths: dict[Node, Row] = {model.tree_.root: {}}
    for node in model.tree_.nodes:
        if isinstance(node.split, CategorySplit):
            for (value,), branch in zip(node.split.groups, node.branches):
                paths[branch] = paths[node] | {str(node.split.feature): value}

    def order(node: Node) -> tuple[int, list[int]]:
        """By the story's order of values. The tree's own is alphabetical, and so depends on the language."""
        return -node.depth, [problem.features[name].index(value) for name, value in paths[node].items()]

    return paths, sorted([node for node in paths if node.split], key=order)


def draw_pruning(rng: Random, story: Story) -> Problem:
    """The plan is settled first, or most sheets would follow the one that is the easiest to draw."""
    are_kept = rng.choice(_PLANS)
    while True:
        with suppress(UnsuitableTable):
            return _draw_to_plan(rng, story, are_kept)


def _draw_to_plan(rng: Random, story: Story, are_kept: tuple[bool, ...]) -> Problem:
    problem = draw_table(rng, story)
    model = problem.given_tree()
    paths, splits = _paths_and_splits(problem)
    tree = model.tree_
    yes = say("answer_word.yes")
    require(len(splits) == 3 and all(2 * node.errors < node.weight for node in splits))
    require(all(node.stop in (None, Stop.PURE) for node in tree.nodes))

    # Validation rows are labelled as if the splits that are meant to be cut had only fitted noise.
    plan = dict(zip(splits, are_kept))
    labels = []
    copies = []  # more of those that go deep, or the counts at the lower splits would be easy to guess
    for row, at in zip(story.every_row, model.apply(story.every_row)):
        end = tree.nodes[at]
        copies.append(end.depth**2)
        while end is not tree.root and not plan[tree.parents[end.number]]:
            end = tree.parents[end.number]
        labels.append((row, tree.classes[end.label] == yes))
    for _ in range(20):  # a suitable tree is the harder to find, so try it with several sets of validation rows
        flipped = rng.uniform(0.1, 0.4)
        problem.validation = [
            labelled(row, is_yes != (rng.random() < flipped)) for row, is_yes in rng.sample(labels, 16, counts=copies)
        ]
        with suppress(UnsuitableTable):
            require(_prune(Worksheet(), problem, paths, splits) == list(are_kept))
            return problem
    raise UnsuitableTable


def work_pruning(sheet: Worksheet, problem: Problem) -> None:
    _prune(sheet, problem, *_paths_and_splits(problem))
    sheet.given = [say("homework.grown_tree"), Listing(problem.given_tree().to_text())]


def _prune(sheet: Worksheet, problem: Problem, paths: dict[Node, Row], splits: list[Node]) -> list[bool]:
    """Ask the questions, and return whether each split is kept."""
    tree = problem.given_tree().tree_
    keep = say("answer_word.keep")
    cut = say("answer_word.cut")
    reaching = {node: rows_with(problem.validation, path) for node, path in paths.items()}
    as_leaf = {}  # the validation errors that each node would make as a leaf
    for node, rows in reaching.items():
        # The training rows may have been misread, so they are counted. Should they tie, the tree's label stands.
        labels = [row[TARGET] for row in rows_with(problem.rows, paths[node])]
        majority = max(tree.classes, key=lambda name: (labels.count(name), name == tree.classes[node.label]))
        as_leaf[node] = sum(row[TARGET] != majority for row in rows)
    errors: dict[Node, float] = dict(as_leaf)  # of each subtree, once it has been dealt with
    leaves = dict.fromkeys(paths, 1)
    training_errors = {node: node.errors for node in paths}

    def uncut(node: Node) -> float:
        return sum(map(uncut, node.branches)) if node.split else as_leaf[node]

    def ask_accuracy(prompt: str, n_wrong: float, on_training_rows: float, derived: bool = False) -> None:
        wrong = n_wrong / len(problem.validation)
        sheet.figure(prompt, 1 - wrong, {"error_rate": wrong, "training_rows": on_training_rows}, derived=derived)

    ask_accuracy(say("ask.accuracy_before"), uncut(tree.root), 1)
    are_kept = []
    for node in splits:
        assert node.split
        place = "homework.lower_split" if paths[node] else "homework.root_split"
        prompt = say("ask.subtree_errors", split=say(place, feature=node.split.feature, path=described(paths[node])))
        below = sum(errors[branch] for branch in node.branches)
        n_rows = len(reaching[node])
        training_below = sum(training_errors[branch] for branch in node.branches)
        mistakes = {"earlier_cuts": uncut(node), "counted_right": n_rows - below, "training_rows": training_below}
        if_kept = sheet.figure(prompt, below, mistakes, exact=True)
        mistakes = {
            "validation_majority": min(as_leaf[node], n_rows - as_leaf[node]),
            "counted_right": n_rows - as_leaf[node],
            "training_rows": node.errors,
        }
        if_cut = sheet.figure(say("ask.leaf_errors"), as_leaf[node], mistakes, exact=True)
        sheet.require(if_kept != if_cut)  # books differ on whether to cut then
        scores = {keep: float(if_kept < if_cut), cut: float(if_kept >= if_cut)}
        is_kept = sheet.choice(say("ask.keep_or_cut"), scores, [keep, cut]) == keep
        are_kept.append(is_kept)
        errors[node] = if_kept if is_kept else if_cut
        if is_kept:
            leaves[node] = sum(leaves[branch] for branch in node.branches)
            training_errors[node] = training_below
    sheet.figure(say("ask.leaves"), leaves[tree.root], {}, exact=True, derived=True)
    ask_accuracy(
        say("ask.accuracy"), errors[tree.root], 1 - training_errors[tree.root] / len(problem.rows), derived=True
    )
    return are_kept
