"""The tables that a command reads: for training, or to go with a tree that has been trained."""

import os
import sys
from argparse import ArgumentParser, Namespace
from argparse import _ArgumentGroup as ArgumentGroup
from collections.abc import Collection
from typing import Any, NamedTuple

from .. import datasets
from .._support.notices import listing, notice
from ..inputs import files
from ..inputs.columns import Column
from ..inputs.conversion import to_column
from ..inputs.files.sheet import Hints, Sheet
from ..inputs.frame import Frame
from ..inputs.numerals import is_numeral
from ..inputs.spelling import column_named, columns_for
from ..inputs.target import Labels
from ..inputs.times import DATE_ORDERS
from ..inputs.weights import weights_name
from ..predict import predictor_of
from ..tree import Tree


class Labelled(NamedTuple):
    """Rows to train or test on, in the form that `test=` and `validation=` take."""

    X: Frame
    y: Any  # the `Labels`; None only for a saved model's new rows, which need have none
    weights: Labels | None


def add_data(command: ArgumentParser) -> ArgumentGroup:
    kinds = "a CSV, Excel, ARFF or C4.5 .names file, - for standard input, or a bundled table"
    command.add_argument("data", metavar="DATA", help=f"{kinds}: {', '.join(datasets.CREDITS)}")
    group = command.add_argument_group("reading the table")
    add = group.add_argument
    add("--encoding", metavar="NAME", help="such as cp1252 or gbk (default: UTF-8, or UTF-16 if the file is marked so)")
    add("--sep", metavar="CHAR", help="the separator, or tab, or space")
    add("--sheet", metavar="NAME", help="of a workbook, by name or from 1 (default: the first with a table)")
    add("--decimal", metavar="CHAR", help="the decimal mark: . or ,")
    add("--date-order", choices=DATE_ORDERS, help="of day, month and year in dates such as 01/02/2024")
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add("--no-header", dest="header", action="store_false", default=None, help="the first row is data")
    command.set_defaults(keep_case=False, keep_na=False, regression=None)
    return group


def add_training_data(command: ArgumentParser) -> None:
    command.add_argument("--target", metavar="COL", help="the column to predict, by name or from 1 (default: the last)")
    command.add_argument("--ignore", action="append", default=[], metavar="COLS", help="columns to leave out: a,b")
    add = add_data(command).add_argument
    add("--categorical", action="append", default=[], metavar="COLS", help="treat as categories: a,b or all")
    add("--identifiers", choices=["drop", "keep"], default="drop", help="columns that only name rows (default: drop)")
    add("--keep-case", action="store_true", help="keep Yes and yes apart")
    add("--keep-na", action="store_true", help="read NA among text as a category, not as missing")

    add = command.add_argument_group("weights and groups", "These columns are not features.").add_argument
    add("--weights", metavar="COL", help="each row's weight, as in a survey, or the number of rows that it stands for")
    add("--group-by", action="append", metavar="COLS", help="which rows belong together, as a patient's visits do")
    command.set_defaults(order_by=None)


def is_bundled(name: str) -> bool:
    """A file wins over a bundled table of the same name."""
    return name in datasets.CREDITS and not os.path.isfile(name)


def is_saved_model(name: str) -> bool:
    return name.lower().endswith(".json")


def open_sheet(name: str, options: Namespace, known: Collection[str] = (), categories: Collection[str] = ()) -> Sheet:
    if is_bundled(name):
        return files.read_sheet(datasets.path(name))
    if name != "-" and not os.path.exists(name):
        raise ValueError(f"there is no file {name!r}, and the bundled tables are {', '.join(datasets.CREDITS)}")
    file = sys.stdin.buffer if name == "-" else name
    hints = Hints(options.header, known, categories)
    return files.read_sheet(file, options.encoding, options.sep, options.sheet, hints)


def _conventions(options: Namespace) -> files.Conventions:
    return files.Conventions(options.decimal, options.date_order, options.keep_case, options.keep_na)


def open_for_tree(name: str, options: Namespace, tree: Tree) -> Sheet:
    """A few rows say little about whether the first is a header, but the tree knows its names and its categories."""
    categories = {str(value).casefold() for feature in tree.features for value in feature.categories or ()}
    names = [str(feature.name) for feature in tree.features]
    # Only a word that is a name or a category, and not both, tells a header from a row of data.
    only_names = [name for name in names if name.casefold() not in categories and not is_numeral(name)]
    folded_names = {name.casefold() for name in names}
    only_categories = {value for value in categories - folded_names if not is_numeral(value)}
    return open_sheet(name, options, only_names, only_categories)


def training_data(options: Namespace) -> Labelled:
    """Also update the options that name columns, now that the columns are known."""
    sheet = open_sheet(options.data, options, [options.target] if options.target else [])
    conventions = _conventions(options)
    everything = _names(sheet, options.categorical) == ["all"] and "all" not in sheet.names
    text = [] if everything else _columns(sheet, options.categorical, "--categorical")
    group_by = _columns(sheet, options.group_by, "--group-by")
    order_by = _columns(sheet, options.order_by, "--order-by")
    X, y, weights = files.labelled_frame(
        sheet,
        options.target,
        conventions,
        categorical="all" if everything else [*text, *group_by],  # a group's name need not be a sound number or date
        ignore=_names(sheet, options.ignore),
        as_numbers=bool(options.regression),
        weights=_weights_column(sheet, options),
    )
    options.categorical = [name for name in X.columns if name in text]
    options.weights = weights_name(weights)

    def as_table(names: list[str], flag: str, text: list[str]) -> Frame | None:
        """These columns go to the learner as tables of their own, since X may leave them out."""
        if not names:
            return None
        if y.name in names:
            raise ValueError(f"{flag} cannot be the target, {y.name!r}")
        labelled = files.without_unlabelled(sheet, str(y.name), conventions)
        return files.typed_frame(labelled, names, conventions, text, {})

    options.group_by = as_table(group_by, "--group-by", text=group_by)
    options.order_by = as_table(order_by, "--order-by", text=[])
    return Labelled(X, y, weights)


def _weights_column(sheet: Sheet, options: Namespace) -> str | None:
    return None if options.weights is None else files.columns_named(sheet, [options.weights], "--weights").pop()


def labelled_like(
    name: str, options: Namespace, tree: Tree, every_feature: bool = False, needs_labels: bool = False
) -> Labelled:
    """A second file, read as the tree's training file was. A saved model's may have no labels, and y is then None."""
    sheet = open_for_tree(name, options, tree)
    weights = _weights_like(sheet, options, tree)
    conventions = _conventions(options)
    classes = tree.classes.tolist()
    target = column_named(sheet.names, options.target) if options.target else None
    target = target or column_named(sheet.names, tree.target_name)
    others = [name for name in sheet.names if name != weights]
    if target is None and not sheet.has_header and len(others) > len(tree.features):
        target = others[-1]
    if target is None or not "".join(sheet.cells(sheet.names.index(target))).strip("? "):
        problem = f"{sheet.origin} has no labels in a target column {tree.target_name!r}"
        if needs_labels or not is_saved_model(options.data):
            raise ValueError(problem)
        notice(f"{problem}, so only the shares are compared")
        X, sample_weight = _weighted_rows(sheet, tree, options, weights)
        return Labelled(X, None, sample_weight)
    sheet = files.without_unlabelled(sheet, target, conventions)
    as_text = str in map(type, classes)
    labels = files.labels_of(sheet, target, conventions, as_text, classes, as_numbers=tree.is_regression)
    X, sample_weight = _weighted_rows(sheet, tree, options, weights, every_feature)
    group_name = tree.sampling.group_name
    if group_name is not None and (groups := column_named(sheet.names, str(group_name))):
        X.data[group_name] = _as_typed(sheet, groups)  # to see whether the training rows had the same groups
    return Labelled(X, labels, sample_weight)


def _weights_like(sheet: Sheet, options: Namespace, tree: Tree) -> str | None:
    """A second file is weighted by the training file's column, if it has that. A saved model remembers its name."""
    is_saved = is_saved_model(options.data)
    if is_saved and options.weights is not None:
        return _weights_column(sheet, options)
    name = tree.sampling.weights_name if is_saved else options.weights
    if name is None:
        return None
    found = column_named(sheet.names, name)
    if found is None:
        notice(f"the training rows were weighted by {name!r}, but {sheet.origin} lacks it, so its rows count equally")
    elif is_saved:
        notice(f"weighted the rows of {sheet.origin} by {found!r}, as the training rows were")
    return found


def _columns(sheet: Sheet, given: list[str] | None, flag: str) -> list[str]:
    """As the sheet spells them, and in the order given."""
    return list(dict.fromkeys(files.columns_named(sheet, [name], flag).pop() for name in _names(sheet, given or [])))


def _names(sheet: Sheet, given: list[str]) -> list[str]:
    """The columns in a repeatable option. Commas separate them, unless the whole text is a column's name."""
    names = []
    for item in given:
        names += [item] if item in sheet.names else item.split(",")
    return names


def new_rows(sheet: Sheet, tree: Tree, options: Namespace) -> Frame:
    """The columns that the tree needs, under the tree's names, each read as the type that it had in training."""
    return _weighted_rows(sheet, tree, options, weights=None)[0]


def _weighted_rows(
    sheet: Sheet, tree: Tree, options: Namespace, weights: str | None, every_feature: bool = False
) -> tuple[Frame, Labels | None]:
    """The `new_rows`, and their column of `weights`.

    With `every_feature`, also any other features that the file has, for trees that are yet to be grown.
    """
    features = tree.features
    names = sheet.names
    # The target is matched too, so that no feature claims its column.
    *matched, _ = columns_for([*(feature.name for feature in features), tree.target_name], names)
    if not sheet.has_header or not (tree.named or any(matched)):
        matched = _by_position(sheet, tree)
    used = predictor_of(tree).router.used
    if absent := [features[at].name for at in used if matched[at] is None]:
        hint = "" if any(matched) else " (--no-header matches columns by position)"
        raise ValueError(f"the tree needs columns that {sheet.origin} lacks: {listing(absent)}{hint}")
    if every_feature:
        used = [at for at, feature in enumerate(features) if matched[at] is not None and not feature.identifier]
    # The tree's own categories decide which spellings are alike, so nothing is merged here.
    as_typed = files.Conventions(options.decimal, options.date_order, keep_case=True, keep_na=True)
    wanted = {str(matched[at]): features[at] for at in used}
    rows, sample_weight = files.frame_and_weights(sheet, list(wanted), as_typed, (), wanted, weights)
    for feature, name in zip(features, matched):
        if every_feature and feature.identifier and name:  # a worked solution may number the rows by it
            rows.data[feature.name] = _as_typed(sheet, name)
    return rows, sample_weight


def _as_typed(sheet: Sheet, name: str) -> Column:
    return to_column([cell.strip() for cell in sheet.cells(sheet.names.index(name))])


def _by_position(sheet: Sheet, tree: Tree) -> list[str | None]:
    """The sheet's column for each of the tree's features, when there are no names to go by."""
    names = sheet.names
    wanted = [str(feature.name) for feature in tree.features]
    if len(names) == len(wanted):
        return list(names)
    if {*wanted, tree.target_name} <= set(names):  # laid out like the training file, which had no header either
        return list(wanted)
    labels = {str(label) for label in tree.classes.tolist()} | {"", "?"}
    if len(names) == len(wanted) + 1 and (tree.is_regression or {cell.strip() for cell in sheet.cells(-1)} <= labels):
        return list(names[:-1])
    raise ValueError(
        f"{sheet.origin} has {len(names)} columns, but the model has {len(wanted)}: add a header that names them"
    )
