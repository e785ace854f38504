"""The commands that take a saved model: `predict` and `export`."""

import sys
from argparse import ArgumentParser, Namespace

from .._support.messages import notice, progress
from .._support.wording import printable
from ..classifiers import load
from ..predict import predictor_of
from .data import add_data, csv_text, new_rows, open_for_tree
from .outputs import EXPORTS, add_drawing, add_model_outputs, add_outputs, check_outputs, write_model, write_text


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
