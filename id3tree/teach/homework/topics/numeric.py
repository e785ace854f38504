"""Find the best threshold of a numeric feature, and weigh it against a categorical one."""

from random import Random

import numpy as np

from ...._support.language import say
from ....classifiers import ID3Classifier
from ....inputs.target import Labels
from ...trace import Trace
from ..problem import Problem
from ..questions import Answer, Mistake, Question, leaders, number, require
from ..stories import Row, Story
from . import steps

_ROWS, _DISTINCT_NUMBERS = 12, 6
_NOISE = 0.4  # beside the features' own effect on a row's label, each of which is up to 1


def draw(rng: Random, story: Story) -> Problem:
    name, numbers = story.numeric_feature, sorted(rng.sample(story.numbers, _DISTINCT_NUMBERS))
    X, y = _table(rng, story, numbers)
    steps.require_every_value(story, X)
    trace = Trace(X, y, ID3Classifier(max_depth=1))
    root, names = trace.grown.root, list(X[0])
    steps.require_clear_gains(root, len(names))
    numeric, categorical = steps.trials_at(trace, root)
    assert numeric.thresholds is not None
    tried, gains = numeric.thresholds, numeric.thresholds.gains.tolist()
    require(len(gains) == _DISTINCT_NUMBERS - 1)

    first = [steps.root_entropy_question(trace)]
    for place, (gain, left) in enumerate(zip(gains, tried.left), 1):
        mistakes = steps.gain_mistakes(gain, np.array([left, root.counts - left]))
        first.append(number(say("ask.threshold_gain", feature=name, place=place), gain, mistakes))
    steps.require_weighting_matters(first)
    winner = steps.winner_question(say("ask.root"), root, names, Mistake.LOWEST_GAIN)
    require(not winner.tied)
    unseen = {name: rng.randint(numbers[0], numbers[-1])} | rng.choice(story.every_row())

    thresholds = {at: tried.split(at).threshold or 0.0 for at in leaders(gains)}
    tied: list[Answer] = list(thresholds.values()) if len(thresholds) > 1 else []
    solutions: list[list[Question]] = []
    for at, threshold in thresholds.items():
        model = trace.model
        if solutions and winner.answer == name:
            model = ID3Classifier(max_depth=1, splits={(): (name, threshold)}).fit(X, y)
        beside = [(Mistake.NOT_MIDPOINT, float(value)) for value in numbers[at : at + 2]]
        best = Question(say("ask.best_threshold", feature=name), threshold, beside, tied=tied, exact=True)
        prediction = steps.prediction_question(model, unseen)
        solutions.append([*first, best, steps.gain_question(categorical), winner, prediction])
    return Problem(say("homework_task.numeric", feature=name), X, y, trace.model, solutions)


def _table(rng: Random, story: Story, numbers: list[int]) -> tuple[list[Row], Labels]:
    """Every number is in it, and some are repeated."""
    column = rng.sample(numbers + rng.choices(numbers, k=_ROWS - len(numbers)), _ROWS)
    X = [{story.numeric_feature: value} | row for value, row in zip(column, rng.choices(story.every_row(), k=_ROWS))]
    weights = story.hidden_weights(rng)
    favours = [
        numbers.index(value) / len(numbers) + story.favour(row, weights) + _NOISE * rng.random()
        for value, row in zip(column, X)
    ]
    return X, story.labels_by(rng, favours)
