"""Carry out the chosen splits: send each row down its branch, and hang the children on the tree."""

import numpy as np

from .arrays import Array, first_best_in_runs, look_up, places_in_runs, run_sizes, run_starts, sort_with_order
from .information import TIE
from .inputs.columns import MISSING
from .level import Level, new_level, piece_weights
from .search import Scores
from .search.thresholds import midpoint
from .settings import Settings
from .tree import CategorySplit, Node, Stop, ThresholdSplit, Tree

# Pieces would multiply at every depth, so one smaller than this is not divided again: it takes the heaviest branch.
SLIVER = 0.5


def partition(tree: Tree, level: Level, scores: Scores, best: Array, splitting: Array, settings: Settings) -> Level:
    """Split each node where `splitting` on its `best` feature. Return the children as the next level."""
    table, width = level.table, max(len(level.table.y), 2) + 1  # more than any code
    node, rows, fractions = level.node_of_pieces(), level.rows, level.fractions
    at = splitting.nonzero()[0]
    if len(at) < len(splitting):
        kept = splitting[node]
        node, rows, fractions = node[kept], rows[kept], None if fractions is None else fractions[kept]
        if not len(at):
            return new_level(table, level.depth + 1, at, rows, None)

    # Name each piece's branch: by the side of the cut, or by the category (the first of its group).
    chosen = best * len(best) + np.arange(len(best))  # positions in the flattened (features, nodes) scores
    codes = table.codes.take((best * len(table.y))[node] + rows)
    lower, upper = scores.lower.take(chosen), scores.upper.take(chosen)
    branch = np.where(table.numeric[best][node], codes > lower[node], codes)
    merged, leaders = scores.merged_values(best, width)
    keys = node * width
    keys += look_up(merged, leaders, keys + codes, branch) if len(merged) else branch

    # Sorting by (node, branch) puts each child's pieces side by side. Those with no value go last.
    n_known, last = len(keys), len(best) * width
    if table.has_missing:
        missing = codes == MISSING
        keys[missing] = last
        n_known -= np.count_nonzero(missing)
    keys, order = sort_with_order(keys, last + 1)
    rows, fractions = rows[order], None if fractions is None else fractions[order]
    starts = run_starts(keys[:n_known])
    sizes = run_sizes(starts, n_known)
    parent, value = np.divmod(keys[starts], width)
    eldest = parent.searchsorted(at)  # each split's first child
    fan_out = run_sizes(eldest, len(parent))

    weights = piece_weights(table, rows, fractions)
    weight = sizes if weights is None else np.add.reduceat(weights[:n_known], starts)
    share = weight / np.add.reduceat(weight, eldest).repeat(fan_out)
    heaviest = first_best_in_runs(share, eldest, fan_out, TIE)
    if n_known < len(rows):
        split = at.searchsorted(node[order[n_known:]])
        sizes, rows, fractions = _share_out(sizes, rows, fractions, share, eldest[split], fan_out[split], heaviest[split])

    children = new_level(table, level.depth + 1, sizes, rows, fractions)
    groups = _Groups(merged, leaders, width) if settings.group_values else None
    splits = np.array([at, best[at], eldest, fan_out, heaviest - eldest, lower[at], upper[at]]).T.tolist()
    _attach(tree, level, children.nodes, splits, scores.gain.take(chosen).tolist(), value.tolist(), groups)
    return children


def _share_out(
    sizes: Array, rows: Array, fractions: Array | None, share: Array, eldest: Array, fan_out: Array, heaviest: Array
) -> tuple[Array, Array, Array]:
    """C4.5's rule: a piece with no value goes down every branch, in proportion to the known weight there.

    Those pieces come last in `rows`. `eldest`, `fan_out` and `heaviest` give the children of each one's node.
    """
    n_known = len(rows) - len(eldest)
    fractions = np.ones(len(rows)) if fractions is None else fractions
    divided = fractions[n_known:] >= SLIVER - TIE
    copies = np.where(divided, fan_out, 1)
    child = np.where(divided, eldest, heaviest).repeat(copies) + places_in_runs(copies)
    parts = fractions[n_known:].repeat(copies) * np.where(divided.repeat(copies), share[child], 1.0)
    order = np.concatenate([np.arange(len(sizes)).repeat(sizes), child]).argsort(kind="stable")
    rows = np.concatenate([rows[:n_known], rows[n_known:].repeat(copies)])
    fractions = np.concatenate([fractions[:n_known], parts])
    return sizes + np.bincount(child, minlength=len(sizes)), rows[order], fractions[order]


class _Groups(dict[tuple[int, int], list[int]]):
    """For a node and the first category of a group, the group's other categories."""

    def __init__(self, merged: Array, leaders: Array, width: int) -> None:
        for key, leader in zip(merged.tolist(), leaders.tolist()):
            self.setdefault((key // width, leader), []).append(key % width)


def _attach(
    tree: Tree,
    level: Level,
    children: list[Node],
    splits: list[list[int]],
    gains: list[float],
    codes: list[int],
    groups: _Groups | None,
) -> None:
    """Write each split into its node, and add its children to the tree."""
    nodes, features, all_values = tree.nodes, tree.features, level.table.values
    for at, column, eldest, fan_out, default, lower, upper in splits:
        node, feature, values, first = level.nodes[at], features[column], all_values[column], len(nodes)
        nodes += children[eldest : eldest + fan_out]
        if feature.categories is None:
            low, high = values.item(lower), values.item(upper)
            node.split = ThresholdSplit(feature.name, column, gains[at], default, midpoint(low, high), high - low)
        else:
            present = codes[eldest : eldest + fan_out]
            if groups is None:
                branches = [(values[code],) for code in present]
                if fan_out < len(values):
                    nodes.append(Node(node.counts * 0, 0, node.label, node.depth + 1, Stop.EMPTY))
            else:
                branches = [tuple(values[c] for c in (code, *groups.get((at, code), ()))) for code in present]
            node.split = CategorySplit(feature.name, column, gains[at], default, branches)
        node.children = range(first, len(nodes))
