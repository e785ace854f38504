"""The small charts inside a diagram's boxes: a bar of classes, and one for each value of a category."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.wording import amount, printable, shortened
from ...growth.rows import Rows, root_rows, rows_at_nodes
from ...growth.settings import Settings
from ...inputs.columns import MISSING
from ...inputs.features import Feature
from ...inputs.table import Table
from ...inputs.target import class_positions, to_labels
from ...predict.predictor import predictor_of
from ...tree import CategorySplit, Node, Split, Tree
from ..phrases import value_text
from .labels import AXIS, CUT, aligned, block, cell, fixed, line, table, unstretched

# How the rows at a split are spread over its feature. They are counted as rows, never by weight.


@dataclass
class Distribution:
    """The three arrays have an element for each row that has a value."""

    values: Array
    classes: Array
    parts: Array  # how much of the row is at this node
    unknown: float  # the rows with no value
    class_rows: Array  # (classes,): all the rows, with a value or not

    @classmethod
    def of(cls, rows: Rows, split: Split) -> "Distribution":
        batch = rows.alone()
        values = batch.table.column(split.column, batch.row)
        known, parts = np.isfinite(values), np.ones(len(values)) if batch.part is None else batch.part
        classes = batch.table.y[batch.row[known]]
        return cls(values[known], classes, parts[known], float(parts[~known].sum()), rows.summary.by_class.class_rows)

    def chart(
        self, split: Split, feature: Feature, colours: list[str], remark: Callable[[Array], str] | None = None
    ) -> list[str]:
        """Parts of a label. `remark` words one category's rows of each class, to go after its bar."""
        if isinstance(split, CategorySplit):
            chart = self._value_bars(split, colours, remark)
        else:
            written = partial(_axis_texts, feature)
            chart = histogram(self.values, self.classes, self.parts, split.threshold, colours, written)
        return [chart, line(say("diagram.no_value", n=amount(self.unknown)), 9)] if self.unknown else [chart]

    def _value_bars(self, split: CategorySplit, colours: list[str], remark: Callable[[Array], str] | None) -> str:
        """Values that share a branch are next to each other."""
        codes, value = np.unique(self.values.astype(int), return_inverse=True)
        cells = np.bincount(value * len(colours) + self.classes, self.parts, len(codes) * len(colours))
        branches = np.array([split.branch(code) for code in codes.tolist()])
        order = branches.argsort(kind="stable")
        counts: Array = cells.reshape(len(codes), -1)[order]
        names = [printable(split.categories[code]) for code in codes[order]]
        return value_bars(names, branches[order], counts, colours, list(map(remark, counts)) if remark else None)


def distributions(root: Node, rows: Rows, origins: Collection[int]) -> dict[Node, Distribution]:
    """Send the root's rows down as training did, through the splits whose `origin` is given."""
    opened = {node: node.split for node in root.subtree() if node.split and node.origin in origins}
    found = rows_at_nodes(root, rows, opened)
    return {node: Distribution.of(found[node], split) for node, split in opened.items() if node in found}


def _axis_texts(feature: Feature, numbers: list[float]) -> list[str]:
    """Rounded, unless that would make two alike. Times lose their parts of a second."""
    rounded = [float(np.floor(number)) if feature.time else _rounded(number) for number in numbers]
    can_round = len(set(rounded)) == len(numbers) and np.isfinite(rounded).all()
    return [value_text(feature, number) for number in (rounded if can_round else numbers)]


def _rounded(number: float) -> float:
    """To four digits, but with all those before the point."""
    return float(f"{number:.0f}" if abs(number) >= 1000 else f"{number:.4g}")


def rows_like_training(tree: Tree, X: Any, y: Any) -> Rows:
    """The rows of any table, read as a fitted tree reads them and weighted by class as its own were.

    They can be partitioned, but not searched: only the tree's own columns are read, and numbers are not ranked.
    """
    predictor = predictor_of(tree)
    matrix = predictor.values(X)[2]
    classes = class_positions(to_labels(y, matrix.shape[1]), tree.classes)
    codes = np.full((len(tree.features), len(classes)), MISSING, np.int32)
    values: list[Any] = [feature.categories or () for feature in tree.features]
    for column, read in zip(predictor.router.used, matrix):
        known = np.isfinite(read).nonzero()[0]
        if tree.features[column].categories is None:
            codes[column, known], values[column] = known, read
        else:
            codes[column, known] = read[known]
    table = Table(
        [replace(feature, has_missing=True) for feature in tree.features], codes, values, tree.classes, classes, None
    )
    table.has_missing = True
    rows, root, weights = (classes != MISSING).nonzero()[0], tree.root, None
    if tree.costs is None and root.summary.by_class.knows_class_rows and root.class_rows is not root.counts:
        weights = (root.counts / np.maximum(root.class_rows, 1))[classes[rows]]
    return root_rows(table, Settings(smallest_to_share=tree.smallest_to_share), [(rows, weights)])[0]


_MOST_VALUES = 8


def lengths(counts: Array, colours: list[str], length: int) -> list[tuple[int, str]]:
    """Whole-point lengths in proportion to the counts, with at least one point for each class, if there is room."""
    present = counts.nonzero()[0]
    least = int(len(present) <= length)
    ends = np.rint(counts[present].cumsum() / counts.sum() * (length - least * len(present))).astype(int)
    return [(size, colours[at]) for at, size in zip(present, np.diff(ends, prepend=0) + least) if size]


def class_bar(counts: Array, colours: list[str], width: int = 76, height: int = 8) -> str:
    if not counts.any():
        return fixed([[block(width, height, "#DDDDDD")]], width, height)
    return fixed([[block(size, height, colour) for size, colour in lengths(counts, colours, width)]], width, height)


def value_bars(
    names: list[str], branches: Array, counts: Array, colours: list[str], remarks: list[str] | None = None
) -> str:
    """For (values, classes), in the order of their `branches`: a bar for each, as long as it has rows, and its remark.

    Where values share a branch, a line divides the branches, as in a histogram.
    """
    totals, has_groups = counts.sum(axis=1), len(set(branches.tolist())) < len(branches)
    shown, rows = _commonest(totals, branches), list[list[str]]()
    for before, at in zip([shown[0], *shown], shown):
        if has_groups and branches[at] != branches[before]:
            across = f'colspan="{len(rows[0])}"'
            rows += [[block(1, 1)], [cell("", f'{across} height="1" bgcolor="{CUT}"')], [block(1, 1)]]
        bar = class_bar(counts[at], colours, max(2, round(96 * totals[at] / totals.max())))
        name = cell(line(shortened(names[at], 22), 9), 'align="right"')
        rows.append([name, block(4, 1), cell(aligned(bar, "left"), 'align="left"')])
        if remarks:
            rows[-1] += [block(4, 1), cell(line(remarks[at], 9), 'align="right"')]
    if len(shown) < len(names):
        key = "diagram.commonest_on_each_side" if has_groups else "diagram.commonest_values"
        more = say(key, shown=len(shown), n=f"{len(names):,}")
        rows += [[block(1, 2)], [cell(line(more, 9), f'colspan="{len(rows[0])}"')]]
    return unstretched(table([*rows, [block(1, 2)]]))


def _commonest(totals: Array, branches: Array) -> list[int]:
    """Each branch's commonest value, then each one's second, and so on, so that the bars show every side of a split."""
    by_branch = np.lexsort((-totals, branches))
    place_in_branch = np.arange(len(branches)) - np.searchsorted(branches, branches)
    return sorted(by_branch[np.lexsort((-totals[by_branch], place_in_branch))[:_MOST_VALUES]].tolist())


# The chart of a threshold split: its rows along the feature, stacked by class, with a line at the cut.

_BINS, _WIDTH, _HEIGHT = 22, 176, 42  # sizes in points
_HEADROOM = 4  # by which the cut is taller than any bar
_BREAK = 7  # in the axis, before a bar that gathers a tail
_DIGIT_WIDTH = 6  # in the text under it
_TAIL = 0.025  # of the rows, at either end


def histogram(
    values: Array,
    classes: Array,
    parts: Array,
    threshold: float,
    colours: list[str],
    written: Callable[[list[float]], list[str]],
) -> str:
    """`written` words the numbers that go under the axis: its ends, and those of any tail beyond a break in it."""
    lowest, highest = min(float(values.min()), threshold), max(float(values.max()), threshold)
    low, high = _without_long_tails(values, threshold, lowest, highest)
    bins, n_left, n_bins = _bins(values, threshold, low, high)
    counts = np.bincount(bins * len(colours) + classes, parts, n_bins * len(colours)).reshape(n_bins, -1)
    breaks = {1} if lowest < low else set()
    breaks |= {n_bins - 1} if high < highest else set()

    tallest, width, full = counts.sum(axis=1).max(), _WIDTH // n_bins - 1, _HEIGHT + _HEADROOM
    cells, axis = [], [0]  # the axis is in stretches, with a break between each two
    for at, column in enumerate(counts):
        if at in breaks:
            cells.append(block(_BREAK, 1))
            axis.append(0)
        if at == n_left:
            cells += [block(1, 1), block(2, full, CUT), block(2, 1)]
            axis[-1] += 5
        height = max(2, round(_HEIGHT * column.sum() / tallest)) if column.any() else 0
        pile = [[block(width, size, c)] for size, c in reversed(lengths(column, colours, height))] if height else []
        cells += [cell(fixed([[block(width, full - height)], *pile], width, full)), block(1, 1)]
        axis[-1] += width + 1
    span = sum(axis) + _BREAK * len(breaks)
    stretches = [part for length in axis for part in (block(_BREAK, 1), block(length, 1, AXIS))][1:]

    texts = written([lowest] * (lowest < low) + [low, high] + [highest] * (high < highest))
    ends = " … ".join(texts[: 1 + (lowest < low)]), " … ".join(texts[1 + (lowest < low) :])
    left, right = cell(line(ends[0], 9), 'align="left"'), cell(line(ends[1], 9), 'align="right"')
    side_by_side = len("".join(ends)) * _DIGIT_WIDTH < span  # dates with times are too long for that
    under = table([[left, right]] if side_by_side else [[left], [right]])
    rows = [cell(fixed([cells], span, full)), cell(fixed([stretches], span, 1)), block(1, 2), cell(under)]
    return unstretched(table([[row] for row in rows]))


def _without_long_tails(values: Array, threshold: float, lowest: float, highest: float) -> tuple[float, float]:
    """The range that gets even bars. It has values from both sides of the cut.

    A few far values, as amounts of money have, would squeeze all the rest into one or two bars. So a tail that is
    longer than all the rest is left out of the range, to be gathered in one bar.
    """
    low = min(float(np.quantile(values, _TAIL, method="lower")), values[values <= threshold].max(initial=lowest))
    high = max(float(np.quantile(values, 1 - _TAIL, method="higher")), values[values > threshold].min(initial=highest))
    rest = high / 2 - low / 2  # halved, so that no difference overflows
    return float(low if low / 2 - lowest / 2 > rest else lowest), float(
        high if highest / 2 - high / 2 > rest else highest
    )


def _bins(values: Array, threshold: float, low: float, high: float) -> tuple[Array, int, int]:
    """Each value's bar, how many bars are left of the cut, and how many there are. No bar straddles the cut."""
    halves, cut = np.clip(values, low, high) / 2, threshold / 2
    step = _bin_width(halves, high / 2 - low / 2)
    n_left = max(1, int(np.ceil((cut - low / 2) / step + 1e-6)))
    bins = np.ceil((halves - cut) / step - 1e-6).astype(int) + n_left - 1
    bins = np.where(values > threshold, np.maximum(bins, n_left), np.clip(bins, 0, n_left - 1))
    bins += (values > high).astype(int) - (values < low)  # a tail has a bar of its own
    first = min(int(bins.min()), 0)
    return bins - first, n_left - first, max(int(bins.max()), n_left) - first + 1


def _bin_width(values: Array, span: float) -> float:
    """Rounded values lie on a grid. Unless each bar covers a whole number of its steps, bars rise and fall falsely."""
    grid = np.diff(np.unique(values)).min(initial=span)
    if grid > span / 1000:
        return float(grid * np.ceil(span / grid / _BINS - 1e-6))
    return span / _BINS or 1.0
