"""CSV files as people save them."""

import io
import warnings

import pytest

from id3tree import DataNotice, ID3Classifier, read_csv

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")

NAMES = ["city", "price", "size", "sold"]
ROWS = [
    ["Zürich", 1250.5, 3, "yes"],
    ["São Paulo", 80.25, 1, "no"],
    ["Zürich", 0.75, 2, "no"],
    ["New York", 2400.0, 4, "yes"],
    ["São Paulo", 15.5, 2, "no"],
    ["New York", 990.5, 3, "yes"],
]


def written(sep=",", end="\n", cell=str):
    return "".join(sep.join(map(cell, row)) + end for row in [NAMES, *ROWS])


def read(text, *arguments, **options):
    """The column names, and the rows with their labels last."""
    X, y = read_csv(io.BytesIO(text if isinstance(text, bytes) else text.encode()), *arguments, **options)
    return [*X.columns, y.name], [[*row.values(), label] for row, label in zip(X, y.tolist())]


def column(*cells, sep=",", **options):
    text = f"x{sep}y\n" + "".join(f'"{cell}"{sep}{"ab"[at % 2]}\n' for at, cell in enumerate(cells))
    return [row[0] for row in read(text, **options)[1]]


def german(value):
    return f"{value:_}".replace(".", ",").replace("_", ".") if isinstance(value, float) else str(value)


CLEAN = written()
FORMS = {
    "commas": CLEAN,
    "semicolons": written(";"),
    "decimal commas": written(";").replace(".", ","),
    "decimal commas and thousands": written(";", cell=german),
    "quoted decimal commas": written(cell=lambda value: f'"{german(value)}"'),
    "thousands": written(cell=lambda value: f'"{value:,}"' if isinstance(value, float) else str(value)),
    "currency": written(cell=lambda value: f"${value}" if isinstance(value, float) else str(value)),
    "full-width digits": CLEAN.replace("80.25", "８０．２５"),
    "tabs": written("\t"),
    "spaces": written(" ", cell=lambda value: f'"{value}"' if " " in str(value) else str(value)),
    "aligned with spaces": written("", cell=lambda value: f"{value:<12}"),
    "aligned to the right": written("", cell=lambda value: f"{value:>12}"),
    "aligned with tabs": written("\t").replace("Zürich", "Zürich\t"),
    "aligned, with decimal commas": written("  ").replace(".", ","),
    "ruled under the header": written("  ").replace("\n", "\n----  -----  ----  ----\n", 1),
    "a space after each comma, and a title": "Sales in our four shops\n" + written(", "),
    "pipes": written("|"),
    "Excel's separator hint": "sep=;\r\n" + written(";", "\r\n"),
    "BOM": "\ufeff" + CLEAN,
    "CRLF": written(end="\r\n"),
    "CR": written(end="\r"),
    "no last line end": CLEAN[:-1],
    "blank rows": "\n" + written(end="\n\n,,,\n  \n"),
    "padded": written(cell=lambda value: f"  {value} \u00a0"),
    "padded quotes": written(cell=lambda value: f' "{value}" '),
    "trailing separators": written(end=",,\n"),
    "title": "Sales in 2024\n\n" + CLEAN,
    "title from a spreadsheet": "Sales,,,\nExported on,Monday,,\n,,,\n" + CLEAN,
    "comments": "# source: the shop\n" + CLEAN + "# the end\n",
    "note below": CLEAN + "\nPrices are in francs\n",
    "totals below": CLEAN + "Total,4737.5,all,\n",
    "two files joined": CLEAN.replace("\nNew York,2400", "\ncity,price,size,sold\nNew York,2400"),
    "decomposed accents": CLEAN.replace("ü", "u\u0308", 1),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(form):
    assert read(FORMS[form]) == (NAMES, ROWS)


def test_paths_and_text_streams(tmp_path):
    (path := tmp_path / "shop.csv").write_bytes(CLEAN.encode())
    for file in (path, str(path), io.StringIO(CLEAN)):
        X, y = read_csv(file)
        assert (X["price"].tolist(), y.tolist()) == ([row[1] for row in ROWS], [row[3] for row in ROWS])


def test_no_header():
    with pytest.warns(DataNotice, match="no header"):
        assert read(CLEAN.partition("\n")[2]) == (["column1", "column2", "column3", "column4"], ROWS)


def test_a_doubtful_header_is_asked_about():
    text = "2023,2024,result\n" + "1,2,up\n2,1,down\n" * 3
    with pytest.raises(ValueError, match="--header or --no-header"):
        read(text)
    assert read(text, header=True)[0] == read(text, "result")[0] == ["2023", "2024", "result"]
    assert read(text, header=False)[1][0] == [2023, 2024, "result"]


def test_a_first_row_of_text_that_comes_again():
    with pytest.raises(ValueError, match="--header or --no-header"):
        read("sky,play\nsun,yes\nrain,no\n" * 2)
    assert len(read("sun,yes\nrain,no\nsun,no\nsun,yes\n")[1]) == 4


def test_a_row_like_a_header_of_numbers_is_data():
    assert read("0,1,2\n0,1,2\n1,1,3\n", header=True)[1] == [[0, 1, 2], [1, 1, 3]]


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_other_encodings_must_be_named(encoding):
    with pytest.raises(ValueError, match="--encoding"):
        read(CLEAN.encode(encoding))
    assert read(CLEAN.encode(encoding), encoding=encoding) == (NAMES, ROWS)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_marked_encoding_needs_no_option(encoding):
    assert read(("\ufeff" + written("\t", "\r\n")).encode(encoding)) == (NAMES, ROWS)


def test_other_separators_must_be_named():
    with pytest.raises(ValueError, match="--sep"):
        read(written(":"))
    assert read(written(":"), sep=":") == read(written("\t"), sep="tab") == (NAMES, ROWS)


@pytest.mark.parametrize("word", ["", "?", " ? ", "NA", "N/A", "NaN", "NULL", "#N/A", "#DIV/0!"])
def test_missing_values(word):
    assert column(word, 1.5, word, word, 2, word) == [None, 1.5, None, None, 2, None]
    assert column("red", word, "blue") == ["red", None, "blue"]


def test_words_that_only_look_missing():
    assert column("None", "Some", "Full") == ["None", "Some", "Full"]
    assert column("NA", "EU", "AS") == ["NA", "EU", "AS"]
    with pytest.warns(DataNotice, match="'NA' as missing.*--keep-na"):
        assert column("NA", "EMEA", "APAC") == [None, "EMEA", "APAC"]
    assert column("NA", "EMEA", "APAC", keep_na=True) == ["NA", "EMEA", "APAC"]
    assert column("-", "+", "-") == ["-", "+", "-"]
    assert column("None", 1, "-", 2) == [None, 1, None, 2]


def test_rows_with_no_label_are_set_aside():
    with pytest.warns(DataNotice, match="set aside 2 of 8 rows"):
        assert read(CLEAN + "Bern,1,1,\nBern,2,2,?\n") == (NAMES, ROWS)


@pytest.mark.parametrize(
    ("sep", "cell", "as_point", "as_comma"), [(",", "1,234", 1234, 1.234), (";", "1.234", 1.234, 1234)]
)
def test_a_doubtful_decimal_mark_is_asked_about(sep, cell, as_point, as_comma):
    with pytest.raises(ValueError, match=f"'{cell}'.*--decimal"):
        column(cell, 950, sep=sep)
    assert column(cell, 950, sep=sep, decimal=".") == [as_point, 950]
    assert column(cell, 950, sep=sep, decimal=",") == [as_comma, 950]


def test_the_file_settles_a_doubtful_decimal_mark():
    assert column("1.234", 9) == column("1,234", 9, sep=";") == [1.234, 9]
    assert read("a;b;y\n1.234;0,5;p\n950;2;q\n")[1] == [[1234, 0.5, "p"], [950, 2, "q"]]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["-1", "1000000000000"], [-1, 10**12]),
        (["1.0", "0"], [1, 0]),
        (["007", "7"], ["007", "7"]),
        (["None", "1"], ["None", "1"]),
        ([">50K", ">50K.", ">50K", "<=50K"], [">50K", ">50K", ">50K", "<=50K"]),
    ],
)
def test_labels(cells, labels):
    found = [row[1] for row in read("x,y\n" + "".join(f"1,{cell}\n" for cell in cells))[1]]
    assert repr(found) == repr(labels)


def test_target_categorical_and_ignore():
    names, rows = read(CLEAN, "CITY", categorical=["size"], ignore=["price"])
    assert (names, rows[0]) == (["size", "sold", "city"], ["3", "yes", "Zürich"])
    assert read(CLEAN, categorical="all")[1][0] == ["Zürich", "1250.5", "3", "yes"]
    assert read(CLEAN, ignore="sold")[0] == NAMES[:3]


@pytest.mark.parametrize(("last", "holds"), [(lambda at: "checked", "only one value"), ("p{}".format, "8 different")])
def test_an_unlikely_default_target_is_pointed_out(last, holds):
    text = "x,remark\n" + "".join(f"{at % 3},{last(at)}\n" for at in range(8))
    with pytest.warns(DataNotice, match=f"'remark'.*{holds}.*--target"):
        read(text)


def test_a_clean_file_gives_no_notice():
    with warnings.catch_warnings(action="error"):
        read(CLEAN)


def test_a_comment_among_the_rows_is_refused():
    with pytest.raises(ValueError, match="line 5: found 1 cells"):
        read(CLEAN.replace("New York,2400", "# the second shop\nNew York,2400"))


def test_quoted_cells_may_span_lines():
    text = 'x,y\n"two,\nlines" ,a\nplain,b\n\n"say ""hi""\nagain",a\n'
    assert read(text)[1] == [["two,\nlines", "a"], ["plain", "b"], ['say "hi"\nagain', "a"]]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "is empty"),
        ("a,b\n", {}, "no rows"),
        ("a,b\n1,\n2,?\n", {}, "'b' is empty.*--target"),
        ("a,a,y\n1,2,p\n", {}, "duplicate column names: 'a'"),
        (CLEAN + "Bern,1,5,2,yes\n", {}, "line 8: found 5 cells"),
        (CLEAN.replace("80.25,1,", ""), {}, "line 3: found 2 cells"),
        (CLEAN + '"Bern,1,2,yes\n', {}, "line 8: a quote"),
        (CLEAN + 'Bern,1,2,"yes', {}, "line 8: a quote"),
        (CLEAN.replace("São", '"São'), {}, "line 3: a quote"),
        (CLEAN, {"target": "colour"}, "there is no column 'colour'.*--target"),
        (CLEAN, {"target": 0}, "there is no column.*--target"),
        (CLEAN, {"target": "5"}, "there is no column.*--target"),
        (CLEAN, {"ignore": NAMES[:3]}, "no column is left to learn from"),
        (CLEAN, {"sep": '"'}, "separator must be.*--sep"),
        (CLEAN, {"decimal": ";"}, "--decimal must be"),
        (CLEAN, {"encoding": "klingon"}, "not a known encoding"),
    ],
)
def test_bad_files_name_the_cause(text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


@pytest.mark.parametrize(
    ("name", "options", "root", "leaves", "left_out"),
    [
        ("play_tennis_day", {}, "Outlook", 5, ["Day"]),
        ("restaurante_semicolon", {}, "Cliente", None, ["Exemplo"]),
        ("restaurant_none", {}, "Pat", None, ["ID"]),
        ("restaurant_aima_noheader", {}, "column5", None, []),
        ("watermelon3_bom", {}, "纹理", 5, ["编号"]),
        ("watermelon3_gbk", {"encoding": "gbk"}, "纹理", 5, ["编号"]),
        ("iris_trailing_blank", {}, "column3", None, []),
        ("meteo_french", {}, "Prévisions", None, []),
        ("titanic_raw", {"target": "Survived"}, "Sex", None, ["PassengerId", "Name", "Ticket", "Cabin"]),
    ],
)
def test_published_files(data, cli, name, options, root, leaves, left_out):
    path = data / "wild" / f"{name}.csv"
    model = ID3Classifier().fit(*read_csv(path, **options))
    assert model.tree_.root.split.feature == root
    assert leaves in (None, model.get_n_leaves())
    assert [feature.name for feature in model.tree_.features if feature.identifier] == left_out
    result = cli("fit", path, *(f"--{option}={value}" for option, value in options.items()))
    assert result.status == 0
    assert model.to_text() in result.out


def test_published_files_in_detail(data, cli):
    def fitted(name):
        X, y = read_csv(data / "wild" / f"{name}.csv")
        model = ID3Classifier().fit(X, y)
        return len(X), len(model.classes_), model.tree_.root

    assert len(fitted("restaurant_none")[2].children) == 3
    assert fitted("restaurant_aima_noheader")[:2] == (12, 2)
    rows, _, root = fitted("iris_trailing_blank")
    assert (rows, root.split.threshold) == (150, pytest.approx(2.45))
    assert fitted("baseball_question_marks")[1] == 2
    assert "set aside 48 of" in cli("fit", data / "wild" / "baseball_question_marks.csv").err
    result = cli("fit", data / "wild" / "watermelon3_gbk.csv")
    assert result.status == 1
    assert "--encoding" in result.err


@pytest.mark.parametrize("cells", [("5%", "0.5"), ("$3", "€4")])
def test_mixed_units_are_refused(cells):
    with pytest.raises(ValueError, match="mixes units"):
        read_csv(io.StringIO("x,y\n{},a\n{},b\n".format(*cells)))


def test_one_unit_may_be_left_off_a_price_or_a_zero():
    X, _ = read_csv(io.StringIO("price,share,y\n$3,5%,a\n4,0,b\n-$1,?,a\n"))
    assert (X["price"].tolist(), X["share"][:2].tolist()) == ([3, 4, -1], [5, 0])
