"""The lesson page. Every number is worked out and worded here; the script in `page` only lays them out."""

import json
from html import escape
from os import PathLike
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from .._support.wording import counted, printable, shortened
from ..estimator import TreeClassifier
from ..export.diagram.palette import class_colours
from ..export.files import write_file
from ..export.phrases import condition, standings, support
from ..information import ENTROPY
from ..predict.predictor import predictor_of
from ..search.trials import Trial
from ..tree import Node, Tree
from . import arithmetic, decisions
from .arithmetic import threshold_at
from .blocks import Block
from .figures import bits, class_counts, class_titles
from .growth import Growth
from .pruning import Step, pruning_steps
from .solution import introduction, row_table, size

Json = dict[str, Any]

_MOST_CANDIDATES = 2000
_MOST_POINTS, _FEW_POINTS = 100, 20  # of a gain curve: near the root, and elsewhere or in a very wide table
_MOST_ROWS = 50  # listed at one node


class Lesson(str):
    """The page's HTML. It shows in Jupyter too."""

    def save(self, path: str | PathLike[str]) -> None:
        write_file(path, self)

    def _repr_html_(self) -> str:
        style = "width:100%;height:760px;border:0"
        return f'<iframe title="Lesson" sandbox="allow-scripts" style="{style}" srcdoc="{escape(self)}"></iframe>'


def lesson(
    X: Any,
    y: Any,
    model: TreeClassifier | None = None,
    *,
    sample_weight: Any = None,
    levels: int | None = None,
    rows: bool = True,
) -> Lesson:
    """One HTML page that works offline, with the working of the first `levels`: by default, all that fit.

    It embeds training rows unless `rows=False`.
    """
    growth = Growth(X, y, model, sample_weight, lists_rows=rows)
    grown, final = growth.grown, growth.final
    worked = growth.first_nodes(levels, _MOST_CANDIDATES // max(1, len(grown.classes) // 3))
    listed = {at: growth.rows_at(at) for at in worked if rows and grown.nodes[at].rows}
    embedded = np.unique(np.array([row for found, _ in listed.values() for row in found[:_MOST_ROWS]], int))
    steps = pruning_steps(growth)
    work = [_work(growth, at, steps) for at in worked]
    for at, (found, fractions) in listed.items():
        shown, parts = embedded.searchsorted(found[:_MOST_ROWS]), fractions[:_MOST_ROWS]
        work[at]["rows"] = {"total": len(found), "shown": shown.tolist()}
        if parts.min() < 1:
            work[at]["rows"]["parts"] = [f"{part:.2f}" for part in parts]

    data = {
        "target": printable(grown.target),
        "classes": class_titles(grown),
        "colours": class_colours(grown),
        "features": _form(final),
        "grown": _nodes(grown, [at if at in worked else None for at in range(len(grown.nodes))]),
        "pruned": None
        if final is grown
        else _nodes(final, [n.origin if n.origin in worked else None for n in final.nodes]),
        "outcome": f"Pruned from {size(grown)} to {size(final)}." if final is not grown else "",
        "work": work,
        "rows": row_table(growth, embedded).cells if rows else None,
        "labels": [printable(label) for label in grown.classes.tolist()],
    }
    notes = [f"This page holds {counted(len(embedded), 'training row')}; --no-rows (in Python, rows=False) omits them."]
    if not rows:
        notes = ["This page holds no training rows, only counts, categories and thresholds."]
    if len(worked) < len(grown.nodes):
        notes.append(f"It works out the first {grown.nodes[worked[-1]].depth + 1} of {grown.depth + 1} levels.")
    html, style, script = (Path(__file__).with_name("page") / f"lesson.{kind}" for kind in ("html", "css", "js"))
    page = Template(html.read_text("utf-8")).substitute(
        title=escape(f"Growing a tree for {printable(grown.target)}"),
        introduction=escape(introduction(growth)),
        notes=escape(" ".join(notes)),
        style=style.read_text("utf-8"),
        script=script.read_text("utf-8"),
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )
    return Lesson(page)


def _form(tree: Tree) -> list[Json]:
    """The features that a row needs."""
    form = []
    for column in predictor_of(tree).router.used:
        feature = tree.features[column]
        values = feature.categories and [printable(value) for value in feature.categories if value is not None]
        form.append({"column": column, "name": printable(feature.name), "values": values})
        form[-1]["missing"] = feature.code_of.get(None)
    return form


def _nodes(tree: Tree, work: list[int | None]) -> list[Json]:
    names, other, entropies = (
        class_titles(tree),
        [node.children[getattr(node.split, "otherwise", 0)] if node.split else 0 for node in tree.nodes],
        ENTROPY.of(np.array([node.counts for node in tree.nodes]).T).tolist(),
    )
    nodes: list[Json] = [{"work": at} for at in work]
    for node, fields, entropy, rest in zip(tree.nodes, nodes, entropies, other):
        fields |= {"counts": _rounded(node.counts), "contents": decisions.contents(node, names)}
        if node.split is None:
            fields |= {"label": node.label, "caption": support(node), "why": decisions.why_a_leaf(node, names)}
            continue
        fields |= {"name": printable(node.split.feature), "caption": f"{counted(node.rows, 'row')} · H {entropy:.3f}"}
        fields |= {"gain": f"gain {node.split.gain:.3f}", "column": node.split.column, "children": list(node.children)}
        fields |= {"threshold": node.split.threshold, "heaviest": node.children[node.split.default], "other": rest}
        for branch, child in enumerate(node.children):
            test = condition(tree, node, branch)
            nodes[child] |= {"edge": shortened(test.short(), 200), "test": shortened(str(test), 200), "codes": []}
        for code, branch in getattr(node.split, "branch_of", {}).items():
            nodes[node.branches[branch].number]["codes"].append(code)
    return nodes


def _work(growth: Growth, at: int, steps: list[Step]) -> Json:
    node = growth.grown.nodes[at]
    trials, excused = growth.trials(at) if node.candidates != () else ([], {})
    return {
        "entropy": _blocks([arithmetic.entropy_equation("H(S)", node.counts)] if node.entropy else []),
        "scores": decisions.scoreboard(growth, trials).cells,
        "trials": [_trial(growth, at, trial) for trial in trials],
        "choice": _blocks(
            (decisions.choice(growth, at, trials) if node.split else []) + decisions.not_candidates(excused)
        ),
        "pruning": _blocks([block for step in steps if step.node == at for block in step.blocks]),
    }


def _trial(growth: Growth, at: int, trial: Trial) -> Json:
    node, candidate = growth.grown.nodes[at], trial.candidate
    fields: Json = {
        "name": decisions.split_name(trial),
        "gain": round(candidate.gain, 4) if candidate else 0,
        "table": arithmetic.count_table(growth, trial).cells,
        "working": _blocks(arithmetic.scoring(growth, at, trial)),
    }
    if node.split:
        fields |= _marking(node, trial, decisions.compared(growth))
    if cuts := trial.thresholds:
        n, names = len(cuts.gains), class_titles(growth.grown)
        most = _MOST_POINTS if (at + 1) * len(growth.columns) <= 300 else _FEW_POINTS
        shown = sorted({cuts.best, *np.linspace(0, n - 1, min(n, most)).round().astype(int).tolist()})
        left = cuts.left[shown]
        right = arithmetic.branch_counts(trial).sum(axis=0) - left
        right[right < 1e-9 * node.weight] = 0
        sides = [
            [[_rounded(c), f"{class_counts(names, c)} · H\u00a0{h:.3f}"] for c, h in zip(side, ENTROPY.of(side.T))]
            for side in (left, right)
        ]
        points = [
            [cuts.split(p).threshold or 0, threshold_at(cuts, p), bits(cuts.gains[p]), *pair]
            for p, *pair in zip(shown, *sides)
        ]
        note = f"{counted(n, 'threshold')} tried" + f", {len(shown)} shown" * (len(shown) < n)
        note += "; gains are before the penalty" * bool(trial.penalty)
        fields["curve"] = {"points": points, "best": shown.index(cuts.best), "note": note}
    return fields


def _marking(node: Node, trial: Trial, measure: str) -> Json:
    """What the quiz says to a student who picks this split."""
    (winner, tied, _), pick = standings(node), trial.candidate
    name, best, top = printable(trial.feature.name), printable(winner.feature), bits(winner.merit or 0)
    if pick == winner:
        says = f"Right: {name} has the highest {measure}, {top}."
    elif pick in tied:
        says = f"Right: {name} ties for the highest {measure}, {top}. The tree takes the leftmost column, {best}."
    elif pick is None or pick.merit is None:
        says = f"No: {name} has too little gain to compete. {best} wins, with {measure} {top}."
    else:
        short = bits((winner.merit or 0) - pick.merit)
        says = f"No: {name} has {measure} {bits(pick.merit)}, which is {short} less than {best}'s {top}."
    return {"wins": pick == winner, "right": pick == winner or pick in tied, "says": says}


def _rounded(counts: Any) -> list[float]:
    """Only bars are drawn from these."""
    return [float(f"{count:.4g}") for count in counts.tolist()]


def _blocks(blocks: list[Block]) -> list[Any]:
    return [block if isinstance(block, str) else block._asdict() for block in blocks]
