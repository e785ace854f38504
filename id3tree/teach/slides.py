"""Slides of a tree being grown and pruned: what each one says, and which part of the tree it shows."""

from collections.abc import Iterator
from itertools import groupby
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
from ..export.phrases import class_titles, prediction_notes
from ..pruning_methods import METHODS
from . import at_node
from .document import Equation, Listing, Tabular, paragraph
from .figures import LONGEST_NAME, feature_list, with_more
from .overview import introduction, leaning, outcome, size
from .row_lists import MOST_ROWS, preview, row_table, validation_rows
from .stage import Scene, Slide, page
from .steps.rules import rule_steps
from .steps.step import Step, step_table
from .timeline import Timeline
from .trace import Trace

_FEW_SPLITS = 12  # a tree with more has slides for only the first
_FIRST = 7  # splits or rules
_MOST_FEATURES = 6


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
    """Write slides of the table, one gain in full, the splits and steps of pruning, and the tree. Return their paths.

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
    pages = [draw(page(slide, font, plain=style == "plain"), format) for slide in _script(trace, levels)]

    directory = path.parent if one_file else path
    directory.mkdir(parents=True, exist_ok=True)
    if format == "pdf":
        write_file(path if one_file else path / "slides.pdf", joined_pdf(pages))
    if one_file:
        return [path]
    digits = max(2, len(str(len(pages))))
    paths = [path / f"step-{number:0{digits}}.{format}" for number in range(1, len(pages) + 1)]
    for page_path, drawn in zip(paths, pages):
        write_file(page_path, drawn)
    if stale := set(path.glob(f"step-*.{format}")).difference(paths):
        notice(f"{folder} also holds {counted(len(stale), 'older slide')}, such as {min(stale).name}")
    return paths


def _script(trace: Trace, levels: int | None) -> Iterator[Slide]:
    timeline = Timeline(trace)
    nodes = trace.grown.nodes
    splits = [at for at in timeline.nodes if nodes[at].split]
    told = splits if len(splits) <= _FEW_SPLITS else splits[:_FIRST]
    examples = timeline.examples() | {step for step in timeline.steps if step.is_while_growing and step.node in told}
    if levels is not None:
        told = sorted(set(splits).intersection(trace.first_nodes(levels, 0)))
        examples = {step for step in timeline.steps if step.node in told}

    yield from _opening(trace)
    events = [event for event in timeline.events if event.step or event.node in told]
    for is_alike, group in groupby(events, lambda event: event.kind == "step" and event.step not in examples):
        run = list(group)
        if is_alike and len(run) > 1:
            yield _summed_up([event.step for event in run if event.step])
            continue
        for kind, at, step in run:
            if step and kind == "method":
                yield from _method(trace, step, levels)
            elif step:
                yield _step(step)
            else:
                refused = {node for node, end in timeline.ended_by.items() if end.is_while_growing and node < at}
                scene = Scene(trace.grown, trace.path(at), waiting=range(at + 1, len(nodes)), as_leaves=refused)
                yield _split(trace, scene, told.index(at) + 1, len(splits), is_last=at == told[-1])

    sentences = [*outcome(trace), *prediction_notes(trace.final)]
    if any(sentences[1:]):  # the first gives only the size, as the last slide does
        yield Slide(say("slide.outcome"), list(sentences))
    if blocks := leaning(trace):
        yield Slide(say("leaning.title"), blocks)
    scene = Scene(trace.final, [trace.final.root], is_marked=False, levels=levels)
    yield Slide(say("slide.final", size=size(trace.final)), [], scene=scene)
    for title, blocks in rule_steps(trace, _FIRST):
        yield Slide(title, list(blocks[0].text.split("\n")) if isinstance(blocks[0], Listing) else blocks)


def _opening(trace: Trace) -> Iterator[Slide]:
    """The table; the rule, and the root's impurity; and the whole working of the root's split."""
    root = trace.grown.root
    contents = at_node.contents(root, class_titles(trace.grown))
    table = preview(row_table(trace, trace.training.rows[:MOST_ROWS])) if trace.lists_rows else ""
    yield Slide(say("solution.title", target=printable(trace.grown.target_name)), [table, contents])

    why = "" if root.split else at_node.why_a_leaf(trace, root)
    yield Slide(say("slide.rule"), [introduction(trace), *at_node.node_impurity(trace, 0)], why)
    if root.split:
        trials, _ = trace.trials(0, _MOST_FEATURES)
        made = trace.trial_made(0, trials)
        title = say("slide.in_full", name=at_node.split_name(made), measure=at_node.compared(trace))
        yield Slide(title, [at_node.count_table(trace, 0, made), *at_node.scoring(trace, 0, made)])


def _split(trace: Trace, scene: Scene, number: int, n_splits: int, is_last: bool) -> Slide:
    """How the best features scored, and why this one was taken."""
    node = scene.path[-1]
    assert node.split is not None
    trials = trace.best_first(node.number, trace.trials(node.number, _MOST_FEATURES)[0])
    cells = at_node.scoreboard(trace, node.number, trials).cells
    if len(cells[0]) > 3:  # keep the feature, its gain, and what is compared
        cells = [[line[0], line[-3], line[-1]] for line in cells]
    where = say("solution.node", node=node.number, path=at_node.path_to(trace.grown, node.number))
    why, *sharing = at_node.choice(trace, node.number, trials)
    mixed = node.errors if trace.is_regression else trace.grown.impurity(node)
    impurity = Equation(trace.term("symbol", rows=say("symbol.rows")), trace.figure(mixed))
    scores = with_more(cells, max(len(node.candidates), len(trials)))
    title = say("slide.split", number=number, n=n_splits, name=shortened(printable(node.split.feature), LONGEST_NAME))
    if spent := [trial.feature.name for trial in trials if trial.candidate is None]:
        sharing = [say("slide.no_gain", names=feature_list(spent)), *sharing]
    others = say("slide.other_splits", n=f"{n_splits - number:,}") if is_last and number < n_splits else ""
    return Slide(title, [where, impurity, scores, *sharing], paragraph(str(why), others), scene)


def _method(trace: Trace, first: Step, levels: int | None) -> Iterator[Slide]:
    grown = trace.grown
    if first.number == 1 and not first.is_while_growing and trace.final.n_leaves < grown.n_leaves:
        title = say("slide.unpruned", size=size(grown)) if grown.is_whole else say("slide.grown")
        yield Slide(title, [], scene=Scene(grown, [grown.root], is_marked=False, levels=levels))
    yield Slide(first.method_name, first.introduction())
    if METHODS[first.method].needs_validation and trace.lists_rows:
        blocks = [preview(part) if isinstance(part, Tabular) else part for part in validation_rows(trace)]
        yield Slide(say("slide.validation"), blocks)


def _step(step: Step) -> Slide:
    subtree = step.decision.subtree  # as it then stood; pre-pruning tries a split with its branches as leaves
    as_leaves = [child.origin for child in subtree.branches] if step.is_while_growing else []
    scene = Scene(step.trace.grown, [subtree], as_leaves=as_leaves, going=set(step.removed))
    return Slide(f"{step.method_name} · {step.title}", step.in_brief(), step.summary, scene)


def _summed_up(steps: list[Step]) -> Slide:
    n_kept = sum(step.outcome == "kept" for step in steps)
    title = say("slide.steps", method=steps[0].method_name, first=steps[0].number, last=steps[-1].number)
    return Slide(title, [step_table(steps)], say("slide.tally", n=len(steps), kept=n_kept, cut=len(steps) - n_kept))
