"""The topics "id3" and "gini": grow a tree that has a root and one more split."""

from random import Random

from ...._support.language import say
from ..stories import TARGET, Problem, Row, Story, branches_on, labelled, rows_with
from ..worksheet import Worksheet, entropy, require, weighted_mean
from .shared import N_ROWS, ask_entropy, ask_feature, require_variety

_MIXED_ROWS = range(5, 9)  # in the branch that is split again


def draw_two_levels(rng: Random, story: Story) -> Problem:
    """Rows labelled by a tree of that shape, and two more to predict: one for each level of the tree."""
    first, second = rng.sample(list(story.features), 2)
    undecided = rng.randrange(len(story.features[first]))
    enough = rng.randrange(1, len(story.features[second]))

    def rank(row: Row) -> tuple[int, int]:
        return story.features[first].index(row[first]), story.features[second].index(row[second])

    rows = []
    for is_yes, count in zip(rng.sample([True, False], 2), (story.n_rarer, N_ROWS - story.n_rarer)):
        of_class = [row for row in story.every_row if (rank(row) >= (undecided, enough)) == is_yes]
        require(len(of_class) >= count)
        rows += [labelled(row, is_yes) for row in rng.sample(of_class, count)]
    rng.shuffle(rows)
    require(sum(rank(row)[0] == undecided for row in rows) in _MIXED_ROWS)
    require_variety(story, rows)
    # One misread cell must not let the root settle every row, which would leave no branch to ask about.
    require(all(sum(map(_n_outvoted, branches_on(name, rows))) > 1 for name in story.features))
    rest = [row for row in rng.sample(story.every_row, len(story.every_row)) if not rows_with(rows, row)]
    by_level = {rank(row)[0] == undecided: row for row in rest}
    require(len(by_level) == 2)
    return story.problem(rows, rng.sample(list(by_level.values()), 2))


def _n_outvoted(rows: list[Row]) -> int:
    return len(rows) - max(map(len, branches_on(TARGET, rows)))


def work_two_levels(sheet: Worksheet, problem: Problem, by_gini: bool = False) -> None:
    root = _ask_split(sheet, problem, problem.rows, None, by_gini)
    sheet.require_weighting_matters()
    branches = branches_on(root, problem.rows)
    mixed = {branch[0][root]: 1.0 for branch in branches if entropy(branch)}
    sheet.require(mixed)
    values = list(dict.fromkeys(value for values in problem.features.values() for value in values))
    value = sheet.choice(say("ask.mixed_branch"), mixed or {branch[0][root]: 1.0 for branch in branches}, values)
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
    elif root:
        before = sheet.entropy(say("ask.branch_entropy"), entropy(rows))
    else:
        before = ask_entropy(sheet, problem)
    scores = {}  # the highest wins, so a Gini index is negated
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
