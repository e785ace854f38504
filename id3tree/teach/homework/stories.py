"""What the invented tables are about. Their words are in the catalogue."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from ..._support.language import say
from ...inputs.target import Labels, class_array

Row = dict[str, Any]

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
    target: str
    features: dict[str, list[str]]  # each one's values, from least to most in favour of "yes"
    numeric_feature: str
    numbers: range  # the greater, the more in favour of "yes"

    @classmethod
    def drawn(cls, rng: Random) -> "Story":
        name = rng.choice(list(_STORIES))
        listed = [feature.split(": ") for feature in say(f"story_features.{name}").split("; ")]
        features = {feature: values.split() for feature, values in listed}
        return cls(say(f"story_target.{name}"), features, say(f"story_number.{name}"), _STORIES[name])

    def keeping(self, names: Sequence[str]) -> "Story":
        return replace(self, features={name: self.features[name] for name in names})

    def with_sizes(self, rng: Random, sizes: Sequence[int]) -> "Story":
        """With one feature for each of these numbers of values, in any order."""
        names: list[str] = []
        for size in sizes:
            fitting = [name for name, values in self.features.items() if len(values) == size and name not in names]
            names.append(rng.choice(fitting))
        return self.keeping(rng.sample(names, len(names)))

    def every_row(self) -> list[Row]:
        return [dict(zip(self.features, values)) for values in itertools.product(*self.features.values())]

    def hidden_weights(self, rng: Random) -> dict[str, float]:
        """What one step up each feature's values is worth. Labels that follow such a sum give a sensible tree."""
        return {name: rng.random() / (len(values) - 1) for name, values in self.features.items()}

    def favour(self, row: Row, weights: dict[str, float]) -> float:
        return sum(values.index(row[name]) * weights[name] for name, values in self.features.items())

    def labels(self, is_yes: Sequence[bool]) -> Labels:
        y = class_array([say("answer_word.yes" if yes else "answer_word.no") for yes in is_yes]).view(Labels)
        y.name = self.target
        return y

    def labels_by(self, rng: Random, favours: list[float]) -> Labels:
        """Yes for the most favoured rows, which are from a third to two thirds of them."""
        bar = sorted(favours)[rng.randint(len(favours) // 3, len(favours) * 2 // 3)]
        return self.labels([favour >= bar for favour in favours])

    def table(self, rng: Random, n_rows: int) -> tuple[list[Row], Labels]:
        """Distinct rows, labelled by a hidden weighted sum."""
        weights, X = self.hidden_weights(rng), rng.sample(self.every_row(), n_rows)
        return X, self.labels_by(rng, [self.favour(row, weights) for row in X])


def described(row: Row) -> str:
    return say("homework.comma").join(f"{name} = {value}" for name, value in row.items())


def cells(X: list[Row], y: Labels) -> list[list[str]]:
    """The heading and the rows, with a question mark for a missing value."""
    rows = [["?" if value is None else str(value) for value in (*row.values(), label)] for row, label in zip(X, y)]
    return [[*X[0], str(y.name)], *rows]
