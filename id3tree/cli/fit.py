"""Grow a tree and print it."""

from argparse import ArgumentParser, Namespace

from .. import datasets
from .._support.messages import notice
from .._support.wording import counted, printable
from ..inputs.frame import Frame
from ..tree import Tree
from .advice import advice
from .drawing import add_drawing
from .learning import add_learning, classifier, validation_rows
from .outputs import EXPORTS, add_model_outputs, check_outputs, write_model
from .tables import add_training_data, is_bundled, training_data

_KINDS = {
    "numbers": "Numeric",
    "times": "Dates and times",
    "ordered": "Ordered",
    "categories": "Categorical",
    "identifier": "Left out",
}


def add_arguments(command: ArgumentParser) -> None:
    add_training_data(command)
    add_model_outputs(command)
    add_learning(command)
    add_drawing(command).add_argument(
        "--highlight", type=int, metavar="ROW", help="mark the path of this row, counting from 1"
    )


def run(options: Namespace) -> None:
    check_outputs(options.output, EXPORTS, [options.data, *filter(None, [options.validation])])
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
    lines.append(
        f"Target: {printable(tree.target_name)} ({counted(len(classes), 'class', 'classes')}: {some(classes)})"
    )
    for kind, title in _KINDS.items():
        if names := [printable(feature.name) for feature in tree.features if feature.kind == kind]:
            lines.append(f"{title}: {some(names)}")
    return "\n".join(lines)
