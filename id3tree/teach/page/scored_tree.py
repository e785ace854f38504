"""A tree as the lesson and the workbench draw it: with each node's impurity, and each split's gain."""

from ..._support.language import catalogue, say, spoken
from ..._support.numbers import counted
from ...export.explanation import conclusion
from ...export.phrases import mean_text, support
from ...information import IMPURITIES
from ...page.assets import Json
from ...page.page_tree import PageTree
from ...tree import Node
from ..figures import any_size

_WIDEST_TEST = 120  # columns


class ScoredTree(PageTree):
    def number(self, node: Node) -> int:
        """Its number in the grown tree, which pruning does not change."""
        return node.origin

    def box(self, node: Node) -> Json:
        if node.split is None:
            return self.leaf_box(node) | {"rows": support(node)}
        tests = self.conditions(node)
        box = self.split_box(node, tests) | self._figures(node)
        if tests[0].feature.categories or node.split.is_on_missing:
            box["tests"] = [test.text(_WIDEST_TEST) for test in tests]
        else:
            box["tests"] = [f"{box['title']} {edge}" for edge in box["edges"]]
        gain = any_size(node.split.gain) if self.tree.is_regression else f"{node.split.gain:.3f}"
        return box | {"gain": score_text(self.impurity, "gain", gain)}

    def routing(self, node: Node) -> Json:
        """At a leaf, what "Try a row" says."""
        return super().routing(node) if node.split else {"conclusion": conclusion(self.tree, node)}

    def undecided(self, node: Node) -> Json:
        """What is known of a node before it is split or made a leaf."""
        return self.shares(node) | self._figures(node)

    def _figures(self, node: Node) -> Json:
        if self.tree.is_regression:
            figure = say("page_mean.mean", mean=mean_text(node.summary.by_number.mean, self.tree))
        else:
            figure = score_text(self.impurity, "name", f"{self.tree.impurity(node):.3f}")
        return {"rows": counted(node.rows, "row"), "figure": figure}

    @property
    def impurity(self) -> str:
        return self.tree.criterion if self.tree.is_regression else IMPURITIES[self.tree.criterion].name


def score_text(impurity: str, term: str, value: str) -> str:
    """An impurity's "name" or "gain", and a value. One that has no abbreviation is worded as in a worked solution."""
    if impurity not in catalogue(spoken())["page_gain"]:
        return f"{say(f'impurity_{impurity}.{term}')} {value}"
    return say(f"page_gain.{impurity}" if term == "gain" else f"page_impurity.{impurity}", value=value)
