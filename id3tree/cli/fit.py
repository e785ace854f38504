"""The commands that make a model and use it: `fit`, `predict` and `export`."""

import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from .. import datasets
from .._support.arrays import Array
from .._support.messages import notice, progress
from .._support.wording import counted, printable
from ..classifiers import load
from ..estimator import TreeClassifier, TreeLearner
from ..export.phrases import prediction_text
from ..export.spreadsheet import csv_text, write_csv
from ..inputs.frame import Frame
from ..inputs.target import Labels
from ..predict import predictor_of
from ..pruning import METHODS
from ..tree import Node, Stop, Tree
from . import tell
from .data import add_data, add_training_data, is_bundled, new_rows, open_for_tree, training_data
from .learning import POSITIVE_HELP, add_learning, learner, option_for, rows_like
from .outputs import EXPORTS, add_drawing, add_model_outputs, add_outputs, check_outputs, write_model, write_text

_KINDS = {
    "numbers": "Numeric",
    "times": "Dates and times",
    "ordered": "Ordered",
    "categories": "Categorical",
    "identifier": "Left out",
}
TOO_MANY_LEAVES = 100
_TO_GROW_FURTHER = {
    Stop.PURE: "another --target",
    Stop.INSEPARABLE: "other features, or --identifiers keep",
    Stop.TOO_FEW_ROWS: "more rows, or lower limits on a node's size",
    Stop.NO_CANDIDATE: "more rows, or lower limits on a node's size",
    Stop.NO_GAIN: "other features, or --algorithm cart, which splits even at no gain",
    Stop.LOW_GAIN: "a lower --min-gain",
}


def add_fit(command: ArgumentParser) -> None:
    add_training_data(command)
    add_learning(command, rules=True)
    add_model_outputs(command)
    add_drawing(command).add_argument("--highlight", type=int, metavar="ROW", help="mark this row's path (from 1)")


def run_fit(options: Namespace) -> None:
    check_outputs(options, (".txt", ".sql") if options.prune_rules else EXPORTS)
    X, y = training_data(options)
    if options.highlight is not None and not 1 <= options.highlight <= len(X):
        raise ValueError(f"--highlight takes a row from 1 to {len(X)}")
    model = learner(options, X, y)
    validation = rows_like(options.validation, options, model, X, y)
    if options.prune_rules:
        return _fit_rules(options, model, X, y, validation)
    tree = model.fit(X, y, validation=validation).tree_
    size = f"{counted(tree.n_leaves, 'leaf', 'leaves')}, depth {tree.depth}"
    score = f"training {'R²' if tree.is_regression else 'accuracy'} {model.score(X, y):.3f}"
    report = f"{_what_was_read(options.data, X, tree)}\n\n{model.to_text()}\n\n"
    report += f"{size}, {score} (`id3tree evaluate` measures it on unseen rows)"
    try:  # files first, so that a reader who closes the pipe early still gets them
        write_model(model, options, X, y, None if options.highlight is None else X[[options.highlight - 1]])
    finally:
        print(report)
    if tip := _advice(model):
        notice(tip)


def _fit_rules(options: Namespace, model: TreeLearner, X: Frame, y: Labels, validation: Any) -> None:
    from ..export.rule_pruning import prune_rules

    if not isinstance(model, TreeClassifier) or options.sql_output != "class":
        raise ValueError("--prune-rules gives only classes: not numbers, probabilities or leaves")
    model.fit(X, y, validation=validation if model.needs_validation else None)
    rules = prune_rules(model, X, y, validation)
    for path in options.output:
        write_text(path, rules.to_sql(dialect=options.dialect) if path.lower().endswith(".sql") else rules.to_text())
    size = f"{counted(len(rules), 'rule')} from {counted(model.get_n_leaves(), 'leaf', 'leaves')}"
    summary = f"{size}, training accuracy {rules.score(X, y):.3f}"
    print(_what_was_read(options.data, X, model.tree_), rules, summary, sep="\n\n")


def _what_was_read(name: str, X: Frame, tree: Tree) -> str:
    def some(texts: list[str]) -> str:
        return ", ".join(texts[:30]) + (f" and {len(texts) - 30:,} more" if len(texts) > 30 else "")

    classes = [printable(label) for label in tree.classes.tolist()]
    lines = [f"Read {counted(len(X), 'row')} from {'standard input' if name == '-' else printable(name)}"]
    if is_bundled(name):
        lines[0] += f" ({datasets.CREDITS[name]})"
    holds = f"{counted(len(classes), 'class', 'classes')}: {some(classes)}" if classes else "numbers: a regression tree"
    lines.append(f"Target: {printable(tree.target_name)} ({holds})")
    for kind, title in _KINDS.items():
        if names := [printable(feature.name) for feature in tree.features if feature.kind == kind]:
            lines.append(f"{title}: {some(names)}")
    return "\n".join(lines)


def _advice(model: TreeLearner) -> str | None:
    tree = model.tree_
    if not tree.root.split and model.max_leaf_nodes != 1 and (why := _why_one_leaf(model, tree.root)):
        return f"the tree is one leaf, which always predicts {prediction_text(tree, tree.root)}, because {why}"
    if tree.n_leaves < TOO_MANY_LEAVES or tree.grown:
        return None
    widest = max(tree.nodes, key=lambda node: len(node.branches))
    why = "it is unpruned, so it may have learned the noise in its training rows"
    if widest.split and 2 * len(widest.branches) > tree.n_leaves:
        why = f"{widest.split.feature!r} has a branch for each of its many values"
    return f"the tree has {tree.n_leaves:,} leaves because {why}. {to_shrink(model)}"


def is_compact(model: TreeLearner) -> bool:
    return "compact" in model.choices()["pruning"]


def to_shrink(model: TreeLearner) -> str:
    return f"Try {'--pruning' if is_compact(model) else '--algorithm'} compact, or --pruning cross_validation"


def _why_one_leaf(model: TreeLearner, root: Node) -> str | None:
    """The reason, and what to try. None if the user asked for one leaf."""
    if root.pruning is None:
        return f"{root.stop.reason}. Try {_TO_GROW_FURTHER[root.stop]}" if root.stop in _TO_GROW_FURTHER else None
    name, parameter = root.pruning.method, METHODS[root.pruning.method].parameter
    other = "--pruning none, to see every split" if is_compact(model) else "--algorithm compact"
    if name == "collapse":
        return f"no split saves a training error, as happens where a class is rare. Try {other}"
    remedy = f"another {option_for(parameter)}" if parameter else "more rows"
    return f"no split was worth keeping when it was pruned. Try {remedy}, or {other}"


def add_predict(command: ArgumentParser) -> None:
    command.add_argument("model", metavar="MODEL", help="a .json file written by fit")
    add_data(command)
    add_outputs(command, ".csv, instead of standard output")
    command.add_argument("--proba", action="store_true", help="add each class's probability")
    command.add_argument("--explain", action="store_true", help="add each row's path")
    command.add_argument("--changes", action="store_true", help="add the fewest changes that give another class")


def run_predict(options: Namespace) -> None:
    check_outputs(options, (".csv",))
    model = load(options.model)
    if model.tree_.is_regression and (options.proba or options.changes):
        raise ValueError("--proba and --changes are for classes, but this model predicts numbers")
    sheet = open_for_tree(options.data, options, model.tree_)
    X = new_rows(sheet, model.tree_, options)
    if len(sheet.names) == 1 and len(X) and sheet.lines[-1] - sheet.lines[0] >= len(X):
        notice(f"{sheet.origin} has one column, and its blank lines were skipped; write ? for a missing value")
    added = {"prediction": [str(label) for label in model.predict(X).tolist()]}
    if options.proba and isinstance(model, TreeClassifier):
        names = probability_names(model.classes_, model.class_weight is not None)
        added |= {name: [f"{p:.8g}" for p in column] for name, column in zip(names, model.predict_proba(X).T.tolist())}
    if options.explain or options.changes:
        added |= _explained(model.tree_, X, options)
    text = csv_text(with_added(sheet.names, added), [*map(sheet.cells, range(len(sheet.names))), *added.values()])
    for path in options.output:
        write_csv(path, text)
        tell(f"wrote {path}")
    if not options.output:
        if sys.stdout.isatty():
            text = "".join(f"{printable(row)}\n" for row in text[:-1].split("\n"))
        sys.stdout.write(text)


def _explained(tree: Tree, X: Frame, options: Namespace) -> dict[str, list[str]]:
    from ..export.explanation import explain_rows

    columns = defaultdict(list)
    with progress(f"explaining: row {{:,}} of {len(X):,}") as report:
        for done, explanation in enumerate(explain_rows(predictor_of(tree), X), 1):
            if options.explain:
                columns["explanation"].append(str(explanation).replace("\n", "; "))
            if options.changes:
                columns["changes"].append(str(explanation.changes))
            report(done)
    return columns


def probability_names(classes: Array, are_weighted: bool) -> list[str]:
    """Under class weights a probability is no longer a rate, so its heading says so."""
    return [f"weighted p({label})" if are_weighted else f"p({label})" for label in classes.tolist()]


def with_added(names: Iterable[str], added: Iterable[str]) -> list[str]:
    """A file's own columns keep their names. An added one that would repeat a name gets an underscore."""
    headings = list(names)
    for name in added:
        while name in headings:
            name += "_"
        headings.append(name)
    return headings


def add_export(command: ArgumentParser) -> None:
    command.add_argument("model", metavar="MODEL", help="a .json file written by fit")
    command.add_argument("--positive", metavar="CLASS", help=POSITIVE_HELP)
    add_model_outputs(command)
    add_drawing(command)


def run_export(options: Namespace) -> None:
    check_outputs(options, EXPORTS)
    model = load(options.model)
    write_model(model, options)
    if not options.output:
        print(model.to_text())
