"""The words for values and leaves, so that every output says the same, in the language being spoken."""

import math
import sys

import numpy as np

from .._support.language import say
from .._support.numbers import amount, counted, number_text, percent, threshold_text
from .._support.text import printable, shortened, width
from ..inputs.features import Feature
from ..inputs.times import time_text
from ..predict import predictor_of
from ..targets import Mean
from ..tree import Node, Stop, ThresholdSplit, Tree

_COMMAS = frozenset(",，、")
_RARE = 1 / 3  # a class with a smaller share of the rows is rare


def cut_text(split: ThresholdSplit | None, feature: Feature) -> str:
    """A threshold: a date or time, or a number rounded as far as the training values allow."""
    assert split is not None
    if feature.time:
        return time_text(split.threshold, feature.time)
    return threshold_text(split.threshold, split.margin) if split.printed is None else number_text(split.printed)


def value_text(feature: Feature, number: float) -> str:
    """One value of a column of numbers or times, exactly."""
    return time_text(number, feature.time) if feature.time and math.isfinite(number) else number_text(number)


def category_text(value: object) -> str:
    """Quoted, as in a CSV file, if it could otherwise be read as several values of a list."""
    text = printable(value)
    if _COMMAS.isdisjoint(text) and not str(value).startswith('"'):
        return text
    return '"' + text.replace('"', '""') + '"'


def value_list(texts: list[str], most: int | None = None) -> str:
    """Values between commas. If they need more than `most` columns: the first few, and how many there are."""
    comma = say("joined.comma")
    if most is None or width(comma.join(texts[: most + 1])) <= most:
        return comma.join(texts)
    if len(texts) == 1:
        return shortened(texts[0], most)
    n = f"{len(texts):,}"
    room = max(most - width(say("condition.shortened", values="", n=n)), most // 2)
    shown = shortened(texts[0], room)
    for text in texts[1:-1]:
        if width(shown + comma + text) > room:
            break
        shown += comma + text
    return say("condition.shortened", values=shown, n=n)


def class_names(tree: Tree) -> list[str]:
    return [printable(label) for label in tree.classes.tolist()]


def class_titles(tree: Tree) -> list[str]:
    """The classes' names. A class that is a number is worded as a class, so that it is not read as a count."""
    return [
        say("working.numbered_class", label=label) if type(label) in (int, float) else printable(label)
        for label in tree.classes.tolist()
    ]


def prediction_text(tree: Tree, node: Node) -> str:
    """The class or the number that a node predicts."""
    return mean_text(node.summary.prediction, tree) if tree.is_regression else printable(tree.classes.item(node.label))


def mean_text(number: float, tree: Tree) -> str:
    """Four digits, and more if the number is large beside the target's spread. Whole digits are not rounded away."""
    spread = math.sqrt(tree.impurity(tree.root))
    precision = min(spread / 10 or 1, 1)  # the last digit shown is worth no more than this
    first_place = math.floor(math.log10(abs(number) or 1))
    last_place = math.floor(math.log10(precision))
    digits = min(max(first_place - last_place + 1, 4), sys.float_info.dig)
    # A mean's last bits depend on the order of its rows. They must not decide which way 0.90625 is rounded.
    steady = float(f"{number:.{max(digits, 12)}g}")
    return number_text(float(f"{steady:.{digits}g}"))


def with_commas(number: float, tree: Tree) -> str:
    """As `mean_text`, for a picture or a page. A bare number below 10,000 may be a year, so it gets no comma."""
    text = mean_text(number, tree)
    return f"{float(text):,.15g}" if abs(number) >= (1000 if tree.target_unit else 10_000) else text


def own_mean(tree: Tree, node: Node) -> list[str]:
    """The mean of a node's rows, if that is not what it predicts."""
    return [say("support.mean", mean=mean_text(node.mean, tree))] if differs_from_mean(tree, node) else []


def support(node: Node) -> str:
    """How many of a node's training rows have its class; and its share of the weight, if that is another figure."""
    if not node.weight:
        return say("support.none")
    rows = counted(node.rows, "row")
    if isinstance(node.summary, Mean):
        return rows
    share = node.counts.item(node.label) / node.weight
    if not node.summary.describes_rows:
        return say("support.only_probability", rows=rows, p=f"{share:.3g}")
    if node.summary.by_class.knows_class_rows:
        right = node.class_rows.item(node.label)
        rows = say("support.rows", right=amount(right), rows=rows)
        if math.isclose(share * node.rows, right):
            return rows
    return say("support.weighted", rows=rows, share=percent(share))


def rates(tree: Tree, node: Node, positive: int | None) -> list[str]:
    """The share of a node's rows that have the positive class, and the probability that any cut-off is applied to."""
    if positive is None:
        return []
    found = []
    label = printable(tree.classes.item(positive))
    if node.rows and node.summary.by_class.knows_class_rows:
        rate = tree.sample_counts(node).item(positive) / tree.sample_size(node)
        key = "support.weighted_rate" if tree.sampling.weights_are else "support.rate"
        is_in_support = positive == node.label and math.isclose(rate * node.weight, node.counts.item(positive))
        if not (tree.sampling.weights_are and is_in_support):
            found.append(say(key, label=label, rate=percent(rate)))
    if tree.cutoff is not None:
        probability = predictor_of(tree).probabilities[node.number, positive]
        found.append(say("support.probability", label=label, p=f"{probability:.3g}"))
    return found


def cutoff_notes(tree: Tree) -> list[str]:
    if tree.cutoff is None:
        return []
    return [say("note.cutoff", label=class_names(tree)[tree.class_named(None)], cutoff=f"{tree.cutoff:.4g}")]


def differs_from_mean(tree: Tree, node: Node) -> bool:
    """Whether a node's prediction is written another way than the mean of its rows."""
    return (
        tree.is_regression
        and node.summary.prediction != node.mean
        and prediction_text(tree, node) != mean_text(node.mean, tree)
    )


def prediction_notes(tree: Tree) -> list[str]:
    """Why the leaves do not simply predict their rows' commonest class or mean, or why there is only one."""
    found = cutoff_notes(tree)
    if tree.root.stop is Stop.CHANCE:
        found.append(say("note.chance"))
    if tree.shrinkage and any(differs_from_mean(tree, node) for node in tree.nodes if not node.split):
        found.append(say("note.shrunk_means"))
    return found


def weight_notes(tree: Tree) -> list[str]:
    """For classes, each weighted figure says so itself."""
    return [say("note.weighted_means")] if tree.is_regression and tree.is_weighted else []


def notes(tree: Tree) -> list[str]:
    """What someone who is handed only the predictions should know: any cut-off, and whether they are all the same."""
    leaves = tree.root.leaves()
    found = prediction_notes(tree)
    if len({leaf.summary.prediction for leaf in leaves}) == 1:
        found.append(say("note.constant", label=prediction_text(tree, leaves[0])))
        if len(tree.classes) == 2 and tree.root.stop is not Stop.CHANCE:
            positive = tree.class_named(None)
            shares = predictor_of(tree).probabilities[[leaf.number for leaf in leaves], positive]
            span = {"least": f"{shares.min():.3g}", "greatest": f"{shares.max():.3g}"}
            key = "note.try_cutoff" if np.ptp(shares) else "note.one_probability"
            found.append(say(key, label=printable(tree.classes.item(positive)), **span))
    return found


def rare_class(tree: Tree) -> int | None:
    """Of two classes, the one whose rate each leaf should give: if it is rare, few leaves predict it."""
    if len(tree.classes) != 2:
        return None
    positive = tree.class_named(None)
    is_rare = tree.root.class_rows.item(positive) < _RARE * tree.root.rows
    has_mixed_leaf = any(node.counts.all() for node in tree.nodes if not node.split)
    return positive if tree.positive is not None or (is_rare and has_mixed_leaf) else None
