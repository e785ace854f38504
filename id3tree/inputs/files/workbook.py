"""Excel and OpenDocument workbooks, through python-calamine."""

import io
import re
from typing import Any

from ..._support.notices import listing
from ..._support.numbers import number_text
from ..limits import check_size
from ..messages import refusal, report
from ..numerals import to_number
from ..spelling import name_or_position
from .layout import find_table
from .sheet import Hints, Sheet

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # of .xlsx, .xlsb and .ods; of .xls
_FEW_CELLS = 500_000  # so many take little memory, however empty they are
_OPEN_DOCUMENT = b"opendocument.spreadsheet"  # in the first entry of an .ods file, which is never compressed


def read_workbook(content: bytes, origin: str, wanted: str | int | None, hints: Hints) -> Sheet:
    try:
        import python_calamine
    except ImportError:
        raise refusal("input.no_excel", origin=origin) from None
    _check_extent(content, "content.xml", origin)  # an .ods file is loaded whole
    try:
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        title, rows = _chosen_rows(book, content, origin, wanted)
    except python_calamine.CalamineError as error:
        raise refusal("input.bad_workbook", origin=origin, error=str(error)) from None
    lines = ((number, [*map(_text, row)]) for number, row in enumerate(rows, 1))
    sheet, positions = find_table(lines, origin, ",", hints)
    sheet.title = title
    sheet.line_word = "row"
    for name, at in zip(sheet.names, positions):
        _settle_decimal_mark(sheet, name, [rows[number - 1][at] for number in sheet.lines])
    return sheet


def _settle_decimal_mark(sheet: Sheet, name: str, cells: list[Any]) -> None:
    """Stored numbers have no decimal mark of their own, so they take that of any numbers typed beside them as text."""
    if float not in map(type, cells):
        return
    typed = [cell.strip() for cell in cells if type(cell) is str and "," in cell]
    if not typed:
        sheet.declared[name] = "some numbers"
    elif any(to_number(cell, ".") is None and to_number(cell, ",") is not None for cell in typed):
        texts = (_text(cell).replace(".", ",") if type(cell) is float else _text(cell) for cell in cells)
        sheet.columns[sheet.names.index(name)] = "\0".join(texts)


def _chosen_rows(book: Any, content: bytes, origin: str, wanted: str | int | None) -> tuple[str, list[Any]]:
    """The name and rows of the sheet that is asked for, or else of the first visible one with a table."""
    sheets = book.sheet_names
    if wanted is None:
        names = [sheet.name for sheet in book.sheets_metadata if str(sheet.visible).endswith(".Visible")]
    elif name := name_or_position(sheets, wanted):
        names = [name]
    else:
        raise refusal("input.no_sheet", origin=origin, sheet=wanted, names=listing(sheets), sheets=sheets)
    has_merges = _OPEN_DOCUMENT not in content[:100]  # the library cannot tell which cells those have merged
    for name in names:
        _check_extent(content, f"xl/worksheets/sheet{sheets.index(name) + 1}.xml", origin)
        sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        if len(names) == 1 or min(sheet.height, sheet.width) > 1:
            if others := [other for other in names if other != name]:
                report("input.chose_sheet", origin=origin, sheet=name, names=listing(others), sheets=sheets)
            return name, _rows(sheet, has_merges)
    raise refusal("input.no_table", origin=origin)


def _check_extent(content: bytes, part: str, origin: str) -> None:
    """The library holds every cell up to the last that is filled, so one stray cell could take gigabytes."""
    import zipfile

    try:
        xml = zipfile.ZipFile(io.BytesIO(content)).read(part)
    except (zipfile.BadZipFile, KeyError):
        return  # the workbook is in another format
    n_filled, height, width = _open_document_extent(xml) if part == "content.xml" else _excel_extent(xml)
    if height * width > max(_FEW_CELLS, 100 * n_filled):
        raise refusal("input.stray_cell", origin=origin, n=height, width=width)


def _excel_extent(xml: bytes) -> tuple[int, int, int]:
    """The number of filled cells, and the last row and column that have one. Cells are named A1, B1 and so on."""
    filled = re.findall(rb'<c r="([A-Z]+)(\d+)"[^/>]*>', xml) or [(b"A", b"1")]
    last = max({letters for letters, _ in filled}, key=lambda letters: (len(letters), letters))
    width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last)))
    return len(filled), int(filled[-1][1]), width


def _open_document_extent(xml: bytes) -> tuple[int, int, int]:
    """The same, where rows and cells have no names, and each says how often it is repeated."""
    n_filled = height = width = row = column = 0
    for tag, settings in re.findall(rb"<table:table(-row|-cell| )([^>]*)", xml):
        repeated = re.search(rb'repeated="(\d+)', settings)
        times = int(repeated[1]) if repeated else 1
        if tag == b"-cell":
            column += times
        elif tag == b"-row":
            row += times
            column = 0
        else:  # a new sheet
            row = 0
            column = 0
        if b"value-type" in settings:
            n_filled += 1
            height = max(height, row)
            width = max(width, column)
    return n_filled, height, width


def _rows(sheet: Any, has_merges: bool) -> list[list[Any]]:
    """From cell A1. A cell that is merged down over several rows holds for each of them."""
    check_size(sheet.total_height, sheet.total_width)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if has_merges else ():
        if left == right and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _text(value: Any) -> str:
    """As a CSV file would hold it, with every digit, and with dates in ISO 8601."""
    if isinstance(value, str):
        return value.replace("\0", "")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return number_text(value)
    return str(value).removesuffix(" 00:00:00")
