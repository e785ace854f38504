"""The topics that look for a threshold.

"numeric": find the threshold with the best gain, and weigh it against a categorical feature.
"regression": find the threshold that leaves the least squared error, and predict a mean.
"""

import math
from itertools import pairwise
from random import Random
from statistics import fmean

from ...._support.language import say
from ..stories import TARGET, Problem, Row, Story, branches_on, described, rows_with
from ..worksheet import Worksheet, entropy, require, weighted_mean
from .shared import ask_entropy, ask_feature, draw_table, wrong_way_round


def draw_numeric(rng: Random, story: Story) -> Problem:
    problem = draw_table(rng, story.with_numbers(rng, 6), noise=0.3)
    name, numbers = next(iter(problem.features.items()))
    require(all(len(rows) > 1 for rows in branches_on(name, problem.rows)))  # so no misread cell loses a threshold
    problem.unseen = [{name: rng.randint(numbers[0], numbers[-1])} | rng.choice(story.every_row)]
    return problem


def work_numeric(sheet: Worksheet, problem: Problem) -> None:
    name, category = problem.features
    (row,) = problem.unseen
    before = ask_entropy(sheet, problem)
    gains = {}
    for place, midpoint in enumerate(_thresholds(problem), 1):
        sides = [side for side in _sides(problem.rows, name, midpoint) if side]
        if place < len(problem.features[name]):
            gains[midpoint] = sheet.gain(say("ask.threshold_gain", feature=name, place=place), before, sides, {})
        else:  # a misread number has made one more threshold than is asked about
            gains[midpoint] = before - weighted_mean(entropy, sides)
    sheet.require_weighting_matters()
    threshold = _ask_threshold(sheet, problem, gains, "lowest_gain")
    other_gain = sheet.gain(say("ask.gain", feature=category), before, branches_on(category, problem.rows), {})
    scores = {name: gains.get(threshold, max(gains.values())), category: other_gain}
    if ask_feature(sheet, problem, scores, "lowest_gain") == name:
        left, right = _sides(problem.rows, name, threshold)
        sheet.prediction(row, right if row[name] > threshold else left)
    else:
        sheet.prediction(row, rows_with(problem.rows, {category: row[category]}))


def _thresholds(problem: Problem) -> dict[float, tuple[int, int]]:
    """Each midpoint, and the two numbers beside it. They come from the rows, since those may have been misread."""
    name, printed = next(iter(problem.features.items()))
    numbers = sorted({row[name] for row in problem.rows})
    if len(numbers) < len(printed):  # one was lost, but there must be a threshold for each question
        numbers.append(numbers[-1])
    return {(low + high) / 2: (low, high) for low, high in pairwise(numbers)}


def _sides(rows: list[Row], name: str, threshold: float) -> list[list[Row]]:
    return [[row for row in rows if row[name] <= threshold], [row for row in rows if row[name] > threshold]]


def _ask_threshold(sheet: Worksheet, problem: Problem, scores: dict[float, float], worst: str) -> float:
    name = next(iter(problem.features))
    neighbours = _thresholds(problem)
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
    rows = []
    for x in rng.sample(numbers * 2, 10):
        level = low + rise if x >= step else low
        rows.append({name: x, TARGET: level + rng.randint(0, 5)})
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
    for place, midpoint in enumerate(_thresholds(problem), 1):
        sides = _sides(rows, name, midpoint)
        errors = [_total_distance(side, _mean(side), power=2) for side in sides]
        mistakes = {
            "mean_error": sum(errors) / len(rows),
            "not_squared": sum(_total_distance(side, _mean(side), power=1) for side in sides),
            "weighted_error": sum(len(side) * error for side, error in zip(sides, errors)) / len(rows),
            "reduction": before - sum(errors),
            "one_mean": error,  # not the answer given, or one made-up figure could be written five times
        }
        prompt = say("ask.threshold_error", feature=name, place=place)
        is_asked = place < len(numbers)  # a misread number may make one more threshold
        scores[midpoint] = -(sheet.figure(prompt, sum(errors), mistakes) if is_asked else sum(errors))
    threshold = _ask_threshold(sheet, problem, scores, "highest_error")
    left, right = _sides(rows, name, threshold)
    left_mean = sheet.figure(say("ask.left_mean"), _mean(left), {})
    right_mean = sheet.figure(say("ask.right_mean"), _mean(right), {})
    predicted = right_mean if row[name] > threshold else left_mean
    sheet.figure(say("ask.prediction", row=described(row)), predicted, {}, derived=True)
