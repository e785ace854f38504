"""Files that could be misread in silence. Each is read as its author meant, or refused with the cause."""

import csv
import io
import random
import tracemalloc
from datetime import date, time
from pathlib import Path

import pytest
from helpers.table_files import rows_of, workbook

from id3tree import DataNotice, ID3Classifier, read_csv
from id3tree.inputs.files import Conventions, labelled_frame, read_sheet

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


def read(text, **options):
    return rows_of(io.StringIO(text), **options)[1:]


def column(cells, sep="\t", **options):
    text = f"x{sep}y\n" + "".join(f"{cell}{sep}{'ab'[at % 2]}\n" for at, cell in enumerate(cells))
    return [row[0] for row in read(text, **options)]


SALES = "region,spend,churned\n" + "".join(f"{'NS'[n % 2]},{10 * n},{int(n > 6)}\n" for n in range(1, 11))


@pytest.mark.parametrize(
    "foot",
    ["Total,550,4", "Grand Total:,$550,4", "合计,550,4", "Yhteensä,550,4", ",550,4", "Average,55,0.4", "Sum,550,"],
)
def test_a_row_of_totals_is_set_aside(foot):
    with pytest.warns(DataNotice, match="line 12, which sums up"):
        assert read(SALES + foot) == read(SALES)


def test_subtotals_and_a_mean_under_the_total():
    lines = SALES.splitlines()
    text = "\n".join([*lines[:6], "N Total,150,0", *lines[6:], "Subtotal,400,4", "Total,550,4", "Mean,55,0.4"])
    assert read(text) == read(SALES)


@pytest.mark.parametrize("last", ["E,550,1", "N,550,4", "Average,20,1"])
def test_a_last_row_that_is_data_stays(last):
    assert len(read(SALES + last)) == 11
    assert len(read("cost, damage, y\n9, Total, 1\n2, Partial, 0\n11, Total, 1")) == 3
    assert len(read("a,b\n" + "1,-1\n-1,1\n" * 4 + "0,0")) == 9


PRODUCTS = "product,price,sold\nMint,3,no\nFresh,2,no\nCare Total,5,yes\nMint,3,no\nCare Total,3,yes\n"


def test_a_name_alone_makes_no_total():
    assert len(read(PRODUCTS)) == 5
    assert read(PRODUCTS + "Total,16,") == read(PRODUCTS + "Total,16,all") == read(PRODUCTS)
    subtotals = PRODUCTS.replace("yes\nMint", "yes\nSubtotal,10,\nMint") + "Subtotal,6,all\nTotal,16,all"
    assert read(subtotals) == read(PRODUCTS)
    with pytest.warns(DataNotice, match="line 7: kept the row called 'Total'"):
        assert read(PRODUCTS + "Total,9,yes")[-1] == ["Total", 9, "yes"]


def test_totals_are_found_wherever_they_stand():
    header, *lines = SALES.splitlines()
    lines += ["N Total,300,2", "S Total,250,2", 'Grand total,"$550",4', "Average,55,0.4"]
    for seed in range(10):
        random.Random(seed).shuffle(lines)
        assert sorted(read("\n".join([header, *lines]))) == sorted(read(SALES))


@pytest.mark.parametrize(
    ("rows", "n_rows", "skipped"),
    [
        ("N,10\n,\nS,90\n,\n", 2, "line 3, 5."),
        ('"N\n",10\nS,90\nTotal,100\n', 2, "line 5."),
        ("N,10\nN Total,10\nS,90\nS Total,90\n", 2, "line 3, 5."),
        ("N,10\n-,-\nS,90\n—, —\n", 2, "line 3, 5."),
        ("---,---\nN,10\nS,90\n", 2, "line 2."),
        ("N,10\n?,?\nS,-\n", 3, None),
        ('"N\n",10\nCare Total,10\nTotal,70\n', 3, None),
    ],
)
def test_predict_says_which_rows_it_skips(cli, rows, n_rows, skipped):
    Path("sales.csv").write_text(SALES)
    Path("new.csv").write_text("region,spend\n" + rows)
    cli("fit", "sales.csv", "-o", "m.json")
    result = cli("predict", "m.json", "new.csv")
    assert len(list(csv.reader(io.StringIO(result.out)))) == 1 + n_rows
    assert f"no prediction for {skipped}" in result.err if skipped else "no prediction" not in result.err


@pytest.mark.parametrize("dashes", ["-,-,-", "--,--,--", "---,---,---", "—, —, —", ",,-"])
def test_a_row_of_dashes_is_blank(dashes):
    text = "income,region,risk\n30,u,bad\n35,v,bad\n55,u,good\n60,v,good\n"
    with pytest.warns(DataNotice, match="line 6: skipped a row of dashes"):
        assert read(text + dashes) == read(text)


def test_a_dash_may_be_a_class():
    assert read("p,q,y\n+,+,+\n+,-,+\n-,+,+\n-,-,-", header=True)[-1] == ["-", "-", "-"]
    assert [row[-1] for row in read("x,y\n1,a\n2,-\n-,a\n-,-")] == ["a", "-", "a", "-"]
    assert read("p,q,y\n-,-,-\n+,+,+\n+,-,+\n-,+,+")[0] == ["-", "-", "-"]


def test_a_row_of_dashes_is_predicted_if_the_tree_has_learnt_the_dash(cli):
    Path("tests.csv").write_text("p,q,y\n" + "+,+,ill\n+,-,ill\n-,+,ill\n-,-,well\n" * 2)
    Path("new.csv").write_text("p,q\n-,-\n")
    cli("fit", "tests.csv", "--algorithm", "id3", "-o", "m.json")
    assert cli("predict", "m.json", "new.csv").out == "p,q,prediction\n-,-,well\n"


@pytest.mark.parametrize("empty", ["", "?", "NA"])
def test_the_target_is_the_last_column_with_values(empty):
    X, y = read_csv(io.StringIO(f"width,kind,remarks,more\n1,a,{empty},\n2,b,{empty},\n"))
    assert (y.name, y.tolist(), X["width"].tolist()) == ("kind", ["a", "b"], [1, 2])


def test_a_first_row_that_counts_the_columns_is_asked_about():
    with pytest.raises(ValueError, match="--header or --no-header"):
        read("0,1,2,3\n5,1,2,a\n6,2,2,b\n")


def test_codes_that_start_with_digits_are_categories():
    cabins = ["1Berth", "2Berth", "1.5Bunk", "2.5Loft", "1.5Loft", "Suite"] * 3
    assert column(cabins) == cabins
    assert ID3Classifier().fit({"cabin": cabins}, [0, 1] * 9).tree_.features[0].kind == "categories"


def test_predict_sets_totals_aside(cli):
    Path("sales.csv").write_text(SALES + "Total,550,4")
    cli("fit", "sales.csv", "-o", "m.json")
    result = cli("predict", "m.json", "sales.csv")
    assert len(result.out.splitlines()) == 11 and "line 12, which sums up" in result.err


@pytest.mark.parametrize(
    ("cells", "sep", "other"),
    [
        (["800 €", "1.200 €"], "\t", ","),
        (["1.250 €", "2.575 €"], ",", ","),
        (["80", "1.200"], ",", ","),
        (["950", "1,234"], ";", "."),
    ],
)
def test_what_may_be_thousands_is_not_taken_for_decimals(cells, sep, other):
    with pytest.raises(ValueError, match="may mark decimals or thousands"):
        column(cells, sep)
    assert column(cells, sep, decimal=other)[1] > 1000


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["(500.00)", "(20.00)", "(310.50)", "100.00", "250.00", "900.00"], r"line 2: '\(500.00\)'.*minus sign"),
        (["5", "20-", "5", "20-", "20-", "5"], "line 3: '20-'.*minus sign"),
        (["($5.00)", "($7.50)", "($9.10)"], "minus sign"),
        (["1.5", "2.5", "3.5", "4.5 CR", "5.5 CR", "6.5 CR"], "line 5: '4.5 CR' is not a number"),
        (["10", "20", "30", "<5", "~70", ">90"], "line 5: '<5' is not a number"),
        ([cell for n in range(1, 9) for cell in (f"2024-01-0{n}", 45300 + n)], "line 3: '45301'.*not a date"),
        ([*range(45301, 45305), *(f"{n}-Mar-2024" for n in range(1, 4))], "line 2: '45301'.*not a date"),
        ([*(f"2024-01-{n}" for n in range(10, 20)), *["pending"] * 4], "line 12: 'pending'.*not a date"),
    ],
)
def test_amounts_and_dates_are_not_left_out_as_identifiers(cells, message):
    with pytest.raises(ValueError, match=message):
        column(cells)


def test_a_short_year_may_not_lie_years_ahead():
    year = date.today().year
    assert column([f"15/03/{year % 100}", "21/05/75"], date_order="dmy") == [date(year, 3, 15), date(1975, 5, 21)]
    with pytest.raises(ValueError, match=r"line 2: .* does not say its century"):
        column([f"15/03/{(year + 3) % 100}", "21/05/75"], date_order="dmy")
    with pytest.raises(ValueError, match="does not say its century"):
        read(arff('date "dd/MM/yy"', f"15/03/{(year + 3) % 100}"))


@pytest.mark.parametrize("first", [2**53, 10**21])
def test_long_codes_stay_apart(first):
    assert column([first, first + 1, "", first]) == [str(first), str(first + 1), None, str(first)]
    assert column([first, 2 * first]) == [first, 2 * first]


PLANS = [["N", "a", "c", "no"], ["S", "a", "d", "no"], ["N", "b", "c", "yes"], ["S", "b", "d", "yes"]] * 2


@pytest.mark.parametrize(
    "headings",
    [
        [["Region", "Plan", "", "Churned"], ["", "Old", "New", ""]],
        [["Region", "Plan", "", "Churned"], ["Region", "Old", "New", "Churned"]],
        [["q1", "q2", "q3", "q4"], ["Where?", "Old plan?", "New plan?", "Did you leave?"]],
        [["region", "old", "new", "churned"], ["d", "d", "d", "d"], ["", "", "", "class"]],
        [["region", "old", "new", "churned"], ["d", "d", "d", "d"], ["", "i", "m", "class"]],
        [["region", "old", "new", "churned"], ["d", "d", "d", "d"], ["", "i", "", "c"]],
    ],
)
def test_more_rows_of_headings_are_refused(headings):
    text = "\n".join("\t".join(row) for row in [*headings, *PLANS])
    with pytest.raises(ValueError, match=r"line 2 seems to be a second row of headings.*--header"):
        read(text)
    assert len(read(text, header=True)) >= len(PLANS)


def test_a_row_of_units_is_not_data():
    rows = "\n1,a\n2,b\n3,a"
    with pytest.raises(ValueError, match="second row of headings"):
        read("size,y\ncm,kind" + rows)
    assert read("size,y\ncm," + rows) == read("size,y" + rows)


NAMES = """| Pots from one kiln
yes, no.

batch: ignore.
glaze: 1, 2,
   3.     | a code
weight: continuous.
rim\\: shape: flat\\, wide, round.
"""


def test_c45s_own_format(tmp_path):
    (tmp_path / "pots.data").write_text("7,1,2.5,round,yes.\n\n| a comment\n8, 3, ?, flat\\, wide, no\n")
    (names := tmp_path / "pots.names").write_text(NAMES)
    rows = [["glaze", "weight", "rim: shape", "class"], ["1", 2.5, "round", "yes"], ["3", None, "flat, wide", "no"]]
    assert rows_of(names) == rows
    names.write_text(NAMES.replace("yes, no.", "glaze.") + "sold: yes, no.")
    assert rows_of(names)[:2] == [["weight", "rim: shape", "sold", "glaze"], [2.5, "round", "yes", "1"]]
    for old, new, message in [
        ("1, 2", "4, 2", "pots.data, line 1: '1' is not among the values"),
        ("batch: ignore.", "", "pots.data, line 1: the row does not fit"),
        ("weight: continuous", "Donated in 1988", "cannot read 'Donated in 1988'"),
        ("weight: continuous", "weight: date", "'weight: date' .* not supported"),
        ("weight: continuous", "weight: timestamp", "'weight: timestamp' .* not supported"),
        ("weight: continuous", "case weight: continuous", "'case weight: continuous' .* not supported"),
        ("weight: continuous", "weight := batch * 2", "'weight := batch . 2' .* not supported"),
        ("batch: ignore.", "batch: ignore.\nattributes excluded: glaze.", "'attributes excluded.* not supported"),
    ]:
        names.write_text(NAMES.replace(old, new))
        with pytest.raises(ValueError, match=message):
            read_csv(names)


def arff(kind, *cells):
    return f"@relation r\n@attribute x {kind}\n@attribute y {{a,b}}\n@data\n" + "".join(f"{c},a\n" for c in cells)


@pytest.mark.parametrize(
    ("kind", "cells", "values"),
    [
        ('date "HH:mm"', ['"06:00"', "?", "00:00"], [time(6), None, time(0)]),
        ('date "EEEEE dd MMMMM yyyy"', ['"Friday 01 March 2024"'], [date(2024, 3, 1)]),
        ("{'?', '', x}", ["'?'", "?", "''", "x"], ["?", None, "''", "x"]),
        ("string", [r"'caf\351'", r"'a\\351'"], ["café", r"a\351"]),
    ],
)
def test_arff_is_read_as_weka_reads_it(kind, cells, values):
    assert [row[0] for row in read(arff(kind, *cells))] == values


def test_a_question_mark_that_is_a_value_is_predicted_as_one():
    X, y = read_csv(io.StringIO(arff("{'?',x}", "x", "x", "?") + "'?',b\n"))
    model = ID3Classifier().fit(X, y)
    assert model.predict(X).tolist() == model.predict(list(X)).tolist() == ["a", "a", "a", "b"]


def test_a_column_with_no_values_is_reported():
    with pytest.warns(DataNotice, match="column 'twice' has no values.*formulas"):
        read_csv(workbook(data=[["x", "twice", "y"], [1, "=A2*2", "a"], [2, "=A3*2", "b"]]))
    with pytest.warns(DataNotice, match="column 'z' has no values"):
        read("x,z,y\n1,,a\n2,?,b")


def test_one_cell_beside_the_table_is_not_the_target():
    rows = [["x", "y"], [1, "a"], [2, "b", None, "check this"], [3, "a"]]
    with pytest.warns(DataNotice, match="skipped 'check this'"):
        assert rows_of(workbook(data=rows)) == [row[:2] for row in rows]


def test_a_small_file_that_stands_for_a_huge_table_is_refused_at_once():
    stray = workbook(data=[["x", "y"], [1, "a"], *[[]] * 4997, {"XFD": "oops"}])
    attributes = "".join(f"@attribute a{n} real\n" for n in range(5000))
    sparse = io.StringIO(f"@relation r\n{attributes}@data\n" + "{0 1}\n" * 50_000)
    tracemalloc.start()
    try:
        for file, message in ((stray, "row 5,000 and column 16,384"), (sparse, "250,000,000 cells")):
            with pytest.raises(ValueError, match=message):
                read_csv(file)
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def target(cells, **options):
    sheet = read_sheet(io.StringIO("x;y\n" + "".join(f"{'ab'[at % 2]};{cell}\n" for at, cell in enumerate(cells))))
    return labelled_frame(sheet, None, Conventions(), **options)[1].tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "2,25", "-", "NA"], [1.5, 2.25]),
        (["$1,200.50", " $80.00"], [1200.5, 80]),
        ([f"{n}%" for n in range(12)], list(range(12))),
        (["10%", "20%"], [10, 20]),
        (["1", "2", "3+", "none"], ["1", "2", "3+", "none"]),
        (["007", "7"], ["007", "7"]),
    ],
)
def test_a_target_is_numbers_or_classes(cells, values):
    assert target(cells) == values


@pytest.mark.parametrize("stray", ["inf", "about 3"])
def test_text_in_a_numeric_target_is_named(stray):
    with pytest.raises(ValueError, match=f"line 4: '{stray}' is not a number.*--categorical 'y'"):
        target([1.5, 2.5, stray, 4.5])
    with pytest.raises(ValueError, match=f"line 3: '{stray}' is not a number"):
        target([1, stray, 1], as_numbers=True)
    assert target([1.5, stray], categorical=["y"]) == ["1.5", stray]
