"""What is said of the whole tree: first the rules that it grew by, and at the end how it came out."""

from collections.abc import Sequence

import numpy as np

from .._support.language import say
from .._support.numbers import counted
from .._support.text import printable
from ..compact.look_ahead import SPLITS_TRIED
from ..compact.shrinkage import BORROWED_ROWS, DOUBTED_T_SQUARED, belief, borrowed_rows
from ..compact.worth import Worths
from ..evidence import Sample
from ..export.phrases import class_titles, mean_text, prediction_text
from ..growth.settings import Branching
from ..learners import name_of
from ..predict import predictor_of
from ..tree import Node, Tree, rarest
from .document import Block, Equation, paragraph
from .figures import MOST_TERMS, any_size, bits, class_counts, precise, signed
from .steps.by_price import noise_equations, noise_rule
from .steps.by_validation import validation_scores
from .trace import Trace


def introduction(trace: Trace) -> str:
    """The rules by which the tree was grown. A rule that cannot matter on this table is left out."""
    settings = trace.settings
    model = trace.model
    params = trace.training.params
    algorithm = say(f"algorithm_name.{name_of(model)}")
    rule = trace.term("rule", algorithm=algorithm)
    if settings.by_ratio:
        key = "introduction.by_score" if settings.ratio_offset else "introduction.by_ratio"
        rule = say(key, algorithm=algorithm, offset=f"{settings.ratio_offset:g}")

    used = [trace.table.features[at] for at in trace.columns]
    has_thresholds = any(feature.categories is None or feature.ordered for feature in used)
    pays = settings.choice_penalty and (has_thresholds or settings.branching is not Branching.EACH_VALUE)
    matters = {
        "introduction.penalty_numbers" if trace.is_regression else "introduction.penalty": pays,
        "introduction.look_ahead": "budget" in trace.training.methods,
        "introduction.chosen": model.splits,
        "introduction.prefer": params.get("prefer") is not None,
        f"branching_rule.{settings.branching.name.lower()}": any(f.categories and not f.ordered for f in used),
        "introduction.thresholds": has_thresholds,
        "introduction.min_branch": settings.min_branch,
        "introduction.sides": has_thresholds and settings.side_share * trace.grown.root.weight > settings.min_branch,
        "introduction.min_leaf": settings.min_samples_leaf > 1,
        "introduction.missing_side": settings.learns_missing and any(f.has_missing and not f.categories for f in used),
        "introduction.missing_category": any(None in feature.code_of for feature in used),
        "introduction.held_out": trace.training.held_out,
        "introduction.weighted_sums": trace.is_regression and trace.is_weighted,
    }
    values = {"levels": len(SPLITS_TRIED), "label": printable(params.get("prefer")), "n": precise(settings.min_branch)}
    values |= {"share": f"{settings.side_share:.2%}", "cap": f"{settings.side_cap:g}", "leaf": model.min_samples_leaf}
    rules = [say(key, **values) for key in matters if matters[key]]
    return paragraph(rule, trace.term("meaning"), *rules, *_weighting(trace), say("introduction.rounding"))


def _weighting(trace: Trace) -> list[str]:
    """Why the counts in the sums are not numbers of rows, if they are not."""
    if not trace.is_weighted:
        return []
    sentences = [say("introduction.weighted")]
    if not hasattr(trace.model, "weights_are"):  # only the compact trees ask how much evidence the rows are
        return [*sentences, say("introduction.scaled")]
    training = trace.training
    rows = np.append(training.rows, training.held_out[0]) if training.held_out else training.rows
    sample = Sample(trace.table, rows)
    effective = sample.effective_total()
    if training.sampling.weights_are == "relative":
        sentences.append(say("introduction.effective", rows=counted(len(rows), "row"), n=precise(effective)))
    if training.sampling.correlation:
        independent = sample.independent_rows()
        figures = {"effect": precise(effective / independent), "n": precise(independent)}
        sentences.append(say("introduction.grouped", name=printable(training.sampling.group_name), **figures))
    return sentences


def size(tree: Tree) -> str:
    return say("solution.size", leaves=counted(tree.n_leaves, "leaf"), depth=tree.depth)


def outcome(trace: Trace) -> list[str]:
    """Its size and validation accuracy, and any class weights that were applied last."""
    final = trace.final
    key = "solution.pruned" if len(final.nodes) < len(trace.grown.nodes) and trace.grown.is_whole else "solution.whole"
    sentences = [say(key, before=size(trace.grown), after=size(final)), validation_scores(trace)]
    if final.costs is not None:
        sentences.append(say("solution.costs", costs=class_counts(class_titles(final), final.costs)))
    return sentences


def leaning(trace: Trace) -> list[Block]:
    """How the first nodes of a compact tree lean on their parents, for their probabilities or their numbers."""
    tree = trace.final
    if not (tree.shrinkage and tree.root.split):
        return []
    if trace.is_regression:
        return _leaning_means(trace)
    first_nodes = tree.nodes[1 : MOST_TERMS + 1]  # the root has no parent
    return _leaning_probabilities(tree, first_nodes, tree.shrinkage)


def _leaning_means(trace: Trace) -> list[Block]:
    tree = trace.final
    worths = Worths.for_training(trace.training)
    is_noise_known = "worth" in trace.training.methods  # its steps have worked it out
    blocks: list[Block] = [say("leaning.means", doubted=DOUBTED_T_SQUARED)]
    blocks.append(say("leaning.same_noise") if is_noise_known else noise_rule(worths))
    for parent in [node for node in tree.nodes if node.split][: MOST_TERMS // 2]:
        if not is_noise_known:
            blocks += noise_equations(worths, parent)
        t_squared = any_size(2 * worths.fit(parent))
        after = any_size(sum(child.errors for child in parent.branches))
        fall = f"({any_size(parent.errors)} − {after}) / {any_size(worths.noise(parent))}"
        blocks.append(Equation(say("leaning.t_squared", node=parent.origin), f"{fall} = {t_squared}"))
        for node in parent.branches:
            start = signed(mean_text(parent.summary.prediction, tree))
            change = f"{signed(mean_text(node.mean, tree))} − {signed(mean_text(parent.mean, tree))}"
            steps = f"{start} + ({change}) × {t_squared} / ({t_squared} + {DOUBTED_T_SQUARED})"
            moved = mean_text(parent.summary.prediction + (node.mean - parent.mean) * belief(worths, parent), tree)
            blocks.append(Equation(say("leaning.prediction", node=node.origin), f"{steps} = {moved}"))
            if moved != prediction_text(tree, node):
                blocks.append(say("leaning.clipped", node=node.origin, predicted=prediction_text(tree, node)))
    return blocks


def _leaning_probabilities(tree: Tree, nodes: Sequence[Node], shrinkage: float) -> list[Block]:
    names = class_titles(tree)

    costs = 1 if tree.costs is None else tree.costs  # they are applied afterwards, so take them off again
    shares = predictor_of(tree).probabilities / costs
    shares /= shares.sum(axis=1, keepdims=True)
    label = rarest(tree.root.class_rows) if tree.positive is None else tree.positive
    blocks: list[Block] = [say("leaning.probabilities", rows=BORROWED_ROWS, r=bits(BORROWED_ROWS / shrinkage))]
    for node in nodes:
        parent = tree.parents[node.number]
        counts = node.counts / costs
        above = shares[parent.number]
        s = bits(borrowed_rows(counts[None], above[None], shrinkage).item())
        p = bits(shares[node.number, label])
        steps = f"({precise(counts[label])} + {s} × {bits(above[label])}) / ({precise(counts.sum())} + {s})"
        blocks.append(Equation(say("leaning.probability", label=names[label], node=node.origin), f"{steps} = {p}"))
    return blocks
