"""Set a slide's words in the space beside its tree, as large as they will fit."""

import json
from dataclasses import dataclass, field
from typing import Any

from .._support.language import say
from .._support.wording import numeric_columns, shortened, width, wrapped
from ..export.diagram import Edges, blank_graph, filled, labels
from ..export.diagram.labels import BLACK, EDGE, Attributes, block, cell, line
from ..export.diagram.rendering import draw
from .document import Block, Equation, Tabular

_SIZES = (18, 16, 15, 14, 13, 12)  # of type, in points on the page
_COLUMN_WIDTH = 0.58  # as a share of the type's size: room for a column of text in a wide font
_LINE_HEIGHT, _GAP = 1.45, 0.5  # likewise; Chinese fonts need that much
_BOLD_WIDTH = 1.12
_BETWEEN_CELLS, _NARROWEST_CELL = 2, 5  # columns
_FEWEST_LINES = 6  # of a long table, that are worth starting at the foot of a page
_RULE = "#999999"


@dataclass
class Slide:
    title: str
    blocks: list[Block]
    conclusion: str = ""  # after the blocks, in bold
    boxes: dict[str, Attributes] = field(default_factory=dict)  # with none, the words have the whole page
    edges: Edges = field(default_factory=dict)


@dataclass
class Paragraph:
    lines: list[str]
    bold: bool = False


Piece = Paragraph | Tabular


@dataclass
class Caption:
    """The words of one page."""

    pieces: list[Piece]
    size: int

    def label(self, wide: float) -> str:
        rows = [[block(round(wide), 1)]]
        for piece in self.pieces:
            if isinstance(piece, Tabular):
                rows.append([cell(labels.unstretched(_table(piece, self.size), centred=False))])
            else:
                rows += [[_text_cell([text], self.size, "left", piece.bold)] for text in piece.lines]
            rows.append([block(1, round(_GAP * self.size))])
        return f"<{labels.table(rows)}>"


def columns_in(wide: float, size: float, bold: bool = False) -> int:
    return int(wide / (size * _COLUMN_WIDTH * (_BOLD_WIDTH if bold else 1)))


def captions(blocks: list[Block], conclusion: str, wide: float, high: float) -> list[Caption]:
    """As few captions as the smallest type needs, in the largest type that needs no more."""

    def set_in(size: int) -> list[Caption]:
        pieces = [_piece(part, columns_in(wide, size)) for part in blocks if part]
        if conclusion:
            pieces.append(Paragraph(wrapped(conclusion, columns_in(wide, size, bold=True)), bold=True))
        return [Caption(page, size) for page in _pages(pieces, high / size)]

    widest = max(
        (_span(_widths_under_wrapped_headings(part)) for part in blocks if isinstance(part, Tabular)), default=0
    )
    smallest = set_in(_SIZES[-1])
    settings = (set_in(size) for size in _SIZES if widest <= columns_in(wide, size))
    return next((pages for pages in settings if len(pages) <= len(smallest)), smallest)


def _piece(part: Block, columns: int) -> Piece:
    if isinstance(part, Tabular):
        return _narrowed(part, columns)
    if isinstance(part, Equation):
        whole = f"{part.name} = {part.steps}"
        if width(whole) <= columns:
            return Paragraph([whole])
        return Paragraph([*wrapped(part.name, columns), *wrapped(f"= {part.steps}", columns)])
    text = part if isinstance(part, str) else part.text
    return Paragraph(wrapped(text, columns - 2 * ("“" in text)))  # Chinese fonts draw quotation marks twice as wide


def _widths(table: Tabular) -> list[int]:
    return [max(map(width, column)) for column in zip(*table.cells)]


def _span(widths: list[int]) -> int:
    return sum(widths) + _BETWEEN_CELLS * (len(widths) - 1)


def _widths_under_wrapped_headings(table: Tabular) -> list[int]:
    return [max(map(width, [*heading.split(), *body]), default=0) for heading, *body in zip(*table.cells)]


def _narrowed(table: Tabular, columns: int) -> Tabular:
    """Headings wrap first. Then the widest text is shortened, but never a number. At last, columns are left out."""
    heading, *body = table.cells
    widths, natural = _widths(table), _widths_under_wrapped_headings(table)
    shortest = [size if numeric else _NARROWEST_CELL for size, numeric in zip(natural, numeric_columns(table.cells))]
    for least in (natural, shortest):
        while _span(widths) > columns and (spare := [(size, at) for at, size in enumerate(widths) if size > least[at]]):
            widths[max(spare)[1]] -= 1
    if _span(widths) > columns and len(widths) > 3:  # the last column, which is the class or the score, stays
        return _narrowed(Tabular([[*row[:-3], "…", row[-1]] for row in table.cells]), columns)
    titles = ["\n".join(wrapped(shortened(text, 3 * size), size)) for text, size in zip(heading, widths)]
    return Tabular([titles, *([*map(shortened, row, widths)] for row in body)])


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
    n_rows = max(n_lines - _n_lines(Tabular([heading])), 1)
    return Tabular([heading, *body[:n_rows]]), Tabular([heading, *body[n_rows:]])


def _table(table: Tabular, size: int) -> str:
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


# Where everything goes on a 16:9 page. Graphviz lays the tree out once, and every slide is pinned to those places.

_INCH = 72  # points
_PAGE_WIDTH, _PAGE_HEIGHT = 960, 540  # in points, as presentation programs have it
_TITLE_SIZES = (22, 19, 16)
_LARGEST_ZOOM = 1.5
_WORTH_TURNING = 1.3  # a tree runs from left to right only if it can then be drawn this much larger
_MARGIN, _GUTTER = 24, 20
_TREE_WIDTHS = (400, 570)  # the least and the most that the tree is given; the caption has the rest
_TALLEST_LEGEND = 54
_UNSEEN = {"shape": "none", "style": "", "margin": "0", "tooltip": " "}


@dataclass(frozen=True)
class Area:
    """A part of the page, in points from its top left corner."""

    left: float
    top: float
    wide: float
    high: float


_PAGE = Area(0, 0, _PAGE_WIDTH, _PAGE_HEIGHT)
_TITLE = Area(_MARGIN, 12, _PAGE_WIDTH - 2 * _MARGIN, 38)
_BODY = Area(_MARGIN, 58, _TITLE.wide, 474)


@dataclass
class Layout:
    """The size of the whole tree, the place of each box, and the route of each edge with the place of its label."""

    wide: float
    high: float
    places: dict[str, Attributes]
    routes: Edges


class Stage:
    """Places are in the tree's own points. The page is put around the tree, and the whole is magnified by `zoom`."""

    def __init__(self, slides: list[Slide], legend: str, font: str) -> None:
        self.font = font
        self.sizes = self._largest_sizes([*(slide.boxes for slide in slides), {"legend": {"label": legend}}])
        legend_wide, legend_high = self.sizes.pop("legend")
        shrunk = min(1, _TREE_WIDTHS[1] / legend_wide, _TALLEST_LEGEND / legend_high)
        self.legend, legend_wide, legend_high = (
            labels.magnified(legend, shrunk),
            shrunk * legend_wide,
            shrunk * legend_high,
        )

        def zoom(layout: Layout) -> float:
            return min(_TREE_WIDTHS[1] / layout.wide, (_BODY.high - legend_high) / layout.high, _LARGEST_ZOOM)

        edges = {ends: edge for slide in slides for ends, edge in slide.edges.items()}
        down, across = self._laid_out(edges, "TB"), self._laid_out(edges, "LR")
        self.layout = across if zoom(across) > _WORTH_TURNING * zoom(down) else down
        self.zoom = zoom(self.layout)
        wide = max(_TREE_WIDTHS[0], self.zoom * self.layout.wide, legend_wide)
        self.tree_area = Area(_MARGIN, _BODY.top, wide, _BODY.high - legend_high)
        self.legend_area = Area(_MARGIN, _BODY.top + self.tree_area.high, wide, legend_high)
        self.caption_area = Area(_MARGIN + wide + _GUTTER, _BODY.top, _BODY.wide - wide - _GUTTER, _BODY.high)

    def pages(self, slide: Slide) -> list[str]:
        """The DOT source of a slide, and of any more that its words need."""
        area = self.caption_area if slide.boxes else _BODY
        return [
            self._page(slide, say("slide.continued", title=slide.title) if at else slide.title, caption, area)
            for at, caption in enumerate(captions(slide.blocks, slide.conclusion, area.wide, area.high))
        ]

    def _page(self, slide: Slide, title: str, caption: Caption, area: Area) -> str:
        graph = blank_graph(self.font)
        # The layout "nop2" moves nothing. The viewport is the page: its size, its zoom, and the node at its centre.
        graph.attr(layout="nop2", margin="0", viewport=f"{_PAGE_WIDTH},{_PAGE_HEIGHT},{self.zoom:.5f},'page'")
        boxes = {"page": self._filling(_PAGE, ""), "title": self._filling(_TITLE, _title(title))}
        boxes["caption"] = self._filling(area, caption.label(area.wide))
        if slide.boxes:
            boxes["legend"] = self._filling(self.legend_area, self.legend)
        boxes |= {name: box | self._fixed(name) | self.layout.places[name] for name, box in slide.boxes.items()}
        edges = {ends: edge | self.layout.routes[ends] for ends, edge in slide.edges.items()}
        source: str = filled(graph, boxes, edges).source
        return source

    def _filling(self, area: Area, label: str) -> Attributes:
        """An unseen box that covers an area. Its label undoes the zoom, so that words keep their size on the page."""
        tree = self.tree_area
        x = self.layout.wide / 2 + (area.left + area.wide / 2 - tree.left - tree.wide / 2) / self.zoom
        y = self.layout.high - (area.top + area.high / 2 - tree.top) / self.zoom  # Graphviz counts upwards
        box = {"label": labels.magnified(label, 1 / self.zoom), "labelloc": "t", "pos": f"{x:.2f},{y:.2f}"}
        return box | _UNSEEN | _in_inches(area.wide / self.zoom, area.high / self.zoom)

    def _largest_sizes(self, pictures: list[dict[str, Attributes]]) -> dict[str, tuple[float, float]]:
        """A box has room for the largest of its labels on any slide, so that it never has to grow."""
        forms = list(dict.fromkeys((name, box["label"]) for boxes in pictures for name, box in boxes.items()))
        boxes = {str(at): {"label": label} for at, (_, label) in enumerate(forms)}
        sizes: dict[str, tuple[float, float]] = {}
        for (name, _), box in zip(forms, _measured(filled(blank_graph(self.font), boxes, {}).source)["objects"]):
            wide, high = sizes.get(name, (0, 0))
            sizes[name] = max(wide, float(box["width"]) * _INCH + 1), max(high, float(box["height"]) * _INCH + 1)
        return sizes

    def _fixed(self, name: str) -> Attributes:
        return _in_inches(*self.sizes[name]) | {"fixedsize": "true"}

    def _laid_out(self, edges: Edges, direction: str) -> Layout:
        graph = blank_graph(self.font, direction)
        graph.attr(nodesep="0.14", ranksep="0.16")
        boxes = {name: self._fixed(name) | {"label": ""} for name in self.sizes}
        found = _measured(filled(graph, boxes, edges).source)
        names = [box["name"] for box in found["objects"]]
        routes = {
            (names[edge["tail"]], names[edge["head"]]): {key: edge[key] for key in ("pos", "lp") if key in edge}
            for edge in found.get("edges", ())
        }
        _, _, wide, high = map(float, found["bb"].split(","))
        return Layout(wide, high, {box["name"]: {"pos": box["pos"]} for box in found["objects"]}, routes)


def _title(text: str) -> str:
    room = {size: columns_in(_TITLE.wide, size, bold=True) for size in _TITLE_SIZES}
    size = next((size for size in room if width(text) <= room[size]), _TITLE_SIZES[-1])
    words = labels.cell(labels.line(shortened(text, room[size]), size, BLACK, True), 'align="left" height="35"')
    return f"<{labels.table([[words], [labels.block(round(_TITLE.wide), 1, EDGE)]])}>"


def _measured(source: str) -> dict[str, Any]:
    """The graph with the sizes and places that Graphviz gives it."""
    graph: dict[str, Any] = json.loads(draw(source, "json0"), strict=False)
    return graph


def _in_inches(wide: float, high: float) -> Attributes:
    return {"width": f"{wide / _INCH:.3f}", "height": f"{high / _INCH:.3f}"}
