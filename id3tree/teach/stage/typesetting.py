"""Set a slide's paragraphs, formulas and tables as lines of Graphviz's markup.

Sizes are in points. Text is measured in columns, of which a Chinese character takes two.
"""

import re
from math import ceil

from ..._support.text import shortened, width, wrapped
from ..._support.text_tables import numeric_columns
from ...export.diagram import labels
from ...export.diagram.colours import BLACK, MID_GREY
from ...export.diagram.labels import block, cell, line
from ..document import Block, Equation, Tabular

SMALLEST_TYPE = 14
# These three are shares of the type's size, with room for a wide font.
COLUMN_WIDTH = 0.58
BOLD_WIDTH = 0.68
LINE_HEIGHT = 1.45
_BETWEEN_CELLS = 2  # columns
_NARROWEST_CELL = 12  # columns

Line = tuple[str, float]  # a finished cell, and its height


def least_columns(part: Block) -> int:
    """The narrowest space in which a block can be set. A paragraph can wrap to any width."""
    if isinstance(part, Tabular):
        return _span(_column_widths(part))
    if isinstance(part, Equation):
        return max(map(width, [part.name, *part.steps.split(" = ")])) + 4
    return 0


def typeset(blocks: list[Block], conclusion: str, wide: float, size: int) -> list[Line]:
    lines: list[Line] = []
    columns = int(wide / (size * COLUMN_WIDTH))
    for part in blocks:
        if lines:
            lines.append((block(1, size // 2), size // 2))
        if isinstance(part, Tabular):
            lines += _table(part, columns, size)
        elif isinstance(part, Equation):
            lines += [text_line(text, size) for text in _formula(part, columns)]
        else:
            lines += [text_line(text, size) for text in _prose(str(part), columns)]
    if conclusion:
        lines.append((block(1, size // 2), size // 2))
        lines += [text_line(text, size, bold=True) for text in _prose(conclusion, int(wide / (size * BOLD_WIDTH)))]
    return lines


def text_line(text: str, size: int, bold: bool = False) -> Line:
    height = ceil(size * LINE_HEIGHT)
    return cell(line(text, size, BLACK, bold), f'align="left" height="{height}"'), height


def _prose(text: str, columns: int) -> list[str]:
    """A short formula within it, such as g = 0.15, stays on one line."""
    text = re.sub(" ([=≤>×−+]|<=) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", text)
    return wrapped(text, columns - 2 if "“" in text else columns)  # Chinese fonts draw quotation marks twice as wide


def _formula(equation: Equation, columns: int) -> list[str]:
    """It breaks before an equals sign. Only a sum that is wider than the whole page breaks between its terms."""
    lines = [shortened(equation.name, columns)]
    for step in equation.steps.split(" = "):
        side = f"= {step}"
        pieces = [side] if width(side) + 2 <= columns else re.split(r" (?=[+−] )", side)
        for piece in pieces:
            if width(f"{lines[-1]} {piece}") > columns:
                lines.append("\N{NO-BREAK SPACE}")
            lines[-1] += f" {piece}"
    return lines


def _column_widths(table: Tabular) -> list[int]:
    """With each heading wrapped as far as it can be."""
    return [max(map(width, [*heading.split(), *body]), default=0) for heading, *body in zip(*table.cells)]


def _span(widths: list[int]) -> int:
    return sum(widths) + _BETWEEN_CELLS * len(widths) - 1


def _narrow(widths: list[int], least: list[int], columns: int) -> None:
    """Keep narrowing the widest of the `widths` until the table fits, or each is down to its `least`."""
    while _span(widths) > columns and (spare := [at for at, wide in enumerate(widths) if wide > least[at]]):
        widths[max(spare, key=widths.__getitem__)] -= 1


def _table(table: Tabular, columns: int, size: int) -> list[Line]:
    """Headings wrap first. Then the widest text is shortened, but never a number. At last, columns are left out."""
    widths = [max(map(width, column)) for column in zip(*table.cells)]
    is_numeric = numeric_columns(table.cells)
    natural = _column_widths(table)
    shortest = [needed if numeric else _NARROWEST_CELL for needed, numeric in zip(natural, is_numeric)]
    _narrow(widths, natural, columns)
    _narrow(widths, shortest, columns)
    if _span(widths) > columns and len(widths) > 3:  # the last column, which is the class or the score, stays
        return _table(Tabular([[*row[:-3], "…", row[-1]] for row in table.cells]), columns, size)

    between = int(_BETWEEN_CELLS / 2 * size * COLUMN_WIDTH)  # the other half is in the cells, for wide letters
    rooms = [int(wide * size * COLUMN_WIDTH) + between for wide in widths]
    span = sum(rooms) + between * (len(rooms) - 1)

    def row(texts: list[list[str]]) -> Line:
        """A table of its own, so that its size is known."""
        cells = []
        for parts, room, numeric in zip(texts, rooms, is_numeric):
            side = "right" if numeric else "left"
            markup = "<br/>".join(line(part, size, BLACK) for part in parts)
            cells += [block(between, 1), cell(markup, f'align="{side}" balign="{side}" width="{room}"')]
        return _on_left(cells[1:], span, ceil(size * LINE_HEIGHT) * max(map(len, texts)))

    heading, *body = table.cells
    lines = [row([wrapped(shortened(text, 3 * wide), wide) for text, wide in zip(heading, widths)])]  # about 3 lines
    lines += [_on_left([block(span, 1, MID_GREY)], span, 1), (block(1, 4), 4)]  # a rule, and a gap
    return lines + [row([[shortened(text, wide)] for text, wide in zip(texts, widths)]) for texts in body]


def _on_left(cells: list[str], wide: int, height: int) -> Line:
    return cell(labels.aligned(labels.fixed([cells], wide, height), "left")), height
