"""The invented tables, and what they are about. The stories' words are in the catalogue."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any

from ..._support.language import say
from ...inputs.target import Labels, class_array
from ...learners import ID3Classifier

Row = dict[str, Any]  # a value for each feature, with None for a missing one; and, once it is labelled, for `TARGET`
TARGET = "target"
VALIDATION_PREFIX = "V"  # before the number of a validation row

# Each story, and the values that its numeric feature may take. Seeds depend on the order, here and in the catalogue.
_STORIES = {
    "cycle": range(2, 27),
    "loan": range(21, 61),
    "exam": range(35, 96),
    "plant": range(25, 81),
    "flat": range(1, 21),
    "film": range(40, 100),
}


@dataclass(frozen=True)
class Story:
    name: str
    features: dict[str, list[Any]]  # each one's values, from least to most in favour of "yes"
    n_rarer: int = 0  # how many rows the rarer class is to have

    @classmethod
    def drawn(cls, rng: Random) -> "Story":
        name = rng.choice(list(_STORIES))
        listed = [feature.split(": ") for feature in say(f"story_features.{name}").split("; ")]
        return cls(name, {feature: values.split() for feature, values in listed})

    def keeping(self, names: Sequence[str]) -> "Story":
        return replace(self, features={name: self.features[name] for name in names})

    def with_sizes(self, rng: Random, sizes: Sequence[int]) -> "Story":
        """With one feature for each of these numbers of values, in any order."""
        names: list[str] = []
        for size in sizes:
            fitting = [name for name, values in self.features.items() if len(values) == size and name not in names]
            names.append(rng.choice(fitting))
        return self.keeping(rng.sample(names, len(names)))

    def with_numbers(self, rng: Random, n_values: int) -> "Story":
        """With a numeric feature in front of the others."""
        numbers = sorted(rng.sample(_STORIES[self.name], n_values))
        return replace(self, features={say(f"story_number.{self.name}"): numbers} | self.features)

    @cached_property
    def every_row(self) -> list[Row]:
        return [dict(zip(self.features, values)) for values in itertools.product(*self.features.values())]

    def hidden_rule(self, rng: Random) -> Callable[[Row], float]:
        """How far a row favours "yes": a weighted sum of its features. Labels that follow it give a sensible tree."""
        weights = {name: rng.random() / (len(values) - 1) for name, values in self.features.items()}
        return lambda row: sum(values.index(row[name]) * weights[name] for name, values in self.features.items())

    def table(self, rng: Random, n_rows: int, copies: int = 1, noise: float = 0.0) -> list[Row]:
        """Rows labelled by a hidden rule, plus some noise. No row has more than so many `copies`."""
        favour = self.hidden_rule(rng)
        rows = rng.sample(self.every_row * copies, n_rows)
        n_no = rng.choice([self.n_rarer, n_rows - self.n_rarer])
        return labelled_by(rows, [favour(row) + noise * rng.random() for row in rows], n_no)

    def problem(self, rows: list[Row], unseen: Sequence[Row] = ()) -> "Problem":
        return Problem(say(f"story_target.{self.name}"), self.features, rows, list(unseen))


def labelled(row: Row, is_yes: bool) -> Row:
    return row | {TARGET: say("answer_word.yes" if is_yes else "answer_word.no")}


def labelled_by(rows: list[Row], favours: list[float], n_no: int) -> list[Row]:
    """No for so many of the least favoured rows, and yes for the rest."""
    bar = sorted(favours)[n_no]
    return [labelled(row, favour >= bar) for row, favour in zip(rows, favours)]


@dataclass
class Problem:
    """What one student is given to work on."""

    target: str
    features: dict[str, list[Any]]
    rows: list[Row]
    unseen: list[Row] = field(default_factory=list)  # to predict
    validation: list[Row] = field(default_factory=list)

    def for_fitting(self, rows: list[Row]) -> tuple[list[Row], Labels]:
        y = class_array([row[TARGET] for row in rows]).view(Labels)
        y.name = self.target
        return [{name: row[name] for name in self.features} for row in rows], y

    def given_tree(self) -> ID3Classifier:
        """The tree that a student is given to prune."""
        return self._fitted

    @cached_property
    def _fitted(self) -> ID3Classifier:
        return ID3Classifier().fit(*self.for_fitting(self.rows))


def branches_on(name: str, rows: list[Row]) -> list[list[Row]]:
    """The rows that have each value of a feature. Those with a missing value are in no branch."""
    branches: dict[Any, list[Row]] = {}
    for row in rows:
        if row[name] is not None:
            branches.setdefault(row[name], []).append(row)
    return list(branches.values())


def rows_with(rows: list[Row], values: Row) -> list[Row]:
    return [row for row in rows if row.items() >= values.items()]


def described(row: Row) -> str:
    return say("homework.comma").join(f"{name} = {value}" for name, value in row.items())


def cells(X: list[Row], y: Labels) -> list[list[str]]:
    """The heading and the rows, with a question mark for a missing value."""
    rows = []
    for row, label in zip(X, y):
        rows.append(["?" if value is None else str(value) for value in (*row.values(), label)])
    return [[*X[0], str(y.name)], *rows]
