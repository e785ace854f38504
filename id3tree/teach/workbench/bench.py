"""One table under one set of settings: the algorithm's own tree, and any tree that the user plans."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from ..._support.language import spoken
from ..._support.messages import DataNotice
from ..._support.wording import printable
from ...tree import Node, Stop
from ..page import Json
from ..page.boxes import Boxes
from ..page.fates import Fates
from ..page.working import Working
from ..trace import Trace
from .plan import Plan, Planner, Reading, path_to
from .settings import Settings, held_out_rows
from .table import UserTable


@contextmanager
def noting() -> Iterator[list[str]]:
    """Collect what the command line would print as notes."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DataNotice)
        yield notes
    notes += dict.fromkeys(printable(found.message) for found in caught if found.category is DataNotice)


class Bench:
    def __init__(self, table: UserTable, settings: Settings, earlier: "Bench | None" = None) -> None:
        self.table, self.settings = table, settings
        self._read: tuple[Any, Any, list[int], list[str]]
        if earlier and earlier.table is table:
            self._read = earlier._read
        else:
            with noting() as notes:
                self._read = *table.read(), notes
        X, y, places, notes = self._read
        held = held_out_rows(np.asarray(y), places, settings.held_out)
        self.training, self.test = (X[~held], y[~held]), (X[held], y[held]) if held.any() else None
        self.training_places, self.test_places = np.array(places)[~held], np.array(places)[held]
        with noting() as in_fitting:
            self.own = Grown(self, Reading())
        self.notes = [*table.notes, *notes, *in_fitting]
        self._planner, self._last = Planner(self.own.trace.training), self.own

    def grown(self, plan: Plan) -> "Grown":
        reading = self._planner.read(plan)
        if reading != self._last.reading:
            same = next((known for known in (self.own, self._last) if known.reading.splits == reading.splits), None)
            self._last = Grown(self, reading, same.trace if same else None)
        return self._last


class Grown:
    """A tree, and what has been worked out about it so far."""

    def __init__(self, bench: Bench, reading: Reading, trace: Trace | None = None) -> None:
        self.bench, self.reading = bench, reading
        self.trace = trace or Trace(*bench.training, bench.settings.model().set_params(splits=reading.splits or None))
        self.trace.table.source_rows = bench.training_places  # so that the working numbers rows as the page does
        self.tree = self.trace.final
        self.nodes = {node.origin: node for node in self.tree.nodes}
        self._boxes: dict[str, tuple[Boxes, dict[int, Json]]] = {}  # by language
        self._workings: dict[tuple[str, int], Working] = {}

    @cached_property
    def accuracies(self) -> list[float | None]:
        """On the training rows, and on those held out."""
        return [rows and self.trace.model.score(*rows) for rows in (self.bench.training, self.bench.test)]

    @cached_property
    def fates(self) -> Fates:
        return Fates(self.trace)

    def is_open(self, node: Node) -> bool:
        grown = self.trace.grown
        return grown.nodes[node.origin].stop is Stop.CHOSEN and path_to(grown, node.origin) in self.reading.open

    def box(self, node: Node) -> Json:
        if spoken() not in self._boxes:
            self._boxes[spoken()] = Boxes(self.tree), {}
        boxes, made = self._boxes[spoken()]
        if node.origin not in made:
            made[node.origin] = boxes.undecided(node) | {"open": True} if self.is_open(node) else boxes.box(node)
        return made[node.origin]

    def working(self, at: int) -> Working:
        if (spoken(), at) not in self._workings:
            self._workings[spoken(), at] = Working(self.trace, at)
        return self._workings[spoken(), at]
