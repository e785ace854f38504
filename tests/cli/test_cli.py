"""The commands that read and write files: fit, predict and export."""

import csv
import io
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import id3tree
from id3tree import ID3Classifier, datasets, load

WEATHER = datasets.path("weather").read_text()
PLAY = [line.rpartition(",")[2] for line in WEATHER.splitlines()[1:]]


@pytest.fixture
def trained(cli):
    """In a folder with weather.csv, and model.json fitted on it."""
    shutil.copy(datasets.path("weather"), "weather.csv")
    assert cli("fit", "weather.csv", "-o", "model.json").status == 0


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def predicted(cli, text, *options):
    Path("new.csv").write_text(text, encoding="utf-8")
    result = cli("predict", "model.json", "new.csv", *options)
    assert result.status == 0, result.err
    return [row["prediction"] for row in records(result.out)]


def shell(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "id3tree", *arguments], capture_output=True, **options)


def test_fit_prints_the_tree_and_writes_each_output(cli):
    result = cli("fit", "weather", "-o", "m.json", "-o", "t.sql", "-o", "t.py", "-o", "r.TXT")
    model = ID3Classifier().fit(*datasets.load("weather"))
    assert model.to_text() in result.out
    assert result.err == "wrote m.json\nwrote t.sql\nwrote t.py\nwrote r.TXT\n"
    assert id3tree.load("m.json").to_text() == model.to_text()
    assert Path("t.sql").read_text().endswith(f"\n{model.to_sql()}\n")
    assert Path("r.TXT").read_text() == model.to_rules() + "\n"
    assert [runpy.run_path("t.py")["predict"](row) for row in datasets.load("weather")[0]] == PLAY


def test_table_options(cli):
    Path("t.txt").write_bytes("prix:été:note:classe\n1,5:1:a:x\n1,5:2:b:y\n1,5:3:c:x\n".encode("cp1252"))
    options = ["--encoding=cp1252", "--sep=:", "--decimal=,", "--header", "--categorical=été", "--ignore=note"]
    assert "Numeric: prix\nCategorical: été\n\nété = 1: x" in cli("fit", "t.txt", *options).out


@pytest.mark.slow
def test_standard_input(trained):
    content = WEATHER.replace("sunny", "晴").replace("\n", "\r\n").encode("utf-8-sig")
    fitted = shell("fit", "-", "-o", "piped.json", input=content, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "outlook = 晴" in fitted.stdout.decode()
    output = shell("predict", "piped.json", "-", input=content).stdout.decode()
    assert [row["prediction"] for row in records(output)] == PLAY


def test_predict_appends_to_the_input(cli, trained):
    result = cli("predict", "model.json", "weather.csv", "--proba", "--explain")
    assert result.err == ""
    assert result.out.splitlines()[:2] == [
        "outlook,temperature,humidity,windy,play,prediction,p(no),p(yes),explanation",
        'sunny,85,85,FALSE,no,no,1,0,"outlook = sunny; humidity = 85, which is > 77.5; so play = no (3 of 3 rows)"',
    ]
    assert [row["prediction"] for row in records(result.out)] == PLAY


def test_predict_to_a_file_and_again_from_it(cli, trained):
    assert cli("predict", "model.json", "weather.csv", "-o", "out.csv").out == ""
    again = records(cli("predict", "model.json", "out.csv").out)
    assert [row["prediction"] for row in again] == [row["prediction_"] for row in again] == PLAY


@pytest.mark.parametrize(
    "text",
    [
        "windy,note,humidity,outlook\nTRUE,a,90,rainy\nFALSE,b,70,sunny\n",
        "Outlook;HUMIDITY;Windy\nRAINY ;90,5;true\nSunny;77,25;false\n",
        "outlook,humidity,windy\nrainy,?,TRUE\nsunny,70,\n",
        "rainy,70,90,TRUE\nsunny,70,70,FALSE\n",
        "rainy,70,90,TRUE,?\nsunny,70,70,FALSE,yes\n",
    ],
)
def test_predict_reads_other_layouts(cli, trained, text):
    assert predicted(cli, text) == ["no", "yes"]


def test_predict_knows_a_row_of_text_from_a_header(cli):
    ID3Classifier().fit([["sun", "calm"], ["rain", "gale"]], ["out", "in"]).save("model.json")
    assert predicted(cli, "rain,gale\n") == ["in"]
    assert predicted(cli, "rain,gale\nsun,calm\n") == predicted(cli, "sky,wind\nrain,gale\nsun,calm\n") == ["in", "out"]


@pytest.mark.parametrize(
    ("trained", "new", "expected"),
    [
        (["9,5", "1.200,5"], "x;z\n1.200;a\n", "high"),
        (["9,5", "1.200,5"], 'x,z\n"1,200",a\n', "low"),
        (["9,5", "1.200,5"], "x,z\n1.200,a\n", None),
        (["9.5", "1,200.5"], 'x,z\n"1,200",a\n', "high"),
        (["9.5", "1,200.5"], "x;z\n1,200;a\n", None),
        (["9.5", "1200.5"], 'x,z\n"1,200",a\n', None),
    ],
)
def test_a_doubtful_number_is_read_as_in_training_or_asked_about(cli, trained, new, expected):
    Path("old.csv").write_text("x;y\n{};low\n{};high\n".format(*trained))
    Path("new.csv").write_text(new)
    cli("fit", "old.csv", "-o", "model.json")
    result = cli("predict", "model.json", "new.csv")
    assert result.out.endswith(f",{expected}\n") if expected else "--decimal" in result.err


def test_predict_with_a_single_leaf(cli):
    ID3Classifier().fit({"x": [1]}, ["only"]).save("model.json")
    assert predicted(cli, "x\n1\n2\n", "--explain", "--proba") == ["only", "only"]


def test_predict_points_out_values_never_seen(cli, trained):
    Path("new.csv").write_text("outlook,humidity,windy\nrainy,70,Y\nrainy,70,N\nrainy,70,?\nRainy,70,true\n")
    (note,) = cli("predict", "model.json", "new.csv").err.splitlines()
    assert "'windy': 2 of 4 rows hold a value never seen in training ('N', 'Y')" in note


def test_evaluate_reads_a_test_file_as_predict_does(cli, trained):
    Path("test.csv").write_text(
        "PLAY;windy;humidity;outlook\nNo;true;70,5;Rainy\nno;false;70;overcast\n;true;1;sunny\n"
    )
    assert "Accuracy   0.500" in cli("evaluate", "weather.csv", "--test", "test.csv").out


def test_export_writes_what_fit_does(cli, trained):
    assert cli("export", "model.json").out == id3tree.load("model.json").to_text() + "\n"
    for suffix in ("txt", "sql", "py", "json"):
        cli("fit", "weather.csv", "-o", f"fitted.{suffix}")
        assert cli("export", "model.json", "-o", f"exported.{suffix}").status == 0
        assert Path(f"exported.{suffix}").read_bytes() == Path(f"fitted.{suffix}").read_bytes()
    cli("export", "model.json", "-o", "tree.dot")
    assert "humidity" in Path("tree.dot").read_text(encoding="utf-8")
    cli("export", "model.json", "-o", "red.dot", "--colours", "no=#b2182b")
    assert "#b2182b" in Path("red.dot").read_text(encoding="utf-8").lower()


@pytest.mark.parametrize(
    "command",
    [
        "fit table.txt -o table.txt",
        "fit table.txt -o fresh.json -o folder/../table.txt",
        "fit table.txt -o symbolic.txt",
        "fit table.txt -o hard.txt",
        "predict model.json weather.csv -o weather.csv",
        "predict model.json weather.csv -o model.json",
        "export model.json -o ./model.json",
        "explain table.txt -o table.txt",
    ],
)
def test_no_command_overwrites_its_input(cli, trained, tmp_path, command):
    shutil.copy("weather.csv", "table.txt")
    os.symlink("table.txt", "symbolic.txt")
    os.link("table.txt", "hard.txt")
    os.mkdir("folder")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    result = cli(*command.split())
    assert result.status == 1
    assert "own input" in result.err
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before


@pytest.mark.slow
def test_nor_its_standard_input(trained):
    with open("weather.csv", "rb") as file:
        assert b"own input" in shell("predict", "model.json", "-", "-o", "weather.csv", stdin=file).stderr
    assert Path("weather.csv").read_text() == WEATHER


def test_nor_a_bundled_table(cli, trained, monkeypatch):
    monkeypatch.setattr(datasets, "path", lambda name: Path("weather.csv"))
    assert "own input" in cli("predict", "model.json", "weather", "-o", "weather.csv").err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit absent.csv", "no file 'absent.csv'"),
        ("fit .", "directory"),
        ("fit weather --target colour", "no column 'colour'"),
        ("fit weather --max-depth -1", "max_depth"),
        ("fit weather --max-depth two", "--max-depth"),
        ("fit weather -o tree.docx", "must end in"),
        ("fit weather -o absent/tree.json", "no folder absent"),
        ("predict absent.json weather", "absent.json"),
        ("predict weather.csv model.json", "not a model file"),
        ("predict model.json iris", "lacks: 'outlook', 'humidity', 'windy'"),
        ("export weather.csv -o tree.sql", "not a model file"),
        ("prune weather", "invalid choice"),
    ],
)
def test_bad_input_gets_one_line(cli, trained, command, cause):
    result = cli(*command.split())
    assert result.status != 0
    assert result.out == ""
    (line,) = result.err.splitlines()
    assert line.startswith("id3tree: error: ")
    assert cause in line


@pytest.mark.slow
def test_a_reader_may_close_the_pipe(trained):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "id3tree", "fit", "weather", "-o", "kept.json"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, "wrote kept.json\n")


def test_a_sql_file_says_what_it_is(cli):
    assert cli("fit", "weather", "-o", "model.json", "-o", "plain.sql").status == 0
    assert Path("plain.sql").read_text().startswith("-- Dialect: portable (SQLite and DuckDB).")
    options = ["--dialect", "mysql", "--sql-output", "probability", "--positive", "yes"]
    assert cli("export", "model.json", "-o", "tree.sql", *options).status == 0
    comment, expression = Path("tree.sql").read_text().split("\n", 1)
    assert "mysql" in comment and "probability of yes" in comment
    assert expression == load("model.json").to_sql("probability", positive="yes", dialect="mysql") + "\n"


def test_the_model_is_saved_though_its_sql_is_refused(cli):
    result = cli("fit", "iris", "-o", "tree.sql", "-o", "model.json", "--sql-output", "probability")
    assert "name one of the classes" in result.err
    assert (result.status, os.listdir()) == (1, ["model.json"])


def test_a_read_only_file_is_kept(cli, trained):
    os.chmod("model.json", 0o444)
    before = Path("model.json").read_bytes()
    assert cli("fit", "iris", "-o", "model.json").err == "id3tree: error: model.json: the file is read-only\n"
    with pytest.raises(PermissionError, match="read-only"):
        load("model.json").save("model.json")
    assert Path("model.json").read_bytes() == before


posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and a POSIX shell")


@posix
@pytest.mark.slow
def test_being_told_to_end_while_writing_leaves_nothing_behind(cli):
    Path("rules.txt").write_text("old")
    program = """if True:
        import os, signal
        from id3tree.cli import main
        os.fsync = lambda _: os.kill(os.getpid(), signal.SIGTERM)
        main()"""
    assert subprocess.run([sys.executable, "-c", program, "fit", "weather", "-o", "rules.txt"]).returncode == 143
    assert (os.listdir(), Path("rules.txt").read_text()) == (["rules.txt"], "old")


def in_sh(line):
    command = ["sh", "-c", line.replace("id3tree", '"$0" -m id3tree'), sys.executable]
    return subprocess.run(command, capture_output=True, text=True)


@posix
@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("id3tree fit weather >&-", "not writable"),
        ("id3tree predict model.json weather >&-", "not writable"),
        ("id3tree fit - <&-", "empty"),
        ("ulimit -f 1; PYTHONUNBUFFERED=1 id3tree explain iris > out", "too large"),
        ("ulimit -f 1; PYTHONUNBUFFERED=1 id3tree predict model.json weather --explain > out", "too large"),
        ("ulimit -f 1; PYTHONUNBUFFERED= id3tree predict model.json weather --explain > out", "too large"),
    ],
)
def test_a_stream_that_fails_gets_one_line(trained, line, cause):
    done = in_sh(line)
    (message,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert message.startswith("id3tree: error: ") and cause in message


@posix
@pytest.mark.slow
def test_closed_streams_that_are_not_needed(trained):
    assert in_sh("id3tree export model.json -o tree.py <&- >&- 2>&-").returncode == 0
    assert "def predict" in Path("tree.py").read_text()
    assert "wrote" not in in_sh("id3tree fit weather -o tree.sql 2>&-").stdout


def write_table(name, **columns):
    rows = [list(columns), *zip(*columns.values())]
    Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))


@pytest.fixture
def houses(cli):
    rooms = [1, 2, 3, 4] * 10
    write_table("houses.csv", rooms=rooms, price=[100.5 * n for n in rooms])
    write_table("stars.csv", rooms=rooms, stars=rooms)
    write_table("towns.csv", rooms=rooms, town="abcd" * 10)


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("houses.csv", "CompactTreeRegressor"),
        ("houses.csv --algorithm cart", "CARTRegressor"),
        ("stars.csv --regression", "CompactTreeRegressor"),
        ("stars.csv", "ID3Classifier"),
        ("houses.csv --categorical price", "ID3Classifier"),
    ],
)
def test_a_measurement_gives_a_regression_tree_and_says_so(cli, houses, command, kind):
    result = cli("fit", *command.split(), "-o", "model.json")
    assert type(load("model.json")).__name__ == kind
    assert ("regression tree" in result.out) == ("training R²" in result.out) == ("Regressor" in kind)


def test_a_regression_tree_predicts_and_is_scored(cli, houses):
    cli("fit", "houses.csv", "--algorithm", "cart", "-o", "model.json")
    assert predicted(cli, "rooms\n1\n4\n") == ["100.5", "402.0"]
    assert "predicts numbers" in cli("predict", "model.json", "houses.csv", "--proba").err
    for data in ("model.json", "houses.csv --algorithm cart"):
        assert "R²         1.000" in cli("evaluate", *data.split(), "--test", "houses.csv").out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit houses.csv --algorithm c45", "use --algorithm cart or compact"),
        ("fit houses.csv --cutoff 0.2", "--cutoff is for classes"),
        ("evaluate houses.csv --class-weight balanced", "--class-weight is for classes"),
        ("fit houses.csv --criterion gini", "criterion"),
        ("fit houses.csv --prune-rules", "only classes"),
        ("fit towns.csv --regression", "'a'"),
        ("fit towns.csv --cutoff 0.2", "two classes"),
        ("fit towns.csv --prune-rules -o rules.py", ".txt or .sql"),
        ("fit towns.csv --colours red -o t.dot", "--colours: takes"),
        ("fit towns.csv --pruning none --significance 0.1", "--pruning none"),
        ("fit towns.csv --pruning reduced_error --confidence 0.1", "--confidence"),
        (
            "fit towns.csv --algorithm c45 --validation towns.csv",
            "--validation goes with --pruning reduced_error",
        ),
        ("evaluate towns.csv --sizes --pruning early --validation towns.csv", "not --validation"),
        ("evaluate towns.csv --group-by street", "no column 'street'"),
        ("evaluate towns.csv --order-by town", "target"),
        ("evaluate model.json --cutoff 0.2", "as it was fitted"),
    ],
)
def test_options_that_do_not_fit_the_table(cli, houses, command, cause):
    result = cli(*command.split())
    assert result.status != 0 and result.out == ""
    assert cause in result.err.splitlines()[-1]


@pytest.mark.parametrize(
    ("options", "params"),
    [
        ("--pruning pessimistic --confidence 0.3", {"pruning": "pessimistic", "confidence": 0.3}),
        ("--pruning chi_squared --significance 0.3", {"pruning": "chi_squared", "significance": 0.3}),
        ("--pruning reduced_error --keep-ties", {"pruning": "reduced_error", "keep_ties": True}),
        ("--criterion gain_ratio --min-gain 0.2", {"criterion": "gain_ratio", "min_gain": 0.2}),
        ("--cutoff 0.3 --positive no --max-depth 1", {"cutoff": 0.3, "positive": "No", "max_depth": 1}),
    ],
)
def test_options_mean_what_the_parameters_do(cli, options, params):
    tree = ID3Classifier(**params).fit(*datasets.load("play-tennis")).to_text()
    assert f"\n\n{tree}\n\n" in cli("fit", "play-tennis", *options.split()).out


def test_pruned_rules(cli):
    rules = id3tree.prune_rules(ID3Classifier(), *datasets.load("iris"))
    assert rules.to_text() in cli("fit", "iris", "--prune-rules", "-o", "rules.sql").out
    assert Path("rules.sql").read_text().strip() == rules.to_sql().strip()
    worked = id3tree.teach.worked_solution(*datasets.load("weather"), prune_rules=True)
    assert cli("explain", "weather", "--prune-rules").out == f"{worked}\n"


def test_weighted_probabilities_are_marked(cli):
    cli("fit", "weather", "--class-weight", "no=3", "-o", "model.json")
    assert cli("predict", "model.json", "weather", "--proba").out.split("\n")[0].endswith(",weighted p(yes)")


def test_predict_gives_what_would_change_each_answer(cli, trained):
    rows = records(cli("predict", "model.json", "weather", "--changes").out)
    model = load("model.json")
    assert [row["changes"] for row in rows] == [str(model.explain(row).changes) for row in datasets.load("weather")[0]]


def test_predict_sets_aside_a_row_of_totals(cli, trained):
    Path("new.csv").write_text("outlook,humidity,windy\nsunny,70,TRUE\nsunny,90,TRUE\nrainy,80,FALSE\nTotal,240,\n")
    result = cli("predict", "model.json", "new.csv")
    assert len(records(result.out)) == 3 and "line 5" in result.err


def test_notes_on_large_trees_are_true(cli):
    write_table("shops.csv", shop=[f"s{at // 4}" for at in range(1200)], sold=[at % 3 for at in range(1200)])
    options = ["shops.csv", "--max-depth", 1, "--identifiers", "keep"]
    assert "300 leaves because 'shop' has a branch for each" in cli("fit", *options).err
    assert "--algorithm compact" in cli("evaluate", *options, "--folds", 2).err


def test_a_tree_that_flags_nobody_names_the_cutoff(cli):
    write_table("t.csv", x=[0] * 200 + [1] * 100, risk=["good"] * 270 + ["bad"] * 30)
    assert "--cutoff" in cli("fit", "t.csv", "--algorithm", "compact", "-o", "t.sql").err
    assert "--cutoff" in cli("evaluate", "t.csv", "--algorithm", "compact").err
    assert cli("evaluate", "t.csv", "--algorithm", "compact", "--cutoff", 0.2).err == ""


def test_the_help_begins_with_what_most_people_need(cli):
    first = cli("fit", "--help").out.split("\n\nreading the table")[0]
    assert "--target" in first and "--algorithm" in first and "--output" in first
    assert first.count("\n  -") <= 7


@pytest.mark.slow
def test_a_command_imports_only_what_it_uses():
    program = "import sys; from id3tree.cli import main; main(['fit', 'weather']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert "id3tree.builder" in loaded
    assert not {"id3tree.teach", "id3tree.evaluation", "id3tree.export.diagram", "graphviz"} & set(loaded)
