"""ARFF files, workbooks and aligned text, from Python and from the command line."""

import io
import random
import sys
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers.table_files import rows_of, workbook

from id3tree import DataNotice, ID3Classifier, datasets, read_csv

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")

ARFF = r"""% Plants, with 'a stray quote
@RELATION 'my plants'

@attribute bed {1, 2, 3}
@ATTRIBUTE	'height (cm)'	REAL  % of the stem
@attribute "it's" {NA, 'full, hot sun', Shade, shade}
@attribute note string
@attribute sown date "dd/MM/yyyy"
@attribute grows{yes,no}

@data
1,1.234,NA,'a \'b\'',01/02/2024,no
% a comment
2, 7, 'full, hot sun', 2024-01-01, ?, yes % another
3	?	Shade	"50%"	02/02/2024	yes
{2 shade, 3 x, 4 03/02/2024}
1,2,?,?,?,?
"""


def test_arff_names_and_types_are_as_declared():
    assert rows_of(io.StringIO(ARFF)) == [
        ["bed", "height (cm)", "it's", "note", "sown", "grows"],
        ["1", 1.234, "NA", "a 'b'", date(2024, 2, 1), "no"],
        ["2", 7, "full, hot sun", "2024-01-01", None, "yes"],
        ["3", None, "Shade", "50%", date(2024, 2, 2), "yes"],
        ["1", 0, "shade", "x", date(2024, 2, 3), "yes"],
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1,1.234", "4,1.234", "line 12: '4' is not among the values declared for 'bed'"),
        ("1.234", "tall", "line 12: 'tall' is not a number"),
        ("1.234,", "", "line 12: the row does not fit the 6 attributes"),
        ("2024,no", "2024,no,{3}", "line 12: a row's weight"),
        ("01/02/2024", "01/13/2024", "line 12: '01/13/2024' is not a date in the form dd/MM/yyyy"),
        ("{2 shade", "{9 shade", "line 16: the row does not fit"),
        ("note string", "note relational", "line 7: 'note' must be numeric"),
        ("note string", "bed string", "duplicate column names"),
        ("@data", "", "line 12: expected @attribute"),
    ],
)
def test_bad_arff_names_the_line(old, new, message):
    with pytest.raises(ValueError, match=message):
        read_csv(io.StringIO(ARFF.replace(old, new, 1)))


def test_a_workbook_keeps_its_types():
    table = [
        ["day", "at", "clock", "took", "size", "typed", "y"],
        [date(2024, 1, 2), datetime(2024, 1, 2), time(9, 30), timedelta(hours=2), 1.234, "0,5", 1],
        [date(2024, 2, 1), datetime(2024, 1, 2, 3, 4), time(0, 5), timedelta(hours=30), 950, "2", 2],
    ]
    found = rows_of(workbook(data=[["A title"], [], *([None, *row] for row in table)]))
    table[1][5], table[2][5] = 0.5, 2
    assert found == table


@pytest.mark.parametrize(("typed", "number"), [("1709,77", 1709.77), ("1.709,77", 1709.77), ("1,709.77", 1709.77)])
def test_numbers_typed_as_text_beside_stored_ones(typed, number):
    found = rows_of(workbook(data=[["x", "y"], [typed, "a"], [1.234, "b"], [5, "a"]]))
    assert [row[0] for row in found[1:]] == [number, 1.234, 5]


@pytest.mark.filterwarnings("error")
def test_an_open_document_spreadsheet():
    pytest.importorskip("python_calamine")
    rows = [["sky", "y"], ["sun", "a"], ["rain", "b"]]
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    blank = '<table:table-row table:number-rows-repeated="9000"><table:table-cell/></table:table-row>'
    far = f'<table:table-row><table:table-cell table:number-columns-repeated="999"/>{cell}</table:table-row>'

    def saved(table):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
            book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
            book.writestr("content.xml", f'<table:table table:name="data">{table}</table:table>')
        return io.BytesIO(file.getvalue())

    assert rows_of(saved(table + blank)) == rows
    with pytest.raises(ValueError, match="as far as row 9,004 and column 1,000"):
        read_csv(saved(table + blank + far))


def test_sheets_are_chosen_by_name_or_position():
    sheets = {name: [[name, "y"], [1, "a"], [2, "b"]] for name in ("hidden", "first", "second")}
    with pytest.warns(DataNotice, match="read the sheet 'first'.*--sheet.*'second'"):
        assert rows_of(workbook(**sheets))[0][0] == "first"
    for wanted in ("second", "SECOND", 4, "4"):
        assert rows_of(workbook(**sheets), sheet=wanted)[0][0] == "second"
    with pytest.raises(ValueError, match=r"no sheet 'third'.*'second'"):
        read_csv(workbook(**sheets), sheet="third")


def test_a_cell_merged_down_holds_for_each_row():
    rows = [["sky", "y"], ["sun", "a"], [None, "b"], ["rain", "a"]]
    assert [row[0] for row in rows_of(workbook("A2:A3", data=rows))] == ["sky", "sun", "sun", "rain"]


def test_a_workbook_that_cannot_be_read_says_why(monkeypatch):
    with pytest.raises(ValueError, match="not a workbook that can be read"):
        read_csv(io.BytesIO(workbook(data=[[1]]).read(500)))
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ValueError, match=r"pip install .id3tree\[excel\]"):
        read_csv(io.BytesIO(b"PK\x03\x04"))


def weather_as(form):
    rows = rows_of(datasets.path("weather"))
    if form == "workbook":
        return workbook(data=[[{"TRUE": True, "FALSE": False}.get(cell, cell) for cell in row] for row in rows]).read()
    lines = [" ".join(f"{cell:<12}" if form == "aligned" else str(cell) for cell in row) for row in rows]
    if form == "arff":
        types = ["{sunny,overcast,rainy}", "numeric", "integer", "{TRUE,FALSE}", "{yes,no}"]
        lines[:1] = ["@relation w", *(f"@attribute {name} {kind}" for name, kind in zip(rows[0], types)), "@data"]
    if form == "numbered":
        lines[1:] = [f'"{at}" {line}' for at, line in enumerate(lines[1:], 1)]
    return "\n".join(lines).encode("utf-16" if form == "utf-16" else "utf-8")


@pytest.mark.parametrize("form", ["workbook", "arff", "spaces", "aligned", "numbered", "utf-16"])
def test_every_format_serves_every_command(form, cli, monkeypatch):
    Path("table").write_bytes(content := weather_as(form))
    X, y = datasets.load("weather")
    assert ID3Classifier().fit(X, y).to_text() in cli("fit", "table", "-o", "m.json").out
    assert cli("evaluate", "weather", "--test", "table").out == cli("evaluate", "weather", "--test", "weather").out
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(content)))
    assert [row.split(",")[-1] for row in cli("predict", "m.json", "-").out.splitlines()[1:]] == y.tolist()


def test_a_number_is_a_position_where_it_is_no_name():
    text = "1,5,red\n2,6,red\n1,7,blue\n2,5,blue\n"
    assert rows_of(io.StringIO(text), target="1")[:2] == [["column2", "column3", "column1"], [5, "red", 1]]
    assert rows_of(io.StringIO("a,b,1\n" + text), target="1")[0] == ["a", "b", "1"]
    assert rows_of(io.StringIO("a,b,c\n" + text), target=2, ignore=["1"])[0] == ["c", "b"]


@pytest.mark.parametrize("name", ["refused.arff", "workbook.xlsx", "spaces_single.txt", "utf16_bom.txt"])
def test_files_that_were_refused(data, name):
    if name.endswith("xlsx"):
        pytest.importorskip("python_calamine")
    X, y = read_csv(data / "failing" / name)
    assert (len(X), y.name, ID3Classifier().fit(X, y).split_order()) == (4, "grows", ["soil"])


@pytest.mark.parametrize(
    ("name", "cells"), [("sky type", ["Light rain", "Clear sky"]), ("at", ["2024-01-01 10:00", "2024-01-02 11:00"])]
)
def test_one_column_of_new_rows_is_not_cut_at_its_spaces(name, cells, cli):
    ID3Classifier().fit({name: cells}, ["a", "b"]).save("m.json")
    Path("new.csv").write_text("\n".join([name, *cells]))
    assert cli("predict", "m.json", "new.csv").out == f"{name},prediction\n{cells[0]},a\n{cells[1]},b\n"


def test_dates_tell_a_header_from_data():
    assert len(rows_of(io.StringIO("2024-01-01T10:00,a\n2024-01-02T10:00,b\n2024-01-03T10:00,a\n"))) == 4
    assert rows_of(io.StringIO("2024-01-01,2024-01-02,y\n2,3,a\n3,4,b\n"))[0] == ["2024-01-01", "2024-01-02", "y"]


@pytest.mark.slow
def test_a_damaged_arff_file_fits_or_is_refused():
    rng, fitted = random.Random(0), 0
    for _ in range(1500):
        at = rng.randrange(len(ARFF))
        text = ARFF[:at] + rng.choice([*"'\"{},%@\\ \n?/9y", ""]) + ARFF[at + rng.choice([0, 1, 5, 40]) :]
        try:
            X, y = read_csv(io.StringIO(text))
            fitted += len(ID3Classifier().fit(X, y).predict(X)) == len(y)
        except ValueError as error:
            assert type(error) is ValueError, text
    assert fitted > 100
