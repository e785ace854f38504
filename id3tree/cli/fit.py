"""The command `fit`: grow a tree, print it, and write it to any files."""

from argparse import ArgumentParser, Namespace
from typing import Any

from .. import datasets
from .._support.notices import notice
from .._support.numbers import counted
from .._support.text import printable
from ..estimator import TreeClassifier, TreeLearner
from ..inputs.frame import Frame
from ..inputs.target import Labels
from ..tree import Tree
from .advice import advice_on_tree
from .data import add_training_data, is_bundled, training_data
from .learning import add_learning, learner, rows_like
from .model_outputs import MODEL_SUFFIXES, add_model_outputs, write_model
from .outputs import check_outputs, write_text

_MOST_NAMES = 30  # in a list of columns or classes
_KINDS = {
    "numbers": "Numeric",
    "times": "Dates and times",
    "ordered": "Ordered",
    "categories": "Categorical",
    "identifier": "Left out",
}


def add_options(command: ArgumentParser) -> None:
    add_training_data(command)
    add_learning(command, rules=True)
    drawing = add_model_outputs(command)
    drawing.add_argument("--highlight", type=int, metavar="ROW", help="mark this row's path (from 1)")


def run(options: Namespace) -> None:
    check_outputs(options, (".txt", ".sql") if options.prune_rules else MODEL_SUFFIXES)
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
    highlight = None if options.highlight is None else X[[options.highlight - 1]]
    try:  # files first, so that a reader who closes the pipe early still gets them
        write_model(model, options, X, y, highlight)
    finally:
        print(report)
    if tip := advice_on_tree(model):
        notice(tip)


def _fit_rules(options: Namespace, model: TreeLearner, X: Frame, y: Labels, validation: Any) -> None:
    from ..rule_pruning.prune import prune_rules

    if not isinstance(model, TreeClassifier) or options.sql_output != "class":
        raise ValueError("--prune-rules gives only classes: not numbers, probabilities or leaves")
    model.fit(X, y, validation=validation if model.needs_validation else None)
    rules = prune_rules(model, X, y, validation)
    for path in options.output:
        is_sql = path.lower().endswith(".sql")
        write_text(path, rules.to_sql(dialect=options.dialect) if is_sql else rules.to_text())
    size = f"{counted(len(rules), 'rule')} from {counted(model.get_n_leaves(), 'leaf', 'leaves')}"
    summary = f"{size}, training accuracy {rules.score(X, y):.3f}"
    print(_what_was_read(options.data, X, model.tree_), rules, summary, sep="\n\n")


def _what_was_read(name: str, X: Frame, tree: Tree) -> str:
    def some(texts: list[str]) -> str:
        listed = ", ".join(texts[:_MOST_NAMES])
        left_out = len(texts) - _MOST_NAMES
        return f"{listed} and {left_out:,} more" if left_out > 0 else listed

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
