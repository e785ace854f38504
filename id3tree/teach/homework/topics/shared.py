"""What several topics share: drawing a plain table, and asking for its entropy and for the best feature."""

from random import Random
from typing import Any

from ...._support.language import say
from ....information import TIE
from ..stories import TARGET, Problem, Row, Story, branches_on
from ..worksheet import Worksheet, entropy, require

N_ROWS = 14


def require_variety(story: Story, rows: list[Row]) -> None:
    """With every value in it, each student's count tables have the same number of lines."""
    require(all({row[name] for row in rows} >= set(values) for name, values in story.features.items()))
    commoner_class = max(map(len, branches_on(TARGET, rows)))
    require(len(rows) - commoner_class == story.n_rarer)


def draw_table(rng: Random, story: Story, n_rows: int = N_ROWS, copies: int = 1, noise: float = 0.0) -> Problem:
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
    return str(
        sheet.choice(prompt, scores, list(problem.features), wrong_way_round(scores, worst), may_tie=not is_root)
    )
