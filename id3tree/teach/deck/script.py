"""What each slide shows and says: the tree grows one split at a time, and is then pruned one decision at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from ..._support.language import say
from ..._support.wording import printable, shortened
from ...export.diagram import Edges, all_boxes, all_edges
from ...export.diagram.charts import distributions
from ...export.diagram.labels import MARK, Attributes
from ...export.diagram.view import View, as_leaf, standing_in_grown
from ...export.phrases import Condition, branch_condition
from ...tree import Node, Tree
from .. import decisions
from ..blocks import Block
from ..figures import class_titles
from ..listings import validation_rows
from ..outcome import outcome
from ..pruning import Step, never_grown, pruning_steps
from ..steps.validation import ByValidation
from ..trace import Trace
from .boxes import SlideBoxes, enlarged
from .gains import gains


@dataclass
class Slide:
    title: str
    blocks: list[Block]
    conclusion: str = ""  # after the blocks, in bold
    boxes: dict[str, Attributes] = field(default_factory=dict)  # with none, the words have the whole page
    edges: Edges = field(default_factory=dict)


class Script:
    """Every slide has the shape of the unpruned tree. Only `view.standing` changes, as pruning goes on."""

    def __init__(self, trace: Trace, levels: int | None, plain: bool, has_charts: bool) -> None:
        self.trace, self.view = trace, View(trace.final, levels, show_pruned=True)
        self.view.standing = dict(enumerate(trace.grown.nodes))
        self.boxes = SlideBoxes(self.view, plain, has_charts)
        self.boxes.spread = distributions(trace.grown.root, trace.rows(0), self.view.opened)
        self.steps = pruning_steps(trace)
        unreached = never_grown(self.steps)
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
