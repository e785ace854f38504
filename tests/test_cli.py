"""The commands that read and write files: fit, predict and export."""

import csv
import io
import os
import runpy
import shutil
import signal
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
    Path("new.csv").write_text("outlook,humidity,windy\nrainy,70,1\nrainy,70,0\nrainy,70,?\nRainy,70,true\n")
    (note,) = cli("predict", "model.json", "new.csv").err.splitlines()
    assert "'windy': 2 of 4 rows hold a value never seen in training ('0', '1')" in note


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
def test_being_told_to_end_while_writing_leaves_nothing_behind(cli):
    Path("rules.txt").write_text("old")
    program = """if True:
        import os, signal
        from id3tree.cli import main
        os.fsync = lambda _: os.kill(os.getpid(), signal.SIGTERM)
        main(["fit", "weather", "-o", "rules.txt"])"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGTERM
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
