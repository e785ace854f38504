"""Text, colours and small paintings, in the HTML-like tables that Graphviz takes as labels."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby
from typing import Any

import numpy as np

from ..._support.arrays import Array
from ..._support.language import joined, say
from ..._support.text import shortened, width, wrapped
from ...tree import Tree

Attributes = dict[str, str]  # of a box or an edge

# Okabe and Ito's colours, then Paul Tol's muted and light ones. Both sets were made for colour-blind readers.
_COLOURS = (
    *("#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#0072B2", "#D55E00", "#F0E442", "#332288", "#882255", "#999933"),
    *("#44BB99", "#FFAABB", "#117733", "#AA4499", "#BBCC33", "#99DDFF", "#EE8866", "#663333", "#DDCC77", "#555555"),
)
_GREYS = ("#222222", "#C4C4C4", "#777777", "#E4E4E4", "#4D4D4D", "#9E9E9E")
_NAMED = {"red": "#B2182B", "orange": "#E69F00", "yellow": "#F0E442", "green": "#009E73", "blue": "#0072B2"}
_NAMED |= {"purple": "#AA4499", "black": "#000000", "grey": "#999999", "gray": "#999999"}
OTHER = "#BBBBBB"
BLACK = "#000000"
GREY_TEXT = "#555555"
EDGE = "#B3BAC4"
MID_GREY = "#777777"
FADED = "#A0A0A0"
MARK = "#111111"  # FADED is for what was pruned
AXIS = "#999999"
CUT = "#222222"  # in charts

TOOLTIP_COLUMNS = 500
_KEYS_PER_ROW = 5
_SPACERS = 6
_GLUE = "\N{NO-BREAK SPACE}"


def chosen_colours(tree: Tree, colours: Mapping[Any, str] | None) -> dict[int, str]:
    """The user's colours, by each class's position."""
    if not isinstance(colours or {}, Mapping):
        raise ValueError(f"colours must give a colour for a class, as {{'bad': '#b2182b'}} does, not {colours!r}")
    chosen = {}
    for label, colour in (colours or {}).items():
        if not re.fullmatch("#[0-9A-F]{6}", code := _NAMED.get(str(colour).lower(), str(colour).upper())):
            raise ValueError(f"the colour {colour!r} is neither a code such as #b2182b nor one of {', '.join(_NAMED)}")
        chosen[tree.class_named(label, "a key of colours")] = code
    return chosen


def class_colours(tree: Tree, plain: bool = False, chosen: Mapping[int, str] = {}) -> list[str]:
    """When the colours run out, the lightest classes share a grey."""
    palette, other = (_GREYS, "#F4F4F4") if plain else (_COLOURS, OTHER)
    unused = [colour for colour in palette if colour not in chosen.values()]
    heaviest = sorted((-tree.root.counts).argsort(kind="stable")[: len(unused)].tolist())
    own = dict(zip(heaviest, unused)) | dict(chosen)
    return [own.get(at, other) for at in range(len(tree.classes))]


def key_names(names: list[str], colours: list[str]) -> dict[str, str]:
    """What each colour stands for: a class, or the classes that share it."""
    key = {}
    for colour in dict.fromkeys(colours):
        sharing = [name for name, its in zip(names, colours) if its == colour]
        key[colour] = joined(sharing) if len(sharing) < 4 else say("diagram.other_classes", n=f"{len(sharing):,}")
    return key


def rgb(*colours: str) -> Array:
    """(colours, 3): the red, green and blue of each, from 0 to 255."""
    return np.frombuffer(bytes.fromhex("".join(colours).replace("#", "")), np.uint8).reshape(-1, 3).astype(int)


def tint(colour: str, strength: float = 0.2) -> str:
    """Mixed with white, so that text on it is easy to read."""
    return "#" + "".join(f"{round(255 - (255 - part) * strength):02X}" for part in rgb(colour)[0].tolist())


def line(text: str, size: int = 10, colour: str = GREY_TEXT, bold: bool = False) -> str:
    # Graphviz expands backslashes even here, and takes a lone ] for markup.
    text = escape(text).replace("\\", "\\\\").replace("]", "&#93;") or " "
    return f'<font point-size="{size}" color="{colour}">{f"<b>{text}</b>" if bold else text}</font>'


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


def blank(height: int, width: int) -> Array:
    """Points to paint on. Each holds a colour, or "" for none."""
    return np.full((height, width), "", "U7")


def painted(points: Array) -> str:
    """A table that shows the points, so that a chart needs no image file. Like neighbours make one block."""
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
