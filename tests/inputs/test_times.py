"""Dates, times and ordered categories, from every library and as people type them."""

import io
import random
from datetime import UTC, date, datetime, time, timedelta, timezone
from pathlib import Path

import numpy as np
import pytest

from id3tree import DataNotice, ID3Classifier, read_csv
from id3tree.inputs.matching import reader
from id3tree.inputs.source import to_source
from id3tree.inputs.table import to_table
from id3tree.inputs.target import to_classes, to_labels
from id3tree.inputs.times import Time

DAYS = [date(2023, 11, 20) + timedelta(days=at * 3) for at in range(40)]
MOMENTS = [datetime(2023, 12, 25, 6, 30) + timedelta(hours=at * 7, seconds=at) for at in range(40)]
TOKYO = timezone(timedelta(hours=9))
VALUES = {
    Time.DATE: DAYS,
    Time.DATETIME: MOMENTS,
    Time.INSTANT: [moment.replace(tzinfo=TOKYO) for moment in MOMENTS],
    Time.TIME_OF_DAY: [time(at // 2, at, at, 250_000 * (at % 2)) for at in range(40)],
    Time.DURATION: [timedelta(hours=at * 5 - 10, seconds=at) for at in range(40)],
}
LABELS = ["early"] * 25 + ["late"] * 15


def seconds(value):
    """The oracle: by way of Unix timestamps."""
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, time):
        return datetime.combine(date(1970, 1, 1), value, UTC).timestamp()
    if not isinstance(value, datetime):
        value = datetime.combine(value, time())
    return value.replace(tzinfo=value.tzinfo or UTC).timestamp()


def coded(X, **options):
    source = to_source(X)
    labels = to_labels([at % 2 for at in range(source.n_rows)])
    return to_table(source, labels, to_classes(labels), **options)


def as_file(cells):
    return "when,y\n" + "".join(f'"{cell}",{"early" if at < 25 else "late"}\n' for at, cell in enumerate(cells))


def from_file(cells, **options):
    return read_csv(io.StringIO(as_file(cells)), **options)[0]


def texts(values):
    return [None if value is None else str(value) for value in values]


def in_numpy(values):
    if isinstance(values[0], time) or getattr(values[0], "tzinfo", None):
        return {"when": np.array(values, object)}
    return {"when": np.array(values, "m8[us]" if isinstance(values[0], timedelta) else "M8[us]")}


def in_arrow(values):
    return pytest.importorskip("pyarrow").table({"when": values})


LIBRARIES = {
    "objects": lambda values: {"when": values},
    "rows": lambda values: [{"when": value} for value in values],
    "text": lambda values: {"when": texts(values)},
    "file": lambda values: from_file(text or "?" for text in texts(values)),
    "numpy": in_numpy,
    "pandas": lambda values: pytest.importorskip("pandas").DataFrame({"when": values}),
    "pandas text": lambda values: pytest.importorskip("pandas").DataFrame({"when": texts(values)}),
    "pandas on Arrow": lambda values: in_arrow(values).to_pandas(types_mapper=pytest.importorskip("pandas").ArrowDtype),
    "polars": lambda values: pytest.importorskip("polars").DataFrame({"when": values}),
    "pyarrow": in_arrow,
}


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("kind", VALUES)
def test_every_kind_of_time_from_every_library(kind, library):
    values, make = VALUES[kind], LIBRARIES[library]
    table = coded(make([*values, None]))
    feature = table.features[0]
    assert (feature.time, feature.categories, feature.identifier, feature.time_format) == (kind, None, False, None)
    np.testing.assert_array_equal(table.column(0), [*map(seconds, values), np.nan])
    model = ID3Classifier().fit({"when": values}, LABELS)
    assert model.get_n_leaves() == 2
    assert model.predict(make([*values, None])).tolist() == [*LABELS, "early"]
    assert model.predict(make(values[23:27])).tolist() == LABELS[23:27]


@pytest.mark.parametrize(
    "format",
    [
        *[
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%d.%m.%Y",
            "%d-%m-%Y",
            "%m/%d/%y",
            "%Y/%m/%d",
            "%Y年%m月%d日",
            "%d %b %Y",
            "%d-%b-%y",
        ],
        *["%b %d, %Y", "%A, %d %B %Y", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%Y-%m-%d %H:%M:%S %z", "%I:%M %p"],
    ],
)
def test_typed_forms_agree_with_strptime(format):
    rng = random.Random(0)
    moments = [datetime(1990, 1, 1, tzinfo=TOKYO) + timedelta(seconds=rng.randrange(10**9)) for _ in range(60)]
    cells = [moment.strftime(format) for moment in moments]
    expected = [datetime.strptime(cell, format) for cell in cells]
    for X in (from_file(cells), {"when": cells}):
        table = coded(X)
        assert table.column(0).tolist() == [seconds(each if "%d" in format else each.time()) for each in expected]
        assert [*map(reader(table.features[0]), cells)] == table.column(0).tolist()


@pytest.mark.parametrize(
    "cells",
    [
        ["1.2.10", "1.3.11"],
        ["10-19", "20-29"],
        ["16:9", "4:3"],
        ["May", "June"],
        ["3 days", "1 day"],
        ["555-12-3456", "x"],
        ["2009-10", "2010-11", "2011-12"],
        ["2009-10", "2010-11", "2011-12", "2012-13"],
    ],
)
def test_text_that_only_looks_like_times(cells):
    assert coded({"x": cells}).features[0].categories == tuple(sorted(cells))


def test_midnights_are_dates_and_a_date_feature_takes_the_whole_day():
    model = ID3Classifier().fit({"when": np.array(["2024-01-01", "2024-01-02"], "M8[ns]")}, ["a", "b"])
    assert model.tree_.features[0].time is Time.DATE
    for times in (1, 20):
        late = np.array(["2024-01-01T23:59", "2024-01-02T00:01"] * times, "M8[m]")
        assert model.predict({"when": late}).tolist() == model.predict(late[:, None]).tolist() == ["a", "b"] * times


def test_the_same_instant_in_another_zone_goes_the_same_way():
    model = ID3Classifier().fit({"when": VALUES[Time.INSTANT]}, LABELS)
    elsewhere = [
        value.astimezone(timezone(timedelta(hours=at % 9 - 11))) for at, value in enumerate(VALUES[Time.INSTANT])
    ]
    for cells in (elsewhere, [value.isoformat() for value in elsewhere]):
        assert model.predict({"when": cells}).tolist() == LABELS
    with pytest.raises(ValueError, match="with a time zone in training"):
        model.predict({"when": MOMENTS})


@pytest.mark.parametrize("cell", [20240105, "soon", "2024-02-30"])
def test_what_is_no_date_is_refused_at_prediction(cell):
    with pytest.raises(ValueError, match="in column 'when' is not a date"):
        ID3Classifier().fit({"when": DAYS}, LABELS).predict([{"when": cell}])


def test_day_or_month_is_never_guessed():
    cells = ["01/01/2024", "01/02/2024", "03/02/2024"]
    with pytest.raises(ValueError, match=r"line 3: '01/02/2024'.*--date-order dmy or --date-order mdy"):
        from_file(cells)
    with pytest.raises(ValueError, match=r"'01/02/2024'.*to_datetime"):
        coded({"when": cells})
    assert from_file(cells, date_order="dmy")[1] == {"when": date(2024, 2, 1)}
    assert from_file(cells, date_order="mdy")[1] == {"when": date(2024, 1, 2)}
    assert coded(from_file(cells, categorical="all")).features[0].categories == tuple(cells)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["25/01/2024", "01/26/2024"], "line 3: '01/26/2024'.*one way"),
        (["25/01/24", "26/01/24"], "--date-order dmy or --date-order ymd"),
        (["1/25/55", "1/26/99"], "century"),
        (["2024-01-01 10:00Z", "2024-01-01 11:00"], "one way"),
        ([*DAYS, "2024-02-30"], "line 42: '2024-02-30'.*--categorical"),
    ],
)
def test_doubtful_dates_name_the_cell(cells, message):
    with pytest.raises(ValueError, match=message):
        from_file(cells)


def test_many_stray_cells_make_categories_but_never_silently():
    with pytest.warns(DataNotice, match="mixes dates or times with text such as 'never'"):
        assert coded(from_file([*DAYS[:4] * 3, *["never"] * 5])).features[0].time is None


def test_a_timetable_with_a_stray_cell_is_categories():
    slots = ["09:00", "10:00", "11:30"]
    with pytest.warns(DataNotice, match="mixes dates or times with text such as 'closed'"):
        assert coded({"x": slots * 10 + ["closed"]}).features[0].categories == (*slots, "closed")
    for cells in ([f"09:{minute:02}" for minute in range(30)] * 2, [*map(str, DAYS[:3])] * 10):
        with pytest.raises(ValueError, match=r"'closed' in column 'x'.*--categorical"):
            coded({"x": [*cells, "closed"]})


def test_a_few_new_rows_are_read_in_the_training_order_or_refused(cli):
    Path("dmy.csv").write_text(as_file(day.strftime("%d/%m/%Y") for day in DAYS))
    Path("iso.csv").write_text(as_file(DAYS))
    Path("new.csv").write_text(as_file(["01/03/2024"]))
    Path("mdy.csv").write_text(as_file(["01/03/2024", "01/25/2024"]))
    for name in ("dmy", "iso"):
        cli("fit", f"{name}.csv", "-o", f"{name}.json")
    assert cli("predict", "dmy.json", "new.csv").out.endswith(",late\n")
    assert cli("predict", "dmy.json", "new.csv", "--date-order", "mdy").out.endswith(",early\n")
    assert "'01/25/2024'" in cli("predict", "dmy.json", "mdy.csv").err
    assert "--date-order" in cli("predict", "iso.json", "new.csv").err
    assert "--date-order" in cli("evaluate", "iso.csv", "--test", "new.csv").err
    assert ID3Classifier().fit(*read_csv("dmy.csv")).predict([["01/03/2024"]]).tolist() == ["late"]
    with pytest.raises(ValueError, match="which is the day"):
        ID3Classifier().fit(*read_csv("iso.csv")).predict([["01/03/2024"]])


def test_dates_as_categories_are_found_as_they_were_typed():
    X = from_file([day.strftime("%d/%m/%Y") for day in DAYS])
    model = ID3Classifier(categorical=["when"]).fit(X, LABELS)
    assert "20/11/2023" in model.tree_.features[0].categories
    assert model.predict(X).tolist() == model.predict(list(X)).tolist() == LABELS


LEVELS, CELLS = ["low", "medium", "high", "top"], ["top", "low", None, "medium"]


def ordered_in_arrow():
    pa = pytest.importorskip("pyarrow")
    return pa.table({"x": pa.DictionaryArray.from_arrays([3, 0, None, 1], LEVELS, ordered=True)})


@pytest.mark.parametrize(
    "make",
    [
        lambda: (pd := pytest.importorskip("pandas")).DataFrame({"x": pd.Categorical(CELLS, LEVELS, ordered=True)}),
        lambda: (pl := pytest.importorskip("polars")).DataFrame({"x": CELLS}, schema={"x": pl.Enum(LEVELS)}),
        ordered_in_arrow,
    ],
)
def test_ordered_categories_keep_their_order_and_those_that_no_row_holds(make):
    table = coded(make(), missing_as_category=True)
    assert (table.features[0].ordered, table.features[0].categories) == (True, tuple(LEVELS))
    assert table.codes[0].tolist() == [3, 0, -1, 1]
