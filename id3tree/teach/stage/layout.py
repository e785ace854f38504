"""Lay a slide out on 16:9 pages: its title, its tree, and its words as large as they will fit."""

from dataclasses import dataclass
from itertools import product

from ..._support.language import say
from ..._support.text import shortened
from ...export.diagram import labels
from ...export.diagram.colours import EDGE, class_colours
from ...export.diagram.labels import Attributes, block
from ...export.diagram.picture import Edges, blank_graph, filled, font_for
from ..document import Block
from .sketch import Scene, Sketch, inches, sketch_of
from .typesetting import BOLD_WIDTH, COLUMN_WIDTH, SMALLEST_TYPE, Line, least_columns, text_line, typeset

# In points, as presentation programs have them.
_PAGE_WIDTH = 960
_PAGE_HEIGHT = 540
_MARGIN = 24
_TOP = 60
_WIDTH = _PAGE_WIDTH - 2 * _MARGIN
_HEIGHT = 470  # of all that is under the title
_TREE_WIDTHS = (480, 400, 320, 240)  # beside words, which take the rest
_SIZES = (22, 20, 18, 16, 15, SMALLEST_TYPE)
_TITLE_SIZE = 22


@dataclass
class Slide:
    title: str
    blocks: list[Block]
    conclusion: str = ""  # after the blocks, in bold
    scene: Scene | None = None


def pages(slide: Slide, font: str | None, plain: bool) -> list[str]:
    """The DOT source of each page. Words that do not fit beside the tree follow it, on pages of their own."""
    sources = []
    rest = _full_pages(slide.blocks, "" if slide.scene else slide.conclusion)
    if slide.scene:
        colours = [] if slide.scene.tree.is_regression else class_colours(slide.scene.tree, plain)
        sketch, wide, words = _beside_tree(slide, slide.scene)
        nodes, edges = sketch.drawn((_MARGIN, _TOP), (wide, _HEIGHT), colours)
        if slide.conclusion:
            beside = words or _one_page([], slide.conclusion, _WIDTH - wide - _MARGIN)
            nodes["caption"] = _area(beside, 2 * _MARGIN + wide, _TOP, _WIDTH - wide - _MARGIN, _HEIGHT)
        sources = [_page(slide.title, nodes, edges, font)]
        rest = [] if words else rest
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


def _one_page(blocks: list[Block], conclusion: str, wide: float) -> list[Line]:
    """In the largest type that cuts no table short and, if it can, breaks no formula. Empty if none fits."""
    for on_one_line, size in product((True, False), _SIZES):
        if all(least_columns(part, on_one_line) * size * COLUMN_WIDTH <= wide for part in blocks):
            lines = typeset(blocks, conclusion, wide, size)
            if sum(height for _, height in lines) <= _HEIGHT:
                return lines
    return []


def _full_pages(blocks: list[Block], conclusion: str) -> list[list[Line]]:
    """One page if the words fit on it, and otherwise as many as the smallest type needs."""
    found: list[list[Line]] = []
    lines = _one_page(blocks, conclusion, _WIDTH) or typeset(blocks, conclusion, _WIDTH, SMALLEST_TYPE)
    for markup, height in lines:
        if not found or sum(used for _, used in found[-1]) + height > _HEIGHT:
            found.append([])
        found[-1].append((markup, height))
    return found
