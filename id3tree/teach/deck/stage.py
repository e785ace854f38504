"""Where everything goes on a 16:9 page. Graphviz lays the tree out once, and every slide is pinned to those places."""

import json
from dataclasses import dataclass
from typing import Any

from ..._support.language import say
from ..._support.wording import shortened, width
from ...export.diagram import Edges, blank_graph, filled, labels
from ...export.diagram.labels import BLACK, EDGE, Attributes
from ...export.diagram.rendering import draw
from .captions import Caption, captions, columns_in
from .script import Slide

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
