"""The topics. Each has a function that draws a table, and one that works through it and asks the questions.

A topic's tables all have one shape, so that every student has the same number of sums to do.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import Any

from ..._support.language import joined, say
from ...estimator import TreeLearner
from ...export.rules import rules_of
from ...information import TIE
from ...learners import CARTClassifier, CARTRegressor, ID3Classifier
from ...tree import CategorySplit, Node, Stop
from ..document import Listing
from ..figures import bits
from .stories import TARGET, Problem, Row, Story, branches_on, described, labelled, labelled_by, rows_with
from .worksheet import MARGIN, Question, UnsuitableTable, Worksheet, entropy, gini, require, weighted_mean


@dataclass(frozen=True)
class Topic:
    name: str
    sizes: tuple[int, ...]  # how many values each categorical feature has; () leaves the features to `draw`
    draw: Callable[[Random, Story], Problem]
    work: Callable[[Worksheet, Problem], None]
    learner: Callable[[], TreeLearner]  # whose worked solution is in the key

    def draw_story(self, rng: Random) -> Story:
        story = Story.drawn(rng)
        return story.with_sizes(rng, self.sizes) if self.sizes else story

    def draw_problem(self, rng: Random, story: Story) -> tuple[Problem, list[Worksheet]]:
        """A suitable table, with a worksheet for each way of breaking a tie. The first is the learner's way."""
        while True:
            with suppress(UnsuitableTable):
                problem = self.draw(rng, story)
                self.work(first := Worksheet(), problem)
                ties = [{n: other} for n, question in enumerate(first.questions, 1) for other in question.tied[1:]]
                others = list(map(Worksheet, ties))
                for sheet in others:
                    self.work(sheet, problem)
                return problem, [first, *others]


def require_variety(story: Story, rows: list[Row]) -> None:
    """With every value in it, each student's count tables have the same number of lines. Neither class may be rare."""
    require(all({row[name] for row in rows} >= set(values) for name, values in story.features.items()))
    require(len(rows) - max(map(len, branches_on(TARGET, rows))) >= 4)


def draw_table(rng: Random, story: Story, n_rows: int = 14, copies: int = 1, noise: float = 0.0) -> Problem:
    rows = story.table(rng, n_rows, copies, noise)
    require_variety(story, rows)
    return story.problem(rows)


def ask_entropy(sheet: Worksheet, problem: Problem) -> float:
    return sheet.entropy(say("ask.entropy", target=problem.target, rows=len(problem.rows)), entropy(problem.rows))


def wrong_way_round(scores: dict[Any, float], mistake: str) -> list[tuple[str, Any]]:
    """What would be chosen by a student who compares the scores the wrong way round."""
    return [(mistake, choice) for choice, score in scores.items() if score <= min(scores.values()) + TIE]


def ask_feature(sheet: Worksheet, problem: Problem, scores: dict[str, float], worst: str, is_root: bool = True) -> str:
    """Which feature has the highest score? The root may not tie, since another root could mean more work."""
    prompt = say("ask.root" if is_root else "ask.branch_winner")
    return str(sheet.choice(prompt, scores, list(problem.features), wrong_way_round(scores, worst), may_tie=not is_root))




def draw_two_levels(rng: Random, story: Story, n_mixed: int = 6, n_pure: int = 8) -> Problem:
    """Rows labelled by a tree of that shape, and two more to predict: one for each level of the tree."""
    first, second = rng.sample(list(story.features), 2)
    undecided = rng.randrange(len(story.features[first]))
    enough = rng.randrange(1, len(story.features[second]))

    def rank(row: Row) -> tuple[int, int]:
        return story.features[first].index(row[first]), story.features[second].index(row[second])

    rows = story.every_row
    mixed = rng.sample([row for row in rows if rank(row)[0] == undecided], n_mixed + 1)
    pure = rng.sample([row for row in rows if rank(row)[0] != undecided], n_pure + 1)
    unseen = rng.sample([mixed.pop(), pure.pop()], 2)
    rows = [labelled(row, rank(row) >= (undecided, enough)) for row in rng.sample(mixed + pure, n_mixed + n_pure)]
    require_variety(story, rows)
    return story.problem(rows, unseen)


def work_two_levels(sheet: Worksheet, problem: Problem, by_gini: bool = False) -> None:
    root = _ask_split(sheet, problem, problem.rows, None, by_gini)
    sheet.require_weighting_matters()
    mixed = {branch[0][root]: 1.0 for branch in branches_on(root, problem.rows) if entropy(branch)}
    values = list(dict.fromkeys(value for values in problem.features.values() for value in values))
    value = sheet.choice(say("ask.mixed_branch"), mixed, values)
    rows = rows_with(problem.rows, {root: value})
    sheet.require(all(len(branches_on(name, rows)) > 1 for name in problem.features if name != root))
    second = _ask_split(sheet, problem, rows, root, by_gini)
    sheet.require(weighted_mean(entropy, branches_on(second, rows)) == 0)
    for row in problem.unseen:
        path = [root, second] if row[root] == value else [root]
        sheet.prediction(row, rows_with(problem.rows, {name: row[name] for name in path}))


def _ask_split(sheet: Worksheet, problem: Problem, rows: list[Row], root: str | None, by_gini: bool) -> str:
    """The best feature for some rows. Below the `root` they are numbered, since their names would give it away."""
    if by_gini:
        sheet.gini(say("ask.branch_gini" if root else "ask.gini", target=problem.target, rows=len(rows)), [rows], {})
    else:
        before = sheet.entropy(say("ask.branch_entropy"), entropy(rows)) if root else ask_entropy(sheet, problem)
    scores = {}
    for place, name in enumerate([name for name in problem.features if name != root], 1):
        branches = branches_on(name, rows)
        if by_gini:
            prompt = say("ask.branch_gini_after" if root else "ask.gini_after", feature=name, place=place)
            scores[name] = -sheet.gini(prompt, branches, {})
        else:
            from_root = {"root_entropy": entropy(problem.rows) - weighted_mean(entropy, branches)}
            prompt = say("ask.branch_gain" if root else "ask.gain", feature=name, place=place)
            scores[name] = sheet.gain(prompt, before, branches, from_root if root else {})
    return ask_feature(sheet, problem, scores, "highest_gini" if by_gini else "lowest_gain", is_root=not root)




def work_cart(sheet: Worksheet, problem: Problem) -> None:
    def ask(prompt: str, rows: list[Row], name: str, value: str) -> float:
        sides = [[row for row in rows if (row[name] == value) == alone] for alone in (True, False)]
        sheet.require(all(sides))
        three_ways = {"three_ways": weighted_mean(gini, branches_on(name, rows))}
        return sheet.gini(prompt, [side for side in sides if side], three_ways)

    rows = problem.rows
    feature_of = {value: name for name, values in problem.features.items() for value in values}
    sheet.gini(say("ask.gini", target=problem.target, rows=len(rows)), [rows], {})
    scores = {
        value: -ask(say("ask.gini_alone", feature=name, value=value), rows, name, value)
        for value, name in feature_of.items()
    }
    sheet.require_weighting_matters()
    alone = sheet.choice(say("ask.value_alone"), scores, list(scores), wrong_way_round(scores, "highest_gini"))

    # The other branch still has two values of the root's feature, so that feature may be used again.
    root = feature_of[alone]
    (other,) = set(problem.features) - {root}
    rows = [row for row in rows if row[root] != alone]
    sheet.require(sheet.gini(say("ask.other_branch_gini"), [rows], {}) > 0)
    best = {root: ask(say("ask.gini_again"), rows, root, rows[0][root])}
    best[other] = min(
        ask(say("ask.branch_gini_alone", place=place), rows, other, value)
        for place, value in enumerate(problem.features[other], 1)
    )
    ask_feature(sheet, problem, {name: -best[name] for name in problem.features}, "highest_gini", is_root=False)



_LEAST_SPLIT_INFORMATION = 0.85  # dividing by less would magnify the rounding of the gain


def work_gain_ratio(sheet: Worksheet, problem: Problem) -> None:
    before = ask_entropy(sheet, problem)
    gains = {}
    ratios = {}
    for name in problem.features:
        gains[name] = gain = sheet.gain(say("ask.gain", feature=name), before, branches_on(name, problem.rows), {})
        information = sheet.entropy(say("ask.split_information", feature=name), entropy(problem.rows, name))
        sheet.require(gain > 0 and information >= _LEAST_SPLIT_INFORMATION)
        mistakes = {"not_divided": gain, "upside_down": _divided(information, gain)}
        ratios[name] = sheet.figure(say("ask.gain_ratio", feature=name), _divided(gain, information), mistakes)
    sheet.require_weighting_matters()
    by_gain = sheet.leaders(gains)
    root = sheet.choice(say("ask.root"), ratios, list(ratios), [("by_gain", name) for name in by_gain])
    sheet.require(root not in by_gain)
    # C4.5 passes over a feature of below-average gain, and some books do not. Here both choose alike.
    sheet.require(gains[root] >= sum(gains.values()) / len(gains) + MARGIN)


def _divided(top: float, bottom: float) -> float:
    """The figures may be a student's own, and so may be 0."""
    return top / bottom if bottom else -math.inf




def draw_numeric(rng: Random, story: Story) -> Problem:
    problem = draw_table(rng, story.with_numbers(rng, 6), n_rows=12, noise=0.3)
    name, numbers = next(iter(problem.features.items()))
    problem.unseen = [{name: rng.randint(numbers[0], numbers[-1])} | rng.choice(story.every_row)]
    return problem


def work_numeric(sheet: Worksheet, problem: Problem) -> None:
    (name, category) = problem.features
    (row,) = problem.unseen
    before = ask_entropy(sheet, problem)
    gains = {}
    for place, (low, high) in enumerate(pairwise(problem.features[name]), 1):
        prompt = say("ask.threshold_gain", feature=name, place=place)
        gains[(low + high) / 2] = sheet.gain(prompt, before, _sides(problem.rows, name, (low + high) / 2), {})
    sheet.require_weighting_matters()
    threshold = _ask_threshold(sheet, problem, gains, "lowest_gain")
    other_gain = sheet.gain(say("ask.gain", feature=category), before, branches_on(category, problem.rows), {})
    scores = {name: gains.get(threshold, max(gains.values())), category: other_gain}
    if ask_feature(sheet, problem, scores, "lowest_gain") == name:
        sheet.prediction(row, _sides(problem.rows, name, threshold)[row[name] > threshold])
    else:
        sheet.prediction(row, rows_with(problem.rows, {category: row[category]}))


def _sides(rows: list[Row], name: str, threshold: float) -> list[list[Row]]:
    return [[row for row in rows if row[name] <= threshold], [row for row in rows if row[name] > threshold]]


def _ask_threshold(sheet: Worksheet, problem: Problem, scores: dict[float, float], worst: str) -> float:
    name, numbers = next(iter(problem.features.items()))
    neighbours = dict(zip(scores, pairwise(numbers)))
    beside = [("not_midpoint", value) for best in sheet.leaders(scores) for value in neighbours[best]]
    mistakes = [*beside, *wrong_way_round(scores, worst)]
    return float(sheet.choice(say("ask.best_threshold", feature=name), scores, [], mistakes, may_tie=True))




def draw_regression(rng: Random, story: Story) -> Problem:
    """Five numbers, with two rows each. The target steps up at one of the thresholds, and has some noise."""
    story = story.keeping([]).with_numbers(rng, 5)
    ((name, numbers),) = story.features.items()
    step = rng.choice(numbers[1:])
    low = rng.randint(1, 5)
    rise = rng.randint(3, 6)
    rows = [{name: x, TARGET: low + rise * (x >= step) + rng.randint(0, 5)} for x in rng.sample(numbers * 2, 10)]
    # Every mean has at most three decimals, since Σy² − n × mean² would magnify any rounding of it.
    sides = [side for x in numbers[:-1] for side in _sides(rows, name, x)]
    require(all(1000 * sum(row[TARGET] for row in side) % len(side) == 0 for side in sides))
    unseen = {name: rng.randint(numbers[0], numbers[-1])}
    return Problem(say(f"story_amount.{story.name}"), story.features, rows, [unseen])


def _mean(rows: list[Row]) -> float:
    return fmean(row[TARGET] for row in rows) if rows else math.inf  # a student's threshold may leave a side empty


def _total_distance(rows: list[Row], centre: float, power: int) -> float:
    return float(sum(abs(row[TARGET] - centre) ** power for row in rows))


def work_regression(sheet: Worksheet, problem: Problem) -> None:
    rows = problem.rows
    (row,) = problem.unseen
    ((name, numbers),) = problem.features.items()
    mean = sheet.figure(say("ask.mean", target=problem.target), _mean(rows), {})
    error = _total_distance(rows, mean, power=2)
    mistakes = {"mean_error": error / len(rows), "not_squared": _total_distance(rows, mean, power=1)}
    before = sheet.figure(say("ask.squared_error"), error, mistakes)
    scores = {}
    for place, (low, high) in enumerate(pairwise(numbers), 1):
        sides = _sides(rows, name, (low + high) / 2)
        errors = [_total_distance(side, _mean(side), power=2) for side in sides]
        mistakes = {
            "mean_error": sum(errors) / len(rows),
            "not_squared": sum(_total_distance(side, _mean(side), power=1) for side in sides),
            "weighted_error": sum(len(side) * error for side, error in zip(sides, errors)) / len(rows),
            "reduction": before - sum(errors),
            "one_mean": before,
        }
        prompt = say("ask.threshold_error", feature=name, place=place)
        scores[(low + high) / 2] = -sheet.figure(prompt, sum(errors), mistakes)
    threshold = _ask_threshold(sheet, problem, scores, "highest_error")
    left, right = _sides(rows, name, threshold)
    means = [sheet.figure(say("ask.left_mean"), _mean(left), {}), sheet.figure(say("ask.right_mean"), _mean(right), {})]
    sheet.figure(say("ask.prediction", row=described(row)), means[row[name] > threshold], {})




def draw_missing(rng: Random, story: Story) -> Problem:
    """The features lack 2, 4 and 6 values, so their gains are scaled by different shares. No row lacks two."""
    rows = story.table(rng, 15)
    counts = rng.sample([2, 4, 6], 3)
    names = [name for name, count in zip(story.features, counts) for _ in range(count)]
    for row, name in zip(rng.sample(rows, len(names)), names):
        row[name] = None
    require_variety(story, rows)
    for name in story.features:  # whichever root a student takes, it has one largest branch
        sizes = sorted(map(len, branches_on(name, rows)))
        require(sizes[-1] > sizes[-2])
    return story.problem(rows)


def work_missing(sheet: Worksheet, problem: Problem) -> None:
    rows = problem.rows
    gains: dict[str, float] = {}
    unscaled: dict[str, float] = {}
    for name in problem.features:
        branches = branches_on(name, rows)
        known = [row for row in rows if row[name] is not None]
        share = len(known) / len(rows)
        left = weighted_mean(entropy, branches)
        unscaled[name] = entropy(known) - left
        mistakes = {
            "not_scaled": unscaled[name],
            "share_missing": (1 - share) * unscaled[name],
            "entropy_of_all": share * (entropy(rows) - left),
            "share_of_all": share * (entropy(known) - share * left),
        }
        if not gains:
            share = sheet.figure(say("ask.known_share", feature=name), share, {"share_missing": 1 - share})
        before = sheet.entropy(say("ask.known_entropy", feature=name), entropy(known))
        gains[name] = sheet.gain(say("ask.scaled_gain", feature=name), before, branches, mistakes, share)
    sheet.require_weighting_matters()
    root = ask_feature(sheet, problem, gains, "lowest_gain")
    sheet.require(root not in sheet.leaders(unscaled))  # the scaling decides the root

    # The rest is about the largest branch, since naming a branch would give the root away.
    branches = branches_on(root, rows)
    lacking = rows_with(rows, {root: None})
    yes = say("answer_word.yes")
    largest = max(branches, key=len)
    is_yes = {TARGET: yes}
    wrong_parts = {"share_of_all": len(largest) / len(rows), "equal_shares": 1 / len(branches), "whole_rows": 1}
    part = sheet.figure(say("ask.part"), len(largest) / sum(map(len, branches)), wrong_parts)
    wrong_parts["parts_dropped"] = 0
    for prompt, n_whole, n_lacking in [
        (say("ask.branch_weight"), len(largest), len(lacking)),
        (say("ask.class_weight", label=yes), len(rows_with(largest, is_yes)), len(rows_with(lacking, is_yes))),
    ]:
        mistakes = {mistake: n_whole + n_lacking * wrong for mistake, wrong in wrong_parts.items()}
        sheet.figure(prompt, n_whole + n_lacking * part, mistakes)



# Which splits are meant to be kept, from the bottom up. They vary, so no fixed list of answers does well.
_PLANS = [(0, 1, 1), (1, 0, 1), (0, 0, 1), (0, 1, 0), (1, 0, 0)]


def _grown(problem: Problem) -> tuple[ID3Classifier, dict[Node, Row], list[Node]]:
    """The tree, the values that lead to each node, and the splits from the bottom up."""
    model = ID3Classifier().fit(*problem.for_fitting(problem.rows))
    paths: dict[Node, Row] = {model.tree_.root: {}}
    for node in model.tree_.nodes:
        if isinstance(node.split, CategorySplit):
            for (value,), branch in zip(node.split.groups, node.branches):
                paths[branch] = paths[node] | {str(node.split.feature): value}

    def order(node: Node) -> tuple[int, list[int]]:
        """By the story's order of values. The tree's own is alphabetical, and so depends on the language."""
        return -node.depth, [problem.features[name].index(value) for name, value in paths[node].items()]

    return model, paths, sorted([node for node in paths if node.split], key=order)


def draw_pruning(rng: Random, story: Story) -> Problem:
    problem = draw_table(rng, story)
    model, _, splits = grown = _grown(problem)
    tree = model.tree_
    yes = say("answer_word.yes")
    require(len(splits) == 3 and all(2 * node.errors < node.weight for node in splits))
    require(all(node.stop in (None, Stop.PURE) for node in tree.nodes))

    # New rows are labelled as if the splits that are meant to be cut had only fitted noise.
    plan = dict(zip(splits, rng.choice(_PLANS)))
    new_rows = [row for row in story.every_row if not rows_with(problem.rows, row)]
    labels = []
    for row, at in zip(new_rows, model.apply(new_rows)):
        end = tree.nodes[at]
        while end is not tree.root and not plan[tree.parents[end.number]]:
            end = tree.parents[end.number]
        labels.append((row, tree.classes[end.label] == yes))
    for _ in range(20):  # a suitable tree is the harder to find, so try it with several sets of validation rows
        flipped = rng.uniform(0.1, 0.4)
        problem.validation = [
            labelled(row, is_yes != (rng.random() < flipped)) for row, is_yes in rng.sample(labels, 16)
        ]
        with suppress(UnsuitableTable):
            require(_prune(Worksheet(), problem, *grown) == list(plan.values()))
            return problem
    raise UnsuitableTable


def work_pruning(sheet: Worksheet, problem: Problem) -> None:
    model, paths, splits = _grown(problem)
    sheet.given = [say("homework.grown_tree"), Listing(model.to_text())]
    _prune(sheet, problem, model, paths, splits)


def _prune(
    sheet: Worksheet, problem: Problem, model: ID3Classifier, paths: dict[Node, Row], splits: list[Node]
) -> list[bool]:
    """Ask the questions, and return whether each split is kept."""
    tree = model.tree_
    keep = say("answer_word.keep")
    cut = say("answer_word.cut")
    reaching = {node: rows_with(problem.validation, path) for node, path in paths.items()}
    as_leaf = {node: sum(row[TARGET] != tree.classes[node.label] for row in rows) for node, rows in reaching.items()}
    errors: dict[Node, float] = dict(as_leaf)  # of each subtree, once it has been dealt with
    leaves = dict.fromkeys(paths, 1)
    training_errors = {node: node.errors for node in paths}

    def uncut(node: Node) -> float:
        return sum(map(uncut, node.branches)) if node.split else as_leaf[node]

    def ask_accuracy(prompt: str, n_wrong: float, on_training_rows: float) -> None:
        wrong = n_wrong / len(problem.validation)
        sheet.figure(prompt, 1 - wrong, {"error_rate": wrong, "training_rows": on_training_rows})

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
        are_kept.append(sheet.choice(say("ask.keep_or_cut"), scores, [keep, cut]) == keep)
        errors[node] = if_kept if are_kept[-1] else if_cut
        if are_kept[-1]:
            leaves[node] = sum(leaves[branch] for branch in node.branches)
            training_errors[node] = training_below
    sheet.figure(say("ask.leaves"), leaves[tree.root], {}, exact=True)
    ask_accuracy(say("ask.accuracy"), errors[tree.root], 1 - training_errors[tree.root] / len(problem.rows))
    return are_kept




def draw_whole_tree(rng: Random, story: Story) -> Problem:
    """Teachers keep seeds from year to year, so the draws here must stay as they are, and in this order."""
    story = story.keeping(rng.sample(list(story.features), 4))
    favour = story.hidden_rule(rng)
    a, b, *rows = rng.sample(story.every_row, rng.randint(12, 20) + 2)
    return story.problem(labelled_by(rng, rows, list(map(favour, rows))), [a, b])


def work_whole_tree(sheet: Worksheet, problem: Problem) -> None:
    model = ID3Classifier().fit(*problem.for_fitting(problem.rows))
    tree = model.tree_
    splits = [node for node in model.tree_.nodes if node.split]
    for node in splits:
        best, runner_up, *_ = *sorted((candidate.gain for candidate in node.candidates), reverse=True), 0
        sheet.require(best - runner_up >= MARGIN)
    sheet.require(all(node.stop in (None, Stop.PURE) for node in tree.nodes))
    sheet.require(tree.depth in (2, 3) and len(splits) <= 4 <= tree.n_leaves)
    sheet.require(len(set(model.apply(problem.unseen))) > 1)

    ask_entropy(sheet, problem)
    gains = joined([f"{candidate.feature} {bits(candidate.gain)}" for candidate in tree.root.candidates])
    sheet.ask(Question(say("ask.gains", features=joined(list(problem.features))), gains))
    sheet.ask(Question(say("ask.root"), str(model.split_order()[0])))
    sheet.ask(Question(say("ask.whole_tree"), model.to_text()))
    sheet.ask(Question(say("ask.rules"), "\n".join(map(str, rules_of(tree)))))
    for row in problem.unseen:
        sheet.ask(Question(say("ask.prediction", row=described(row)), str(model.explain(row))))


WHOLE_TREE = Topic("id3", (), draw_whole_tree, work_whole_tree, ID3Classifier)

_TWO_SPLITS = partial(CARTClassifier, max_depth=2)
_STUMP = partial(ID3Classifier, max_depth=1)
_TOPICS = [
    Topic("id3", (3, 3, 2, 2), draw_two_levels, work_two_levels, ID3Classifier),
    Topic("gain-ratio", (3, 3, 2, 2), draw_table, work_gain_ratio, partial(_STUMP, "gain_ratio")),
    Topic(
        "gini", (3, 3, 2, 2), draw_two_levels, partial(work_two_levels, by_gini=True), partial(ID3Classifier, "gini")
    ),
    Topic("cart", (3, 3), partial(draw_table, copies=2, noise=0.5), work_cart, _TWO_SPLITS),
    Topic("numeric", (3,), draw_numeric, work_numeric, _STUMP),
    Topic("missing", (3, 3, 2), draw_missing, work_missing, _STUMP),
    Topic("pruning", (3, 3, 2, 2), draw_pruning, work_pruning, partial(ID3Classifier, pruning="reduced_error")),
    Topic("regression", (), draw_regression, work_regression, partial(CARTRegressor, max_depth=1)),
]
TOPICS = {topic.name: topic for topic in _TOPICS}
