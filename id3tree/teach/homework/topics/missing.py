"""The topic "missing": choose a root, and share the rows that have no value for it among its branches."""

from random import Random

from ...._support.language import say
from ..stories import TARGET, Problem, Story, branches_on, rows_with
from ..worksheet import Worksheet, entropy, require, weighted_mean
from .shared import ask_feature, require_variety


def draw_missing(rng: Random, story: Story) -> Problem:
    """The features lack from 2 to 6 values, so their gains are scaled by different shares. No row lacks two."""
    rows = story.table(rng, 15)
    counts = rng.sample(range(2, 7), 3)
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
        if not gains:  # the share is asked for only once, for the first feature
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
