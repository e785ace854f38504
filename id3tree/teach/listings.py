"""Rows, as the working lists them."""

from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.wording import printable, shortened
from ..export.phrases import class_names, value_text
from ..information import TIE
from ..inputs.columns import MISSING, plain
from ..inputs.features import Feature
from ..predict.predictor import predictor_of
from .document import Block, Tabular, paragraph
from .figures import part_of_row, precise
from .trace import Trace, cells_of

MOST_ROWS = 30
_MOST_COLUMNS = 30


def row_table(trace: Trace, rows: Array) -> Tabular:
    """Some rows of the training table, without the columns that only name them."""
    table, columns = trace.table, []
    for at in [at for at, feature in enumerate(table.features) if not feature.identifier][: _MOST_COLUMNS + 1]:
        cells = [None if code == MISSING else table.values[at][code] for code in table.codes[at, rows].tolist()]
        columns.append(_column(table.features[at], cells))
    listed = _table(trace, trace.row_numbers(rows), columns, table.y[rows])
    if trace.is_weighted:
        weights, training = np.zeros(len(table.y)), trace.training
        for some_rows, their_weights in filter(None, [(training.rows, training.weights), training.held_out]):
            weights[some_rows] = their_weights
        for line, cell in zip(listed.cells, [say("working.weight"), *map(precise, weights[rows].tolist())]):
            line.append(cell)
    return listed


def validation_rows(trace: Trace) -> list[Block]:
    """The rows that pruning goes by, if it goes by any: how many, and the first few."""
    if (validation := trace.validation) is None:
        return []
    rows, held_out = validation.weights.nonzero()[0], trace.training.held_out
    blocks: list[Block] = [say("listing.held_out" if held_out else "listing.validation", n=f"{len(rows):,}")]
    if not trace.lists_rows:
        return blocks
    shown = rows[:MOST_ROWS]
    blocks.append(row_table(trace, held_out[0][shown]) if held_out else _own_validation(trace, shown))
    return [*blocks, say("working.first_rows", n=MOST_ROWS)] if len(rows) > MOST_ROWS else blocks


def _own_validation(trace: Trace, rows: Array) -> Tabular:
    """With only the columns that the grown tree reads, since the others need not be there."""
    assert trace.training.validation is not None and trace.validation is not None
    source, places, read = predictor_of(trace.grown).values(trace.training.validation[0])
    columns = []
    for (at, place), values in zip(places.items(), read):
        feature = trace.grown.features[at]
        if feature.categories is None:
            cells = list(map(plain, values[rows].tolist()))
        else:  # as they were given, so that a new category shows
            cells = list(map(cells_of(source, place).__getitem__, rows.tolist()))
        columns.append(_column(feature, cells))
    return _table(trace, trace.numbers.of_validation(rows), columns, trace.validation.y[rows])


def _column(feature: Feature, cells: list[Any]) -> list[str]:
    def text(cell: Any) -> str:
        return value_text(feature, float(cell)) if feature.categories is None else shortened(printable(cell), 40)

    return [printable(feature.name), *("" if cell is None else text(cell) for cell in cells)]


def _table(trace: Trace, numbers: list[str], columns: list[list[str]], y: Array) -> Tabular:
    if len(columns) > _MOST_COLUMNS:
        columns = [*columns[:_MOST_COLUMNS], ["…"] * (len(numbers) + 1)]
    names = [*class_names(trace.grown), say("validating.new_class")]  # a class that training never saw is -1
    target = [printable(trace.grown.target_name), *(names[label] for label in y.tolist())]
    return Tabular([list(row) for row in zip([say("working.row"), *numbers], *columns, target)])


def rows_here(trace: Trace, at: int) -> str:
    """The whole rows at a node, and then each part of a row."""
    rows, held = trace.rows_at(at)
    is_whole, comma = held >= 1 - TIE, say("joined.comma")
    whole, shared = trace.row_numbers(rows[is_whole][:MOST_ROWS]), trace.row_numbers(rows[~is_whole][:MOST_ROWS])
    parts = [say("listing.part", part=part_of_row(part), row=row) for row, part in zip(shared, held[~is_whole])]

    def listed(items: list[str], n: int) -> str:
        text = comma.join(items)
        return text if n == len(items) else say("listing.and_more", rows=text, n=f"{n - len(items):,}")

    return paragraph(
        say("listing.whole", n=len(whole), rows=listed(whole, int(is_whole.sum()))) if whole else "",
        say("listing.in_part", parts=listed(parts, int((~is_whole).sum()))) if parts else "",
    )
