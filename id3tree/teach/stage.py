"""Set a slide on 16:9 pages: its title, its tree, and its words as large as they will fit."""

import re
from dataclasses import dataclass
from itertools import product
from math import ceil

from .._support.language import say
from .._support.wording import numeric_columns, shortened, width, wrapped
from ..export.diagram import Edges, blank_graph, filled, font_for, labels
from ..export.diagram.labels import BLACK, EDGE, MID_GREY, Attributes, block, cell, line
from .document import Block, Equation, Tabular
from .sketch import BOLD_WIDTH, COLUMN_WIDTH, LINE_HEIGHT, SMALLEST_TYPE, Scene, Sketch, inches, sketch_of

# In points, as presentation programs have them.
_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = 960, 540, 24
_TOP, _WIDTH, _HEIGHT = 60, _PAGE_WIDTH - 2 * _MARGIN, 470  # of all that is under the title
_TREE_WIDTHS = (480, 400, 320, 240)  # beside words, which take the rest
_SIZES, _TITLE_SIZE = (22, 20, 18, 16, 15, SMALLEST_TYPE), 22
_BETWEEN_CELLS, _NARROWEST_CELL = 2, 12  # columns

Line = tuple[str, float]  # a finished cell, and its height


@dataclass
class Slide:
    title: str
    blocks: list[Block]
    conclusion: str = ""  # after the blocks, in bold
    scene: Scene | None = None


def pages(slide: Slide, font: str | None, plain: bool) -> list[str]:
    """The DOT source of each page. Words that do not fit beside the tree follow it, on pages of their own."""
    sources, rest = [], _full_pages(slide.blocks, "" if slide.scene else slide.conclusion)
    if slide.scene:
        colours = [] if slide.scene.tree.is_regression else labels.class_colours(slide.scene.tree, plain)
        sketch, wide, words = _beside_tree(slide, slide.scene)
        nodes, edges = sketch.drawn((_MARGIN, _TOP), (wide, _HEIGHT), colours)
        if slide.conclusion:
            beside = words or _one_page([], slide.conclusion, _WIDTH - wide - _MARGIN)
            nodes["caption"] = _area(beside, 2 * _MARGIN + wide, _TOP, _WIDTH - wide - _MARGIN, _HEIGHT)
        sources, rest = [_page(slide.title, nodes, edges, font)], [] if words else rest
    for words in rest:
        title = say("slide.continued", title=slide.title) if sources else slide.title
        sources.append(_page(title, {"caption": _area(words, _MARGIN, _TOP, _WIDTH, _HEIGHT)}, {}, font))
    return sources


def _beside_tree(slide: Slide, scene: Scene) -> tuple[Sketch, float, list[Line]]:
    """The tree, the width that it is given, and all the slide's words if they fit beside it."""
    if not slide.conclusion:
        return sketch_of(scene, (_WIDTH, _HEIGHT)), _WIDTH, []
    widest = sketch_of(scene, (_TREE_WIDTHS[0], _HEIGHT))
    manner = widest.most_branches, widest.has_details  # which a narrower tree must keep
    for wide in _TREE_WIDTHS:
        if words := _one_page(slide.blocks, slide.conclusion, _WIDTH - wide - _MARGIN):
            sketch = sketch_of(scene, (wide, _HEIGHT))
            if sketch.fits((wide, _HEIGHT)) and (sketch.most_branches, sketch.has_details) == manner:
                return sketch, wide, words
    return widest, _TREE_WIDTHS[0], []


def _page(title: str, nodes: dict[str, Attributes], edges: Edges, font: str | None) -> str:
    title = shortened(title, int(_WIDTH / (_TITLE_SIZE * BOLD_WIDTH)) + 6)
    heading = [_line(title, _TITLE_SIZE, bold=True), (block(_WIDTH, 1, EDGE), 1)]
    boxes = {"page": _area([], 0, 0, _PAGE_WIDTH, _PAGE_HEIGHT), "title": _area(heading, _MARGIN, 14, _WIDTH, 36)}
    graph = blank_graph(font_for(font, repr([boxes, nodes, edges])))
    # The layout "nop2" moves nothing. The viewport is the page: its size, its zoom, and the node at its centre.
    graph.attr(layout="nop2", margin="0", viewport=f"{_PAGE_WIDTH},{_PAGE_HEIGHT},1,'page'")
    source: str = filled(graph, boxes | nodes, edges).source
    return source


def _area(lines: list[Line], left: float, top: float, wide: float, high: float) -> Attributes:
    """An unseen box on the page, with some lines at its top."""
    label = labels.table([*([markup] for markup, _ in lines), [block(round(wide), 1)]])
    place = {"pos": f"{left + wide / 2:.1f},{-top - high / 2:.1f}", "label": f"<{label}>", "labelloc": "t"}
    return place | inches(wide, high) | {"shape": "none", "style": "", "margin": "0", "tooltip": " "}


def _one_page(blocks: list[Block], conclusion: str, wide: float) -> list[Line]:
    """In the largest type that cuts no table short and, if it can, breaks no formula. Empty if none fits."""
    for on_one_line, size in product((True, False), _SIZES):
        if all(_least_columns(part, on_one_line) * size * COLUMN_WIDTH <= wide for part in blocks):
            lines = _set(blocks, conclusion, wide, size)
            if sum(height for _, height in lines) <= _HEIGHT:
                return lines
    return []


def _full_pages(blocks: list[Block], conclusion: str) -> list[list[Line]]:
    """One page if the words fit on it, and otherwise as many as the smallest type needs."""
    found: list[list[Line]] = []
    for markup, height in _one_page(blocks, conclusion, _WIDTH) or _set(blocks, conclusion, _WIDTH, SMALLEST_TYPE):
        if not found or sum(used for _, used in found[-1]) + height > _HEIGHT:
            found.append([])
        found[-1].append((markup, height))
    return found


def _least_columns(part: Block, on_one_line: bool) -> int:
    if isinstance(part, Tabular):
        return _span(_column_widths(part))
    if not isinstance(part, Equation):
        return 0
    sides = [part.name, *part.steps.split(" = ")]
    return width(" = ".join(sides)) if on_one_line else max(map(width, sides)) + 4


def _set(blocks: list[Block], conclusion: str, wide: float, size: int) -> list[Line]:
    lines: list[Line] = []
    columns = int(wide / (size * COLUMN_WIDTH))
    for part in filter(None, blocks):
        if lines:
            lines.append((block(1, size // 2), size // 2))
        if isinstance(part, Tabular):
            lines += _table(part, columns, size)
        elif isinstance(part, Equation):
            lines += [_line(text, size) for text in _formula(part, columns)]
        else:
            texts = [part] if isinstance(part, str) else part.text.split("\n")
            lines += [_line(piece, size) for text in texts for piece in _prose(text, columns)]
    if conclusion:
        lines.append((block(1, size // 2), size // 2))
        lines += [_line(text, size, bold=True) for text in _prose(conclusion, int(wide / (size * BOLD_WIDTH)))]
    return lines


def _line(text: str, size: int, bold: bool = False) -> Line:
    height = ceil(size * LINE_HEIGHT)
    return cell(line(text, size, BLACK, bold), f'align="left" height="{height}"'), height


def _prose(text: str, columns: int) -> list[str]:
    """A short formula within it, such as g = 0.15, stays on one line."""
    text = re.sub(" ([=≤>×−+]|<=) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", text)
    return wrapped(text, columns - 2 if "“" in text else columns)  # Chinese fonts draw quotation marks twice as wide


def _formula(equation: Equation, columns: int) -> list[str]:
    """It breaks before an equals sign. Only a sum that is wider than the whole page breaks between its terms."""
    lines = [shortened(equation.name, columns)]
    for side in (f"= {side}" for side in equation.steps.split(" = ")):
        for piece in [side] if width(side) + 2 <= columns else re.split(r" (?=[+−] )", side):
            if width(f"{lines[-1]} {piece}") > columns:
                lines.append("\N{NO-BREAK SPACE}")
            lines[-1] += f" {piece}"
    return lines


def _column_widths(table: Tabular) -> list[int]:
    """With each heading wrapped as far as it can be."""
    return [max(map(width, [*heading.split(), *body]), default=0) for heading, *body in zip(*table.cells)]


def _span(widths: list[int]) -> int:
    return sum(widths) + _BETWEEN_CELLS * len(widths) - 1


def _table(table: Tabular, columns: int, size: int) -> list[Line]:
    """Headings wrap first. Then the widest text is shortened, but never a number. At last, columns are left out."""
    widths, is_numeric = [max(map(width, column)) for column in zip(*table.cells)], numeric_columns(table.cells)
    natural = _column_widths(table)
    for least in (natural, [needed if numeric else _NARROWEST_CELL for needed, numeric in zip(natural, is_numeric)]):
        while _span(widths) > columns and (spare := [(wide, at) for at, wide in enumerate(widths) if wide > least[at]]):
            widths[max(spare)[1]] -= 1
    if _span(widths) > columns and len(widths) > 3:  # the last column, which is the class or the score, stays
        return _table(Tabular([[*row[:-3], "…", row[-1]] for row in table.cells]), columns, size)

    rooms = [round((wide + 0.5) * size * COLUMN_WIDTH) for wide in widths]
    between = round((_BETWEEN_CELLS - 0.5) * size * COLUMN_WIDTH)
    span = sum(rooms) + between * (len(rooms) - 1)

    def on_left(cells: list[str], height: int) -> Line:
        """Each row is a table of its own, so that a long table can run on to another page."""
        return cell(labels.aligned(labels.fixed([cells], span, height), "left")), height

    def row(texts: list[list[str]]) -> Line:
        cells = []
        for parts, room, numeric in zip(texts, rooms, is_numeric):
            side, markup = "right" if numeric else "left", "<br/>".join(line(part, size, BLACK) for part in parts)
            cells += [block(between, 1), cell(markup, f'align="{side}" balign="{side}" width="{room}"')]
        return on_left(cells[1:], ceil(size * LINE_HEIGHT) * max(map(len, texts)))

    heading, *body = table.cells
    return [
        row([wrapped(shortened(text, 3 * wide), wide) for text, wide in zip(heading, widths)]),
        on_left([block(span, 1, MID_GREY)], 1),
        (block(1, 4), 4),
        *(row([[shortened(text, wide)] for text, wide in zip(texts, widths)]) for texts in body),
    ]
