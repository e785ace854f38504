"""The topic "cart": make two splits of two branches each. A feature with three values offers three such splits."""

from ...._support.language import say
from ..stories import Problem, Row, branches_on
from ..worksheet import Worksheet, gini, weighted_mean
from .shared import ask_feature, wrong_way_round


def work_cart(sheet: Worksheet, problem: Problem) -> None:
    def ask(prompt: str, rows: list[Row], name: str, value: str) -> float:
        """The Gini index after splitting one value from the others."""
        sides = [[row for row in rows if row[name] == value], [row for row in rows if row[name] != value]]
        sheet.require(all(sides))
        three_ways = {"three_ways": weighted_mean(gini, branches_on(name, rows))}
        return sheet.gini(prompt, [side for side in sides if side], three_ways)

    rows = problem.rows
    feature_of = {value: name for name, values in problem.features.items() for value in values}
    sheet.gini(say("ask.gini", target=problem.target, rows=len(rows)), [rows], {})
    scores = {  # the highest wins, so each Gini index is negated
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
