"""The HTML-like tables that Graphviz takes as labels, and the text and small paintings in them."""

import re
from collections.abc import Sequence
from html import escape
from itertools import groupby

from ..._support.arrays import Array
from ..._support.text import shortened, width, wrapped
from .colours import (
    BLACK,
    GREY_TEXT,
)

Attributes = dict[str, str]  # of a box or an edge


TOOLTIP_COLUMNS = 500
_KEYS_PER_ROW = 5
_SPACERS = 6
_GLUE = "\N{NO-BREAK SPACE}"


def line(text: str, size: int = 10, colour: str = GREY_TEXT, bold: bool = False) -> str:
    # Graphviz expands backslashes even here, and takes a lone ] for markup.
    text = escape(text).replace("\\", "\\\\").replace("]", "&#93;") or " "
    if bold:
        text = f"<b>{text}</b>"
    return f'<font point-size="{size}" color="{colour}">{text}</font>'


def lines(text: str, columns: int, size: int = 10, colour: str = GREY_TEXT, bold: bool = False) -> list[str]:
    return [line(part, size, colour, bold) for part in wrapped(text, columns)]


def wrapped_list(text: str, columns: int, widest_item: int | None = None) -> list[str]:
    """Lines that break after commas where it can, so that a value such as New York stays whole."""
    text = re.sub(r"\([^()]{1,16}\)", lambda aside: aside[0].replace(" ", _GLUE), text)  # such as (14 values)
    items = [item.replace(" ", _GLUE) if width(item) < (widest_item or columns) else item for item in text.split(", ")]
    return [part.replace(_GLUE, " ") for part in wrapped(", ".join(items), columns)]


def tooltip(text: str) -> str:
    """Graphviz unescapes a tooltip twice. With no < left in it, it cannot be taken for markup."""
    text = shortened(text, TOOLTIP_COLUMNS).replace("\\", "\\\\\\\\")
    return text.replace("&", "&amp;").replace("<", "&lt;").replace('"', "&quot;")


def table(rows: Sequence[Sequence[str]], padding: int = 0) -> str:
    """Rows of finished cells. Line breaks keep each stretch of a long label under Graphviz's limit."""
    body = "\n".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    return f'<table border="0" cellspacing="0" cellpadding="{padding}">{body}</table>'


def cell(content: str, attributes: str = "") -> str:
    return f"<td {attributes}>{content}</td>"


def block(width: int, height: int, colour: str | None = None) -> str:
    fill = f' bgcolor="{colour}"' if colour else ""
    return f'<td width="{width}" height="{height}" fixedsize="true"{fill}></td>'


def stack(parts: Sequence[str]) -> str:
    """A whole label: its parts, one under another."""
    return f"<{table([[cell(part)] for part in parts], padding=1)}>"


def fixed(rows: Sequence[Sequence[str]], width: int, height: int) -> str:
    """A table that the box around it does not stretch."""
    return table(rows).replace("<table ", f'<table fixedsize="true" width="{width}" height="{height}" ', 1)


def unstretched(markup: str) -> str:
    """For a table whose size is not known. Graphviz shares spare width among cells, so empty ones take most of it."""
    spacers = [cell("")] * _SPACERS
    return table([[*spacers, cell(markup), *spacers]])


def aligned(markup: str, side: str) -> str:
    """A finished table, moved to one side of its cell."""
    return markup.replace("<table ", f'<table align="{side}" ', 1)


def painted(points: Array) -> str:
    """A table that shows the points, so that a chart needs no image file. Neighbours of one colour share a cell."""
    cells = []
    for column, alike in groupby(points.T.tolist()):
        wide = len(list(alike))
        blocks = [[block(wide, len(list(run)), colour)] for colour, run in groupby(column)]
        cells.append(cell(fixed(blocks, wide, len(points))))
    return fixed([cells], points.shape[1], len(points))


def colour_key(names: list[str], colours: list[str]) -> str:
    entries = [
        cell(aligned(fixed([[block(10, 10, colour)]], 10, 10), "right"))
        + cell(line(f"{shortened(name, 40)}  ", 11, BLACK), 'align="left"')
        for name, colour in zip(names, colours)
    ]
    return table([entries[at : at + _KEYS_PER_ROW] for at in range(0, len(entries), _KEYS_PER_ROW)], 2)
