"""The options that say how a tree is grown and pruned. Each has the name of the learner's parameter."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .._support.notices import notice
from ..estimator import TreeLearner
from ..information import IMPURITIES
from ..inputs.target import Labels, is_measurement, to_classes, to_labels
from ..learners import CLASSIFIERS, REGRESSORS
from ..pruning_methods import METHODS
from ..tree import class_position
from .data import Labelled, labelled_like

POSITIVE_HELP = "the class of interest (default: the rarer of two)"
REGRESSION_HELP = "predict a number, even from a few whole numbers"
_FOR_CLASSES = ("class_weight", "prefer", "cutoff", "positive", "confidence", "significance")
_LIMITS = ("max_depth", "max_leaf_nodes", "min_samples_split", "min_samples_leaf", "min_gain")
_PARAMETERS = ("criterion", *_LIMITS, "ccp_alpha", "keep_ties", *_FOR_CLASSES)
LEARNING_OPTIONS = (*_PARAMETERS, "algorithm", "regression", "root", "groups", "pruning", "validation", "weights_are")


def add_learning(command: ArgumentParser, rules: bool = False, default: str = "id3") -> None:
    """Those that most people need go to the top of the help. The rest follow in groups."""
    command.usage = "%(prog)s DATA [options]"
    algorithms = f"compact is small and accurate, for real data; the others are the textbooks' (default: {default})"
    command.add_argument("--algorithm", choices=list(CLASSIFIERS), help=algorithms)
    command.add_argument("--max-leaf-nodes", type=int, metavar="N", help="the most leaves that the tree may have")
    command.add_argument("--max-depth", type=int, metavar="N", help="the most questions that it may ask of a row")

    add = command.add_argument_group("rare classes and costs").add_argument
    add("--positive", metavar="CLASS", help=POSITIVE_HELP)
    add("--cutoff", type=float, metavar="P", help="predict the positive class where its probability is at least P")
    add("--class-weight", type=_costs, metavar="COSTS", help="balanced, or the cost of missing each: yes=5,no=1")

    add = command.add_argument_group("growing").add_argument
    add("--regression", action="store_true", default=None, help=REGRESSION_HELP)
    add("--criterion", choices=list(IMPURITIES), help="how a split is scored")
    add("--min-samples-split", type=int, metavar="N", help="rows that a node needs to split")
    add("--min-samples-leaf", type=int, metavar="N", help="rows that each leaf must hold")
    add("--min-gain", type=float, metavar="GAIN", help="the least score, by the criterion, that a split must have")
    meanings = "with compact: --weights count equal rows, or are relative (default: counts if whole, with some 1)"
    add("--weights-are", choices=["counts", "relative"], help=meanings)
    add("--prefer", metavar="CLASS", help="the class that wins a tie")
    add("--root", metavar="FEATURE", help="split the root on this feature, or at a threshold: 'Humidity<=75'")
    add("--groups", action=BooleanOptionalAction, help="with c45: let categories share a branch")

    add = command.add_argument_group("pruning", "--pruning names the method, and the others tune it.").add_argument
    methods = ["none", "compact", *(name for name, method in METHODS.items() if method.is_general)]
    add("--pruning", choices=methods, metavar="METHOD", help=", ".join(methods))
    add("--validation", metavar="FILE", help="for reduced_error: the rows to prune by")
    add("--keep-ties", action="store_true", default=None, help="for reduced_error: keep a subtree that ties")
    add("--confidence", type=float, metavar="CF", help="for pessimistic or compact: lower prunes more")
    add("--significance", type=float, metavar="P", help="for chi_squared: lower prunes more")
    add("--ccp-alpha", type=_alpha, metavar="A", help="the price of a leaf, or cross_validation to have it picked")
    if rules:
        add("--prune-rules", action="store_true", help="turn the tree into rules, and prune each alone")


def option_for(name: str) -> str:
    return "--" + name.replace("_", "-")


def learner(options: Namespace, data: Labelled, default: str = "id3", for_numbers: str = "compact") -> TreeLearner:
    """The unfitted learner that the options ask for. If they name none: `default` for classes, or `for_numbers`."""
    X, y, weights = data
    given = {name: getattr(options, name) for name in _PARAMETERS if getattr(options, name) is not None}
    if predicts_numbers(options, y):
        model = _regressor(options, options.algorithm or for_numbers, str(y.name))
    else:
        model = CLASSIFIERS[options.algorithm or default]()
    costs = options.class_weight
    if isinstance(costs, dict):
        classes = to_classes(to_labels(y))
        named = [classes.item(class_position(classes, name, "a class in --class-weight")) for name in costs]
        given["class_weight"] = dict(zip(named, costs.values()))
    model.set_params(categorical=options.categorical or None, identifiers=options.identifiers, **given)
    if options.pruning:
        model.pruning = None if options.pruning == "none" else options.pruning
    elif options.validation and not (options.algorithm or vars(options).get("prune_rules")):
        model.pruning = "reduced_error"  # as in `worked_solution`, when no learner is named
    _check_pruning(model, options)
    if options.groups:
        if options.algorithm != "c45":
            raise ValueError("--groups goes with --algorithm c45; cart and compact always group categories")
        model.set_params(group_values=True)
    if options.weights_are:
        if weights is None:
            raise ValueError("--weights-are goes with --weights, which names their column")
        if "weights_are" not in model.get_params():
            raise ValueError("--weights-are goes with --algorithm compact; the others take the weights as they stand")
        model.set_params(weights_are=options.weights_are)
    if options.root:
        name, sign, threshold = options.root.rpartition("<=")
        is_threshold = sign and options.root not in X.columns
        model.splits = {(): (name.strip(), threshold.strip()) if is_threshold else options.root}
    return model


def _check_pruning(model: TreeLearner, options: Namespace) -> None:
    """The same rule as in Python, in the words of the command line."""
    idle = model.idle_parameters()
    if options.validation and not (model.needs_validation or vars(options).get("prune_rules")):
        idle["validation"] = [name for name, method in METHODS.items() if method.needs_validation]
    for name, methods in idle.items():
        ways = " or ".join(methods)
        raise ValueError(f"{option_for(name)} goes with --pruning {ways}, not with --pruning {model.pruning or 'none'}")


def predicts_numbers(options: Namespace, y: Labels) -> bool:
    """An algorithm that has no regression tree asks for classes."""
    wants_classes = vars(options).get("algorithm") not in (None, *REGRESSORS)
    return bool(options.regression) or is_measurement(y, wants_classes)


def _regressor(options: Namespace, algorithm: str, target: str) -> TreeLearner:
    if_classes = "" if options.regression else f" (if its numbers name classes, add --categorical {target!r})"
    if algorithm not in REGRESSORS:
        use = f"use --algorithm {' or '.join(REGRESSORS)}"
        raise ValueError(f"{algorithm} predicts classes, but {target!r} is a measurement: {use}{if_classes}")
    if for_classes := [option_for(name) for name in ("criterion", *_FOR_CLASSES) if getattr(options, name) is not None]:
        raise ValueError(f"{for_classes[0]} is for classes, but {target!r} is a measurement{if_classes}")
    if not options.regression:
        notice(f"{target!r} is a measurement, so this is the {algorithm} regression tree{if_classes}")
    return REGRESSORS[algorithm]()


def rows_like(name: str | None, options: Namespace, model: TreeLearner, data: Labelled) -> Labelled | None:
    """A file of labelled rows for a tree that is yet to be grown, read as `data` was. None if there is no file."""
    if name is None:
        return None
    stump = type(model)(max_depth=0, categorical=model.categorical, identifiers=model.identifiers)
    training = stump.prepare(*data, group_by=options.group_by)
    (tree,) = stump.grow([training])  # a single leaf, grown only to learn the columns and their types
    return labelled_like(name, options, tree, every_feature=True)


def assignments(text: str, convert: Callable[[str], Any], example: str) -> dict[str, Any]:
    """A value for each of some classes, from text such as `yes=5,no=1`. A class's name may hold commas."""
    pairs = re.findall(r"(.*?)=([^=,]*)(?:,|$)", text)
    with suppress(ValueError):
        if ",".join(f"{name}={value}" for name, value in pairs) == text:  # so nothing was skipped
            return {name.strip(): convert(value.strip()) for name, value in pairs}
    raise ArgumentTypeError(f"takes {example}, not {text!r}")


def _alpha(text: str) -> float | str:
    with suppress(ValueError):
        return text if text == "cross_validation" else float(text)
    raise ArgumentTypeError(f"takes a number, or cross_validation, not {text!r}")


def _costs(text: str) -> Any:
    return text if text == "balanced" else assignments(text, float, "balanced, or costs such as yes=5,no=1")
