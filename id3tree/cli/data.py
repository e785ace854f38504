"""The DATA argument: tables read for training or for prediction, and predictions written back."""

import csv
import io
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from argparse import _ArgumentGroup as ArgumentGroup
from collections.abc import Collection, Iterable, Sequence

from .. import datasets
from .._support.messages import listing
from ..inputs import files
from ..inputs.columns import to_column
from ..inputs.files.sheet import Hints, Sheet
from ..inputs.frame import Frame
from ..inputs.numerals import is_numeral
from ..inputs.spelling import column_named, columns_for
from ..inputs.target import Labels
from ..inputs.times import DATE_ORDERS
from ..predict import predictor_of
from ..tree import Tree

_DATA = f"a CSV, ARFF or Excel file, - for standard input, or a bundled table: {', '.join(datasets.CREDITS)}"


def add_data(command: ArgumentParser) -> ArgumentGroup:
    command.add_argument("data", metavar="DATA", help=_DATA)
    add = (group := command.add_argument_group("reading the table")).add_argument
    add("--encoding", metavar="NAME", help="such as cp1252 or gbk (default: UTF-8, or UTF-16 if the file is marked so)")
    add("--sep", metavar="CHAR", help="the separator, or tab, or space")
    add("--sheet", metavar="NAME", help="of a workbook, by name or from 1 (default: the first with a table)")
    add("--decimal", metavar="CHAR", help="the decimal mark: . or ,")
    add("--date-order", choices=DATE_ORDERS, help="of day, month and year in dates such as 01/02/2024")
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add("--no-header", dest="header", action="store_false", default=None, help="the first row is data")
    command.set_defaults(keep_case=False, keep_na=False)
    return group


def add_training_data(command: ArgumentParser) -> None:
    add = add_data(command).add_argument
    add("--target", metavar="COL", help="the column to predict, by name or from 1 (default: the last)")
    add("--categorical", action="append", default=[], metavar="COLS", help="treat as categories: a,b or all")
    add("--ignore", action="append", default=[], metavar="COLS", help="leave out: a,b")
    add("--identifiers", choices=["drop", "keep"], default="drop", help="columns that only name rows (default: drop)")
    add("--keep-case", action="store_true", help="keep Yes and yes apart")
    add("--keep-na", action="store_true", help="read NA among text as a category, not as missing")


def is_bundled(name: str) -> bool:
    """A file wins over a bundled table of the same name."""
    return name in datasets.CREDITS and not os.path.isfile(name)


def open_sheet(name: str, options: Namespace, known: Collection[str] = (), categories: Collection[str] = ()) -> Sheet:
    if is_bundled(name):
        return files.read_sheet(datasets.path(name))
    if name != "-" and not os.path.exists(name):
        raise ValueError(f"there is no file {name!r}, and the bundled tables are {listing(datasets.CREDITS)}")
    file = sys.stdin.buffer if name == "-" else name
    return files.read_sheet(
        file, options.encoding, options.sep, options.sheet, Hints(options.header, known, categories)
    )


def _conventions(options: Namespace) -> files.Conventions:
    return files.Conventions(options.decimal, options.date_order, options.keep_case, options.keep_na)


def open_for_tree(name: str, options: Namespace, tree: Tree) -> Sheet:
    """A few rows say little about whether the first is a header, but the tree knows its names and its categories."""
    categories = {str(value).casefold() for feature in tree.features for value in feature.categories or ()}
    names = [str(feature.name) for feature in tree.features]
    telling = [name for name in names if name.casefold() not in categories and not is_numeral(name)]
    words = {value for value in categories - {name.casefold() for name in names} if not is_numeral(value)}
    return open_sheet(name, options, telling, words)


def training_data(options: Namespace) -> tuple[Frame, Labels]:
    """Also turns `options.categorical` into the list of the features that it names."""
    sheet = open_sheet(options.data, options, [options.target] if options.target else [])
    text, ignored = (_names(sheet, given) for given in (options.categorical, options.ignore))
    everything = text == ["all"] and "all" not in sheet.names
    X, y = files.labelled_frame(sheet, options.target, _conventions(options), "all" if everything else text, ignored)
    named = set() if everything else files.columns_named(sheet, text, "--categorical")
    options.categorical = [name for name in X.columns if name in named]
    return X, y


def labelled_like(
    name: str, options: Namespace, tree: Tree, y: Labels, every_feature: bool = False
) -> tuple[Frame, Labels]:
    """A second labelled file, read as the training file was. `y` is that file's labels, and `tree` was grown on it."""
    sheet = open_for_tree(name, options, tree)
    target = column_named(sheet.names, tree.target_name) or (None if sheet.has_header else sheet.names[-1])
    if target is None:
        raise ValueError(f"{sheet.origin} lacks the target column {tree.target_name!r}")
    sheet = files.without_unlabelled(sheet, target, _conventions(options))
    labels = files.labels_of(sheet, target, _conventions(options), y.dtype.kind == "U", tree.classes.tolist())
    return new_rows(sheet, tree, options, every_feature), labels


def _names(sheet: Sheet, given: list[str]) -> list[str]:
    return [name for item in given for name in ([item] if item in sheet.names else item.split(","))]


def new_rows(sheet: Sheet, tree: Tree, options: Namespace, every_feature: bool = False) -> Frame:
    """The columns that the tree needs, under the tree's names, each read as the type that it had in training.

    With `every_feature`, also any other features that the file has, for trees that are yet to be grown.
    """
    features, names = tree.features, sheet.names
    matched = columns_for([*(feature.name for feature in features), tree.target_name], names)[:-1]
    if not sheet.has_header or not (tree.named or any(matched)):
        matched = _by_position(sheet, tree)
    used = predictor_of(tree).router.used
    if absent := [features[at].name for at in used if matched[at] is None]:
        hint = "" if any(matched) else " (--no-header matches columns by position)"
        raise ValueError(f"the tree needs columns that {sheet.origin} lacks: {listing(absent)}{hint}")
    if every_feature:
        used = [at for at, feature in enumerate(features) if matched[at] is not None and not feature.identifier]
    rows = files.frame_for(sheet, {str(matched[at]): features[at] for at in used}, _conventions(options))
    for feature, name in zip(features, matched):
        if every_feature and feature.identifier and name:  # a worked solution may number the rows by it
            rows.data[feature.name] = to_column([cell.strip() for cell in sheet.cells(names.index(name))])
    return rows


def _by_position(sheet: Sheet, tree: Tree) -> list[str | None]:
    names, wanted = sheet.names, [str(feature.name) for feature in tree.features]
    if len(names) == len(wanted):
        return list(names)
    if {*wanted, tree.target_name} <= set(names):  # laid out like the training file, which had no header either
        return list(wanted)
    labels = {str(label) for label in tree.classes.tolist()} | {"", "?"}
    if len(names) == len(wanted) + 1 and {cell.strip() for cell in sheet.cells(-1)} <= labels:
        return list(names[:-1])
    raise ValueError(
        f"{sheet.origin} has {len(names)} columns, but the model has {len(wanted)}: add a header that names them"
    )


def csv_text(names: Sequence[str], columns: Iterable[Sequence[str]]) -> str:
    header, cells = _inert(names), [_inert(column) for column in columns]
    # Some Python versions leave a carriage return unquoted, and readers take it for the end of the row.
    has_return = any("\r" in "".join(texts) for texts in (header, *cells))
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL if has_return else csv.QUOTE_MINIMAL)
    writer.writerow(header)
    writer.writerows(zip(*cells))
    return out.getvalue()


# Starts like a formula, and is neither a lone sign nor a plain number.
_FORMULA = re.compile(r"(?<=\0)(?:[\t\r]|\s*[=@]|\s*[+-](?!\d*\.?\d*\s*(?:\0|\Z)))")


def _inert(cells: Sequence[str]) -> Sequence[str]:
    """An apostrophe before any cell that a spreadsheet would run as a formula."""
    if not _FORMULA.search("\0" + "\0".join(cells)):
        return cells
    return [f"'{cell}" if _FORMULA.match("\0" + cell, 1) and not is_numeral(cell.strip()) else cell for cell in cells]
