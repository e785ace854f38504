"""The topics. Each has a function that draws a table, and one that works through it and asks the questions.

A topic's tables all have one shape, so that every student has the same number of sums to do.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from random import Random

from ..._support.language import say
from ..._support.wording import joined
from ...classifiers import ID3Classifier
from ...estimator import TreeClassifier
from ...export.rules import rules_of
from ...information import ENTROPY
from ...tree import CategorySplit, Node, Stop
from ..document import Listing
from ..figures import bits
from .stories import TARGET, Problem, Row, Story, described, labelled, labelled_by
from .worksheet import (
    MARGIN,
    Branches,
    Mistake,
    Question,
    UnsuitableTable,
    Worksheet,
    all_rows,
    branches_on,
    class_counts,
    entropy,
    gain_mistakes,
    impurity_of,
    require,
    rows_with,
    weighted_mean,
)


@dataclass(frozen=True)
class Topic:
    name: str
    sizes: tuple[int, ...]  # how many values each categorical feature has; () leaves the features to `draw`
    draw: Callable[[Random, Story], Problem]
    work: Callable[[Worksheet, Problem], None]
    learner: Callable[[], TreeClassifier]  # whose worked solution is in the key

    def draw_story(self, rng: Random) -> Story:
        story = Story.drawn(rng)
        return story.with_sizes(rng, self.sizes) if self.sizes else story

    def draw_problem(self, rng: Random, story: Story) -> tuple[Problem, list[Worksheet]]:
        """A suitable table, with a worksheet for each way of breaking a tie. The first is the learner's way."""
        while True:
            with suppress(UnsuitableTable):
                problem = self.draw(rng, story)
                sheets = [self.worked(problem, Worksheet())]
                for number, question in enumerate(sheets[0].questions, 1):
                    sheets += [self.worked(problem, Worksheet({number: other})) for other in question.tied[1:]]
                return problem, sheets

    def worked(self, problem: Problem, sheet: Worksheet) -> Worksheet:
        self.work(sheet, problem)
        return sheet


def _require_every_value(story: Story, rows: list[Row]) -> None:
    """Then every student's count tables have the same number of lines."""
    require(all({row[name] for row in rows} >= set(values) for name, values in story.features.items()))


def _ask_entropy(sheet: Worksheet, problem: Problem) -> float:
    return sheet.entropy(say("ask.entropy", target=problem.target, rows=len(problem.rows)), entropy(problem.rows))


def _ask_feature(
    sheet: Worksheet, problem: Problem, scores: dict[str, float], worst: Mistake, is_root: bool = True
) -> str:
    """Which feature has the highest score? The root may not tie, since another root could mean more work."""
    prompt, lowest = say("ask.root" if is_root else "ask.branch_winner"), min(scores, key=scores.__getitem__)
    return str(sheet.choice(prompt, scores, list(problem.features), [(worst, lowest)], may_tie=not is_root))


# id3 and gini: grow a tree that has a root and one more split.


def _draw_two_levels(rng: Random, story: Story, n_mixed: int = 6, n_pure: int = 8) -> Problem:
    """Rows labelled by a tree of that shape, and two more to predict: one for each level of the tree."""
    first, second = rng.sample(list(story.features), 2)
    undecided, enough = rng.randrange(len(story.features[first])), rng.randrange(1, len(story.features[second]))

    def rank(row: Row) -> tuple[int, int]:
        return story.features[first].index(row[first]), story.features[second].index(row[second])

    rows = story.every_row()
    mixed = rng.sample([row for row in rows if rank(row)[0] == undecided], n_mixed + 1)
    pure = rng.sample([row for row in rows if rank(row)[0] != undecided], n_pure + 1)
    unseen = rng.sample([mixed.pop(), pure.pop()], 2)
    rows = [labelled(row, rank(row) >= (undecided, enough)) for row in rng.sample(mixed + pure, n_mixed + n_pure)]
    _require_every_value(story, rows)
    return story.problem(rows, unseen)


def _work_two_levels(
    split: Callable[[Worksheet, Problem, list[Row], str | None], str], sheet: Worksheet, problem: Problem
) -> None:
    """`split` asks for the best feature for some rows. It is told the root's feature, unless it is to find that."""
    root = split(sheet, problem, problem.rows, None)
    sheet.require_weighting_matters()
    mixed = {branch[0][root]: 1.0 for branch in branches_on(root, problem.rows) if entropy(branch)}
    values = list(dict.fromkeys(value for values in problem.features.values() for value in values))
    value = sheet.choice(say("ask.mixed_branch"), mixed, values)
    rows = rows_with(problem.rows, {root: value})
    sheet.require(all(len(branches_on(name, rows)) > 1 for name in problem.features if name != root))
    second = split(sheet, problem, rows, root)
    sheet.require(weighted_mean(entropy, branches_on(second, rows)) == 0)
    for row in problem.unseen:
        path = [root, second] if row[root] == value else [root]
        sheet.prediction(row, rows_with(problem.rows, {name: row[name] for name in path}))


def _split_by_gain(sheet: Worksheet, problem: Problem, rows: list[Row], root: str | None) -> str:
    """Below the root, the features are numbered: naming those that are left would give the root away."""
    before = sheet.entropy(say("ask.branch_entropy"), entropy(rows)) if root else _ask_entropy(sheet, problem)
    gains = {}
    for place, name in enumerate([name for name in problem.features if name != root], 1):
        branches = branches_on(name, rows)
        from_root = {"root_entropy": entropy(problem.rows) - weighted_mean(entropy, branches)}
        prompt = say("ask.branch_gain" if root else "ask.gain", feature=name, place=place)
        gains[name] = sheet.gain(prompt, before, branches, from_root if root else None)
    if not root:
        sheet.require_weighting_matters()
    return _ask_feature(sheet, problem, gains, "lowest_gain", is_root=not root)


def _split_by_gini(sheet: Worksheet, problem: Problem, rows: list[Row], root: str | None) -> str:
    sheet.gini(say("ask.branch_gini" if root else "ask.gini", target=problem.target, rows=len(rows)), [rows])
    scores = {}
    for place, name in enumerate([name for name in problem.features if name != root], 1):
        prompt = say("ask.branch_gini_after" if root else "ask.gini_after", feature=name, place=place)
        scores[name] = -sheet.gini(prompt, branches_on(name, rows))
    return _ask_feature(sheet, problem, scores, "highest_gini", is_root=not root)


# gain-ratio: choose a root.

_LEAST_SPLIT_INFORMATION = 0.9  # dividing by less would magnify the rounding of the gain


def _draw_gain_ratio(rng: Random, story: Story) -> Problem:
    rows = story.table(rng, 14)
    _require_every_value(story, rows)
    return story.problem(rows)


def _work_gain_ratio(sheet: Worksheet, problem: Problem) -> None:
    before, gains, ratios = _ask_entropy(sheet, problem), {}, {}
    for name in problem.features:
        branches = branches_on(name, problem.rows)
        gains[name] = gain = sheet.gain(say("ask.gain", feature=name), before, branches)
        information = impurity_of(ENTROPY, *map(len, branches))
        information = sheet.entropy(say("ask.split_information", feature=name), information)
        sheet.require(gain > 0 and information >= _LEAST_SPLIT_INFORMATION)
        # Another base cancels out of the ratio, but the other mistakes in the gain carry over.
        wrong = gain_mistakes(branches)
        mistakes = {mistake: wrong[mistake] / information for mistake in ("unweighted", "entropy_left")}
        mistakes |= {"not_divided": gain, "upside_down": information / gain}
        ratios[name] = sheet.figure(say("ask.gain_ratio", feature=name), gain / information, mistakes)
    sheet.require_weighting_matters()
    by_gain = max(gains, key=gains.__getitem__)
    root = sheet.choice(say("ask.root"), ratios, list(ratios), [("by_gain", by_gain)])
    # C4.5 passes over a feature of below-average gain, and some books do not. Here both choose alike.
    sheet.require(gains[root] >= sum(gains.values()) / len(gains) + MARGIN)


# numeric: find the best threshold, and weigh it against a categorical feature.

_NOISE = 0.4  # beside the features' own effect on a row's label, each of which is up to 1


def _draw_numeric(rng: Random, story: Story, n_rows: int = 12) -> Problem:
    """Every number is in the table, and some are repeated."""
    whole_story = story.with_numbers(rng, 6)
    name, numbers = next(iter(whole_story.features.items()))
    column = rng.sample(numbers + rng.choices(numbers, k=n_rows - len(numbers)), n_rows)
    rows = [{name: value} | row for value, row in zip(column, rng.choices(story.every_row(), k=n_rows))]
    weights = story.hidden_weights(rng)
    favours = [
        numbers.index(row[name]) / len(numbers) + story.favour(row, weights) + _NOISE * rng.random() for row in rows
    ]
    rows = labelled_by(rng, rows, favours)
    _require_every_value(story, rows)
    unseen = {name: rng.randint(numbers[0], numbers[-1])} | rng.choice(story.every_row())
    return whole_story.problem(rows, [unseen])


def _work_numeric(sheet: Worksheet, problem: Problem) -> None:
    (name, category), (row,) = problem.features, problem.unseen
    before, gains = _ask_entropy(sheet, problem), {}
    for place, (low, high) in enumerate(pairwise(problem.features[name]), 1):
        prompt = say("ask.threshold_gain", feature=name, place=place)
        gains[(low + high) / 2] = sheet.gain(prompt, before, _sides(problem.rows, name, (low + high) / 2))
    sheet.require_weighting_matters()
    threshold = _ask_threshold(sheet, problem, gains)
    other_gain = sheet.gain(say("ask.gain", feature=category), before, branches_on(category, problem.rows))
    if _ask_feature(sheet, problem, {name: max(gains.values()), category: other_gain}, "lowest_gain") == name:
        sheet.prediction(row, _sides(problem.rows, name, threshold)[row[name] > threshold])
    else:
        sheet.prediction(row, rows_with(problem.rows, {category: row[category]}))


def _sides(rows: list[Row], name: str, threshold: float) -> Branches:
    return [[row for row in rows if row[name] <= threshold], [row for row in rows if row[name] > threshold]]


def _ask_threshold(sheet: Worksheet, problem: Problem, scores: dict[float, float]) -> float:
    name, numbers = next(iter(problem.features.items()))
    neighbours = dict(zip(scores, pairwise(numbers)))
    beside = [("not_midpoint", value) for best in sheet.leaders(scores) for value in neighbours[best]]
    return float(sheet.choice(say("ask.best_threshold", feature=name), scores, [], beside, may_tie=True))


# missing: choose a root, and share the rows that have no value for it among its branches.


def _draw_missing(rng: Random, story: Story) -> Problem:
    """No row has two missing values."""
    rows, names = story.table(rng, 15), list(story.features) * 3
    for row, name in zip(rng.sample(rows, len(names)), names):
        row[name] = None
    _require_every_value(story, rows)
    return story.problem(rows)


def _work_missing(sheet: Worksheet, problem: Problem) -> None:
    rows = problem.rows
    gains: dict[str, float] = {}
    for name in problem.features:
        branches = branches_on(name, rows)
        known = all_rows(branches)
        share, left = len(known) / len(rows), weighted_mean(entropy, branches)
        mistakes = {mistake: share * gain for mistake, gain in gain_mistakes(branches).items()} | {
            "not_scaled": entropy(known) - left,
            "entropy_of_all": share * (entropy(rows) - left),
            "share_of_all": share * (entropy(known) - share * left),
        }
        if not gains:
            share = sheet.figure(say("ask.known_share", feature=name), share, {"share_missing": 1 - share})
        before = sheet.entropy(say("ask.known_entropy", feature=name), entropy(known))
        gains[name] = sheet.figure(say("ask.scaled_gain", feature=name), share * (before - left), mistakes)
    sheet.require_weighting_matters()
    _ask_sharing(sheet, rows, _ask_feature(sheet, problem, gains, "lowest_gain"))


def _ask_sharing(sheet: Worksheet, rows: list[Row], root: str) -> None:
    """About the largest branch, since naming a branch would give the root away."""
    branches, lacking, yes = branches_on(root, rows), rows_with(rows, {root: None}), say("answer_word.yes")
    largest, runner_up, *_ = sorted(branches, key=len, reverse=True)
    sheet.require(len(largest) > len(runner_up))
    wrong_parts = {
        "share_of_all": len(largest) / len(rows),
        "equal_shares": 1 / len(branches),
        "whole_rows": 1,
    }
    part = sheet.figure(say("ask.part"), len(largest) / len(all_rows(branches)), wrong_parts)
    wrong_parts["parts_dropped"] = 0
    for prompt, n_whole, n_lacking in [
        (say("ask.branch_weight"), len(largest), len(lacking)),
        (say("ask.class_weight", label=yes), class_counts(largest)[yes], class_counts(lacking)[yes]),
    ]:
        mistakes = {mistake: n_whole + n_lacking * wrong for mistake, wrong in wrong_parts.items()}
        sheet.figure(prompt, n_whole + n_lacking * part, mistakes)


# pruning: prune a given tree of three splits by its errors on validation rows.


def _paths(node: Node, path: Row) -> Iterator[tuple[Row, Node]]:
    """Each node of a subtree, with the values that lead to it."""
    yield path, node
    if isinstance(node.split, CategorySplit):
        for (value,), branch in zip(node.split.groups, node.branches):
            yield from _paths(branch, path | {str(node.split.feature): value})


def _draw_pruning(rng: Random, story: Story) -> Problem:
    problem = story.problem(story.table(rng, 14))
    _require_every_value(story, problem.rows)
    grown = ID3Classifier().fit(*problem.for_fitting(problem.rows))
    tree = grown.tree_
    splits = sorted([node for node in tree.nodes if node.split], key=lambda node: -node.depth)
    require(len(splits) == 3 and all(2 * node.errors < node.weight for node in splits))
    require(all(node.stop in (None, Stop.PURE) for node in tree.nodes))
    X = problem.for_fitting(problem.rows)[0]
    for _ in range(10):  # a suitable tree is the harder to find, so try it with several sets of validation rows
        # The rows are labelled as if one of the lower splits had only fitted noise. Then a few labels are flipped.
        rows, needless = rng.sample([row for row in story.every_row() if row not in X], 10), rng.choice(splits[:-1])
        ends = [needless if tree.nodes[at] in needless.subtree() else tree.nodes[at] for at in grown.apply(rows)]
        is_yes = [(tree.classes[end.label] == say("answer_word.yes")) != (rng.random() < 0.15) for end in ends]
        problem.validation = list(map(labelled, rows, is_yes))
        with suppress(UnsuitableTable):
            _work_pruning(Worksheet(), problem)
            return problem
    raise UnsuitableTable


def _work_pruning(sheet: Worksheet, problem: Problem) -> None:
    grown = ID3Classifier().fit(*problem.for_fitting(problem.rows))
    tree, keep, cut = grown.tree_, say("answer_word.keep"), say("answer_word.cut")
    sheet.given = [say("homework.grown_tree"), Listing(grown.to_text())]
    paths = {node: path for path, node in _paths(tree.root, {})}
    reaching = {node: rows_with(problem.validation, path) for node, path in paths.items()}
    as_leaf = {node: sum(row[TARGET] != tree.classes[node.label] for row in rows) for node, rows in reaching.items()}
    errors: dict[Node, float] = dict(as_leaf)  # of each subtree, once it has been dealt with
    leaves, training_errors = dict.fromkeys(paths, 1), {node: node.errors for node in paths}

    def uncut(node: Node) -> float:
        return sum(map(uncut, node.branches)) if node.split else as_leaf[node]

    def ask_accuracy(prompt: str, n_wrong: float, on_training_rows: float) -> None:
        wrong = n_wrong / len(problem.validation)
        sheet.figure(prompt, 1 - wrong, {"error_rate": wrong, "training_rows": on_training_rows})

    ask_accuracy(say("ask.accuracy_before"), uncut(tree.root), 1)
    outcomes = []
    for node in sorted([node for node in tree.nodes if node.split], key=lambda node: -node.depth):
        assert node.split
        place = "homework.lower_split" if paths[node] else "homework.root_split"
        prompt = say("ask.subtree_errors", split=say(place, feature=node.split.feature, path=described(paths[node])))
        below, n_rows = sum(errors[branch] for branch in node.branches), len(reaching[node])
        mistakes = {"earlier_cuts": uncut(node), "counted_right": n_rows - below}
        if_kept = sheet.figure(prompt, below, mistakes, exact=True)
        mistakes = {"counted_right": n_rows - as_leaf[node], "training_rows": node.errors}
        if_cut = sheet.figure(say("ask.leaf_errors"), as_leaf[node], mistakes, exact=True)
        # Equal errors are never set, since books differ on whether to cut then.
        outcomes.append(sheet.choice(say("ask.keep_or_cut"), {keep: -if_kept, cut: -if_cut}, [keep, cut]))
        errors[node] = if_kept if outcomes[-1] == keep else if_cut
        if outcomes[-1] == keep:
            leaves[node] = sum(leaves[branch] for branch in node.branches)
            training_errors[node] = sum(training_errors[branch] for branch in node.branches)
    sheet.require(cut in outcomes and outcomes[-1] == keep)
    sheet.figure(say("ask.leaves"), leaves[tree.root], {}, exact=True)
    ask_accuracy(say("ask.accuracy"), errors[tree.root], 1 - training_errors[tree.root] / len(problem.rows))


# The single ID3 exercise: grow a tree of two or three levels, and write its rules. A person marks it.


def _draw_whole_tree(rng: Random, story: Story) -> Problem:
    """Teachers keep seeds from year to year, so the draws here must stay as they are, and in this order."""
    story = story.keeping(rng.sample(list(story.features), 4))
    weights = story.hidden_weights(rng)
    a, b, *rows = rng.sample(story.every_row(), rng.randint(12, 20) + 2)
    return story.problem(labelled_by(rng, rows, [story.favour(row, weights) for row in rows]), [a, b])


def _work_whole_tree(sheet: Worksheet, problem: Problem) -> None:
    model = ID3Classifier().fit(*problem.for_fitting(problem.rows))
    tree, splits = model.tree_, [node for node in model.tree_.nodes if node.split]
    for node in splits:
        best, runner_up, *_ = *sorted((candidate.gain for candidate in node.candidates), reverse=True), 0
        sheet.require(best - runner_up >= MARGIN)
    sheet.require(all(node.stop in (None, Stop.PURE) for node in tree.nodes))
    sheet.require(
        tree.depth in (2, 3) and len(splits) <= 4 <= tree.n_leaves and len(set(model.apply(problem.unseen))) > 1
    )

    _ask_entropy(sheet, problem)
    gains = joined([f"{candidate.feature} {bits(candidate.gain)}" for candidate in tree.root.candidates])
    sheet.ask(Question(say("ask.gains", features=joined(list(problem.features))), gains))
    sheet.ask(Question(say("ask.root"), str(model.split_order()[0])))
    sheet.ask(Question(say("ask.whole_tree"), model.to_text()))
    sheet.ask(Question(say("ask.rules"), "\n".join(map(str, rules_of(tree)))))
    for row in problem.unseen:
        sheet.ask(Question(say("ask.prediction", row=described(row)), str(model.explain(row))))


WHOLE_TREE = Topic("id3", (), _draw_whole_tree, _work_whole_tree, ID3Classifier)

_STUMP = partial(ID3Classifier, max_depth=1)
_TOPICS = [
    Topic("id3", (3, 3, 2, 2), _draw_two_levels, partial(_work_two_levels, _split_by_gain), ID3Classifier),
    Topic("gain-ratio", (3, 3, 2), _draw_gain_ratio, _work_gain_ratio, partial(_STUMP, "gain_ratio")),
    Topic(
        "gini",
        (3, 3, 2, 2),
        _draw_two_levels,
        partial(_work_two_levels, _split_by_gini),
        partial(ID3Classifier, "gini"),
    ),
    Topic("numeric", (3,), _draw_numeric, _work_numeric, _STUMP),
    Topic("missing", (3, 3, 2), _draw_missing, _work_missing, _STUMP),
    Topic("pruning", (3, 3, 2, 2), _draw_pruning, _work_pruning, partial(ID3Classifier, pruning="reduced_error")),
]
TOPICS = {topic.name: topic for topic in _TOPICS}
