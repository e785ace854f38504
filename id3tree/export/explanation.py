"""The path of one prediction, in the data's own words."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from .._support.wording import number_text, printable
from ..inputs.columns import Coded, plain
from ..inputs.frame import Name
from ..predict.predictor import Predictor
from ..tree import Node, ThresholdSplit, Tree
from .phrases import condition, cut_text, support


@dataclass(frozen=True)
class Step:
    node: int
    feature: Name
    value: Any
    text: str


@dataclass(frozen=True, repr=False)
class Explanation:
    steps: list[Step]
    leaf: int
    prediction: Any
    probability: float
    conclusion: str

    def __repr__(self) -> str:
        return "\n".join([*(step.text for step in self.steps), self.conclusion])


def explain_rows(predictor: Predictor, X: Any) -> Iterator[Explanation]:
    tree, router = predictor.tree, predictor.router
    source, positions, matrix = predictor.values(X)
    cells = {}
    for at, position in positions.items():
        column = source.column(position)
        cells[at] = (column.decoded() if isinstance(column, Coded) else column).tolist()
    classes = tree.classes.tolist()
    for row, values in enumerate(matrix.T):
        read = dict(zip(router.used, values.tolist()))
        path, steps = router.path(read.__getitem__), []
        for at, child in pairwise(path):
            node = tree.nodes[at]
            assert node.split is not None
            value = plain(cells[node.split.column][row])
            text = _step(tree, node, child - node.children[0], value, read[node.split.column])
            steps.append(Step(at, node.split.feature, value, text))
        leaf = tree.nodes[path[-1]]
        evidence = support(leaf) if leaf.rows or not leaf.stop else leaf.stop.reason
        conclusion = f"so {printable(tree.target)} = {printable(classes[leaf.label])} ({evidence})"
        probability = predictor.probabilities.item(path[-1], leaf.label)
        yield Explanation(steps, path[-1], classes[leaf.label], probability, conclusion)


def _step(tree: Tree, node: Node, branch: int, value: Any, read: float) -> str:
    split = node.split
    assert split is not None
    name = printable(split.feature)
    if isinstance(split, ThresholdSplit):
        cut, sign = cut_text(split), ">" if branch else "<="
        if read != read:
            return f"{name} is missing, so it takes the heaviest branch: {sign} {cut}"
        if (read > float(cut)) != branch:  # the row lies between the threshold and its rounding
            cut = number_text(split.threshold)
        return f"{name} = {number_text(read)}, which is {sign} {cut}"
    known = (tree.features[split.column].categories or ())[int(read)] if read == read else value
    said = f"{name} is missing" if known is None else f"{name} = {printable(known)}"
    if read == read and (branch == len(split.groups) or known in split.groups[branch]):
        return said
    novelty = "" if known is None else ", never seen in training" if read != read else ", not seen at this node"
    return f"{said}{novelty}, so it takes the heaviest branch: {condition(tree, node, branch).short()}"
