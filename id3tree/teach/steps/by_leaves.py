"""The steps that trade accuracy against size: cost-complexity pruning, and a given or cross-validated size."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..._support.language import say
from ..._support.text import printable
from ...fold_scores import AlphaScores
from ...pruning.cost_complexity import weakest_links
from ...pruning.cross_validation import cross_validated_sizes
from ...pruning.draft import Decision
from ...tree import Node, Stop
from ..document import Block, Equation, paragraph
from ..figures import MOST_TERMS, any_size, precise, some, with_more, without_dust
from ..trace import Trace
from .step import Step


class WeakestLink(Step):
    """As Breiman tells it: the cuts, weakest first. Then each split that is left, which is too strong to cut."""

    @classmethod
    def for_decisions(cls, trace: Trace, decisions: list[Decision]) -> Sequence[Step]:
        """The pruner reaches the same tree in one pass from the bottom up, so its log is in another order."""
        logged = {decision.subtree.origin: decision for decision in decisions}
        nodes = dict[int, Node]()
        for decision in decisions:  # put back what it cut
            branches = [nodes.get(child.origin, child) for child in decision.subtree.branches]
            nodes[decision.subtree.origin] = replace(decision.subtree, branches=branches)
        root = nodes[decisions[-1].subtree.origin]
        cut = {origin for origin, decision in logged.items() if decision.pruning.outcome == "cut"}

        # The links that are cut lie in the subtrees that go. `weakest_links` measures each against its own weight.
        standing = [root]
        links = []
        for node in standing:
            if node.origin in cut:
                links += [(link.alpha * node.weight, link.origin) for link in weakest_links(node)]
            else:
                standing += node.branches
        cuts = []
        weakest_first = sorted((alpha, origin) for alpha, origin in links if origin in cut)
        for _, origin in weakest_first:
            cuts.append(cls(trace, replace(logged[origin], subtree=replace(nodes[origin]))))
            nodes[origin].as_leaf(Stop.PRUNED)
        kept = [cls(trace, logged[node.origin]) for node in standing if node.split]
        return cuts + sorted(kept, key=lambda step: step.alpha)

    @property
    def alpha(self) -> float:
        """The error rate that a cut here would add, for each leaf that it would save."""
        node = self.decision.subtree
        leaves = node.leaves()
        added = without_dust(node.errors - sum(leaf.errors for leaf in leaves), node.errors)
        return added / self.trace.grown.root.weight / (len(leaves) - 1)

    def introduction(self) -> list[Block]:
        rule: list[Block] = [say("weakest_link.rule", **self._terms()), Equation("g(t)", "(R(t) − R(T)) / (L − 1)")]
        scores = self.trace.training.alpha_scores
        return rule if scores is None else [*self._choice_of_alpha(scores), *rule]

    def _choice_of_alpha(self, scores: AlphaScores) -> list[Block]:
        """The smallest trees, and the one that was picked."""
        terms = self._terms()
        cells = [["α", say("cross_validating.leaves"), terms["loss"], say("cross_validating.error")]]
        smallest = range(len(scores.alphas))[-MOST_TERMS:]
        for at in sorted({*smallest, scores.picked}, reverse=True):
            errors = any_size(scores.mean[at]), any_size(scores.standard_error[at])
            cells.append([f"{scores.alphas[at]:g}", str(scores.leaves[at]), *errors])
        return [
            say("choosing_alpha.rule", n=len(scores.by_fold), **terms),
            with_more(cells, len(scores.alphas)),
            say("choosing_alpha.picked", **terms),
        ]

    def _figures(self) -> str:
        key = "weakest_link.weak" if self.outcome == "cut" or self.decision.protected else "weakest_link.strong"
        return say(key, node=self.node, g=any_size(self.alpha), **self._terms())

    def key_figures(self) -> dict[str, str]:
        return {"g(t)": any_size(self.alpha)}

    def _terms(self) -> dict[str, str]:
        loss = say("loss_name.squared_error" if self.trace.is_regression else "loss_name.errors")
        return {"loss": loss, "alpha": f"{self.trace.training.alpha:g}"}

    def working(self) -> list[Block]:
        node = self.decision.subtree
        total = self.trace.grown.root.weight
        written = any_size if self.trace.is_regression else precise
        errors = [without_dust(leaf.errors, node.errors) for leaf in node.leaves()]
        as_leaf, as_subtree = (f"{written(loss)}/{precise(total)}" for loss in (node.errors, sum(errors)))
        sums = f"({' + '.join(some(map(written, errors)))}) / {precise(total)}"
        return [
            say("weakest_link.errors", node=self.node, as_leaf=self._errors(node.errors), n=len(errors)),
            Equation("R(t)", f"{as_leaf} = {any_size(node.errors / total)}"),
            Equation("R(T)", f"{sums} = {any_size(sum(errors) / total)}"),
            Equation("L", str(len(errors))),
            Equation("g(t)", f"({as_leaf} − {as_subtree}) / ({len(errors)} − 1) = {any_size(self.alpha)}"),
        ]


@dataclass(eq=False)
class BestFirst(Step):
    """The splits in the order that best-first growth makes them."""

    leaves: int = 0  # that the tree has with this split
    limit: int = 0

    @classmethod
    def for_decisions(cls, trace: Trace, decisions: list[Decision]) -> Sequence[Step]:
        steps = [cls(trace, decision) for decision in decisions]
        leaves = 1
        for step in steps:
            step.leaves = leaves + len(step.decision.subtree.branches) - 1
            if step.outcome == "kept":
                leaves = step.leaves
        for step in steps:  # cross-validation picks a size that the tree reaches exactly
            step.limit = trace.training.params["max_leaf_nodes"] if cls is BestFirst else leaves
        return steps

    def introduction(self) -> list[Block]:
        return [say("best_first.rule", limit=self.limit)]

    @property
    def _worth(self) -> str:
        return self.trace.figure(self.decision.pruning.as_leaf - self.decision.pruning.as_subtree)

    def _figures(self) -> str:
        worth = self.trace.term("total", amount=self._worth)
        return say("best_first.figures", node=self.node, worth=worth, leaves=self.leaves, limit=self.limit)

    def key_figures(self) -> dict[str, str]:
        return {say("best_first.worth"): self._worth}

    def working(self) -> list[Block]:
        node = self.decision.subtree
        assert node.split is not None
        added = len(node.branches) - 1
        gain = self.trace.figure(node.split.gain)
        return [
            Equation(say("best_first.worth"), f"{precise(node.weight)} × {gain} = {self._worth}"),
            Equation(say("best_first.leaves"), f"{self.leaves - added} − 1 + {added + 1} = {self.leaves}"),
        ]


class CrossValidation(BestFirst):
    """The same, up to the number of leaves that cross-validation picks."""

    def introduction(self) -> list[Block]:
        trace = self.trace
        sizes = cross_validated_sizes(self.trace.grown, self.trace.training)
        mean = sizes.mean
        error = sizes.standard_error
        best = int(sizes.mean.argmin())
        has_costs = any(trace.training.params.get(name) is not None for name in ("class_weight", "cutoff"))
        by_class = "loss_name.weighted_brier" if has_costs else "loss_name.brier"
        loss = say("loss_name.squared_error" if trace.is_regression else by_class)
        cells = [[say("cross_validating.leaves"), loss, say("cross_validating.error")]]
        smallest = range(min(len(mean), MOST_TERMS))
        for at in sorted({*smallest, sizes.picked, best}):
            cells.append([str(sizes.leaves[at]), any_size(mean[at]), any_size(error[at])])
        folds = say("joined.comma").join(map(any_size, sizes.by_fold[:, best]))
        bound = f"{any_size(mean[best])} + {any_size(error[best])} = {any_size(mean[best] + error[best])}"
        costs = say("cross_validating.costs") if has_costs else ""
        groups = say("cross_validating.groups", name=printable(trace.table.groups.name)) if trace.table.groups else ""
        return [
            paragraph(say("cross_validating.rule", n=len(sizes.by_fold), loss=loss), costs, groups),
            with_more(cells, len(mean)),
            say("cross_validating.best", n=sizes.leaves[best], folds=folds),
            Equation(say("cross_validating.bound"), bound),
            paragraph(say("cross_validating.picked", n=self.limit), *map(str, super().introduction())),
        ]
