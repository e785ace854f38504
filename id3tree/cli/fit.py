"""The command `fit`: grow a tree, print it, and write it to any files."""

from argparse import ArgumentParser, Namespace

from .. import datasets
from .._support.notices import notice
from .._support.numbers import amount, counted
from .._support.text import printable
from ..advice import advice_on_tree
from ..estimator import TreeClassifier, TreeLearner
from ..inputs.target import Labels
from ..scoring.fitted import group_effect
from ..tree import Tree
from .data import Labelled, add_training_data, is_bundled, training_data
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
    data = training_data(options)
    X, y, weights = data
    if options.highlight is not None and not 1 <= options.highlight <= len(X):
        raise ValueError(f"--highlight takes a row from 1 to {len(X)}")
    model = learner(options, data)
    validation = rows_like(options.validation, options, model, data)
    if options.prune_rules:
        return _fit_rules(options, model, data, validation)
    tree = model.fit(*data, validation=validation, group_by=options.group_by).tree_
    size = f"{counted(tree.n_leaves, 'leaf', 'leaves')}, depth {tree.depth}"
    score = _training_score(tree, model.score(X, y, weights))
    report = f"{_what_was_read(options.data, data, tree)}\n\n"
    if tree.chosen_alpha is not None:
        from ..evaluation.alphas import alphas_tried

        report += f"{alphas_tried(model)}\n\n"
    report += f"{model.to_text()}\n\n"
    report += f"{size}, {score} (`id3tree evaluate` measures it on unseen rows)"
    highlight = None if options.highlight is None else X[[options.highlight - 1]]
    try:  # files first, so that a reader who closes the pipe early still gets them
        write_model(model, options, data, highlight)
    finally:
        print(report)
    if tip := advice_on_tree(model):
        notice(tip)


def _fit_rules(options: Namespace, model: TreeLearner, data: Labelled, validation: Labelled | None) -> None:
    from ..rule_pruning.prune import prune_rules

    if not isinstance(model, TreeClassifier) or options.sql_output != "class":
        raise ValueError("--prune-rules gives only classes: not numbers, probabilities or leaves")
    model.fit(*data, validation=validation if model.needs_validation else None, group_by=options.group_by)
    rules = prune_rules(model, data.X, data.y, validation, sample_weight=data.weights)
    for path in options.output:
        is_sql = path.lower().endswith(".sql")
        write_text(path, rules.to_sql(dialect=options.dialect) if is_sql else rules.to_text())
    size = f"{counted(len(rules), 'rule')} from {counted(model.get_n_leaves(), 'leaf', 'leaves')}"
    summary = f"{size}, {_training_score(model.tree_, rules.score(*data))}"
    print(_what_was_read(options.data, data, model.tree_), rules, summary, sep="\n\n")


def _training_score(tree: Tree, score: float) -> str:
    weighted = "weighted " if tree.sampling.weights_are else ""
    return f"{weighted}training {'R²' if tree.is_regression else 'accuracy'} {score:z.3f}"


def _what_was_read(name: str, data: Labelled, tree: Tree) -> str:
    def some(texts: list[str]) -> str:
        listed = ", ".join(texts[:_MOST_NAMES])
        left_out = len(texts) - _MOST_NAMES
        return f"{listed} and {left_out:,} more" if left_out > 0 else listed

    classes = [printable(label) for label in tree.classes.tolist()]
    lines = [f"Read {counted(len(data.X), 'row')} from {'standard input' if name == '-' else printable(name)}"]
    if is_bundled(name):
        lines[0] += f" ({datasets.CREDITS[name]})"
    holds = f"{counted(len(classes), 'class', 'classes')}: {some(classes)}" if classes else "numbers: a regression tree"
    lines.append(f"Target: {printable(tree.target_name)} ({holds})")
    if data.weights is not None:
        lines.append(f"Weights: {printable(data.weights.name)} ({_about_weights(data.weights, tree)})")
    if tree.sampling.group_name is not None:
        lines.append(f"Groups: {printable(tree.sampling.group_name)} ({_about_groups(tree)})")
    for kind, title in _KINDS.items():
        if names := [printable(feature.name) for feature in tree.features if feature.kind == kind]:
            lines.append(f"{title}: {some(names)}")
    return "\n".join(lines)


def _about_weights(weights: Labels, tree: Tree) -> str:
    if tree.sampling.weights_are == "relative":
        about = f"relative; worth {counted(round(_effective_rows(tree)), 'row')} of equal weight"
    else:
        about = f"counts, which add up to {amount(weights.sum())}"
    n_zero = int((weights == 0).sum())
    return f"{about}; {counted(n_zero, 'row')} of weight 0 left out" if n_zero else about


def _about_groups(tree: Tree) -> str:
    worth = _effective_rows(tree) / group_effect(tree, tree.root)
    likeness = f"the correlation within a group is {tree.sampling.correlation:.2f}"
    return f"{likeness}; worth {counted(round(worth), 'independent row')}"


def _effective_rows(tree: Tree) -> float:
    assert tree.evidence is not None  # a tree with weights or groups keeps it
    return float(tree.evidence[0, 0])
