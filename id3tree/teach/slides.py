"""One picture for each split, all with one layout, so that nothing moves from slide to slide."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from .._support.messages import check_choice, notice
from .._support.wording import counted, printable, shortened, width
from ..estimator import TreeClassifier
from ..export.diagram import labels
from ..export.diagram.drawing import Attributes, Drawing
from ..export.diagram.rendering import FORMATS, draw, render
from .growth import check_levels, fresh_copy

_MOST_RIVALS = 5


def slides(
    X: Any,
    y: Any,
    folder: str | PathLike[str],
    model: TreeClassifier | None = None,
    *,
    sample_weight: Any = None,
    levels: int | None = None,
    format: str = "svg",
    font: str = "Arial",
    style: str = "colour",
) -> list[Path]:
    """Write step-01.svg and so on, and return their paths. A pruned tree is shown as pruned."""
    check_choice("format", format, tuple(suffix[1:] for suffix in FORMATS))
    check_levels(levels)
    tree = fresh_copy(model).fit(X, y, sample_weight).tree_
    drawing = Drawing(tree, X, y, max_depth=levels, font=font, style=style)
    splits, boxes, edges = list(drawing.opened), dict(drawing.boxes()), list(drawing.edges())
    if levels is None and len(splits) < (total := len(tree.nodes) - tree.n_leaves):
        notice(f"the slides show the {len(splits)} largest of {total:,} splits; ask for more levels to see others")
    sizes, parents = _measure(drawing), {head: int(tail) for tail, head, _ in edges}
    captions = [_caption(drawing, at, step, len(splits)) for step, at in enumerate(splits, 1)] or [["No split", ""]]
    inches = max(width(text) for caption in captions for text in caption) / 11
    banner = {"shape": "none", "style": "", "fixedsize": "true", "width": f"{inches + 1:.2f}", "height": "0.6"}

    Path(folder).mkdir(parents=True, exist_ok=True)
    paths = []
    for step, (title, gains) in enumerate(captions, 1):
        graph, made = drawing.blank(), splits[:step]
        caption = labels.stack([labels.line(title, 15, "#000000", bold=True), labels.line(gains, 11)])
        graph.node("caption", caption, **banner)
        graph.edge("caption", "0", style="invis")
        for name, box in boxes.items():
            if name in parents and parents[name] not in made:
                box = box | {"style": "invis"}
            elif name.isdigit() and int(name) in splits[step:]:
                box = _waiting(drawing, int(name))
            elif made and name == str(made[-1]):
                box = box | {"color": "#111111", "penwidth": "2"}
            graph.node(name, **box | sizes[name])
        for tail, head, edge in edges:
            graph.edge(tail, head, **edge | ({} if int(tail) in made else {"style": "invis"}))
        paths.append(Path(folder) / f"step-{step:0{max(2, len(str(len(splits))))}}.{format}")
        render(graph.source, paths[-1])
    if stale := set(Path(folder).glob(f"step-*.{format}")).difference(paths):
        notice(f"{folder} also holds {counted(len(stale), 'older slide')}, such as {min(stale).name}")
    return paths


def _measure(drawing: Drawing) -> dict[str, Attributes]:
    """The size that Graphviz gives each finished box. A layout depends on sizes alone, not on what is visible."""
    graph = drawing.blank()
    for name, box in drawing.boxes():
        graph.node(name, **box)
    found = re.findall(r'^node "?(\w+)"? \S+ \S+ (\S+) (\S+)', draw(graph.source, "plain").decode(), re.MULTILINE)
    return {name: {"width": wide, "height": high, "fixedsize": "true"} for name, wide, high in found}


def _waiting(drawing: Drawing, at: int) -> Attributes:
    node = drawing.tree.nodes[at]
    parts = [labels.line("?", 14, "#000000", bold=True), labels.class_bar(node.counts, drawing.colours, 100)]
    parts.append(labels.line(f"{counted(node.rows, 'row')} · entropy {node.entropy:.3f}"))
    return {"label": labels.stack(parts), "style": "rounded,dashed", "color": "#777777", "tooltip": " "}


def _caption(drawing: Drawing, at: int, step: int, steps: int) -> list[str]:
    node = drawing.tree.nodes[at]
    assert node.split is not None
    best = sorted(node.candidates, key=lambda candidate: -round(candidate.gain, 10))
    gains = [f"{shortened(printable(c.feature), 24)} {c.gain:.3f}" for c in best[:_MOST_RIVALS]]
    title = f"Split {step} of {steps}: {shortened(printable(node.split.feature), 40)}"
    return [title, "Gains: " + " · ".join(gains + ["…"] * (len(best) > _MOST_RIVALS))]
