"""The tables that a student may have worked on by mistake: their own, with one cell read or copied wrongly."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...learners import ID3Classifier
from .stories import TARGET, VALIDATION_PREFIX, Problem

_AMOUNTS = range(100)  # every number in a table has one or two digits


@dataclass(kw_only=True)
class Misreading(Problem):
    printed: Problem
    row: str  # the cell that differs, as the sheet names it
    column: str

    def given_tree(self) -> ID3Classifier:
        """The tree is printed on the sheet, so a misread row does not change it."""
        return self.printed.given_tree()


def misreadings(problem: Problem) -> Iterator[Misreading]:
    """Those of a label come first, so that one of them is named if several fit."""
    for name in (TARGET, *problem.features):
        heading = problem.target if name == TARGET else name
        readings = _readings(problem, name)
        for part, prefix in (("validation", VALIDATION_PREFIX), ("rows", "")):
            rows = getattr(problem, part)
            for at, row in enumerate(rows):
                for value in readings:
                    if value != row[name]:
                        tables = {"rows": problem.rows, "validation": problem.validation}
                        tables[part] = [*rows[:at], row | {name: value}, *rows[at + 1 :]]
                        yield Misreading(
                            problem.target,
                            problem.features,
                            unseen=problem.unseen,
                            printed=problem,
                            row=f"{prefix}{at + 1}",
                            column=heading,
                            **tables,
                        )


def _readings(problem: Problem, name: str) -> list[Any]:
    """What a cell of this column could be taken for."""
    values = list(dict.fromkeys(row[name] for row in problem.rows))
    if not isinstance(values[0], int):
        return values
    if name == TARGET:
        return list(_AMOUNTS)
    # A feature's number counts only by which side of a threshold it is on, so the ends of each gap stand for it all.
    return sorted({_AMOUNTS[0], _AMOUNTS[-1], *(value + step for value in values for step in (-1, 0, 1))})
