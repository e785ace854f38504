"""The report's first screen: a few plain sentences, and the scores beside the baseline's."""

from math import isnan
from typing import Any

from .._support.language import joined, say
from .._support.numbers import amount, counted, percent
from .._support.text import printable, shortened
from ..export.phrases import class_names, with_commas
from ..export.records import measured
from ..page.markup import Markup, table, tag
from ..page.whole_tree import WholeTree
from ..scoring.result import Evaluation
from ..tree import Stop, Tree

_MOST_NAMED = 3  # of the columns that matter
_MOST_CLASSES = 5
_WIDEST_NAME = 60  # columns


def summary(whole: WholeTree, result: Evaluation | None, cautions: list[str], order_by: Any) -> Markup:
    tree = whole.tree
    warning = None
    if tree.root.stop is Stop.CHANCE:
        warning = tag("p", say("note.chance"), " ", say("summary.more_rows"), class_="verdict wrong")
    elif result is not None and not result.can_show_pattern:
        warning = tag("p", say("summary.all_alike", target=quoted(tree.target_name)), class_="verdict wrong")
    elif result is not None and not result.shows_pattern:
        warning = tag("p", say("summary.no_pattern"), " ", say("summary.more_rows"), class_="verdict wrong")
    what = tag("p", _what_is_predicted(tree, whole.positive))
    if result is None:
        return tag("article", tag("div", warning, what, tag("p", say("summary.no_scores"))), id="summary")

    sentences = _errors(tree, result) if tree.is_regression else _accuracy(tree, result, whole.positive)
    findings = [] if warning else _what_matters(tree, result)
    careful = tag("p", " ".join(cautions), class_="verdict wrong") if cautions else None
    prose = tag("div", warning, careful, what, [tag("p", text) for text in (*sentences, *findings)])
    headings = [say("summary_table.heading"), say("summary_table.tree"), say("summary_table.baseline")]
    scores = table(headings, [[*row] for row in _scores(result)], headings[0])
    method = tag("p", " ".join(_method(tree, result, whole.tested is not None, order_by)), class_="soft")
    return tag("article", prose, tag("div", scores, method), id="summary")


def quoted(name: object) -> str:
    return say("summary.quoted", name=shortened(printable(name), _WIDEST_NAME))


def _amount(number: str, tree: Tree, percent_key: str = "percent") -> str:
    """In the target's unit."""
    return say(f"in_unit.{percent_key if tree.target_unit == '%' else 'sign'}", n=number, unit=tree.target_unit)


def error_text(error: float, tree: Tree) -> str:
    return _amount(measured(error), tree, "points")


def _what_is_predicted(tree: Tree, positive: int | None) -> str:
    root = tree.root
    words = {"target": quoted(tree.target_name), "rows": amount(root.rows), "leaves": counted(tree.n_leaves, "leaf")}
    if tree.is_regression:
        sentences = [say("summary.numbers", **words)]
        if tree.describes_rows:
            sentences.append(say("summary.mean", mean=_amount(with_commas(root.mean, tree), tree)))
    else:
        names = list(map(quoted, class_names(tree)))
        if len(names) <= _MOST_CLASSES:
            sentences = [say("summary.classes", classes=joined(names, "or"), **words)]
        else:
            sentences = [say("summary.many_classes", n=f"{len(names):,}", **words)]
        if positive is not None and root.summary.by_class.knows_class_rows:
            rate = percent(tree.sample_counts(root).item(positive) / tree.sample_size(root))
            sentences.append(say("summary.rate", rate=rate, label=names[positive]))
    if tree.sampling.weights_are:
        name = tree.sampling.weights_name
        sentences.append(say("summary.weights") if name is None else say("summary.named_weights", name=quoted(name)))
    return " ".join(sentences)


def _accuracy(tree: Tree, result: Evaluation, positive: int | None) -> list[str]:
    usual = say("summary.earlier_class")
    if not result.follows_time:
        usual = quoted(result.classes.item(int(result.usual[0])))
    figures = {"accuracy": f"{result.accuracy:.1%}", "baseline": f"{result.baseline:.1%}", "usual": usual}
    sentences = [say("summary.accuracy", **figures)]
    if result.cost is not None:
        if positive is not None and len(result.classes) == 2:
            sentences.append(costs_text(result, positive))
        sentences.append(say("summary.cost", cost=f"{result.cost:.3g}", baseline=f"{_least_cost(result):.3g}"))
    paragraphs = [" ".join([*sentences, *_verdict(result)])]
    if result.later:
        figures = {"score": f"{result.later.accuracy:.1%}", "baseline": f"{result.later.baseline:.1%}"}
        paragraphs.append(say("summary.later_accuracy", **figures))
    if positive is not None and tree.root.split and result.shows_pattern:
        paragraphs.append(_flagged(tree, result, positive))
    return paragraphs


def costs_text(result: Evaluation, positive: int) -> str:
    """Of the two kinds of mistake: the user's class weights, or else what the cut-off implies."""
    assert result.costs is not None
    missed, false_alarm = (f"{cost:.3g}" for cost in result.costs[[positive, 1 - positive]])
    key = "cutoff.costs" if result.weighs_classes else "cutoff.implied_costs"
    return say(key, label=quoted(result.classes.item(positive)), missed=missed, false_alarm=false_alarm)


def _flagged(tree: Tree, result: Evaluation, positive: int) -> str:
    label = quoted(class_names(tree)[positive])
    confusion = result.weighted_confusion
    flagged = confusion[:, positive].sum() / confusion.sum()
    if not flagged or isnan(result.recall[positive]):
        return say("summary.none_flagged" if len(tree.classes) == 2 else "summary.never_predicted", label=label)
    shares = {"flagged": flagged, "caught": result.recall[positive], "right": result.precision[positive]}
    key = "summary.flagged" if result.weights is None else "summary.flagged_by_weight"
    return say(key, label=label, **{name: percent(share) for name, share in shares.items()})


def _errors(tree: Tree, result: Evaluation) -> list[str]:
    usual = say("summary.earlier_mean" if result.follows_time else "summary.the_mean")
    sentences = [say("summary.errors", usual=usual, **_mean_errors(tree, result)), *_verdict(result)]
    if result.against_baseline == "better" and result.r2 > 0:
        sentences.append(say("summary.explains", share=percent(result.r2)))
    paragraphs = [" ".join(sentences)]
    if result.later:
        paragraphs.append(say("summary.later_errors", **_mean_errors(tree, result.later)))
    return paragraphs


def _mean_errors(tree: Tree, result: Evaluation) -> dict[str, str]:
    return {"error": error_text(result.mae, tree), "baseline": error_text(result.mae_of(result.usual), tree)}


def _verdict(result: Evaluation) -> list[str]:
    """A lead that is beyond chance needs no remark."""
    if result.against_baseline == "better":
        return []
    measure = "squared_error" if not len(result.classes) else "accuracy" if result.costs is None else "cost"
    return [say(f"summary_verdict.{result.against_baseline}", measure=say(f"summary_measure.{measure}"))]


def _what_matters(tree: Tree, result: Evaluation) -> list[str]:
    """The folds' trees may lean on a column that this tree does without."""
    tested = tree.split_order()
    rows = [row for row in result.importances or () if row.beyond_chance and row.feature in tested]
    names = [quoted(row.feature) for row in rows[:_MOST_NAMED]]
    return [say("summary.matters", n=len(names), names=joined(names))] if names else []


def _least_cost(result: Evaluation) -> float:
    """Of always giving one answer."""
    return min(result.cost_of(label) for label in range(len(result.classes)))


def _scores(result: Evaluation) -> list[tuple[str, str, str]]:
    if not len(result.classes):
        scores = {
            "mae": (measured(result.mae), measured(result.mae_of(result.usual))),
            "rmse": (measured(result.rmse), measured(result.rmse_of(result.usual))),
            "r2": (_figure(result.r2), _figure(result.baseline)),
        }
    else:
        scores = {"accuracy": (f"{result.accuracy:.1%}", f"{result.baseline:.1%}")}
        scores["auc"] = _figure(result.auc), _figure(0.5)
        if result.cost is not None:
            scores["cost"] = f"{result.cost:.3g}", f"{_least_cost(result):.3g}"
    return [(say(f"summary_table.{name}"), *figures) for name, figures in scores.items()]


def _figure(score: float) -> str:
    return "–" if isnan(score) else f"{score:z.2f}"


def _method(tree: Tree, result: Evaluation, is_test_set: bool, order_by: Any) -> list[str]:
    """Where the unseen rows came from."""
    rows = f"{len(result.actual):,}"
    if is_test_set:
        sentences = [say("summary_method.test", n=rows)]
    else:
        sentences = [say("summary_method.folds", n=rows, folds=len(result.folds))]
        if result.follows_time:
            sentences.append(say("summary_method.in_order", names=_order_names(order_by)))
            if len(result.classes):
                sentences.append(say("summary_method.auc_in_order"))
        if tree.sampling.group_name is not None:
            sentences.append(say("summary_method.groups", name=quoted(tree.sampling.group_name)))
    if result.weights is not None:
        sentences.append(say("summary_method.weighted"))
    elif tree.sampling.weights_are:
        sentences.append(say("summary_method.unweighted" if is_test_set else "summary_method.cases"))
    return sentences


def _order_names(order_by: Any) -> str:
    """A value for each row has no name to give, and is not for printing."""
    names = list(order_by.columns) if hasattr(order_by, "columns") else getattr(order_by, "name", order_by)
    names = [names] if isinstance(names, str) else names
    if isinstance(names, list | tuple) and len(names) <= _MOST_CLASSES and all(isinstance(n, str) for n in names):
        return joined(list(map(quoted, names)))
    return say("summary_method.given_order")
