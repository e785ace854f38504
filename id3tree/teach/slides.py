"""Slides of a tree being grown and pruned: what each one says, and which part of the tree it shows."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .._support.checks import check_choice
from .._support.language import say, speaking
from .._support.notices import notice
from .._support.numbers import counted
from .._support.text import printable, shortened
from ..estimator import TreeLearner
from ..export.diagram.pdf import joined_pdf
from ..export.diagram.rendering import FORMATS, draw
from ..export.files import PathName, write_file
from ..export.phrases import class_titles
from ..pruning_methods import METHODS
from . import at_node, stage
from .document import Equation
from .figures import LONGEST_NAME, feature_list, with_more
from .overview import introduction, leaning, outcome, size
from .row_lists import row_table, validation_rows
from .stage import Scene, Slide
from .steps.rules import rule_steps
from .timeline import Timeline
from .trace import Trace

_MOST_SPLITS = 20  # unless more levels are asked for
# What fits on one slide.
_MOST_ROWS = 18
_MOST_FEATURES = 12
_MOST_PENALTIES = 4


def slides(
    X: Any,
    y: Any,
    folder: PathName,
    model: TreeLearner | None = None,
    *,
    sample_weight: Any = None,
    group_by: Any = None,
    validation: Any = None,
    levels: int | None = None,
    rows: bool = True,
    prune_rules: bool = False,
    format: str | None = None,
    font: str | None = None,
    style: str = "colour",
    lang: str | None = None,
) -> list[Path]:
    """Write slides of the table, one gain in full, each split and step of pruning, and the tree. Return their paths.

    A `folder` gets step-01.svg and so on; with `format="pdf"` it also gets slides.pdf, which holds them all.
    A name that ends in .pdf gets that one file alone. With `rows=False`, no row is listed.
    A fitted `model` must grow again exactly from what is given, or an error says what to pass.
    """
    with speaking(lang):
        trace = Trace(
            X, y, model, sample_weight, validation, group_by=group_by, lists_rows=rows, prune_rules=prune_rules
        )
        return slides_of(trace, folder, levels, format, font, style)


def slides_of(
    trace: Trace, folder: PathName, levels: int | None, format: str | None, font: str | None, style: str
) -> list[Path]:
    """The same, from a trace that has been made already, in the language being spoken."""
    path = Path(folder)
    one_file = path.suffix.lower() == ".pdf" and not path.is_dir()
    format = format or ("pdf" if one_file else "svg")
    check_choice("format", format, ("pdf",) if one_file else tuple(suffix[1:] for suffix in FORMATS))
    check_choice("style", style, ("colour", "color", "plain"))
    sources = []
    for slide in _script(trace, levels):
        sources += stage.pages(slide, font, plain=style == "plain")
    pages = [draw(source, format) for source in sources]

    directory = path.parent if one_file else path
    directory.mkdir(parents=True, exist_ok=True)
    if format == "pdf":
        write_file(path if one_file else path / "slides.pdf", joined_pdf(pages))
    if one_file:
        return [path]
    digits = max(2, len(str(len(pages))))
    paths = [path / f"step-{number:0{digits}}.{format}" for number in range(1, len(pages) + 1)]
    for page_path, page in zip(paths, pages):
        write_file(page_path, page)
    if stale := set(path.glob(f"step-*.{format}")).difference(paths):
        notice(f"{folder} also holds {counted(len(stale), 'older slide')}, such as {min(stale).name}")
    return paths


def _script(trace: Trace, levels: int | None) -> Iterator[Slide]:
    timeline = Timeline(trace)
    nodes = trace.grown.nodes
    shown = trace.first_nodes(levels, _MOST_SPLITS * len(trace.columns))
    splits = [at for at in timeline.nodes if nodes[at].split]
    told = [at for at in splits if at in shown]
    if levels is None and len(told) < len(splits):
        notice(f"the slides show {len(told)} of the {len(splits):,} splits; ask for more levels to see others")

    yield from _opening(trace)
    refused: set[int] = set()  # the splits that pre-pruning has taken back so far
    for kind, at, step in timeline.events:
        if step and kind == "method":
            if step.number == 1 and not step.is_while_growing and trace.final.n_leaves < trace.grown.n_leaves:
                title = say("slide.unpruned", size=size(trace.grown)) if trace.grown.is_whole else say("slide.grown")
                yield Slide(title, [], scene=Scene(trace.grown, [nodes[0]], is_marked=False, levels=levels))
            yield Slide(step.method_name, step.introduction())
            if METHODS[step.method].needs_validation and trace.lists_rows:
                yield Slide(say("slide.validation"), validation_rows(trace))
        elif step and at in shown:
            if step.outcome == "cut":
                refused.add(at)
            subtree = step.decision.subtree  # as it then stood; pre-pruning tries a split with its branches as leaves
            as_leaves = [child.origin for child in subtree.branches] if step.is_while_growing else []
            scene = Scene(trace.grown, [subtree], as_leaves=as_leaves, going=set(step.removed))
            yield Slide(f"{step.method_name} · {step.title}", step.working(), step.summary, scene)
        elif at in told:
            scene = Scene(trace.grown, trace.path(at), waiting=range(at + 1, len(nodes)), as_leaves=set(refused))
            yield _split(trace, scene, told.index(at) + 1, len(told))

    hidden = sum(step.node not in shown for step in timeline.steps)
    sentences = [*outcome(trace), say("solution.deeper_steps", n=f"{hidden:,}") if hidden else ""]
    if any(sentences[1:]):  # the first gives only the size, as the last slide does
        yield Slide(say("slide.outcome"), list(sentences))
    if blocks := leaning(trace):
        yield Slide(say("leaning.title"), blocks)
    scene = Scene(trace.final, [trace.final.root], is_marked=False, levels=levels)
    yield Slide(say("slide.final", size=size(trace.final)), [], scene=scene)
    yield from (Slide(title, blocks) for title, blocks in rule_steps(trace))


def _opening(trace: Trace) -> Iterator[Slide]:
    """The table; the rule, and the root's impurity; and the whole working of the root's split."""
    root = trace.grown.root
    rows = trace.training.rows
    contents = at_node.contents(root, class_titles(trace.grown))
    table = [with_more(row_table(trace, rows[:_MOST_ROWS]).cells, len(rows))] if trace.lists_rows else []
    yield Slide(say("solution.title", target=printable(trace.grown.target_name)), [*table, contents])

    why = "" if root.split else at_node.why_a_leaf(trace, root)
    yield Slide(say("slide.rule"), [introduction(trace), contents, *at_node.node_impurity(trace, 0)], why)
    if root.split:
        trials, _ = trace.trials(0, _MOST_FEATURES)
        made = trace.trial_made(0, trials)
        title = say("slide.in_full", name=at_node.split_name(made), measure=at_node.compared(trace))
        yield Slide(title, [at_node.count_table(trace, 0, made), *at_node.scoring(trace, 0, made)])


def _split(trace: Trace, scene: Scene, number: int, n_splits: int) -> Slide:
    """How the best features scored, and why this one was taken."""
    node = scene.path[-1]
    assert node.split is not None
    tried, _ = trace.trials(node.number, _MOST_FEATURES)
    trials = trace.best_first(node.number, tried)
    scores = with_more(at_node.scoreboard(trace, node.number, trials).cells, max(len(node.candidates), len(trials)))
    where = say("solution.node", node=node.number, path=at_node.path_to(trace.grown, node.number))
    why, *sharing = at_node.choice(trace, node.number, trials)
    mixed = node.errors if trace.is_regression else trace.grown.impurity(node)
    impurity = Equation(trace.term("symbol", rows=say("symbol.rows")), trace.figure(mixed))
    penalties = [at_node.penalty(trace, node, trial) for trial in trials[:_MOST_PENALTIES] if trial.penalty]
    if spent := [trial.feature.name for trial in trials if trial.candidate is None]:
        sharing = [say("slide.no_gain", names=feature_list(spent)), *sharing]
    title = say("slide.split", number=number, n=n_splits, name=shortened(printable(node.split.feature), LONGEST_NAME))
    return Slide(title, [where, impurity, scores, *penalties, *sharing], str(why), scene)
