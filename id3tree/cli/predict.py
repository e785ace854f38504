"""The command `predict`: a saved model's predictions for a table, as CSV."""

import sys
from argparse import ArgumentParser, Namespace

from .._support.notices import listing, notice
from .._support.progress import progress
from .._support.text import printable
from ..estimator import TreeClassifier
from ..export.spreadsheet import csv_text, write_csv
from ..loading import load
from ..predict import predictor_of
from ..tree import COVERAGES
from .console import tell
from .data import add_data, new_rows, open_for_tree
from .outputs import add_outputs, check_outputs, probability_names, with_added


def add_options(command: ArgumentParser) -> None:
    command.add_argument("model", metavar="MODEL", help="a .json file written by fit")
    add_data(command)
    add_outputs(command, ".csv, instead of standard output")
    command.add_argument("--proba", action="store_true", help="add each class's probability")
    command.add_argument(
        "--interval",
        nargs="?",
        type=float,
        const=0.8,
        choices=COVERAGES,
        metavar="COVERAGE",
        help="add the ends of a range that holds the row's number with this chance: 0.5, 0.8 (the default) or 0.9",
    )
    command.add_argument("--explain", action="store_true", help="add each row's path")
    command.add_argument("--changes", action="store_true", help="add the fewest changes that give another class")


def run(options: Namespace) -> None:
    check_outputs(options, (".csv",))
    model = load(options.model)
    if model.tree_.is_regression and (options.proba or options.changes):
        raise ValueError("--proba and --changes are for classes, but this model predicts numbers")
    if options.interval and not model.tree_.is_regression:
        raise ValueError("--interval is for numbers, but this model predicts classes; --proba says how sure it is")
    sheet = open_for_tree(options.data, options, model.tree_)
    X = new_rows(sheet, model.tree_, options)
    if sheet.skipped:
        notice(
            f"{sheet.origin}: no prediction for {sheet.line_word} {listing(sorted(sheet.skipped), 100)}. Any totals, "
            "rows of dashes and blank lines were skipped; write ? for a missing value"
        )
    added = {"prediction": [str(label) for label in model.predict(X).tolist()]}
    if options.proba and isinstance(model, TreeClassifier):
        names = probability_names(model.classes_, model.class_weight is not None)
        for name, column in zip(names, model.predict_proba(X).T.tolist()):
            added[name] = [f"{p:.8g}" for p in column]
    if options.interval:
        for end, column in zip(("low", "high"), model.predict_interval(X, options.interval).T.tolist()):
            added[f"{end} ({options.interval:.0%})"] = [str(number) for number in column]
    if options.explain or options.changes:
        from ..export.explanation import explain_rows

        with progress(f"explaining: row {{:,}} of {len(X):,}") as report:
            for done, explanation in enumerate(explain_rows(predictor_of(model.tree_), X), 1):
                if options.explain:
                    added.setdefault("explanation", []).append(str(explanation).replace("\n", "; "))
                if options.changes:
                    added.setdefault("changes", []).append(str(explanation.changes))
                report(done)
    own_columns = [sheet.cells(at) for at in range(len(sheet.names))]
    text = csv_text(with_added(sheet.names, added), [*own_columns, *added.values()])
    for path in options.output:
        write_csv(path, text)
        tell(f"wrote {path}")
    if not options.output:
        if sys.stdout.isatty():  # a terminal would obey any control characters in the cells
            rows = text.removesuffix("\n").split("\n")
            text = "".join(f"{printable(row)}\n" for row in rows)
        sys.stdout.write(text)
