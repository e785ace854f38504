"""From a file to a table and its labels."""

from collections.abc import Iterable

from ..._support.messages import listing, notice
from ..frame import Frame
from ..identifiers import is_unique_text
from ..names import Name, name_or_position
from ..target import Labels
from .cells import Conventions, labels_of, typed_frame, without_unlabelled
from .layout import Hints
from .opening import File, read_sheet
from .sheet import Sheet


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
    """Read a CSV file, an ARFF file or a workbook, from a path or an open file, as `(X, y)`.

    The target is the last column unless named. Rows with no label are set aside. The separator, the header, the decimal
    mark and the order of dates ("dmy", "mdy" or "ymd") are worked out unless given.
    `categorical` names columns to keep as text, or is "all"; `ignore` names columns to leave out.
    """
    conventions = Conventions(decimal, date_order, keep_case, keep_na)
    cells = read_sheet(file, encoding, sep, sheet, Hints(header, [] if target is None else [str(target)]))
    return labelled_frame(cells, target, conventions, categorical, ignore)


def labelled_frame(
    sheet: Sheet,
    target: Name | None,
    conventions: Conventions,
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
) -> tuple[Frame, Labels]:
    if len(sheet.names) < 2:
        raise ValueError(f"{sheet.origin} has only one column; if it should have more, name the separator with --sep")
    ignored = columns_named(sheet, ignore, "--ignore")
    names = [name for name in sheet.names if name not in ignored]
    guessed = target is None
    if target is not None:
        (target,) = columns_named(sheet, [target], "--target")
    elif names:
        target = names[-1]
    if target is None or not (names := [name for name in names if name != target]):
        raise ValueError("--ignore leaves no column to learn from")
    text = set(names) if categorical == "all" else columns_named(sheet, categorical, "--categorical")

    sheet = without_unlabelled(sheet, target, conventions)
    X = typed_frame(sheet, names, conventions, text)
    y = labels_of(sheet, target, conventions, target in text)
    if guessed and y.dtype.kind != "f" and len(y) > 1:
        n_classes = len(set(y.tolist()))
        if n_classes == 1 or is_unique_text(n_classes, len(y)):
            holds = "only one value" if n_classes == 1 else f"{n_classes:,} different values"
            notice(f"took the last column, {target!r}, as the target, but it has {holds} (--target names another)")
    return X, y


def columns_named(sheet: Sheet, names: Iterable[Name], option: str) -> set[str]:
    found = set()
    for name in [names] if isinstance(names, str) else names:
        if (column := name_or_position(sheet.names, name)) is None:
            raise ValueError(f"{option}: there is no column {name!r}; the columns are {listing(sheet.names, 30)}")
        found.add(column)
    return found
