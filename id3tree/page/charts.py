"""The diagram's charts, for a page. Each painting becomes a tiny PNG, which is lighter than a shape for each bar."""

import struct
import zlib
from base64 import b64encode
from typing import Any

import numpy as np

from .._support.arrays import Array
from ..export.diagram.chart_data import class_chart, mean_chart, rate_chart
from ..export.diagram.charts import Painting, paint_classes, paint_means, paint_rates
from ..export.diagram.colours import BLUE, MEANS, rgb
from ..export.diagram.samples import Sample, samples
from ..export.phrases import with_commas
from ..tree import CategorySplit, Node, Tree
from .assets import Json

_FEWEST_ROWS = 10  # a chart of fewer would come close to listing them
_MOST_CHARTS = 150  # at the splits with most rows


def charted_rows(tree: Tree, X: Any, y: Any, sample_weight: Any) -> dict[Node, Sample]:
    """The rows at each split that may get a chart."""
    splits = [node for node in tree.nodes if node.split and node.rows >= _FEWEST_ROWS]
    largest = sorted(splits, key=lambda node: -node.rows)[:_MOST_CHARTS]
    return samples(tree, X, y, sample_weight, {node.origin for node in largest})


def paintings(
    tree: Tree, at_splits: dict[Node, Sample], positive: int | None, colours: list[str]
) -> dict[Node, Painting]:
    """As in the diagram: the rates of the `positive` class if there is one, or else the classes or the means."""
    given = {
        node: (node.split, tree.features[node.split.column], sample)
        for node, sample in at_splits.items()
        if node.split and len(sample.y) >= _FEWEST_ROWS
    }
    if tree.is_regression:
        means = {
            node: mean_chart(*rows, [child.mean for child in node.branches], lambda mean: with_commas(mean, tree))
            for node, rows in given.items()
        }
        return {node: paint_means(chart, BLUE, MEANS) for node, chart in means.items()}
    if positive is None:
        return {node: paint_classes(class_chart(*rows, len(colours)), colours) for node, rows in given.items()}
    rates = {node: rate_chart(*rows, positive) for node, rows in given.items()}
    highest = max((bar.figures[0] for chart in rates.values() for bar in chart.bars), default=0)
    return {
        node: paint_rates(chart, colours[positive], highest, are_ranges=not isinstance(node.split, CategorySplit))
        for node, chart in rates.items()
    }


class Images:
    """Each different image once. Many bars look alike."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[str, int, int], int] = {}

    def chart(self, painting: Painting) -> Json:
        chart: Json = {
            "bars": [[bar.name, self._number(bar.points), bar.remarks, bar.has_line_above] for bar in painting.bars],
            "note": painting.note,
            "scale": painting.scale,
        }
        if painting.plot is not None:
            chart |= {"plot": self._number(painting.plot), "ends": painting.ends}
        return chart

    def _number(self, points: Array) -> int:
        height, width = points.shape
        return self.numbers.setdefault((b64encode(_png(points)).decode(), width, height), len(self.numbers))


def _png(points: Array) -> bytes:
    """The format's least: a header, and the compressed lines of red, green, blue and opacity."""
    height, width = points.shape
    is_painted = points != ""
    pixels = np.zeros((height, width, 4), np.uint8)
    pixels[is_painted, :3] = rgb(*points[is_painted].tolist())
    pixels[is_painted, 3] = 255
    lines = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # a first 0 says that a line is not filtered
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(lines.tobytes()), b"IEND"
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
