"""Set a slide's words in the space beside its tree, as large as they will fit."""

from dataclasses import dataclass

from ..._support.wording import numeric_columns, shortened, width, wrapped
from ...export.diagram import labels
from ...export.diagram.labels import BLACK, block, cell, line
from ..blocks import Block, Equation, Table

_SIZES = (18, 16, 15, 14, 13, 12)  # of type, in points on the page
_COLUMN_WIDTH = 0.58  # as a share of the type's size: room for a column of text in a wide font
_LINE_HEIGHT, _GAP = 1.45, 0.5  # likewise; Chinese fonts need that much
_BOLD_WIDTH = 1.12
_BETWEEN_CELLS, _NARROWEST_CELL = 2, 5  # columns
_FEWEST_LINES = 6  # of a long table, that are worth starting at the foot of a page
_RULE = "#999999"


@dataclass
class Paragraph:
    lines: list[str]
    bold: bool = False


Piece = Paragraph | Table


@dataclass
class Caption:
    """The words of one page."""

    pieces: list[Piece]
    size: int

    def label(self, wide: float) -> str:
        rows = [[block(round(wide), 1)]]
        for piece in self.pieces:
            if isinstance(piece, Table):
                rows.append([cell(labels.unstretched(_table(piece, self.size), centred=False))])
            else:
                rows += [[_text_cell([text], self.size, "left", piece.bold)] for text in piece.lines]
            rows.append([block(1, round(_GAP * self.size))])
        return f"<{labels.table(rows)}>"


def columns_in(wide: float, size: float, bold: bool = False) -> int:
    return int(wide / (size * _COLUMN_WIDTH * (_BOLD_WIDTH if bold else 1)))


def captions(blocks: list[Block], conclusion: str, wide: float, high: float) -> list[Caption]:
    """As few captions as the smallest type needs, in the largest type that needs no more and cuts no table short."""

    def set_in(size: int) -> list[Caption]:
        pieces = [_piece(part, columns_in(wide, size)) for part in blocks if part]
        if conclusion:
            pieces.append(Paragraph(wrapped(conclusion, columns_in(wide, size, bold=True)), bold=True))
        return [Caption(page, size) for page in _pages(pieces, high / size)]

    widest = max((_span(_widths_under_wrapped_headings(part)) for part in blocks if isinstance(part, Table)), default=0)
    smallest = set_in(_SIZES[-1])
    settings = (set_in(size) for size in _SIZES if widest <= columns_in(wide, size))
    return next((pages for pages in settings if len(pages) <= len(smallest)), smallest)


def _piece(part: Block, columns: int) -> Piece:
    if isinstance(part, Table):
        return _narrowed(part, columns)
    if isinstance(part, Equation):
        whole = f"{part.name} = {part.steps}"
        if width(whole) <= columns:
            return Paragraph([whole])
        return Paragraph([*wrapped(part.name, columns), *wrapped(f"= {part.steps}", columns)])
    text = part if isinstance(part, str) else part.text
    return Paragraph(wrapped(text, columns - 2 * ("“" in text)))  # Chinese fonts draw quotation marks twice as wide


def _widths(table: Table) -> list[int]:
    return [max(map(width, column)) for column in zip(*table.cells)]


def _span(widths: list[int]) -> int:
    return sum(widths) + _BETWEEN_CELLS * (len(widths) - 1)


def _widths_under_wrapped_headings(table: Table) -> list[int]:
    return [max(map(width, [*heading.split(), *body]), default=0) for heading, *body in zip(*table.cells)]


def _narrowed(table: Table, columns: int) -> Table:
    """Headings wrap first. Then the widest text is shortened, but never a number. At last, columns are left out."""
    heading, *body = table.cells
    widths, natural = _widths(table), _widths_under_wrapped_headings(table)
    shortest = [size if numeric else _NARROWEST_CELL for size, numeric in zip(natural, numeric_columns(table.cells))]
    for least in (natural, shortest):
        while _span(widths) > columns and (spare := [(size, at) for at, size in enumerate(widths) if size > least[at]]):
            widths[max(spare)[1]] -= 1
    if _span(widths) > columns and len(widths) > 3:  # the last column, which is the class or the score, stays
        return _narrowed(Table([[*row[:-3], "…", row[-1]] for row in table.cells]), columns)
    titles = ["\n".join(wrapped(shortened(text, 3 * size), size)) for text, size in zip(heading, widths)]
    return Table([titles, *([*map(shortened, row, widths)] for row in body)])


def _pages(pieces: list[Piece], room: float) -> list[list[Piece]]:
    """`room` is the height of a page, in sizes of type. A piece is divided only if it is longer than a page."""
    pages: list[list[Piece]] = [[]]
    used = 0.0
    for piece in pieces:
        while _n_lines(piece) > (left := int((room - used) / _LINE_HEIGHT)):
            if _n_lines(piece) > int(room / _LINE_HEIGHT) and left >= _FEWEST_LINES:
                start, piece = _divided(piece, left)
                pages[-1].append(start)
            pages, used = [*pages, []], 0.0
        pages[-1].append(piece)
        used += _LINE_HEIGHT * _n_lines(piece) + _GAP
    return pages


def _n_lines(piece: Piece) -> int:
    if isinstance(piece, Paragraph):
        return len(piece.lines)
    return len(piece.cells) + max(text.count("\n") for text in piece.cells[0])


def _divided(piece: Piece, n_lines: int) -> tuple[Piece, Piece]:
    """Its first lines, and the rest. Both parts of a table have its heading."""
    if isinstance(piece, Paragraph):
        return Paragraph(piece.lines[:n_lines], piece.bold), Paragraph(piece.lines[n_lines:], piece.bold)
    heading, *body = piece.cells
    n_rows = max(n_lines - _n_lines(Table([heading])), 1)
    return Table([heading, *body[:n_rows]]), Table([heading, *body[n_rows:]])


def _table(table: Table, size: int) -> str:
    sides = ["right" if numeric else "left" for numeric in numeric_columns(table.cells)]
    rows = []
    for row in table.cells:
        cells = [_text_cell(text.split("\n"), size, side) for text, side in zip(row, sides)]
        rows.append([part for one in cells for part in (block(size, 1), one)][1:])
    rows.insert(1, [cell("", f'colspan="{len(rows[0])}" height="1" bgcolor="{_RULE}"')])
    return labels.table(rows)


def _text_cell(lines: list[str], size: int, side: str, bold: bool = False) -> str:
    text = "<br/>".join(line(part, size, BLACK, bold) for part in lines)
    return cell(text, f'align="{side}" balign="{side}" height="{int(_LINE_HEIGHT * size * len(lines))}"')
