"""How the workbench grows and prunes, and which rows it holds out."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.messages import check_choice
from ...classifiers import CLASSIFIERS
from ...estimator import TreeClassifier
from ...inputs.numerals import to_number
from ..page import Json

HELD_OUT = (0, 10, 20, 25, 33, 50)  # per cent
_USED_BY = {"confidence": ("pessimistic", "compact"), "ccp_alpha": ("cost_complexity",)}


@dataclass(frozen=True)
class Settings:
    """All but the first and the last are parameters of the classifier."""

    algorithm: str = "id3"
    criterion: str = "information_gain"
    pruning: str | None = None
    confidence: float = 0.25
    ccp_alpha: float = 0.01
    max_depth: int | None = None
    identifiers: str = "drop"
    held_out: int = 0

    def model(self) -> TreeClassifier:
        names = [name for name in self._names() if name not in ("algorithm", "held_out")]
        return CLASSIFIERS[self.algorithm](**{name: getattr(self, name) for name in names})

    def changed(self, name: str, text: str) -> "Settings":
        """A new algorithm brings its own criterion and pruning."""
        check_choice("setting", name, tuple(self._names()))
        value: Any = text or None
        if name in self._options():
            check_choice(name, text, tuple(self._options()[name]))
        if name == "algorithm":
            model = CLASSIFIERS[text]()
            own: Json = {"criterion": model.criterion, "pruning": model.pruning, "confidence": model.confidence}
            return replace(self, algorithm=text, **own)
        if name not in ("criterion", "pruning", "identifiers"):
            value = _number(text.strip())
        return replace(self, **{name: value})

    def form(self) -> list[Json]:
        """Those that apply now. One that has no `options` is typed."""
        options, values = self._options(), {name: getattr(self, name) for name in self._names()}
        return [
            {
                "name": name,
                "label": say(f"workbench_settings.{name}"),
                "value": "" if value is None else str(value),
                "options": list(options.get(name, {}).items()),
            }
            for name, value in values.items()
        ]

    def _names(self) -> list[str]:
        return [name for name in vars(self) if name not in _USED_BY or self.pruning in _USED_BY[name]]

    def _options(self) -> dict[str, dict[str, str]]:
        allowed, none = CLASSIFIERS[self.algorithm]().choices(), say("workbench_choice.none")
        return {
            "algorithm": {name: say(f"workbench_choice.{name}") for name in CLASSIFIERS},
            "criterion": {str(name): say(f"workbench_choice.{name}") for name in allowed["criterion"]},
            "pruning": {name or "": say(f"method_name.{name}") if name else none for name in allowed["pruning"]},
            "identifiers": {str(name): say(f"workbench_choice.{name}") for name in allowed["identifiers"]},
            "held_out": {str(share): f"{share}%" if share else none for share in HELD_OUT},
        }


def _number(text: str) -> float | str | None:
    """Other text is passed on, for the classifier to refuse in its own words."""
    number = to_number(text, "," if "," in text else ".")
    if number is None:
        return text or None
    return int(number) if number.is_integer() else number


def held_out_rows(y: Array, places: list[int], per_cent: int) -> Array:
    """True for that share of each class. Each place in the table has a fixed lot, so an edit moves few rows."""
    draw = Random(0).random
    lots, held = np.array([draw() for _ in range(places[-1] + 1)])[places], np.zeros(len(y), bool)
    for label in np.unique(y):
        rows = (y == label).nonzero()[0]
        n = min((len(rows) * per_cent + 50) // 100, len(rows) - 1)
        held[rows[lots[rows].argsort()[:n]]] = True
    return held
