"""The student's table: opened from an example, pasted text or a file, and then edited."""

import io
from array import array
from base64 import b64decode
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ... import datasets
from ..._support.language import say
from ...export.spreadsheet import csv_text
from ...inputs.files import Conventions, labelled_frame, read_sheet, without_unlabelled
from ...inputs.files.sheet import Hints, Sheet
from ...inputs.messages import refusal
from ...inputs.target import is_measurement
from ...page.assets import Json

# Small enough that clicks stay quick.
LIMITS = {"bytes": 2_000_000, "rows": 5_000, "columns": 100, "cells": 100_000, "classes": 100}


def opened(source: Json, layout: Json) -> Sheet:
    """The cells of an example, of pasted text or of a file."""
    encoding = layout.get("encoding") if "base64" in source else None  # only a file's bytes leave that open
    how = encoding, layout.get("sep"), layout.get("sheet"), Hints(layout.get("header"))
    if "example" in source:
        origin = say(f"example_name.{source['example']}")
        return replace(read_sheet(datasets.path(source["example"]), *how), origin=origin)
    content = source["text"].encode(errors="replace") if "text" in source else b64decode(source["base64"])
    _check_size(bytes=len(content))
    with TemporaryDirectory() as folder, chdir(folder):  # so that messages name the file, and no folder
        path = Path(Path(source.get("name", "")).name or say("workbench_table.pasted"))
        if path.suffix.lower() == ".names":
            raise refusal("workbench_error.two_files")
        path.write_bytes(content)
        return read_sheet(path, *how)


def sheet_names(source: Json) -> list[str]:
    """The names of a workbook's sheets. Any other file has none."""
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
        conventions = Conventions(options.get("decimal"), options.get("date_order"))
        self.X, self.y, _ = labelled_frame(sheet, options.get("target") or None, conventions, categorical, ignore)
        self.target = str(self.y.name)
        self.has_decimal_commas = conventions.decimal == "," if conventions.decimal else sheet.sep == ";"
        if is_measurement(self.y):
            raise refusal("workbench_error.continuous_target")
        _check_size(classes=len(set(self.y.tolist())))
        self.places = list(range(len(self.rows)))  # in the sheet, of the rows of X
        if len(self.y) < len(self.rows):
            by_place = replace(sheet, lines=array("q", self.places))
            self.places = without_unlabelled(by_place, self.target, conventions).lines.tolist()

    def as_csv(self) -> str:
        """The mark at its start tells Excel that it is UTF-8. Semicolons tell a reader that 1,234 is a decimal."""
        return "\ufeff" + csv_text(self.sheet.names, zip(*self.rows.values()), ";" if self.has_decimal_commas else ",")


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
