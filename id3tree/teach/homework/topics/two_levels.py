"""ID3 and Gini: grow a whole tree, which has a root and one more split."""

from collections.abc import Callable
from random import Random

from ...._support.language import say
from ....classifiers import ID3Classifier
from ....information import ENTROPY, GINI, TIE
from ....inputs.target import Labels
from ....tree import CategorySplit, Node
from ...trace import Trace
from ..problem import Problem
from ..questions import Mistake, Question, number, require
from ..stories import Row, Story
from . import steps

_MIXED_ROWS, _PURE_ROWS = 6, 8

Scoring = Callable[[Trace, Node], list[Question]]  # a node's impurity, each feature's score, and the winner


def by_gain(rng: Random, story: Story) -> Problem:
    return _draw(rng, story, say("homework_task.id3"), "information_gain", _gains)


def by_gini(rng: Random, story: Story) -> Problem:
    return _draw(rng, story, say("homework_task.gini"), "gini", _ginis)


def _draw(rng: Random, story: Story, task: str, criterion: str, scoring: Scoring) -> Problem:
    X, y, unseen = _planted(rng, story)
    steps.require_every_value(story, X)
    trace = Trace(X, y, ID3Classifier(criterion))
    splits = [node for node in trace.grown.nodes if node.split]
    require(len(splits) == 2)
    for node in splits:
        n_candidates = len(story.features) - node.depth
        require(len(node.candidates) == n_candidates)
        if criterion != "gini":
            steps.require_clear_gains(node, n_candidates)
    root, mixed = splits
    assert isinstance(root.split, CategorySplit)
    at_root = scoring(trace, root)
    require(not at_root[-1].tied)  # another root could mean more work
    steps.require_weighting_matters(at_root)
    branch = root.children.index(mixed.number)
    values = list(dict.fromkeys(value for values in story.features.values() for value in values))
    at_root.append(Question(say("ask.mixed_branch"), str(root.split.groups[branch][0]), options=values))

    def solution(trace: Trace) -> list[Question]:
        predictions = [steps.prediction_question(trace.model, row) for row in unseen]
        return [*at_root, *scoring(trace, trace.grown.nodes[mixed.number]), *predictions]

    solutions = [solution(trace)]
    for feature in solutions[0][-len(unseen) - 1].tied[1:]:
        solutions.append(solution(Trace(X, y, ID3Classifier(criterion, splits={(branch,): feature}))))
    return Problem(task, X, y, trace.model, solutions)


def _planted(rng: Random, story: Story) -> tuple[list[Row], Labels, list[Row]]:
    """Rows labelled by a tree of the wanted shape, and two more to predict: one for each level of that tree."""
    first, second = rng.sample(list(story.features), 2)
    undecided, enough = rng.randrange(len(story.features[first])), rng.randrange(1, len(story.features[second]))

    def rank(row: Row) -> tuple[int, int]:
        return story.features[first].index(row[first]), story.features[second].index(row[second])

    rows = story.every_row()
    mixed = rng.sample([row for row in rows if rank(row)[0] == undecided], _MIXED_ROWS + 1)
    pure = rng.sample([row for row in rows if rank(row)[0] != undecided], _PURE_ROWS + 1)
    unseen = rng.sample([mixed.pop(), pure.pop()], 2)
    X = rng.sample(mixed + pure, _MIXED_ROWS + _PURE_ROWS)
    return X, story.labels([rank(row) >= (undecided, enough) for row in X]), unseen


def _names(trace: Trace) -> list[str]:
    return [str(feature.name) for feature in trace.grown.features]


def _gains(trace: Trace, node: Node) -> list[Question]:
    trials = steps.trials_at(trace, node)
    if node is trace.grown.root:
        winner = steps.winner_question(say("ask.root"), node, _names(trace), Mistake.LOWEST_GAIN)
        return [steps.root_entropy_question(trace), *map(steps.gain_question, trials), winner]
    # Naming the features that are left would give the root away.
    questions = [steps.entropy_question(say("ask.branch_entropy"), node.entropy)]
    for place, trial in enumerate(trials, 1):
        gain = steps.gain_of(trial)
        mistakes = steps.gain_mistakes(gain, steps.counts_of(trial))
        mistakes[Mistake.ROOT_ENTROPY] = trace.grown.root.entropy - (node.entropy - gain)
        questions.append(number(say("ask.branch_gain", place=place), gain, mistakes))
    return [*questions, steps.winner_question(say("ask.branch_winner"), node, _names(trace), Mistake.LOWEST_GAIN)]


def _ginis(trace: Trace, node: Node) -> list[Question]:
    tree, is_root = trace.grown, node is trace.grown.root
    before = tree.impurity(node)
    prompt = say("ask.gini", target=tree.target_name, rows=int(node.rows)) if is_root else say("ask.branch_gini")
    questions = [number(prompt, before, _gini_mistakes(before, node.entropy))]
    for place, trial in enumerate(steps.trials_at(trace, node), 1):
        reduction, counts = steps.gain_of(trial), steps.counts_of(trial)
        after = before - reduction if before - reduction > TIE else 0.0
        mistakes = _gini_mistakes(after, ENTROPY.total(counts.T).sum() / node.weight)
        mistakes |= {Mistake.UNWEIGHTED: steps.unweighted_mean(GINI, counts), Mistake.REDUCTION: reduction}
        name = trial.feature.name
        prompt = say("ask.gini_after", feature=name) if is_root else say("ask.branch_gini_after", place=place)
        questions.append(number(prompt, after, mistakes))
    prompt = say("ask.root" if is_root else "ask.branch_winner")
    return [*questions, steps.winner_question(prompt, node, _names(trace), Mistake.HIGHEST_GINI)]


def _gini_mistakes(gini: float, entropy: float) -> dict[Mistake, float]:
    return {Mistake.SQUARES_ONLY: 1 - gini, Mistake.HALF_GINI: gini / 2, Mistake.ENTROPY_FOR_GINI: entropy}
