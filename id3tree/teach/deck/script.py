"""What each slide shows and says: the tree grows one split at a time, and is then pruned one decision at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from ..._support.language import say
from ..._support.wording import counted, printable, shortened
from ...export.diagram.distributions import distributions
from ...export.diagram.drawing import Edges, all_boxes, all_edges
from ...export.diagram.labels import Attributes
from ...export.diagram.palette import MARK
from ...export.diagram.view import View, as_leaf, standing_in_grown
from ...export.phrases import Condition, branch_condition
from ...tree import Node, Tree
from .. import decisions
from ..blocks import Block
from ..figures import class_titles
from ..growth import Growth
from ..listings import validation_rows
from ..pruning import Step, pruning_steps
from ..steps.validation import validation_scores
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

    def __init__(self, growth: Growth, levels: int | None, plain: bool) -> None:
        self.growth, self.view = growth, View(growth.final, levels, show_pruned=True)
        self.view.standing = dict(enumerate(growth.grown.nodes))
        self.boxes = SlideBoxes(self.view, plain)
        self.boxes.spread = distributions(growth.grown.root, growth.rows(0), self.view.opened)

    def slides(self) -> list[Slide]:
        slides = list(self._growing())
        return slides if self.growth.final.grown is None else slides + list(self._pruning())

    def _growing(self) -> Iterator[Slide]:
        growth, splits = self.growth, list(self.view.opened)
        whole, names = self._picture(Slide("", [])), class_titles(growth.grown)
        if not splits:
            why = decisions.leaf(growth, 0, growth.trials(0)[0]) if growth.grown.root.split is None else ""
            yield replace(
                whole, title=say("slide.no_split"), blocks=[decisions.contents(growth.grown.root, names), why]
            )
        for number, at in enumerate(splits, 1):
            node, made = growth.grown.nodes[at], set(map(str, splits[:number]))
            assert node.split is not None
            edges = {ends: edge for ends, edge in whole.edges.items() if ends[0] in made}
            boxes = {name: whole.boxes[name] for name in ["0", *(head for _, head in edges)]}
            boxes |= {str(later): self.boxes.waiting(later) for later in splits[number:] if str(later) in boxes}
            title = say("slide.split", number=number, n=len(splits), name=shortened(printable(node.split.feature), 40))
            where = say("solution.node", node=at, path=decisions.path_to(growth.grown, at))
            blocks = [where, decisions.contents(node, names), *gains(growth, at)]
            yield Slide(title, blocks, "", _marked(boxes, at), edges)

    def _pruning(self) -> Iterator[Slide]:
        growth, unseen = self.growth, 0
        if rows := validation_rows(growth):
            yield Slide(say("slide.validation"), rows)
        for _, same_method in groupby(pruning_steps(growth), lambda step: step.method):
            steps = list(same_method)
            yield self._picture(Slide(steps[0].method_name, steps[0].introduction()))
            for step in steps:
                self._take(step)
                if step.node not in self.view.shown:
                    unseen += 1
                    continue
                *working, _ = step.blocks  # which end with the summary
                title = say("slide.step", method=step.method_name, step=step.title)
                slide = self._picture(Slide(title, working, step.summary), step.removed)
                yield replace(slide, boxes=_marked(slide.boxes, step.node))
        yield self._last(unseen)

    def _take(self, step: Step) -> None:
        """Change the tree as the step does."""
        standing, decision = self.view.standing, step.decision
        self.view.removed |= {at: standing.pop(at) for at in step.removed if at in standing}
        if step.outcome == "cut":
            standing[step.node] = as_leaf(decision.subtree)
        elif step.outcome == "raised" and decision.raised:
            standing |= {node.origin: node for node in decision.raised.subtree()}
            if step.node in self.view.opened:
                self.boxes.spread |= distributions(decision.raised, self.growth.rows(step.node), self.view.opened)

    def _last(self, unseen: int) -> Slide:
        growth, final = self.growth, self.growth.final
        self.view.standing = standing_in_grown(final)
        self.boxes.spread |= distributions(final.root, growth.rows(0), self.view.opened)
        after, before = (counted(tree.n_leaves, "leaf", "leaves") for tree in (final, growth.grown))
        sentences = [say("slide.leaves", after=after, before=before), validation_scores(growth)]
        sentences.append(say("slide.class_weights") if final.costs is not None else "")
        sentences.append(say("slide.steps_not_shown", n=f"{unseen:,}") if unseen else "")
        title = say("slide.pruned") if final.n_leaves < growth.grown.n_leaves else say("slide.final")
        return self._picture(Slide(title, [*sentences]))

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


def _marked(boxes: dict[str, Attributes], at: int) -> dict[str, Attributes]:
    return boxes | {str(at): boxes[str(at)] | {"color": MARK, "penwidth": "3"}}
