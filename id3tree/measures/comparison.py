"""The picture of `rank`: the features in order of their gain on all the rows, beside their gains at each split.

It shows why the two orders differ. Below the root, a gain is taken on the rows that are left.
"""

from typing import NamedTuple

from .._support.language import say
from .._support.numbers import counted
from .._support.text import printable, shortened
from ..export.conditions import condition
from ..export.diagram import labels
from ..export.diagram.charts import blank
from ..export.diagram.colours import BLACK, BLUE, EDGE, GREY_TEXT, tint
from ..export.diagram.labels import cell, line
from ..export.diagram.picture import Diagram, blank_graph, filled, font_for
from ..export.diagram.scores import rows_before_raising
from ..export.standings import merit_name, standings
from ..information import TIE
from ..inputs.frame import Name
from ..tree import Node, Stop, Tree
from .ranking import Ranking

_MOST_SPLITS = 10
_MOST_FEATURES = 15  # and any others that win one of those splits
_LONGEST_BAR = 72  # points
_HEADING_COLUMNS = 17
_RULED = f'border="1" sides="T" color="{EDGE}"'
_FILLS = {"won": tint(BLUE, 0.22), "tied": tint("#E69F00", 0.3)}


class Entry(NamedTuple):
    """One feature, on the rows of one node."""

    gain: float
    remark: str = ""
    mark: str | None = None  # "won" or "tied"


class Column(NamedTuple):
    title: str
    about: list[str]  # its rows
    entries: dict[Name, Entry]  # a feature that offers no split has none


def comparison(ranking: Ranking, tree: Tree, algorithm: str) -> Diagram:
    """`tree` was grown by that algorithm, on the table that was ranked."""
    splits = [node for node in tree.nodes if node.split]
    columns = [_on_all_rows(ranking, tree)]
    columns += [_at_split(tree, node, number) for number, node in enumerate(splits[:_MOST_SPLITS], 1)]
    by_gain = sorted(ranking, key=lambda row: -round(row.gain / TIE))
    winners = {node.split.feature for node in splits[:_MOST_SPLITS] if node.split}
    places = {row.feature: at for at, row in enumerate(by_gain, 1) if at <= _MOST_FEATURES or row.feature in winners}

    # For numbers, a gain is a share of the node's own variance, so every bar has the same scale either way.
    greatest = max((entry.gain for column in columns for entry in column.entries.values()), default=0) or 1
    rows = [_spaced(cell(""), _headings(columns))]
    for feature, place in places.items():
        name = line(f"{place}. {shortened(printable(feature), 32)}", 11, BLACK, bold=True)
        cells = [_figure(column.entries.get(feature), greatest) for column in columns]
        rows.append(_spaced(cell(name, f'align="left" {_RULED}'), cells))

    names = {"target": shortened(printable(tree.target_name), 40), "algorithm": say(f"algorithm_name.{algorithm}")}
    notes = _notes(tree, columns, len(splits), len(ranking) - len(places))
    parts = [
        *labels.lines(say("comparison.title", **names), 90, 16, BLACK, bold=True),
        labels.table(rows, padding=5),
        *labels.lines(" ".join(notes), 50 + 14 * len(columns)),
    ]
    label = labels.stack(parts)
    box = {"label": label, "shape": "plain", "style": "", "tooltip": " "}
    return filled(blank_graph(font_for(None, label)), {"comparison": box}, {})


def _on_all_rows(ranking: Ranking, tree: Tree) -> Column:
    entries = {}
    for row in ranking:
        remark = say("comparison.chance", amount=f"{row.chance:z.3f}")
        if ranking.criterion == "gain_ratio":  # its chance is then that of the ratio, which no bar shows
            remark = f"{say('merit.gain_ratio')} {row.gain_ratio:.3f}"
        entries[row.feature] = Entry(row.gain, remark)
    return Column(say("comparison.alone"), [say("comparison.all_rows")], entries)


def _at_split(tree: Tree, node: Node, number: int) -> Column:
    found = standings(node)
    marks = {candidate.column: "tied" for candidate in found.tied} | {found.winner.column: "won"}
    entries = {}
    for candidate in node.candidates:
        gain = candidate.gain / tree.impurity(node) if tree.is_regression else candidate.gain
        remark = ""
        if tree.criterion == "gain_ratio":
            compared = f"{merit_name(tree, candidate)} {candidate.merit or 0:.3f}"
            remark = say("comparison.below_average") if candidate.merit is None else compared
        entries[candidate.feature] = Entry(gain, remark, marks.get(candidate.column))

    about = [say("comparison.root")]
    if node.depth:
        parent = tree.parents[node.number]
        splits_before = sum(1 for earlier in tree.nodes[: parent.number] if earlier.split)
        branch = condition(tree, parent, parent.branches.index(node)).text(2 * _HEADING_COLUMNS)
        about = [say("comparison.below", number=splits_before + 1), branch]
    rows = counted(rows_before_raising(tree, node) or node.rows, "row")
    return Column(say("comparison.split", number=number), [rows, *about], entries)


def _headings(columns: list[Column]) -> list[str]:
    """Graphviz spreads a short heading over the height of the tallest, so each gets as many lines as that."""
    abouts = [[part for text in column.about for part in labels.lines(text, _HEADING_COLUMNS)] for column in columns]
    height = max(map(len, abouts))
    headings = []
    for column, about in zip(columns, abouts):
        texts = [line(column.title, 12, BLACK, bold=True), *about, *[line(" ")] * (height - len(about))]
        headings.append(cell(labels.table([[cell(text)] for text in texts])))
    return headings


def _figure(entry: Entry | None, greatest: float) -> str:
    """A mark is written as well as coloured, so that it survives printing in grey."""
    if entry is None:
        return cell(line("–"), _RULED)
    bar = blank(7, _LONGEST_BAR)
    bar[:, : max(1, round(_LONGEST_BAR * entry.gain / greatest))] = BLUE
    text = f"{entry.gain:.3f}" + (f" {say(f'comparison_mark.{entry.mark}')}" if entry.mark else "")
    parts = [line(text, 11, BLACK if entry.mark else GREY_TEXT, bold=entry.mark == "won")]
    parts.append(labels.aligned(labels.painted(bar), "left"))
    if entry.remark:
        parts.append(line(entry.remark, 9))
    fill = f' bgcolor="{_FILLS[entry.mark]}"' if entry.mark else ""
    return cell(labels.table([[cell(part, 'align="left"')] for part in parts], 1), _RULED + fill)


def _spaced(name: str, cells: list[str]) -> list[str]:
    """A gap sets the ranking apart from the tree's splits."""
    return [name, cells[0], labels.block(16, 1), *cells[1:]]


def _notes(tree: Tree, columns: list[Column], n_splits: int, n_hidden: int) -> list[str]:
    """A sentence for each thing in this picture that needs one."""
    _, *splits = columns
    has = {
        f"comparison_unit.{'variance' if tree.is_regression else 'gain'}": True,
        "comparison.order": splits,
        "comparison.ties": any(entry.mark == "tied" for column in splits for entry in column.entries.values()),
        "comparison.no_split": any(len(column.entries) < len(columns[0].entries) for column in splits),
        "comparison.penalty": any(node.split and node.split.choice_bits for node in tree.nodes),
        "comparison.more_splits": n_splits > _MOST_SPLITS,
        "comparison.more_features": n_hidden,
        "note.chance": tree.root.stop is Stop.CHANCE,
    }
    figures = {"shown": _MOST_SPLITS, "splits": f"{n_splits:,}", "hidden": f"{n_hidden:,}"}
    return [say(key, **figures) for key in has if has[key]]
