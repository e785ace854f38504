"""From a file to `(X, y)`: get its cells as text, pick the target, and work out what each column holds."""

import re
from collections.abc import Iterable

import numpy as np

from ..._support.notices import listing
from ..columns import factorize, is_unique_text
from ..frame import Frame, Name
from ..identifiers import counts_rows, names_groups
from ..messages import refusal, report
from ..spelling import may_mean_missing, name_or_position
from ..target import Labels
from .column_types import Conventions
from .opening import File, read_sheet
from .sheet import Hints, Sheet
from .target_column import labels_of, without_unlabelled
from .weights_column import frame_and_weights


def read_csv(
    file: File,
    target: Name | None = None,
    *,
    encoding: str | None = None,
    sep: str | None = None,
    header: bool | None = None,
    sheet: Name | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
    keep_case: bool = False,
    keep_na: bool = False,
) -> tuple[Frame, Labels]:
    """Read a CSV file, an ARFF file, a workbook or C4.5's .names file, from a path or an open file, as `(X, y)`.

    The target is the last column with values, unless named. Rows with no label are set aside. The separator, the
    header, the decimal mark and the order of dates ("dmy", "mdy" or "ymd") are worked out unless given.
    `categorical` names columns to keep as text, or is "all"; `ignore` names columns to leave out.
    """
    conventions = Conventions(decimal, date_order, keep_case, keep_na)
    cells = read_sheet(file, encoding, sep, sheet, Hints(header, [] if target is None else [str(target)]))
    X, y, _ = labelled_frame(cells, target, conventions, categorical, ignore)
    return X, y


def labelled_frame(
    sheet: Sheet,
    target: Name | None,
    conventions: Conventions,
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
    as_numbers: bool = False,
    weights: str | None = None,
) -> tuple[Frame, Labels, Labels | None]:
    """X, y and the column of `weights`. With `as_numbers`, any cell of the target that is not a number is an error."""
    if len(sheet.names) < 2:
        raise refusal("input.one_column", origin=sheet.origin)
    ignored = columns_named(sheet, ignore, "--ignore")
    names = [name for name in sheet.names if name not in ignored and name != weights]
    guessed = target is None
    if target is None:
        target = _last_with_values(sheet, names or sheet.names)
    else:
        (target,) = columns_named(sheet, [target], "--target")
    names = [name for name in names if name != target]
    if not names:
        raise refusal("input.all_ignored")
    if weights == target:
        raise ValueError(f"--weights cannot be the target, {target!r}")
    text = set(names) if categorical == "all" else columns_named(sheet, categorical, "--categorical")

    n_rows = len(sheet.lines)
    sheet = without_unlabelled(sheet, target, conventions)
    X, sample_weight = frame_and_weights(sheet, names, conventions, text, {}, weights)
    if isinstance(first := X.data.get(sheet.names[0]), np.ndarray) and counts_rows(first, n_rows):
        X.row_numbers = sheet.names[0]
    # Leaving out a patient's number does not make the visits independent.
    for name in sorted(ignored.difference([target, weights])):
        cells = factorize([cell.strip() or None for cell in sheet.named(name).split("\0")])
        if names_groups(name, column := cells.renamed(cells.values)):
            X.ignored_groups[name] = column
    y = labels_of(sheet, target, conventions, target in text, as_numbers=as_numbers)
    if guessed and len(y) > 1 and (y == y[0]).all():
        report("input.constant_target", column=target)
    elif guessed and y.dtype.kind not in "if" and is_unique_text(n := len(set(y.tolist())), len(y)):
        report("input.varied_target", column=target, n=n)
    return X, y, sample_weight


def _last_with_values(sheet: Sheet, names: list[str]) -> str:
    """But not the first, which would leave nothing to learn from."""
    for name in reversed(names[1:]):
        if not all(may_mean_missing(cell[0].strip()) for cell in re.finditer("[^\0]+", sheet.named(name))):
            return name
    return names[-1]


def columns_named(sheet: Sheet, names: Iterable[Name], option: str) -> set[str]:
    found = set()
    for name in [names] if isinstance(names, str) else names:
        column = name_or_position(sheet.names, name)
        if column is None:
            raise refusal("input.no_column", column=name, names=listing(sheet.names, 30), option=option)
        found.add(column)
    return found
