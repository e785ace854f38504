"""All that a student has done: a table and the edits to it, the settings, and a plan for the tree.

It is plain data, which the page stores as JSON. Undo goes back to an earlier version of it.
"""

import io
from array import array
from base64 import b64decode
from contextlib import chdir
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ... import datasets
from ..._support.language import say
from ...estimator import TreeClassifier
from ...export.spreadsheet import csv_text
from ...inputs.files import Conventions, labelled_frame, read_sheet, without_unlabelled
from ...inputs.files.sheet import Hints, Sheet
from ...inputs.messages import refusal
from ...learners import CLASSIFIERS
from ..page import Json
from .plan import Move, Plan, Route

# Small enough that clicks stay quick.
LIMITS = {"bytes": 2_000_000, "rows": 5_000, "columns": 100, "cells": 100_000, "classes": 100}
_HELD_OUT = (0, 10, 20, 25, 33, 50)  # per cent
_USED_BY = {  # the settings that only some ways of pruning have
    "confidence": ("pessimistic", "compact"),
    "significance": ("chi_squared",),
    "max_leaf_nodes": ("best_first",),
    "ccp_alpha": ("cost_complexity",),
}


@dataclass(frozen=True)
class Setup:
    """The Settings tab. All but the first and the last are parameters of the classifier."""

    algorithm: str = "id3"
    criterion: str = "information_gain"
    pruning: str | None = None
    confidence: float = 0.25
    significance: float = 0.05
    max_leaf_nodes: int = 8
    ccp_alpha: float = 0.01
    max_depth: int | None = None
    identifiers: str = "drop"
    held_out: int = 0

    def with_algorithm(self, algorithm: str) -> "Setup":
        """An algorithm brings its own criterion and pruning."""
        own = CLASSIFIERS[algorithm]()
        confidence = own.confidence or Setup.confidence
        return replace(self, algorithm=algorithm, criterion=own.criterion, pruning=own.pruning, confidence=confidence)

    def model(self) -> TreeClassifier:
        params = {name: value for name, value in vars(self).items() if self._applies(name)}
        del params["algorithm"], params["held_out"]
        return CLASSIFIERS[self.algorithm](**params)

    def form(self) -> list[Json]:
        """A field for each setting. One with no `options` takes a number."""
        allowed = CLASSIFIERS[self.algorithm]().choices()
        none = say("workbench_choice.none")
        options: dict[str, list[tuple[Any, str]]] = {
            name: [(value, say(f"workbench_choice.{value}")) for value in allowed.get(name, CLASSIFIERS)]
            for name in ("algorithm", "criterion", "identifiers")
        }
        options["pruning"] = [(name, say(f"method_name.{name}") if name else none) for name in allowed["pruning"]]
        options["held_out"] = [(share, f"{share}%" if share else none) for share in _HELD_OUT]
        return [
            {"name": name, "label": say(f"workbench_settings.{name}"), "value": value, "options": options.get(name)}
            for name, value in vars(self).items()
            if self._applies(name)
        ]

    def _applies(self, name: str) -> bool:
        return name not in _USED_BY or self.pruning in _USED_BY[name]


@dataclass(frozen=True)
class Work:
    source: Json = field(default_factory=lambda: {"example": "play-tennis"})  # or {name, text}, or {name, base64}
    layout: Json = field(default_factory=dict)  # how to find its cells: encoding, sep, sheet and header
    options: Json = field(default_factory=dict)  # how to read them: target, ignore, categorical, decimal, date_order
    edits: list[Json] = field(default_factory=list)
    setup: Setup = field(default_factory=Setup)
    plan: Plan = field(default_factory=dict)
    selected: Route = ()

    def saved(self) -> Json:
        return vars(self) | {"setup": asdict(self.setup), "plan": list(self.plan.items())}

    @classmethod
    def restored(cls, saved: Json) -> "Work":
        work = cls(**saved)
        plan = {tuple(route): Move.restored(*move) for route, move in saved.get("plan", [])}
        return replace(work, setup=Setup(**saved.get("setup", {})), plan=plan, selected=tuple(work.selected))


def opened(source: Json, layout: Json) -> Sheet:
    """The cells of an example, of pasted text or of a file."""
    how = layout.get("encoding"), layout.get("sep"), layout.get("sheet"), Hints(layout.get("header"))
    if "example" in source:
        return replace(read_sheet(datasets.path(source["example"]), *how), origin=source["example"])
    content = source["text"] if "text" in source else b64decode(source["base64"])
    _check_size(bytes=len(content))
    if isinstance(content, str):
        return replace(read_sheet(io.StringIO(content), *how), origin=source["name"])
    with TemporaryDirectory() as folder, chdir(folder):  # so that messages name the file, and no folder
        (path := Path(Path(source["name"]).name or "table")).write_bytes(content)
        return read_sheet(path, *how)


def sheet_names(source: Json) -> list[str]:
    """Those of a workbook. Any other file has none."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(b64decode(source["base64"]))).sheet_names
    except CalamineError:
        return []


class EditedTable:
    """A sheet after the student's edits, read just as the command line reads a file.

    Each row has an id that it keeps when others are removed. So an edit reaches its row, however late it arrives.
    """

    def __init__(self, sheet: Sheet, edits: list[Json], options: Json) -> None:
        self.rows = _edited_rows(sheet, edits)
        _check_size(rows=len(self.rows), columns=len(sheet.names), cells=len(self.rows) * len(sheet.names))
        columns = ["\0".join(cells) for cells in zip(*self.rows.values())]
        lines = array("q", range(1, len(self.rows) + 1))
        # Once it is edited it is no longer the file, so messages count rows as the page does.
        self.sheet = sheet = replace(sheet, columns=columns, lines=lines, line_word="row") if edits else sheet

        ignore = options.get("ignore", [])
        categorical = options.get("categorical", [])
        kept = [name for name in sheet.names if name not in ignore] or sheet.names
        self.target = options.get("target") or kept[-1]
        conventions = Conventions(options.get("decimal"), options.get("date_order"))
        self.X, self.y = labelled_frame(sheet, self.target, conventions, categorical, ignore)
        if self.y.dtype.kind != "f":
            _check_size(classes=len(set(self.y.tolist())))
        self.places = list(range(len(self.rows)))  # in the sheet, of the rows of X
        if len(self.y) < len(self.rows):
            by_place = replace(sheet, lines=array("q", self.places))
            self.places = without_unlabelled(by_place, self.target, conventions).lines.tolist()

    def as_csv(self) -> str:
        """The mark at its start tells Excel that it is UTF-8."""
        return "\ufeff" + csv_text(self.sheet.names, zip(*self.rows.values()))


def _edited_rows(sheet: Sheet, edits: list[Json]) -> dict[int, list[str]]:
    """Each row's cells, by its id."""
    rows = [list(row) for row in zip(*map(sheet.cells, range(len(sheet.names))))]
    removed = set()
    for edit in edits:
        if edit["kind"] == "add":
            rows.append([""] * len(sheet.names))
        elif edit["kind"] == "remove":
            removed.add(edit["row"])
        else:
            rows[edit["row"]][edit["column"]] = edit["text"].replace("\0", "")
    if len(removed) == len(rows):
        raise refusal("workbench_error.last_row")
    return {at: row for at, row in enumerate(rows) if at not in removed}


def _check_size(**sizes: int) -> None:
    for unit, size in sizes.items():
        if size > LIMITS[unit]:
            raise refusal(f"workbench_limit.{unit}", n=f"{size:,}", most=f"{LIMITS[unit]:,}")
