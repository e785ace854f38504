"""All that the user has done. The browser stores it as JSON, and earlier versions of it are what Undo goes back to."""

import io
from array import array
from contextlib import chdir
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ... import datasets
from ..._support.arrays import Array
from ..._support.language import say
from ..._support.messages import check_choice
from ...classifiers import CLASSIFIERS
from ...estimator import TreeClassifier
from ...inputs.files import Conventions, columns_named, labelled_frame, read_sheet, without_unlabelled
from ...inputs.files.sheet import Declared, Hints, Sheet
from ...inputs.frame import Frame
from ...inputs.numerals import to_number
from ...inputs.target import Labels
from ..page import Json
from .plan import Kind, Move, Plan, Route

# The user's table, kept as the cells that were typed. It is read just as the command line reads a file.

# Small enough that clicks stay quick, and that the browser can store the table.
MOST_BYTES, MOST_ROWS, MOST_COLUMNS, MOST_CELLS, MOST_CLASSES = 2_000_000, 5_000, 100, 100_000, 100


@dataclass(frozen=True)
class Roles:
    """What the user has said of the columns."""

    target: str
    categorical: list[str] = field(default_factory=list)
    ignore: list[str] = field(default_factory=list)

    @classmethod
    def named(cls, sheet: Sheet, target: str | None, categorical: list[str], ignore: list[str]) -> "Roles":
        text, ignored = columns_named(sheet, categorical, "--categorical"), columns_named(sheet, ignore, "--ignore")
        last = next((name for name in reversed(sheet.names) if name not in ignored), sheet.names[-1])
        (target,) = columns_named(sheet, [target], "--target") if target else [last]
        return cls(target, sorted(text), sorted(ignored - {target}))


@dataclass(frozen=True, eq=False)
class UserTable:
    sheet: Sheet
    conventions: Conventions
    roles: Roles
    notes: list[str] = field(default_factory=list)  # on what was skipped or assumed in opening it

    def read(self) -> tuple[Frame, Labels, list[int]]:
        """X and y, and the place in the sheet of each of their rows."""
        sheet, roles = self.sheet, self.roles
        _check_size(sheet)
        X, y = labelled_frame(sheet, roles.target, self.conventions, roles.categorical, roles.ignore)
        if y.dtype.kind != "f" and (n := len(set(y.tolist()))) > MOST_CLASSES:
            raise ValueError(
                f"the target {roles.target!r} has {n:,} different values, and the workbench takes at most "
                f"{MOST_CLASSES} classes; choose another with --target"
            )
        if len(y) == len(sheet.lines):
            return X, y, list(range(len(y)))
        by_place = replace(sheet, lines=array("q", range(len(sheet.lines))))
        return X, y, without_unlabelled(by_place, roles.target, self.conventions).lines.tolist()

    def columns(self) -> list[list[str]]:
        return [self.sheet.cells(at) for at in range(len(self.sheet.names))]

    def with_cell(self, row: int, column: int, text: str) -> "UserTable":
        columns = self.columns()
        columns[column][row] = text.replace("\0", "")
        return self._with(columns)

    def with_new_row(self) -> "UserTable":
        return self._with([[*cells, ""] for cells in self.columns()])

    def without_row(self, row: int) -> "UserTable":
        if len(self.sheet.lines) == 1:
            raise ValueError("a table needs at least one row")
        return self._with([cells[:row] + cells[row + 1 :] for cells in self.columns()])

    def _with(self, columns: list[list[str]]) -> "UserTable":
        """It is no longer the file, so messages now count rows as the page does."""
        lines, joined = array("q", range(1, len(columns[0]) + 1)), ["\0".join(cells) for cells in columns]
        return replace(self, sheet=replace(self.sheet, columns=joined, lines=lines, line_word="row"))

    def saved(self) -> Json:
        declared = {name: kind.name for name, kind in self.sheet.declared.items()}
        sheet = vars(self.sheet) | {"columns": self.columns(), "lines": self.sheet.lines.tolist(), "declared": declared}
        return vars(self) | {"sheet": sheet, "conventions": asdict(self.conventions), "roles": asdict(self.roles)}

    @classmethod
    def restored(cls, saved: Json) -> "UserTable":
        sheet = Sheet(**saved["sheet"])
        sheet.columns, sheet.lines = list(map("\0".join, sheet.columns)), array("q", sheet.lines)
        sheet.declared = {name: Declared[kind] for name, kind in saved["sheet"]["declared"].items()}
        return cls(sheet, Conventions(**saved["conventions"]), Roles(**saved["roles"]), saved["notes"])


def bundled_sheet(name: str) -> Sheet:
    return replace(read_sheet(datasets.path(name)), origin=name)


def given_sheet(content: str | bytes, name: str, options: Json) -> Sheet:
    """Pasted text, or the bytes of a file with this name. The options are those of `read_csv`."""
    if len(content) > MOST_BYTES:
        raise ValueError(_too_large(name or "the input", f"{MOST_BYTES:,} bytes"))
    hints = Hints(options.get("header"), [options["target"]] if options.get("target") else [])
    how = options.get("encoding"), options.get("sep"), options.get("sheet"), hints
    if isinstance(content, str):
        return read_sheet(io.StringIO(content), *how)
    with TemporaryDirectory() as folder, chdir(folder):  # so that messages name the file, and no folder
        (path := Path(Path(name).name or "table")).write_bytes(content)
        return read_sheet(path, *how)


def _check_size(sheet: Sheet) -> None:
    rows, columns = len(sheet.lines), len(sheet.names)
    for size, most, unit in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if size > most:
            raise ValueError(_too_large(sheet.origin, f"{most:,} {unit}, and it has {size:,}"))


def _too_large(origin: str, limit: str) -> str:
    return f"{origin} is too large for the workbench: the limit is {limit}. The id3tree command takes larger tables"


# How the workbench grows and prunes, and which rows it holds out.

HELD_OUT = (0, 10, 20, 25, 33, 50)  # per cent
_USED_BY = {"confidence": ("pessimistic", "compact"), "ccp_alpha": ("cost_complexity",)}


@dataclass(frozen=True)
class Setup:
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

    def changed(self, name: str, text: str) -> "Setup":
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


@dataclass(frozen=True)
class Work:
    table: UserTable
    settings: Setup = field(default_factory=Setup)
    plan: Plan = field(default_factory=dict)
    selected: Route = ()

    def saved(self) -> Json:
        """Without the table, which is large and seldom changes."""
        return {"settings": asdict(self.settings), "plan": list(self.plan.items()), "selected": self.selected}

    @classmethod
    def restored(cls, table: UserTable, saved: Json) -> "Work":
        plan = {tuple(route): Move(Kind(kind), *rest) for route, (kind, *rest) in saved["plan"]}
        return cls(table, Setup(**saved["settings"]), plan, tuple(saved["selected"]))
