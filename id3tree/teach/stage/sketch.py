"""Draw a tree on a slide. Its words never shrink, so it shows the part under discussion and as much more as fits."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import product

from ..._support.language import say
from ..._support.numbers import amount, counted
from ..._support.text import printable, shortened, width, wrapped
from ...export.conditions import branch_condition
from ...export.diagram import labels
from ...export.diagram.charts import paint_shares
from ...export.diagram.colours import BLACK, EDGE, FADED, GREY_TEXT, MARK, MID_GREY, tint
from ...export.diagram.labels import Attributes
from ...export.diagram.picture import Edges
from ...export.phrases import class_titles, mean_text, prediction_text
from ...tree import Node, Tree
from ..figures import any_size, class_counts
from .typesetting import BOLD_WIDTH, COLUMN_WIDTH, LINE_HEIGHT, SMALLEST_TYPE

# Sizes are in points.
_TITLE_TYPE = 16
_COLUMNS = 14  # of a line in a box or on an edge
_LEAST_BAR_WIDTH = 32
_BAR_HEIGHT = 7
_PADDING = 8
_BETWEEN_BOXES = 6
_EDGE_LENGTH = 20
_LARGEST_ZOOM = 1.5
_MOST_CLASSES = 3  # whose counts a box lists

_POINTS_PER_INCH = 72

Pair = tuple[float, float]
# The axis along which a tree's levels follow each other, as a position in a pair (width, height).
_RIGHTWARDS = 0
_DOWNWARDS = 1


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
        if self.details:
            title_width, title_height = _text_size(self.title_lines, _TITLE_TYPE, BOLD_WIDTH)
        else:
            title_width, title_height = _text_size(self.title_lines)
        details_width, details_height = _text_size(self.details)
        wide = max(title_width, details_width, _LEAST_BAR_WIDTH)
        high = title_height + _BAR_HEIGHT + details_height
        return wide + _PADDING, high + _PADDING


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
    if not lines:
        return 0, 0
    columns = max(map(width, lines)) + 1
    return columns * size * column, len(lines) * size * LINE_HEIGHT


class Sketch:
    """One way to draw a scene. Levels follow each other `along` one axis, and a split's branches lie across it."""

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
        return (across, along) if self.along == _DOWNWARDS else (along, across)

    def fits(self, room: Pair) -> bool:
        wide, high = self.size
        return wide <= room[0] and high <= room[1]

    def fill(self, room: Pair) -> int:
        """Add the nodes above, and then open other splits a level at a time, while they fit. Count the boxes."""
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
                if not self.fits(room):
                    box.branches = []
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
            x, y = (across, along) if self.along == _DOWNWARDS else (along, across)
            return f"{left + zoom * x:.1f},{-corner[1] - zoom * y:.1f}"  # Graphviz counts upwards

        def place(box: Box, start: float, depth: float) -> float:
            """Return where it is across: midway between its outer branches, as far as its own room allows."""
            room = self._extent(box)[0]
            size = box.size
            depth += _text_size(box.condition)[self.along]
            end = depth + size[self.along]
            below = end + _EDGE_LENGTH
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
        wide, high = box.size
        look = inches(zoom * wide, zoom * high) | {"margin": "0", "tooltip": " ", "color": EDGE}
        size = int(zoom * (_TITLE_TYPE if box.details else SMALLEST_TYPE))
        parts = [labels.line(text, size, BLACK, bold=bool(box.details)) for text in box.title_lines]
        if node:
            if colours:
                shares = paint_shares(node.counts, colours, int(zoom * (wide - _PADDING - 4)), _BAR_HEIGHT)
                parts.append(labels.painted(shares))
            if not node.split or node.origin in self.scene.as_leaves:
                colour = colours[node.label] if colours else MID_GREY
                look |= {"fillcolor": tint(colour), "color": colour}
            if node.origin in self.scene.going:
                look |= {"style": "rounded,dashed", "color": FADED}
            if node is self.scene.path[-1] and self.scene.is_marked:
                look |= {"color": MARK, "penwidth": "3"}
        parts += [labels.line(text, int(zoom * SMALLEST_TYPE), GREY_TEXT) for text in box.details]
        return look | {"label": labels.stack(parts)}


def sketch_of(scene: Scene, room: Pair) -> Sketch:
    """The fullest sketch in which the node under discussion fits; for a whole tree, the one that shows most of it."""
    fullest_first = [
        Sketch(scene, most_branches, has_details, along)
        for most_branches, has_details, along in product((12, 6, 3), (True, False), (_DOWNWARDS, _RIGHTWARDS))
    ]
    fitting = [sketch for sketch in fullest_first if sketch.fits(room)] or [fullest_first[-1]]
    if scene.is_marked:
        fitting = [fitting[0]]
    return max(fitting, key=lambda sketch: sketch.fill(room))


def inches(wide: float, high: float) -> Attributes:
    return {"width": f"{wide / _POINTS_PER_INCH:.3f}", "height": f"{high / _POINTS_PER_INCH:.3f}"}
