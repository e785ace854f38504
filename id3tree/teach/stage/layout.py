"""Set a slide on 16:9 pages: its title, its tree, and its words as large as they will fit.

The words in the tree never shrink, so it shows the part under discussion and as much more as fits.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import product
from math import ceil

from .._support.language import say
from .._support.numbers import amount, counted
from .._support.text import printable, shortened, width, wrapped
from .._support.text_tables import numeric_columns
from ..export.diagram import labels
from ..export.diagram.charts import class_bar
from ..export.diagram.labels import BLACK, EDGE, FADED, GREY_TEXT, MARK, MID_GREY, Attributes, block, cell, line
from ..export.diagram.picture import Edges, blank_graph, filled, font_for
from ..export.phrases import branch_condition, mean_text, prediction_text
from ..tree import Node, Tree
from .document import Block, Equation, Tabular
from .figures import any_size, class_counts, class_titles

# Sizes are in points. Text is measured in columns, of which a Chinese character takes two.
SMALLEST_TYPE = 14
_TITLE_TYPE = 16
COLUMN_WIDTH = 0.58
BOLD_WIDTH = 0.68
LINE_HEIGHT = 1.45  # as shares of the type's size, with room for a wide font
_COLUMNS = 14  # of a line in a box or on an edge
_BAR = (32, 7)
_PADDING = 8
_BETWEEN_BOXES = 6
_EDGE_LENGTH = 20
_LARGEST_ZOOM = 1.5
_MOST_CLASSES = 3  # whose counts a box lists

Pair = tuple[float, float]


@dataclass
class Scene:
    """What a slide shows of a tree. Sets of nodes hold their numbers in the tree as it was grown."""

    tree: Tree
    path: list[Node]  # from the highest node that may be shown, down to the one under discussion
    is_marked: bool = True  # whether that node stands out; otherwise the whole tree is under discussion
    waiting: Collection[int] = ()  # splits that are yet to be made
    as_leaves: Collection[int] = ()  # splits that are drawn as leaves
    going: Collection[int] = ()  # nodes that pruning removes now
    levels: int | None = None


@dataclass(eq=False)
class Box:
    name: str
    title: str
    details: list[str]
    condition: list[str]  # the lines on the edge that leads to it
    node: Node | None = None  # None if it stands for several branches
    can_open: bool = False
    branches: list["Box"] = field(default_factory=list)

    @property
    def title_lines(self) -> list[str]:
        title = shortened(self.title, 2 * _COLUMNS - 4)
        title = f"{title} …" if self.can_open and not self.branches else title
        return wrapped(title, max(_COLUMNS if self.details else _COLUMNS + 6, *map(width, title.split(" "))))

    @property
    def size(self) -> Pair:
        """A box with no details has a smaller title too."""
        title = _text_size(self.title_lines, _TITLE_TYPE, BOLD_WIDTH) if self.details else _text_size(self.title_lines)
        details = _text_size(self.details)
        return max(title[0], details[0], _BAR[0]) + _PADDING, title[1] + _BAR[1] + details[1] + _PADDING


def _details(tree: Tree, node: Node) -> list[str]:
    number = say("slide.node", node=node.origin)
    rows = counted(node.rows, "row")
    if tree.is_regression:
        mean = say("slide.mean", mean=mean_text(node.mean, tree))
        return [mean, say("slide.error", n=any_size(node.errors)), f"{number} · {rows}"]
    if not 0 < len(node.counts.nonzero()[0]) <= _MOST_CLASSES:
        return [rows, number]
    counts = class_counts(class_titles(tree), node.counts, amount)
    return [counts, number] if width(counts) <= _COLUMNS else [*counts.split(say("working.comma")), number]


def _text_size(lines: list[str], size: int = SMALLEST_TYPE, column: float = COLUMN_WIDTH) -> Pair:
    return (max(map(width, lines)) + 1) * size * column if lines else 0, len(lines) * size * LINE_HEIGHT


class Sketch:
    """A scene in one manner. Levels follow each other `along` one axis, and a split's branches lie across it."""

    def __init__(self, scene: Scene, most_branches: int, has_details: bool, along: int) -> None:
        self.scene = scene
        self.most_branches = most_branches
        self.has_details = has_details
        self.along = along
        self.top = self._box(scene.path[-1], None)
        self._open(self.top)

    @property
    def size(self) -> Pair:
        across, along = self._extent(self.top)
        return (across, along) if self.along else (along, across)

    def fits(self, room: Pair) -> bool:
        return self.size[0] <= room[0] and self.size[1] <= room[1]

    def fill(self, room: Pair) -> int:
        """Add the nodes above, and then open other splits a level at a time, while there is room. Count them."""
        path = self.scene.path
        for at in reversed(range(len(path) - 1)):
            below = self.top
            self.top = self._box(path[at], None)
            self._open(self.top)
            heirs = [box for box in self.top.branches if box.node is below.node]
            for box in heirs:
                box.branches = below.branches
            if not heirs or not self.fits(room):
                self.top = below
                break
        boxes = [self.top]
        for box in boxes:
            if not box.branches:
                self._open(box)
                box.branches = box.branches if self.fits(room) else []
            boxes += box.branches
        return len(boxes)

    def _open(self, box: Box) -> None:
        if not (box.node and box.can_open) or box.node.depth == self.scene.levels:
            return
        branches = [box.node.branches[at] for at in self.scene.tree.branch_order(box.node)]
        shown = branches
        if len(branches) > self.most_branches:
            shown = sorted(branches, key=lambda child: -child.weight)[: self.most_branches - 1]
        box.branches = [self._box(child, box.node) for child in branches if child in shown]
        if left_out := len(branches) - len(shown):
            box.branches.append(Box(f"{box.name}more", "…", [], [say("working.more", n=f"{left_out:,}")]))

    def _box(self, node: Node, parent: Node | None) -> Box:
        scene = self.scene
        names = class_titles(self.scene.tree)
        box = Box(str(node.origin), names[node.label] if names else prediction_text(scene.tree, node), [], [], node)
        if node.split and node.origin not in scene.as_leaves:
            box.can_open = node.origin not in scene.waiting
            box.title = printable(node.split.feature) if box.can_open else "?"
        if self.has_details:
            box.details = [shortened(text, _COLUMNS + 10) for text in _details(scene.tree, node)]
        if parent and parent.split:
            feature = scene.tree.features[parent.split.column]
            branch = parent.branches.index(node)
            condition = branch_condition(feature, parent.split, branch).short(2 * _COLUMNS)
            box.condition = labels.wrapped_list(condition, _COLUMNS)
        return box

    def _extent(self, box: Box) -> Pair:
        """Across and along: the room for a box, its condition, and all that is shown below it."""
        size = box.size
        condition = _text_size(box.condition)
        below = list(map(self._extent, box.branches))
        own = max(size[1 - self.along], condition[1 - self.along]) + _BETWEEN_BOXES
        deepest = max((along + _EDGE_LENGTH for _, along in below), default=0)
        return max(own, sum(across for across, _ in below)), condition[self.along] + size[self.along] + deepest

    def drawn(self, corner: Pair, room: Pair, colours: list[str]) -> tuple[dict[str, Attributes], Edges]:
        """Graphviz's nodes and edges, pinned to their places in a part of the page. A small tree is enlarged."""
        zoom = max(1, min(room[0] / self.size[0], room[1] / self.size[1], _LARGEST_ZOOM))
        left = corner[0] + (room[0] - zoom * self.size[0]) / 2
        small_type = int(zoom * SMALLEST_TYPE)
        nodes: dict[str, Attributes] = {}
        edges: Edges = {}

        def point(across: float, along: float) -> str:
            x, y = (across, along) if self.along else (along, across)
            return f"{left + zoom * x:.1f},{-corner[1] - zoom * y:.1f}"  # Graphviz counts upwards

        def place(box: Box, start: float, depth: float) -> float:
            """Return where it is across: midway between its outer branches, as far as its own room allows."""
            room = self._extent(box)[0]
            size = box.size
            depth += _text_size(box.condition)[self.along]
            end = depth + size[self.along]
            below = depth + size[self.along] + _EDGE_LENGTH
            rooms = [self._extent(child)[0] for child in box.branches]
            first = start + (room - sum(rooms)) / 2
            places = [place(child, first + sum(rooms[:at]), below) for at, child in enumerate(box.branches)]
            half = size[1 - self.along] / 2
            middle = (places[0] + places[-1]) / 2 if places else start + room / 2
            middle = min(max(middle, start + half), start + room - half)
            nodes[box.name] = self._look(box, colours, zoom) | {"pos": point(middle, (depth + end) / 2)}
            for child, across in zip(box.branches, places):
                tail = point(middle, end)
                head = point(across, below)
                edges[box.name, child.name] = {
                    "pos": f"{tail} {tail} {head} {head}",
                    "lp": point(across, below + _text_size(child.condition)[self.along] / 2),
                    "label": labels.stack([labels.line(text, small_type, BLACK) for text in child.condition]),
                    "color": FADED,
                    "style": "dashed" if child.node and child.node.origin in self.scene.going else "bold",
                }
            return middle

        place(self.top, 0, 0)
        return nodes, edges

    def _look(self, box: Box, colours: list[str], zoom: float) -> Attributes:
        node = box.node
        (wide, high) = box.size
        look = inches(zoom * wide, zoom * high) | {"margin": "0", "tooltip": " ", "color": EDGE}
        size = int(zoom * (_TITLE_TYPE if box.details else SMALLEST_TYPE))
        parts = [labels.line(text, size, BLACK, bold=bool(box.details)) for text in box.title_lines]
        if node:
            if colours:
                parts.append(class_bar(node.counts, colours, int(zoom * (wide - _PADDING - 4)), _BAR[1]))
            if not node.split or node.origin in self.scene.as_leaves:
                colour = colours[node.label] if colours else MID_GREY
                look |= {"fillcolor": labels.tint(colour), "color": colour}
            if node.origin in self.scene.going:
                look |= {"style": "rounded,dashed", "color": FADED}
            if node is self.scene.path[-1] and self.scene.is_marked:
                look |= {"color": MARK, "penwidth": "3"}
        parts += [labels.line(text, int(zoom * SMALLEST_TYPE), GREY_TEXT) for text in box.details]
        return look | {"label": labels.stack(parts)}


def sketch_of(scene: Scene, room: Pair) -> Sketch:
    """The fullest manner in which the node under discussion fits; for a whole tree, that which shows most of it."""
    sketches = [Sketch(scene, *manner) for manner in product((12, 6, 3), (True, False), (1, 0))]
    sketches = [sketch for sketch in sketches if sketch.fits(room)] or sketches[-1:]
    n_boxes = {sketch: sketch.fill(room) for sketch in (sketches[:1] if scene.is_marked else sketches)}
    return max(n_boxes, key=n_boxes.__getitem__)


def inches(wide: float, high: float) -> Attributes:
    return {"width": f"{wide / 72:.3f}", "height": f"{high / 72:.3f}"}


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
_BETWEEN_CELLS = 2
_NARROWEST_CELL = 12  # columns

Line = tuple[str, float]  # a finished cell, and its height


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
        colours = [] if slide.scene.tree.is_regression else labels.class_colours(slide.scene.tree, plain)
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
    for markup, height in _one_page(blocks, conclusion, _WIDTH) or typeset(blocks, conclusion, _WIDTH, SMALLEST_TYPE):
        if not found or sum(used for _, used in found[-1]) + height > _HEIGHT:
            found.append([])
        found[-1].append((markup, height))
    return found


def least_columns(part: Block, on_one_line: bool) -> int:
    if isinstance(part, Tabular):
        return _span(_column_widths(part))
    if not isinstance(part, Equation):
        return 0
    sides = [part.name, *part.steps.split(" = ")]
    return width(" = ".join(sides)) if on_one_line else max(map(width, sides)) + 4


def typeset(blocks: list[Block], conclusion: str, wide: float, size: int) -> list[Line]:
    lines: list[Line] = []
    columns = int(wide / (size * COLUMN_WIDTH))
    for part in filter(None, blocks):
        if lines:
            lines.append((block(1, size // 2), size // 2))
        if isinstance(part, Tabular):
            lines += _table(part, columns, size)
        elif isinstance(part, Equation):
            lines += [text_line(text, size) for text in _formula(part, columns)]
        else:
            texts = [part] if isinstance(part, str) else part.text.split("\n")
            lines += [text_line(piece, size) for text in texts for piece in _prose(text, columns)]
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
    widths = [max(map(width, column)) for column in zip(*table.cells)]
    is_numeric = numeric_columns(table.cells)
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
            side = "right" if numeric else "left"
            markup = "<br/>".join(line(part, size, BLACK) for part in parts)
            cells += [block(between, 1), cell(markup, f'align="{side}" balign="{side}" width="{room}"')]
        return on_left(cells[1:], ceil(size * LINE_HEIGHT) * max(map(len, texts)))

    heading, *body = table.cells
    return [
        row([wrapped(shortened(text, 3 * wide), wide) for text, wide in zip(heading, widths)]),
        on_left([block(span, 1, MID_GREY)], 1),
        (block(1, 4), 4),
        *(row([[shortened(text, wide)] for text, wide in zip(texts, widths)]) for texts in body),
    ]
