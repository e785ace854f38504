"""Lay a slide out on one 16:9 page: its title, its tree, and its words as large as they will fit."""

from dataclasses import dataclass

from ..._support.language import say
from ..._support.text import shortened
from ...export.diagram import labels
from ...export.diagram.colours import EDGE, class_colours
from ...export.diagram.labels import Attributes, block
from ...export.diagram.picture import Edges, blank_graph, filled, font_for
from ..document import Block, Tabular
from ..figures import first_lines
from .sketch import Scene, inches, sketch_of
from .typesetting import BOLD_WIDTH, COLUMN_WIDTH, SMALLEST_TYPE, Line, least_columns, text_line, typeset

# In points, as presentation programs have them.
_PAGE_WIDTH = 960
_PAGE_HEIGHT = 540
_MARGIN = 24
_TOP = 60
_WIDTH = _PAGE_WIDTH - 2 * _MARGIN
_HEIGHT = 470  # of all that is under the title
_TREE_WIDTH = 480  # beside words, which take the rest
_SIZES = (22, 20, 18, 16, 15, SMALLEST_TYPE)
_TITLE_SIZE = 22
_MOST_LINES = 21
_FEWEST_LINES = 4  # of a table
_LONGEST_CONCLUSION = 400  # columns, which fit however they wrap


@dataclass
class Slide:
    title: str
    blocks: list[Block]
    conclusion: str = ""  # after the blocks, in bold
    scene: Scene | None = None


def page(slide: Slide, font: str | None, plain: bool) -> str:
    """Its DOT source. The words stand to the right of the tree; or else of a table, if that leaves room for them."""
    nodes: dict[str, Attributes] = {}
    edges: Edges = {}
    blocks = list(filter(None, slide.blocks))
    tables = [part for part in blocks if isinstance(part, Tabular)]
    wide = 0.0  # of what is on the left
    if slide.scene:
        wide = _TREE_WIDTH if slide.conclusion else _WIDTH
        colours = [] if slide.scene.tree.is_regression else class_colours(slide.scene.tree, plain)
        nodes, edges = sketch_of(slide.scene, (wide, _HEIGHT)).drawn((_MARGIN, _TOP), (wide, _HEIGHT), colours)
    elif len(tables) == 1 and not _fitted(blocks, slide.conclusion, _WIDTH):
        needed = least_columns(tables[0]) * (SMALLEST_TYPE + 1) * COLUMN_WIDTH
        if needed <= _TREE_WIDTH:
            wide = needed
            blocks.remove(tables[0])
            nodes["table"] = _area(_abridged([tables[0]], "", wide), _MARGIN, _TOP, wide, _HEIGHT)
    if blocks or slide.conclusion:
        left = wide + _MARGIN if wide else 0
        words = _abridged(blocks, slide.conclusion, _WIDTH - left)
        nodes["caption"] = _area(words, _MARGIN + left, _TOP, _WIDTH - left, _HEIGHT)

    title = shortened(slide.title, int(_WIDTH / (_TITLE_SIZE * BOLD_WIDTH)) + 6)
    heading = [text_line(title, _TITLE_SIZE, bold=True), (block(_WIDTH, 1, EDGE), 1)]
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


def _fitted(blocks: list[Block], conclusion: str, wide: float) -> list[Line]:
    """In the largest type that cuts no table short and breaks no sum, or else the smallest. Empty if none fits."""
    for size in _SIZES:
        if size == SMALLEST_TYPE or all(least_columns(part) * size * COLUMN_WIDTH <= wide for part in blocks):
            lines = typeset(blocks, conclusion, wide, size)
            if sum(height for _, height in lines) <= _HEIGHT:
                return lines
    return []


def _abridged(blocks: list[Block], conclusion: str, wide: float) -> list[Line]:
    """If they do not all fit, tables lose their last lines. Then the middle goes, since the result comes last."""
    for most in reversed(range(_FEWEST_LINES, _MOST_LINES)):
        blocks = [first_lines(part, most) if isinstance(part, Tabular) else part for part in blocks]
        if lines := _fitted(blocks, conclusion, wide):
            return lines
    for kept in reversed(range(min(len(blocks), _MOST_LINES))):
        ends = [*blocks[: (kept + 1) // 2], say("slide.left_out"), *blocks[len(blocks) - kept // 2 :]]
        if lines := _fitted(ends, conclusion, wide):
            return lines
    return _fitted([], shortened(conclusion, _LONGEST_CONCLUSION), wide)
