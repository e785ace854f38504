"""The commands that make a model and use it: `fit`, `predict` and `export`."""

import sys
from argparse import ArgumentParser, Namespace

from .. import datasets
from .._support.messages import notice, progress
from .._support.wording import counted, printable
from ..classifiers import load
from ..estimator import TreeClassifier
from ..inputs.frame import Frame
from ..predict import predictor_of
from ..pruning import METHODS
from ..tree import Node, Stop, Tree
from .data import add_data, add_training_data, csv_text, is_bundled, new_rows, open_for_tree, training_data
from .learning import add_learning, classifier, validation_rows
from .outputs import EXPORTS, add_drawing, add_model_outputs, add_outputs, check_outputs, write_model, write_text

_KINDS = {
    "numbers": "Numeric",
    "times": "Dates and times",
    "ordered": "Ordered",
    "categories": "Categorical",
    "identifier": "Left out",
}
_TOO_MANY_LEAVES = 100
_TO_GROW_FURTHER = {
    Stop.PURE: "another --target",
    Stop.INSEPARABLE: "other features, or --identifiers keep",
    Stop.TOO_FEW_ROWS: "more rows, or lower limits on a node's size",
    Stop.NO_CANDIDATE: "more rows, or --algorithm id3 to see every split",
    Stop.NO_GAIN: "more rows, or --algorithm id3 to see every split",
    Stop.LOW_GAIN: "a lower --min-gain",
}


def add_fit(command: ArgumentParser) -> None:
    add_training_data(command)
    add_model_outputs(command)
    add_learning(command)
    add_drawing(command).add_argument("--highlight", type=int, metavar="ROW", help="mark this row's path (from 1)")


def run_fit(options: Namespace) -> None:
    check_outputs(options, EXPORTS)
    X, y = training_data(options)
    if options.highlight is not None and not 1 <= options.highlight <= len(X):
        raise ValueError(f"--highlight takes a row from 1 to {len(X)}")
    model = classifier(options, X, y).fit(X, y, validation=validation_rows(options, X, y))
    size = f"{counted(model.get_n_leaves(), 'leaf', 'leaves')}, depth {model.get_depth()}"
    report = f"{_what_was_read(options.data, X, model.tree_)}\n\n{model.to_text()}\n\n"
    report += f"{size}, training accuracy {model.score(X, y):.3f} (`id3tree evaluate` measures it on unseen rows)"
    try:  # files first, so that a reader who closes the pipe early still gets them
        write_model(model, options, X, y, None if options.highlight is None else X[[options.highlight - 1]])
    finally:
        print(report)
    if tip := advice(model):
        notice(tip)


def _what_was_read(name: str, X: Frame, tree: Tree) -> str:
    def some(texts: list[str]) -> str:
        return ", ".join(texts[:30]) + (f" and {len(texts) - 30:,} more" if len(texts) > 30 else "")

    classes = [printable(label) for label in tree.classes.tolist()]
    lines = [f"Read {counted(len(X), 'row')} from {'standard input' if name == '-' else printable(name)}"]
    if is_bundled(name):
        lines[0] += f" ({datasets.CREDITS[name]})"
    n_classes = counted(len(classes), "class", "classes")
    lines.append(f"Target: {printable(tree.target_name)} ({n_classes}: {some(classes)})")
    for kind, title in _KINDS.items():
        if names := [printable(feature.name) for feature in tree.features if feature.kind == kind]:
            lines.append(f"{title}: {some(names)}")
    return "\n".join(lines)


def advice(model: TreeClassifier) -> str | None:
    tree = model.tree_
    if not tree.root.split and model.max_leaf_nodes != 1 and (why := _why_one_leaf(tree.root)):
        return f"the tree is one leaf, which always predicts {tree.classes.tolist()[tree.root.label]}, because {why}"
    if tree.n_leaves >= _TOO_MANY_LEAVES and not tree.grown:
        return (
            f"the tree has {tree.n_leaves:,} leaves because it is unpruned: it splits until its training rows are "
            "right, and so learns their noise too. Try --algorithm compact, or --max-leaf-nodes 16"
        )
    return None


def _why_one_leaf(root: Node) -> str | None:
    """The reason, and what to try. None if the user asked for one leaf."""
    if root.pruning is None:
        return f"{root.stop.reason}. Try {_TO_GROW_FURTHER[root.stop]}" if root.stop in _TO_GROW_FURTHER else None
    name, method = root.pruning.method, METHODS[root.pruning.method]
    if name == "collapse":
        return "no split saves a training error, as happens where a class is rare. Try --algorithm compact"
    remedy = f"another --{method.parameter.replace('_', '-')}" if method.parameter else "more rows"
    other = "id3 to see every split" if name in ("compact", "budget") else "compact, which suits a rare class"
    return f"{name.replace('_', ' ')} pruning cut every split. Try {remedy}, or --algorithm {other}"


def add_predict(command: ArgumentParser) -> None:
    command.add_argument("model", metavar="MODEL", help="a .json file written by fit")
    add_data(command)
    add_outputs(command, ".csv, instead of standard output")
    command.add_argument("--proba", action="store_true", help="add each class's probability")
    command.add_argument("--explain", action="store_true", help="add each row's path")


def run_predict(options: Namespace) -> None:
    check_outputs(options, (".csv",))
    model = load(options.model)
    sheet = open_for_tree(options.data, options, model.tree_)
    X = new_rows(sheet, model.tree_, options)
    if len(sheet.names) == 1 and len(X) and sheet.lines[-1] - sheet.lines[0] >= len(X):
        notice(f"{sheet.origin} has one column, and its blank lines were skipped; write ? for a missing value")
    added = [("prediction", [str(label) for label in model.predict(X).tolist()])]
    if options.proba:
        for label, shares in zip(model.classes_.tolist(), model.predict_proba(X).T.tolist()):
            added.append((f"p({label})", [f"{share:.8g}" for share in shares]))
    if options.explain:
        from ..export.explanation import explain_rows

        paths: list[str] = []
        with progress(f"explaining: row {{:,}} of {len(X):,}") as report:
            for explanation in explain_rows(predictor_of(model.tree_), X):
                paths.append(str(explanation).replace("\n", "; "))
                report(len(paths))
        added.append(("explanation", paths))
    names = list(sheet.names)
    for name, _ in added:
        while name in names:
            name += "_"
        names.append(name)
    text = csv_text(names, [*map(sheet.cells, range(len(sheet.names))), *(column for _, column in added)])
    for path in options.output:
        write_text(path, text if text.isascii() else "\ufeff" + text)  # the mark tells Excel that it is UTF-8
    if not options.output:
        if sys.stdout.isatty():
            text = "".join(f"{printable(row)}\n" for row in text[:-1].split("\n"))
        sys.stdout.write(text)


def add_export(command: ArgumentParser) -> None:
    command.add_argument("model", metavar="MODEL", help="a .json file written by fit")
    add_model_outputs(command)
    add_drawing(command)


def run_export(options: Namespace) -> None:
    check_outputs(options, EXPORTS)
    model = load(options.model)
    write_model(model, options)
    if not options.output:
        print(model.to_text())
