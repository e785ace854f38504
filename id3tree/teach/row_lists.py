"""The training and validation rows of a trace, as the working lists them."""

import re
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.text import printable, shortened
from ..export.phrases import class_names, value_text
from ..information import TIE
from ..inputs.columns import MISSING, Coded, plain
from ..inputs.features import Feature
from ..inputs.source import to_source
from ..predict import predictor_of
from .document import Block, Tabular, by_columns
from .figures import LONGEST_NAME, cell_text, first_lines, part_of_row, precise, with_more
from .trace import Trace

MOST_ROWS = 30
_MOST_COLUMNS = 30
_FEW_ROWS = 18  # as a textbook's table has


def row_labels(trace: Trace, rows: Array) -> list[str]:
    """The table's own labels for some of its rows, such as D7; or else their places in it, counting from 1."""
    table = trace.table
    at = trace.label_column
    if at is not None:
        return [str(table.values[at][code]).removesuffix(".0") for code in table.codes[at, rows]]
    places = table.rows_in_source[rows]
    return [str(place + 1) for place in places]


def validation_labels(trace: Trace, rows: Array) -> list[str]:
    """For positions among the validation rows. Those with no label of their own are V1, V2 and so on."""
    if trace.training.held_out:
        held_rows, _ = trace.training.held_out
        return row_labels(trace, held_rows[rows])
    own = _validation_cells(trace, trace.label_column, rows)
    return [f"V{row + 1}" if label is None else str(label).removesuffix(".0") for row, label in zip(rows, own)]


def _validation_cells(trace: Trace, column: int | None, rows: Array) -> list[Any]:
    """A training column's cells in some of the user's validation rows, as given. All None if they lack it."""
    assert trace.training.validation is not None
    source = to_source(trace.training.validation[0])
    if column is not None and source.names and trace.table.named:
        name = trace.table.features[column].name
        column = list(source.names).index(name) if name in source.names else None
    if column is None:
        return [None] * len(rows)
    cells = source.column(column)
    values = cells.decoded() if isinstance(cells, Coded) else cells
    return [plain(value) for value in values[rows].tolist()]


def row_table(trace: Trace, rows: Array) -> Tabular:
    """Some rows of the training table, without the columns that only name them."""
    table = trace.table
    columns = []
    listed_columns = [at for at, feature in enumerate(table.features) if not feature.identifier]
    for at in listed_columns[: _MOST_COLUMNS + 1]:  # one too many, so that `_table` sees that some are left out
        cells = [None if code == MISSING else table.values[at][code] for code in table.codes[at, rows].tolist()]
        columns.append(_column(table.features[at], cells))
    listed = _table(trace, row_labels(trace, rows), columns, table.y[rows])
    if trace.is_weighted:
        weights = np.zeros(len(table.y))
        training = trace.training
        for some_rows, their_weights in filter(None, [(training.rows, training.weights), training.held_out]):
            weights[some_rows] = their_weights
        for line, cell in zip(listed.cells, [say("working.weight"), *map(precise, weights[rows].tolist())]):
            line.append(cell)
    return listed


def validation_rows(trace: Trace) -> list[Block]:
    """The rows that pruning goes by, if it goes by any: how many, and the first few."""
    validation = trace.validation
    if validation is None:
        return []
    rows = validation.weights.nonzero()[0]
    held_out = trace.training.held_out
    count = say("listing.held_out" if held_out else "listing.validation", n=f"{len(rows):,}")
    shown = rows[:MOST_ROWS]
    if not trace.lists_rows:
        return [count]
    if held_out:
        return [count, with_more(row_table(trace, held_out[0][shown]).cells, len(rows))]
    assert trace.training.validation is not None
    _, places, read = predictor_of(trace.grown).values(trace.training.validation[0])
    columns = []
    for at, values in zip(places, read):  # only the columns that the tree reads; a new category shows as it was given
        feature = trace.grown.features[at]
        cells = _validation_cells(trace, at, shown) if feature.categories else list(map(plain, values[shown].tolist()))
        columns.append(_column(feature, cells))
    listed = _table(trace, validation_labels(trace, shown), columns, validation.y[shown])
    return [count, with_more(listed.cells, len(rows))]


def preview(rows: Tabular) -> Tabular:
    """All of a short table, or the start of a long one, with its long decimals rounded."""

    def rounded(cell: str) -> str:
        if not re.fullmatch(r"-?\d+\.\d{5,}(e-\d+)?", cell):
            return cell
        return f"{float(cell):.5g}" if abs(float(cell)) < 1000 else f"{float(cell):.2f}"

    table = Tabular([list(map(rounded, line)) for line in rows.cells])
    return table if len(table.cells) <= _FEW_ROWS + 1 else first_lines(table, _FEW_ROWS // 2)


def _column(feature: Feature, cells: list[Any]) -> list[str]:
    def text(cell: Any) -> str:
        if cell is None:
            return ""
        if feature.categories is None:
            return value_text(feature, float(cell)) if feature.time else cell_text(float(cell))
        return shortened(printable(cell), LONGEST_NAME)

    return [printable(feature.name), *map(text, cells)]


def _table(trace: Trace, numbers: list[str], columns: list[list[str]], y: Array) -> Tabular:
    if len(columns) > _MOST_COLUMNS:
        columns = [*columns[:_MOST_COLUMNS], ["…"] * (len(numbers) + 1)]
    target = [printable(trace.grown.target_name), *target_texts(trace, y, class_names(trace.grown))]
    return by_columns([[say("working.row"), *numbers], *columns, target])


def target_texts(trace: Trace, y: Array, names: list[str]) -> list[str]:
    """Some rows' numbers, or the `names` of their classes."""
    names = [*names, say("validating.new_class")]  # a class that training never saw is -1
    return [cell_text(value) if trace.is_regression else names[value] for value in y.tolist()]


def rows_here(trace: Trace, at: int) -> str:
    """The whole rows at a node, and then each part of a row."""
    rows, held = trace.rows_at(at)
    is_partial = held < 1 - TIE
    first = is_partial.argsort(kind="stable")[:MOST_ROWS]
    items = [
        label if part >= 1 - TIE else say("listing.part", part=part_of_row(part), row=label)
        for label, part in zip(row_labels(trace, rows[first]), held[first].tolist())
    ]
    if len(rows) > MOST_ROWS:
        items.append(say("working.more", n=f"{len(rows) - MOST_ROWS:,}"))
    return say("listing.whole", rows=say("joined.comma").join(items))
