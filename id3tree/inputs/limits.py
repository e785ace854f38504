"""The sizes past which a table is refused at once, rather than after memory has run out."""

from .._support.language import say
from .messages import refusal

MAX_ROWS = 10_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 200_000_000
MAX_CLASSES = 10_000
MAX_NUMBERED_CLASSES = 100  # a target with more different numbers than this is a measurement
MAX_ROWS_BY_CLASSES = 100_000_000  # every node holds a weight for every class
MAX_FILE_BYTES = 2_000_000_000


def check_size(rows: int, columns: int, classes: int = 1) -> None:
    for size, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
        (classes, MAX_CLASSES, "classes"),
        (rows * classes, MAX_ROWS_BY_CLASSES, "counts"),
    ):
        if size > limit:
            raise refusal("input.too_large", size=size, unit=say(f"input_size.{unit}"), limit=limit)
