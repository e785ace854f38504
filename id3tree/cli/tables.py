"""The DATA argument: tables read for training or for prediction, and predictions written back."""

import csv
import io
import math
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from argparse import _ArgumentGroup as ArgumentGroup
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from .. import datasets
from .._support.messages import listing, notice
from ..inputs.columns import Coded
from ..inputs.csvfile import column_named, columns_for, labelled_frame, typed_frame
from ..inputs.features import Feature
from ..inputs.frame import Frame
from ..inputs.matching import reader
from ..inputs.numerals import is_numeral
from ..inputs.sheet import Sheet, read_sheet
from ..inputs.spelling import may_be_gap
from ..inputs.target import Labels
from ..predict.predictor import predictor_of
from ..tree import Tree

_DATA = f"a CSV file, - for standard input, or a bundled table: {', '.join(datasets.CREDITS)}"


def add_data(command: ArgumentParser) -> ArgumentGroup:
    command.add_argument("data", metavar="DATA", help=_DATA)
    add = (group := command.add_argument_group("reading the table")).add_argument
    add("--encoding", default="utf-8", metavar="NAME", help="such as cp1252 or gbk (default: utf-8)")
    add("--sep", metavar="CHAR", help="the separator, or tab")
    add("--decimal", metavar="CHAR", help="the decimal mark: . or ,")
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add("--no-header", dest="header", action="store_false", default=None, help="the first row is data")
    return group


def add_training_data(command: ArgumentParser) -> None:
    add = add_data(command).add_argument
    add("--target", metavar="COL", help="the column to predict (default: the last)")
    add("--categorical", action="append", default=[], metavar="COLS", help="treat as categories: a,b or all")
    add("--ignore", action="append", default=[], metavar="COLS", help="leave out: a,b")
    add("--identifiers", choices=["drop", "keep"], default="drop", help="columns that only name rows (default: drop)")
    add("--keep-case", action="store_true", help="keep Yes and yes apart")


def is_bundled(name: str) -> bool:
    """A file wins over a bundled table of the same name."""
    return name in datasets.CREDITS and not os.path.isfile(name)


def open_sheet(name: str, options: Namespace, known: Collection[str] = (), categories: Collection[str] = ()) -> Sheet:
    if is_bundled(name):
        return read_sheet(datasets.path(name))
    if name != "-" and not os.path.exists(name):
        raise ValueError(f"there is no file {name!r}, and the bundled tables are {listing(datasets.CREDITS)}")
    file = sys.stdin.buffer if name == "-" else name
    return read_sheet(file, options.encoding, options.sep, options.header, known, categories)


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
    X, y = labelled_frame(
        sheet, options.target, options.decimal, "all" if everything else text, ignored, options.keep_case
    )
    options.categorical = [name for name in X.columns if name in {column_named(sheet.names, n) for n in text}]
    return X, y


def _names(sheet: Sheet, given: list[str]) -> list[str]:
    return [name for item in given for name in ([item] if item in sheet.names else item.split(","))]


def new_rows(sheet: Sheet, tree: Tree, decimal: str | None) -> Frame:
    """The columns that the tree needs, under the tree's names, each read as the type that it had in training."""
    features, names = tree.features, sheet.names
    matched = columns_for([*(feature.name for feature in features), tree.target], names)[:-1]
    if not sheet.has_header or not (tree.named or any(matched)):
        matched = _by_position(sheet, tree)
    used = predictor_of(tree).router.used
    if absent := [features[at].name for at in used if matched[at] is None]:
        hint = "" if any(matched) else " (--no-header matches columns by position)"
        raise ValueError(f"the tree needs columns that {sheet.origin} lacks: {listing(absent)}{hint}")
    source = {features[at].name: str(matched[at]) for at in used}
    text = [str(matched[at]) for at in used if features[at].categories is not None]
    frame = typed_frame(sheet, list(source.values()), decimal, text, numeric=list(source.values()), keep_case=True)
    spellings = {name: frame.spellings[column] for name, column in source.items() if column in frame.spellings}
    for at in used:
        if features[at].name in spellings:
            _note_unseen(features[at], spellings[features[at].name])
    return Frame({name: frame.data[column] for name, column in source.items()}, frame.n_rows, spellings)


def _note_unseen(feature: Feature, cells: Coded) -> None:
    """A column that is written another way than in training would otherwise give poor predictions unremarked."""
    read = reader(feature, typed=True)
    unseen = [at for at, cell in enumerate(cells.values) if math.isnan(read(cell)) and not may_be_gap(cell)]
    if unseen:
        rows, values = np.isin(cells.codes, unseen).sum(), listing([cells.values[at] for at in unseen], 3)
        notice(
            f"column {feature.name!r}: {rows:,} of {len(cells):,} rows hold a value never seen in training ({values}), "
            "which takes the heaviest branch"
        )


def _by_position(sheet: Sheet, tree: Tree) -> list[str | None]:
    names, wanted = sheet.names, [str(feature.name) for feature in tree.features]
    if len(names) == len(wanted):
        return list(names)
    if {*wanted, tree.target} <= set(names):  # laid out like the training file, which had no header either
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
