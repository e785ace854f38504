"""Slides of a tree being grown and pruned. All have one layout, so that nothing moves from slide to slide."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from .._support.language import say, speaking
from .._support.messages import check_choice, notice
from .._support.wording import amount, counted, printable, shortened
from ..estimator import TreeClassifier
from ..export.diagram import all_boxes, all_edges, font_for, labels, scores
from ..export.diagram.boxes import Boxes
from ..export.diagram.charts import distributions
from ..export.diagram.labels import GREY_TEXT, MARK, MID_GREY, Attributes
from ..export.diagram.rendering import FORMATS, draw, joined_pdf
from ..export.diagram.view import View, as_leaf, standing_in_grown
from ..export.files import write_file
from ..export.phrases import Condition, branch_condition
from ..search.trials import Trial
from ..tree import Node, Tree
from . import decisions
from .document import Block
from .figures import class_titles
from .listings import validation_rows
from .solution import outcome
from .stage import Slide, Stage
from .steps import Step
from .steps.by_validation import ByValidation
from .timeline import Timeline
from .trace import Trace

_DECK = "slides.pdf"
_LEAST_ZOOM_WITH_CHARTS = 0.65


def slides(
    X: Any,
    y: Any,
    folder: str | PathLike[str],
    model: TreeClassifier | None = None,
    *,
    sample_weight: Any = None,
    validation: tuple[Any, Any] | None = None,
    levels: int | None = None,
    rows: bool = True,
    format: str | None = None,
    font: str | None = None,
    style: str = "colour",
    lang: str | None = None,
) -> list[Path]:
    """Write a slide for each split, and one for each decision of pruning. Return their paths.

    A `folder` gets step-01.svg and so on; with `format="pdf"` it also gets slides.pdf, which holds them all.
    A name that ends in .pdf gets that one file alone. With `rows=False`, no validation row is listed.
    A fitted `model` must grow again exactly from what is given, or an error says what to pass.
    """
    with speaking(lang):
        trace = Trace(X, y, model, sample_weight, validation, lists_rows=rows)
        return slides_of(trace, folder, levels, format, font, style)


def slides_of(
    trace: Trace,
    folder: str | PathLike[str],
    levels: int | None = None,
    format: str | None = None,
    font: str | None = None,
    style: str = "colour",
) -> list[Path]:
    """The same, from a trace that has been made already, in the language being spoken."""
    path = Path(folder)
    one_file = path.suffix.lower() == ".pdf" and not path.is_dir()
    format = format or ("pdf" if one_file else "svg")
    check_choice("format", format, ("pdf",) if one_file else tuple(suffix[1:] for suffix in FORMATS))
    check_choice("style", style, ("colour", "color", "plain"))
    pages = [draw(source, format) for source in _sources(trace, levels, font, style)]

    (path.parent if one_file else path).mkdir(parents=True, exist_ok=True)
    if format == "pdf":
        write_file(path if one_file else path / _DECK, joined_pdf(pages))
    return [path] if one_file else _write_pages(pages, path, format)


def _sources(trace: Trace, levels: int | None, font: str | None, style: str) -> list[str]:
    trace.first_nodes(levels, 0)  # which checks the levels
    for has_charts in (True, False):  # a deep tree gives up its charts, so that its words can be read
        script = Script(trace, levels, style == "plain", has_charts)
        deck, legend = script.slides(), labels.legend(script.boxes.key(), script.boxes.notes())
        stage = Stage(deck, legend, font_for(font, repr(deck) + legend))
        if stage.zoom >= _LEAST_ZOOM_WITH_CHARTS:
            break
    if levels is None and (shown := len(script.splits)) < script.n_splits:
        notice(f"the slides show {shown} of the {script.n_splits:,} splits; ask for more levels to see others")
    return [page for slide in deck for page in stage.pages(slide)]


def _write_pages(pages: list[bytes], folder: Path, format: str) -> list[Path]:
    digits = max(2, len(str(len(pages))))
    paths = [folder / f"step-{number:0{digits}}.{format}" for number in range(1, len(pages) + 1)]
    for path, page in zip(paths, pages):
        write_file(path, page)
    if stale := set(folder.glob(f"step-*.{format}")).difference(paths):
        notice(f"{folder} also holds {counted(len(stale), 'older slide')}, such as {min(stale).name}")
    return paths


# What each slide shows and says: the tree grows one split at a time, and is then pruned one decision at a time.


class Script:
    """Every slide has the shape of the unpruned tree. Only `view.standing` changes, as pruning goes on."""

    def __init__(self, trace: Trace, levels: int | None, plain: bool, has_charts: bool) -> None:
        self.trace, self.view = trace, View(trace.final, levels, show_pruned=True)
        self.view.standing = dict(enumerate(trace.grown.nodes))
        self.boxes = SlideBoxes(self.view, plain, has_charts)
        self.boxes.spread = distributions(trace.grown.root, trace.rows(0), self.view.opened)
        self.timeline = Timeline(trace)
        self.steps, unreached = self.timeline.steps, self.timeline.never_grown
        self.n_splits = sum(node.number not in unreached for node in trace.grown.nodes if node.split)
        self.splits = [at for at in self.view.opened if at not in unreached]  # those that have a slide

    def slides(self) -> list[Slide]:
        """Pre-pruning is told as the tree grows. Every other method is told afterwards."""
        early = [step for step in self.steps if step.method == "early"]
        slides = list(self._growing_with_tests(early) if early else self._growing())
        if self.trace.final.grown is None:
            return slides
        for _, same_method in groupby(self.steps[len(early) :], lambda step: step.method):
            steps = list(same_method)
            slides += self._introduction(steps[0])
            slides += [slide for step in steps for slide in self._decided(step)]
        return [*slides, self._last()]

    def _growing(self) -> Iterator[Slide]:
        """A node that will be split later has a question mark."""
        trace, whole = self.trace, self._picture(Slide("", []))
        if not self.splits:
            why = decisions.why_a_leaf(trace, trace.grown.root) if trace.grown.root.split is None else ""
            contents = decisions.contents(trace.grown.root, class_titles(trace.grown))
            yield replace(whole, title=say("slide.no_split"), blocks=[contents, why])
        for number, at in enumerate(self.splits, 1):
            made = set(map(str, self.splits[:number]))
            edges = {ends: edge for ends, edge in whole.edges.items() if ends[0] in made}
            boxes = {name: whole.boxes[name] for name in ["0", *(head for _, head in edges)]}
            boxes |= {str(later): self.boxes.waiting(later) for later in self.splits[number:] if str(later) in boxes}
            yield _marked(replace(self._split(at), boxes=boxes, edges=edges), at)

    def _growing_with_tests(self, steps: list[Step]) -> Iterator[Slide]:
        """Each split is tried with its branches as leaves, and is then kept or taken back."""
        self.view.standing = standing = {0: as_leaf(self.trace.grown.root)}
        yield from self._introduction(steps[0])
        for step in steps:
            node = self.trace.grown.nodes[step.node]
            standing |= {node.number: node} | {child.number: as_leaf(child) for child in node.branches}
            if step.node in self.splits:
                yield _marked(self._picture(self._split(step.node)), step.node)
            yield from self._decided(step)

    def _split(self, at: int) -> Slide:
        """The words for a split, with no picture yet."""
        tree, node = self.trace.grown, self.trace.grown.nodes[at]
        assert node.split is not None
        name = shortened(printable(node.split.feature), 40)
        title = say("slide.split", number=self.splits.index(at) + 1, n=len(self.splits), name=name)
        where = say("solution.node", node=at, path=decisions.path_to(tree, at))
        return Slide(title, [where, decisions.contents(node, class_titles(tree)), *gains(self.trace, at)])

    def _introduction(self, first: Step) -> Iterator[Slide]:
        yield self._picture(Slide(first.method_name, first.introduction()))
        if isinstance(first, ByValidation):
            yield Slide(say("slide.validation"), validation_rows(self.trace))

    def _decided(self, step: Step) -> list[Slide]:
        """Take a step. It has a slide unless its node is folded away."""
        going = [at for at in step.removed if at in self.view.standing]
        self._take(step)
        if step.node not in self.view.shown:
            return []
        *working, _ = step.blocks  # which end with the summary
        title = say("slide.step", method=step.method_name, step=step.title)
        return [_marked(self._picture(Slide(title, working, step.summary), going), step.node)]

    def _take(self, step: Step) -> None:
        """Change the tree as the step does."""
        standing, decision = self.view.standing, step.decision
        self.view.removed |= {at: standing.pop(at) for at in step.removed if at in standing}
        if step.outcome == "cut":
            standing[step.node] = as_leaf(decision.subtree)
        elif step.outcome == "raised" and decision.raised:
            standing |= {node.origin: node for node in decision.raised.subtree()}
            if step.node in self.view.opened:
                self.boxes.spread |= distributions(decision.raised, self.trace.rows(step.node), self.view.opened)

    def _last(self) -> Slide:
        trace, final = self.trace, self.trace.final
        self.view.standing = standing_in_grown(final)
        self.boxes.spread |= distributions(final.root, trace.rows(0), self.view.opened)
        unseen = sum(step.node not in self.view.shown for step in self.steps)
        title = say("slide.pruned") if final.n_leaves < trace.grown.n_leaves else say("slide.final")
        not_shown = say("slide.steps_not_shown", n=f"{unseen:,}") if unseen else ""
        return self._picture(Slide(title, [*outcome(trace), not_shown]))

    def _picture(self, slide: Slide, just_removed: list[int] | None = None) -> Slide:
        """The tree as it stands. What has just been removed is grey, and so is a split that a branch has replaced."""
        visible, parents = {0}, self.view.tree.parents
        for at in {*self.view.standing, *(just_removed or ())}.intersection(self.view.shown):
            while at not in visible:
                visible.add(at)
                at = parents[at].number
        names = set(map(str, visible))
        for at, hidden in self.view.hidden_branches().items():
            if any(child in self.view.standing or child in (just_removed or ()) for child in hidden):
                names.add(f"{at}more")
        boxes = {name: box for name, box in all_boxes(self.boxes).items() if name in names}
        edges = all_edges(self.view, self.boxes.plain, _in_training)
        edges = {ends: enlarged(edge) for ends, edge in edges.items() if ends[1] in names}
        return replace(slide, boxes=boxes, edges=edges)


def _in_training(tree: Tree, node: Node, branch: int) -> Condition:
    """Without "or missing": that is the rule for prediction, and in training such a row is shared."""
    assert node.split is not None
    return branch_condition(tree.features[node.split.column], node.split, branch)


def _marked(slide: Slide, at: int) -> Slide:
    return replace(slide, boxes=slide.boxes | {str(at): slide.boxes[str(at)] | {"color": MARK, "penwidth": "3"}})


# The caption of a split's slide: how every feature scored, and why this one was taken.

_MOST_IN_A_TABLE = 10
_MOST_FEATURES = 60


def gains(trace: Trace, at: int) -> list[Block]:
    """A table, as in the worked solution, or else a list that can wrap. Either has the best first."""
    trials, skipped = trace.trials(at)
    ranked = trace.best_first(at, trials)
    scores = decisions.scoreboard(trace, ranked) if len(ranked) <= _MOST_IN_A_TABLE else _listed(trace, ranked)
    return [scores, *decisions.choice(trace, at, trials), *decisions.not_candidates(skipped)]


def _listed(trace: Trace, ranked: list[Trial]) -> str:
    by_ratio, entries = trace.settings.by_ratio, []
    for trial in ranked[:_MOST_FEATURES]:
        name, gain = shortened(printable(trial.feature.name), 20), trial.candidate.gain if trial.candidate else 0
        entries.append(f"{name} {gain:.3f} ({decisions.score(trace, trial):.3f})" if by_ratio else f"{name} {gain:.3f}")
    if len(ranked) > _MOST_FEATURES:
        entries.append(say("slide.more_features", n=f"{len(ranked) - _MOST_FEATURES:,}"))
    key = "slide.every_gain_and_ratio" if by_ratio else "slide.every_gain"
    return say(key, measure=decisions.compared(trace), scores=say("joined.comma").join(entries))


# Boxes for slides: with class counts, and without what the caption says, so that the tree can be drawn larger.

_HEADLINE = 1.3  # how much larger than in a diagram are the words that the back row must read: titles and conditions
_MOST_CLASSES = 4


class SlideBoxes(Boxes):
    def __init__(self, view: View, plain: bool, has_charts: bool) -> None:
        super().__init__(view, plain)
        self.has_charts = has_charts

    def chart(self, at: int, node: Node) -> list[str]:
        return super().chart(at, node) if self.has_charts else [self.class_bar(at, node, 100)]

    def title(self, at: int, text: str) -> str:
        return labels.magnified(super().title(at, text), _HEADLINE)

    def figures(self, node: Node) -> list[str]:
        tree = self.tree_of(node)
        lines = scores.side_by_side(scores.impurity(tree, node), scores.gain(tree, node))
        lines += scores.side_by_side(scores.ratio(tree, node), scores.how_picked(node))
        return self.counts(node) + lines + scores.raising(tree, node)

    def counts(self, node: Node) -> list[str]:
        """Rows of the commonest classes."""
        rows, names = node.class_rows, class_titles(self.view.tree)
        present = [at for at in (-rows).argsort(kind="stable").tolist() if rows[at]]
        shown = sorted(present if len(present) <= _MOST_CLASSES else present[: _MOST_CLASSES - 1])
        counts = [say("working.class_count", label=shortened(names[at], 20), count=amount(rows[at])) for at in shown]
        if len(shown) < len(present):
            counts.append(say("diagram.other_classes", n=len(present) - len(shown)))
        return labels.wrapped_list(say("working.comma").join(counts), 44 if self.has_charts else 30)

    def waiting(self, at: int) -> Attributes:
        """A node that is yet to be split."""
        node = self.view.node(at)
        figures = map(labels.line, [*self.counts(node), scores.impurity(self.view.tree, node)])
        box = self.finished(at, [self.title(at, "?"), self.class_bar(at, node, 100), *figures])
        return box | {"style": "rounded,dashed", "color": MID_GREY}

    def number(self, node: Node) -> str:
        number = say("diagram.node", node=node.origin)
        return f"{number} · {counted(node.rows, 'row')}" if node.split and node.origin in self.view.opened else number

    def former_split(self, at: int, colour: str = GREY_TEXT) -> list[str]:
        return []

    def estimates(self, at: int, node: Node) -> list[str]:
        return []


def enlarged(edge: Attributes) -> Attributes:
    return edge | {"label": labels.magnified(edge["label"], _HEADLINE)} if "label" in edge else edge
