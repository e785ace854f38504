"""Write a workbook, and read any file back as plain rows."""

import io

import pytest

from id3tree import read_csv


def rows_of(file, **options):
    X, y = read_csv(file, **options)
    return [[*X.columns, y.name], *([*row.values(), label] for row, label in zip(X, y.tolist()))]


def workbook(merge=None, **sheets):
    pytest.importorskip("python_calamine")
    book = pytest.importorskip("openpyxl").Workbook()  # its first sheet stays empty
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())
