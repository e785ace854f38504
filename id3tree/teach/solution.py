"""The worked solution: every node's arithmetic, in the order that the tree grew."""

from numbers import Integral
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.wording import counted, joined, number_text, printable, shortened
from ..estimator import TreeClassifier
from ..export.phrases import condition
from ..export.text import to_text
from ..inputs.columns import MISSING
from ..tree import Tree
from . import arithmetic, decisions
from .blocks import Block, Heading, Listing, Table
from .document import Document
from .figures import class_titles, precise
from .growth import Growth
from .pruning import pruning_steps

_MOST_CANDIDATES = 150
_MOST_THRESHOLDS = 10
_MOST_ROWS = 30
_MOST_COLUMNS = 30


def worked_solution(
    X: Any,
    y: Any,
    model: TreeClassifier | None = None,
    *,
    sample_weight: Any = None,
    validation: tuple[Any, Any] | None = None,
    node: int | None = None,
    levels: int | None = None,
    rows: bool = True,
) -> Document:
    """Work out the tree that `model` (by default ID3) grows on a table.

    Give one `node`, the root being 0, to see it alone with every threshold tried; or the number of `levels`.
    By default, there are as many levels as stay readable. With `rows=False`, no training row is listed.
    """
    growth = Growth(X, y, model, sample_weight, validation, lists_rows=rows)
    tree = growth.grown
    blocks: list[Block] = [Heading(1, f"Growing a tree for {printable(tree.target)}"), introduction(growth)]
    if node is not None:
        if levels is not None:
            raise ValueError("ask for one node or for some levels, not both")
        if not (isinstance(node, Integral) and 0 <= node < len(tree.nodes)):
            raise ValueError(f"there is no node {node!r}: this tree's nodes are 0 to {len(tree.nodes) - 1}")
        return Document(blocks + _node(growth, node, rows, None) + _pruning(growth, range(node, node + 1)))

    if rows and len(growth.table.y) <= _MOST_ROWS:
        blocks.append(row_table(growth, np.arange(len(growth.table.y))))
    shown = growth.first_nodes(levels, _MOST_CANDIDATES)
    for at in shown:
        blocks += _node(growth, at, rows, _MOST_THRESHOLDS)
    if growth.final is not tree:
        none = ["No decision concerns these nodes."]
        blocks += [Heading(2, "Pruning"), *(_pruning(growth, shown) or none)]
    blocks += [Heading(2, "The tree"), f"It has {size(growth.final)}."]
    depth = None
    if len(shown) < len(tree.nodes):
        depth = tree.nodes[shown[-1]].depth + 1
        blocks.append(
            f"The working above covers {depth} of the {tree.depth + 1} levels grown. "
            f"For the other {counted(len(tree.nodes) - len(shown), 'node')}, ask for more levels or for a node."
        )
    return Document([*blocks, Listing(to_text(growth.final, depth))])


def _pruning(growth: Growth, nodes: range) -> list[Block]:
    steps = [step for step in pruning_steps(growth) if step.node in nodes]
    firsts = {step.method: step for step in reversed(steps)}.values()
    return [block for step in steps for block in (step.introduction() if step in firsts else []) + step.blocks]


def size(tree: Tree) -> str:
    return f"{counted(tree.n_leaves, 'leaf', 'leaves')} and depth {tree.depth}"


def introduction(growth: Growth) -> str:
    rule = f"At each node, {'C4.5' if growth.rules.needs_gain else 'ID3'} splits the rows S there on the highest "
    rule += {"gain": "information gain.", "gain ratio": "gain ratio."}[decisions.compared(growth)]
    if growth.table.weights is not None:
        rule += " Each row counts by its weight."
    if growth.model.pruning == "reduced_error":
        rule += " Some rows are held out for pruning."
    features = enumerate(growth.table.features)
    if idle := [printable(f.name) for at, f in features if at not in growth.columns and not f.identifier]:
        rule += f" It cannot split on {shortened(joined(idle, 'or'), 300)}, for want of two different values."
    return f"{rule} H is entropy, in bits. Figures are rounded only for print, so a last digit may seem off by one."


def row_table(growth: Growth, rows: Array) -> Table:
    """Some training rows, without the columns that only name them."""
    table = growth.table
    kept = [at for at, feature in enumerate(table.features) if not feature.identifier]
    columns = [["row", *map(str, growth.row_numbers(rows))]]
    for at in kept[:_MOST_COLUMNS]:
        values, text = table.values[at], number_text if table.numeric[at] else printable
        cells = [
            "" if code == MISSING else shortened(text(values[code]), 40) for code in table.codes[at, rows].tolist()
        ]
        columns.append([printable(table.features[at].name), *cells])
    if len(kept) > _MOST_COLUMNS:
        columns.append(["…"] * (len(rows) + 1))
    names = [printable(label) for label in table.classes.tolist()]
    columns.append([printable(growth.grown.target), *(names[label] for label in table.y[rows].tolist())])
    return Table([list(row) for row in zip(*columns)])


def _node(growth: Growth, at: int, rows: bool, most_thresholds: int | None) -> list[Block]:
    tree, node, names = growth.grown, growth.grown.nodes[at], class_titles(growth.grown)
    listed = f" {_row_list(growth, at)}" if rows and at and node.rows else ""
    blocks: list[Block] = [Heading(2, f"Node {at}: {decisions.path_to(tree, at)}")]
    blocks.append(decisions.contents(node, names) + listed)
    if node.entropy:
        blocks.append(arithmetic.entropy_equation("H(S)", node.counts))
    if node.candidates == ():
        return [*blocks, decisions.why_a_leaf(node, names)]

    trials, excused = growth.trials(at)
    blocks += decisions.not_candidates(excused)
    for trial in trials:
        blocks += [Heading(3, printable(trial.feature.name)), *arithmetic.thresholds_tried(trial, most_thresholds)]
        blocks += [arithmetic.count_table(growth, trial), *arithmetic.scoring(growth, at, trial)]
    if trials:
        blocks += [Heading(3, f"The choice at node {at}"), decisions.scoreboard(growth, trials)]
    if node.split is None:
        return [*blocks, decisions.why_a_leaf(node, names)]
    branches = [f"{condition(tree, node, b).short()} (node {child})" for b, child in enumerate(node.children)]
    return [*blocks, *decisions.choice(growth, at, trials), f"The branches are {shortened(joined(branches), 400)}."]


def _row_list(growth: Growth, at: int) -> str:
    rows, fractions = (array[: _MOST_ROWS + 1] for array in growth.rows_at(at))
    parts = [
        f"{n}" if part == 1 else f"{precise(part)} of row {n}" for n, part in zip(growth.row_numbers(rows), fractions)
    ]
    return f"Row{'s' * (len(parts) > 1)}: {', '.join(parts[:_MOST_ROWS])}{' and more' * (len(parts) > _MOST_ROWS)}."
