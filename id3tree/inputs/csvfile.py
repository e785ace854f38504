"""From a CSV file to typed columns."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from .._support.arrays import Array
from .._support.messages import check_choice, listing, notice
from .columns import MISSING, Coded, Column, factorize
from .frame import Frame, Name
from .identifiers import is_unique_text
from .numerals import Readings, is_no_number, plain_numbers
from .sheet import File, Sheet, read_sheet
from .spelling import categories_of, may_be_gap, narrow, spelled_as, tidy
from .target import Labels, class_array

_LIKE_THOUSANDS = re.compile(r"(?:(?: *-?(?:[1-9]\d{0,2}[.,]\d{3}|\d{0,3}|\?) *)(?:\0|$))*+")


def read_csv(
    file: File,
    target: str | None = None,
    *,
    encoding: str = "utf-8",
    sep: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
    keep_case: bool = False,
) -> tuple[Frame, Labels]:
    """Read a path or an open file as `(X, y)`. The target is the last column unless named.

    The separator, the header and the decimal mark are worked out unless given. Rows with no label are set aside.
    `categorical` names columns to keep as text, or is "all"; `ignore` names columns to leave out.
    """
    sheet = read_sheet(file, encoding, sep, header, known=[] if target is None else [str(target)])
    return labelled_frame(sheet, target, decimal, categorical, ignore, keep_case)


def labelled_frame(
    sheet: Sheet,
    target: str | None,
    decimal: str | None = None,
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
    keep_case: bool = False,
) -> tuple[Frame, Labels]:
    if len(sheet.names) < 2:
        raise ValueError(f"{sheet.origin} has only one column; if it should have more, name the separator with --sep")
    ignored = _columns_named(sheet, ignore, "--ignore")
    names = [name for name in sheet.names if name not in ignored]
    guessed = target is None
    if target is not None:
        (target,) = _columns_named(sheet, [target], "--target")
    elif names:
        target = names[-1]
    if target is None or not (names := [name for name in names if name != target]):
        raise ValueError("--ignore leaves no column to learn from")
    text = set(names) if categorical == "all" else _columns_named(sheet, categorical, "--categorical")

    sheet = without_unlabelled(sheet, target)
    X = typed_frame(sheet, names, decimal, text, keep_case=keep_case)
    y = labels_of(sheet, target, decimal, target in text, keep_case)
    if guessed and y.dtype.kind != "f" and len(y) > 1:
        n_classes = len(set(y.tolist()))
        if n_classes == 1 or is_unique_text(n_classes, len(y)):
            holds = "only one value" if n_classes == 1 else f"{n_classes:,} different values"
            notice(f"took the last column, {target!r}, as the target, but it has {holds} (--target names another)")
    return X, y


def typed_frame(
    sheet: Sheet,
    names: list[str],
    decimal: str | None = None,
    text: Collection[str] = (),
    numeric: Collection[str] = (),
    keep_case: bool = False,
) -> Frame:
    """Some columns of a sheet, each numeric if its cells are, unless it is listed in `text` or `numeric`."""
    check_choice("--decimal", decimal, (None, ".", ","))
    position = {name: at for at, name in enumerate(sheet.names)}
    data: dict[Name, Column] = {}
    spellings: dict[Name, Coded] = {}
    unsure: dict[str, Readings] = {}
    marks = set()  # the decimal marks that some column leaves no doubt about
    for name in names:
        joined = sheet.columns[position[name]]
        if name in text:
            spellings[name] = _tidied(joined)
            continue
        mark = decimal or ("," if "," in joined else ".")
        doubtful = not decimal and mark in joined and _LIKE_THOUSANDS.fullmatch(joined)
        if not doubtful and (numbers := plain_numbers(joined, mark)) is not None:
            data[name] = numbers
            marks.add(mark if mark in joined else None)
        else:
            unsure[name] = Readings.of(_tidied(joined), decimal or ".,")
            marks.add(unsure[name].proven_mark())
    for name, readings in unsure.items():
        mark = _decimal_mark(sheet, name, readings.doubtful_cell(), marks)
        numbers = readings.column(name, mark, sheet.place, required=name in numeric)
        if numbers is None:
            spellings[name] = readings.cells
        else:
            data[name] = numbers
    data |= {name: categories_of(str(name), cells, keep_case) for name, cells in spellings.items()}
    return Frame({name: data[name] for name in names}, len(sheet.lines), spellings)


def _tidied(joined: str) -> Coded:
    cells = factorize(joined.split("\0"))
    return cells.renamed([tidy(cell) for cell in cells.values])


def _decimal_mark(sheet: Sheet, name: str, doubtful: str | None, marks: set[str | None]) -> str:
    if doubtful is None:
        return "."
    if ("." in marks) != ("," in marks):
        return "." if "." in marks else ","
    # Semicolons go with decimal commas, and other separators with points. Any other pairing could be either.
    mark, other, called = (",", ".", "comma") if "," in narrow(doubtful) else (".", ",", "point")
    if (sheet.sep == ";") == (mark == ","):
        return mark
    raise ValueError(
        f"{sheet.origin}: in column {name!r}, the {called} in {doubtful!r} may mark decimals or thousands; "
        f"pass --decimal '{mark}' for decimals or --decimal '{other}' for thousands"
    )


def _columns_named(sheet: Sheet, names: Iterable[str], option: str) -> set[str]:
    found = set()
    for name in [names] if isinstance(names, str) else names:
        if (column := column_named(sheet.names, name)) is None:
            raise ValueError(f"{option}: there is no column {name!r}; the columns are {listing(sheet.names, 30)}")
        found.add(column)
    return found


def column_named(names: list[str], name: object) -> str | None:
    """The column of that name or, failing that, the only one whose name differs from it in case alone."""
    if (wanted := tidy(str(name))) in names:
        return wanted
    alike = [other for other in names if other.casefold() == wanted.casefold()]
    return alike[0] if len(alike) == 1 else None


def columns_for(wanted: Iterable[object], names: list[str]) -> list[str | None]:
    """The column for each wanted name. One that has a wanted name exactly stands for no other."""
    texts, exact = [str(name) for name in wanted], set(names)
    spare = list(exact.difference(texts))
    return [name if name in exact else column_named(spare, name) for name in texts]


def without_unlabelled(sheet: Sheet, target: str) -> Sheet:
    """Done before the columns are typed, so that a row of totals or notes cannot spoil them."""
    cells = _tidied(sheet.columns[sheet.names.index(target)])
    words = [value for value in cells.values if not is_no_number(value)]
    if words and plain_numbers("\0".join(words), ".") is not None:
        labelled = np.array([not may_be_gap(value) for value in cells.values])[cells.codes]
    else:
        labelled = categories_of(target, cells, keep_case=True).codes != MISSING
    rows = labelled.nonzero()[0].tolist()
    if not rows:
        raise ValueError(f"{sheet.origin}: the target column {target!r} is empty; choose another with --target")
    if len(rows) == len(labelled):
        return sheet
    notice(f"set aside {len(labelled) - len(rows):,} of {len(labelled):,} rows that have no label")
    columns = ["\0".join(map(sheet.cells(at).__getitem__, rows)) for at in range(len(sheet.names))]
    return replace(sheet, columns=columns, lines=type(sheet.lines)("q", [sheet.lines[row] for row in rows]))


def labels_of(
    sheet: Sheet, target: str, decimal: str | None, as_text: bool, keep_case: bool, classes: Iterable[object] = ()
) -> Labels:
    """The target column, as numbers if all are. Another spelling of one of the known `classes` is that class."""
    cells = _tidied(sheet.columns[sheet.names.index(target)])
    joined = "\0".join(cells.values)
    as_text = as_text or any(re.match(r"0\d", value) for value in cells.values)  # 007 is a code, and is not 7
    numbers = None if as_text else plain_numbers(joined, decimal or ("," if "," in joined else "."))
    if numbers is None:
        known = [str(label) for label in classes]
        cells = cells.renamed([(not keep_case and spelled_as(value, known)) or value for value in cells.values])
        cells = categories_of(target, cells, keep_case or bool(known))
        values: Array = class_array(cells.values)
    else:
        values = numbers.astype(np.int64) if (np.abs(numbers) < 2**53).all() and not (numbers % 1).any() else numbers
    labels = values[cells.codes].view(Labels)
    labels.name = target
    return labels
