"""The options that say how a tree is grown and pruned. Each has the name of the classifier's parameter."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from ..classifiers import CLASSIFIERS, ID3Classifier
from ..estimator import TreeClassifier
from ..information import IMPURITIES
from ..inputs.frame import Frame
from ..inputs.target import Labels, to_classes, to_labels
from ..pruning import METHODS
from ..tree import class_position
from .data import labelled_like

_AS_GIVEN = (
    *("criterion", "max_depth", "max_leaf_nodes", "min_samples_split", "min_samples_leaf", "min_gain"),
    *("identifiers", "prefer", "confidence", "ccp_alpha"),
)


def add_learning(command: ArgumentParser) -> None:
    add = command.add_argument_group("growing and pruning").add_argument
    algorithms = "id3 (the default), c45 and cart are the textbooks'; compact is small and accurate, for real data"
    add("--algorithm", choices=list(CLASSIFIERS), default="id3", help=algorithms)
    add("--criterion", choices=list(IMPURITIES))
    add("--max-depth", type=int, metavar="N")
    add("--max-leaf-nodes", type=int, metavar="N")
    add("--min-samples-split", type=int, metavar="N", help="rows that a node needs to split")
    add("--min-samples-leaf", type=int, metavar="N", help="rows that each leaf must hold")
    add("--min-gain", type=float, metavar="GAIN")
    add("--class-weight", metavar="COSTS", help="balanced, or what a mistake on each class costs: yes=5,no=1")
    add("--prefer", metavar="CLASS", help="the class that wins a tie")
    add("--root", metavar="FEATURE", help="split the root on this feature, or at a threshold: 'Humidity<=75'")
    add("--groups", action=BooleanOptionalAction, help="with c45: let categories share a branch")
    add("--pruning", choices=["none", "compact", *(name for name, method in METHODS.items() if method.is_general)])
    add("--validation", metavar="FILE", help="rows to prune by; alone, it asks for reduced_error")
    add("--confidence", type=float, metavar="CF", help="for pessimistic pruning; lower prunes more")
    add("--ccp-alpha", type=float, metavar="A", help="for cost-complexity pruning: the price of a leaf")


def classifier(options: Namespace, X: Frame, y: Labels) -> TreeClassifier:
    model = CLASSIFIERS[options.algorithm](categorical=options.categorical or None)
    model.set_params(**{name: value for name in _AS_GIVEN if (value := getattr(options, name)) is not None})
    if options.pruning:
        model.pruning = None if options.pruning == "none" else options.pruning
    elif options.validation:
        model.pruning = "reduced_error"
    elif options.confidence is not None:
        model.pruning = model.pruning or "pessimistic"
    if options.groups:
        if options.algorithm != "c45":
            raise ValueError("--groups goes with --algorithm c45; cart and compact always group categories")
        model.set_params(group_values=True)
    if options.class_weight:
        model.class_weight = _class_weight(options.class_weight, y)
    if options.root:
        name, sign, threshold = options.root.rpartition("<=")
        is_threshold = sign and options.root not in X.columns
        model.splits = {(): (name.strip(), threshold.strip()) if is_threshold else options.root}
    return model


def validation_rows(options: Namespace, X: Frame, y: Labels) -> tuple[Frame, Labels] | None:
    if not options.validation:
        return None
    root = ID3Classifier(max_depth=0, categorical=options.categorical or None, identifiers=options.identifiers)
    return labelled_like(options.validation, options, root.fit(X, y).tree_, y, every_feature=True)


def _class_weight(text: str, y: Labels) -> Any:
    if text == "balanced":
        return text
    classes, costs, rest = to_classes(to_labels(y)), {}, ""
    for item in text.split(","):
        name, sign, cost = (rest := rest + item).rpartition("=")
        try:
            number = float(cost if sign else "")
        except ValueError:  # the class's name holds a comma, or this is not a cost at all
            rest += ","
            continue
        costs[classes.tolist()[class_position(classes, name.strip(), "a class in --class-weight")]], rest = number, ""
    if rest:
        raise ValueError(f"--class-weight takes balanced, or costs such as yes=5,no=1, not {text!r}")
    return costs
