"""The workbench's engine, run natively, and the command that builds the site."""

import json
import random
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from helpers.workbench import User, messy

import id3tree
from id3tree._support.language import catalogue, speaking
from id3tree.learners import CLASSIFIERS
from id3tree.teach.workbench import build
from id3tree.teach.workbench.engine import FILES
from id3tree.teach.workbench.notes import worded

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
TENNIS = id3tree.datasets.load("play-tennis")


@pytest.fixture
def user():
    return User()


@pytest.mark.parametrize("algorithm", CLASSIFIERS)
def test_its_tree_and_files_are_the_command_lines(user, cli, algorithm):
    Path("t.csv").write_text(messy())
    user.open(messy())
    user("set", name="algorithm", value=algorithm)
    cli("fit", "t.csv", "--algorithm", algorithm, "-o", "model.json")
    model = id3tree.load("model.json")
    assert json.loads(user.file("model.json")) == json.loads(Path("model.json").read_text())
    assert user.file("rules.txt").strip() == model.to_rules()
    assert user.file("solution.txt") == cli("explain", "t.csv", "--algorithm", algorithm).out
    X, y = id3tree.read_csv("t.csv")
    accuracy = f"{(model.predict(X) == y).sum()} of 80 ({model.score(X, y):.1%})"
    assert user.view["scores"]["own"] == [str(model.get_n_leaves()), str(model.get_depth()), accuracy, None]


def test_a_names_file_is_refused_with_its_reason(user):
    request = {"action": "open", "source": {"name": "t.names", "text": "a, b."}, "layout": {}, "options": {}}
    assert "Open its .data file" in json.loads(user.engine.answer(json.dumps(request)))["error"]


def test_growing_by_hand(user):
    user("mark", node=0, kind="open")
    assert user.titles() == ["?"]
    user("split", node=0, column=3)
    assert user.titles() == ["Wind", "?", "?"]
    assert re.search(r"Outlook\D+0.2467", user.view["panel"]["notes"][0])
    user("mark", node=1, kind="leaf")
    assert user.view["scores"] == {
        "yours": ["2", "1", "9 of 14 (64.3%)", None],
        "own": ["5", "2", "14 of 14 (100.0%)", None],
    }
    user("finish")
    expected = id3tree.ID3Classifier(splits={(): "Wind", (0,): None}).fit(*TENNIS)
    assert user.file("rules.txt").strip() == expected.to_rules()
    assert not user.view["can_finish"]


def test_a_click_made_just_before_the_tree_changed_finds_its_node(user):
    sunny = user.view["picture"]["nodes"]["3"]["route"]
    user.edit(2, 0, "Fog")  # a new first branch, which renumbers the others
    user("mark", route=sunny, kind="leaf")
    assert "IF Outlook = Sunny THEN" in user.file("rules.txt")


def test_a_choice_stays_with_its_rows_or_waits_for_them(user):
    user("split", node=3, column=1)  # under Sunny
    user.edit(2, 0, "Fog")
    assert "Outlook = Sunny AND Temperature" in user.file("rules.txt")
    before = user.titles()
    user("set", name="algorithm", value="cart")
    assert user.unfit()["0"][0].startswith("Your split on Temperature is kept, but not used")
    assert user.view["scores"]["yours"] == user.view["scores"]["own"]
    user("set", name="algorithm", value="id3")
    assert (user.titles(), user.unfit()) == (before, {})


def test_typed_thresholds(user):
    user.open(messy())
    tenth = datetime(2024, 3, 10, tzinfo=UTC).timestamp()
    for column, threshold, edge in ((1, 2.25, "≤ 2.25"), (3, tenth, "≤ 2024-03-10")):
        user("split", node=0, column=column, threshold=threshold)
        assert user.view["picture"]["nodes"]["0"]["edges"][0].startswith(edge)
    assert "no row on one side" in user("split", node=0, column=1, threshold=99)["error"]


def test_a_chosen_grouping_stays_as_chosen(user):
    user("set", name="algorithm", value="cart")
    user("split", node=0, column=0)
    chosen = user.edges()
    for row in (0, 1, 7):  # now Sunny is all Yes, so the best grouping is Rain against the rest
        user.edit(row, 4, "Yes")
    assert sorted(chosen) == sorted(User(user.view["work"]).edges()) == ["Overcast", "Rain, Sunny"]
    user("set", name="algorithm", value="id3")
    assert "does not split it into two groups" in user.unfit()["0"][0]


def test_a_suggested_threshold_keeps_its_penalty_and_is_listed_once(user):
    user.pick("iris")
    user("set", name="algorithm", value="c45")
    lines = user.view["panel"]["lines"]
    user("split", node=0, column=3, threshold=float(lines[3][0].split()[-1]))
    assert user.view["panel"]["lines"] == lines


def test_missing_values_have_their_side_or_a_split_of_their_own(user):
    user.open("income,paid\n" + "".join(f"{n},{'no' if n < 4 else 'yes'}\n" for n in range(12)) + ",no\n" * 3)
    user("set", name="algorithm", value="cart")
    assert user.edges() == ["≤ 3.5 or missing", "> 3.5"]
    assert user("threshold", node=0, column=0, threshold=5)["point"]["sides"][0][0] == [7, 2]
    user("split", node=0, column=0, threshold="missing")
    assert User(user.view["work"]).edges()[1] == "missing"
    assert user("whole_tree")["nodes"]["0"].items() >= {"threshold": None, "default": 1}.items()


def test_the_downloaded_picture_has_every_leaf(user):
    user.open("x,y\n" + "".join(f"{n},{n % 2}\n" for n in range(24)))
    assert len(user.titles()) == 47
    assert user.file("tree.svg").count(" -> ") == 46


def test_held_out_rows_are_not_learned_from(user):
    user.pick("iris")
    user("set", name="held_out", value=20)
    (X, y), held = id3tree.datasets.load("iris"), np.isin(np.arange(150), user.view["table"]["held_out"])
    assert np.unique(y[held], return_counts=True)[1].tolist() == [10, 10, 10]
    model = id3tree.ID3Classifier().fit(X[~held], y[~held])
    assert user.file("rules.txt").strip() == model.to_rules()
    assert user.view["scores"]["yours"][3].startswith(f"{(model.predict(X[held]) == y[held]).sum()} of 30 (")
    listed, rows = user.view["panel"]["rows"]
    assert [int(rows["lines"][str(at)][0]) - 1 for at in listed["shown"]] == (~held).nonzero()[0][:50].tolist()
    user.edit(0, 0, "9")
    assert user.view["table"]["held_out"] == held.nonzero()[0].tolist()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"a,b\n", "First row"),
        (b"a,b\n1,x\n2,y,3\n", "Separator"),
        ("天,气\n晴,好\n".encode("gbk"), "encoding"),
        (b"a,b\n1,x\n2,y\n3,x\n4z,y\n", "'4z'"),
        (b"a,b\nx,1.5\ny,2.25\n", "classes only"),
        (b"a,b\n01/02/2024,x\n03/04/2024,y\n", "Order of dates"),
        (b"PK\x03\x04 broken", "workbook"),
    ],
)
def test_bad_input_names_its_cause_in_the_pages_language_and_loses_nothing(user, content, cause):
    user("split", node=0, column=3)
    before = user("show")
    english = user.open(content)["error"]
    assert cause in english
    assert not re.search(r"--\w|id3tree\.|\w=", english)
    assert user("show") == before
    assert not re.search("[A-Za-z]{5}", user.open(content, lang="zh")["error"])


def test_whatever_advice_the_command_line_gives_the_page_gives_in_its_own_terms():
    known = catalogue("en")
    no_control = {"unknown_encoding", "separator", "no_excel", "no_column"}
    no_control |= {"dates_as_text", "na", "spellings"}  # these cannot arise on the page, or need nothing done
    assert known["input_advice"].keys() - known["workbench_advice"].keys() <= no_control
    assert [text for text in known["input"].values() if re.search(r"--\w|id3tree\.", text)] == []


def test_a_message_with_no_key_is_still_in_the_pages_language():
    with speaking("zh"):
        assert not re.search("[A-Za-z]", worded(ValueError("path (1,) is wrong")))


def test_a_bad_edit_or_setting_loses_nothing(user):
    user.pick("iris")
    before = user("show")
    assert "row 5: 'tall' is not a number" in user.edit(4, 0, "tall")["error"]
    assert "depth limit is a whole number" in user("set", name="max_depth", value=-1)["error"]
    assert user("show") == before


def test_the_size_limits(user):
    assert "5,000 rows, and this table has 5,001" in user.open("a,b\n" + "1,x\n" * 5001)["error"]
    assert "2,000,000 bytes" in user.open(b"a" * 2_000_001)["error"]
    names = user.open("a,name\n" + "".join(f"{n % 2},p{n}\n" for n in range(200)))
    assert "up to 100 classes" in names["error"]
    assert names["columns"] == ["a", "name"]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))])
def test_any_run_of_clicks_can_be_stored_and_restored(user, seed):
    rng = random.Random(seed)
    user.open(messy(seed=seed))
    for _ in range(30):
        node = int(rng.choice(list(user.view["picture"]["nodes"])))
        setting = rng.choice([setting for setting in user.view["settings"] if setting["options"]])
        action, request = rng.choice(
            [
                *[("split", {"node": node, "column": 2})] * 2,
                *[("split", {"node": node, "column": 1, "threshold": rng.randrange(10)})] * 2,
                ("mark", {"node": node, "kind": rng.choice(["open", "leaf", "algorithm"])}),
                *[("set", {"name": setting["name"], "value": rng.choice(setting["options"])[0]})] * 2,
                ("set", {"name": "max_depth", "value": rng.choice([None, 2])}),
                ("edit", {"kind": "cell", "row": rng.randrange(60), "column": 2, "text": rng.choice(["pink", ""])}),
                ("edit", {"kind": rng.choice(["add", "remove"]), "row": rng.randrange(60)}),
                ("split", {"node": node, "column": 1, "threshold": "missing"}),
                *[(action, {"node": node}) for action in ("select", "pruning")],
                *[(action, {}) for action in ("finish", "whole_tree")],
            ]
        )
        answer = user(action, lang=rng.choice(["en", "zh"]), **request)
        assert "error" not in answer or (action == "split" and "工作台" not in answer["error"])
    user("finish")
    returned = User(user.view["work"])
    for part in ("picture", "panel", "scores", "settings", "table", "work"):
        assert returned.view[part] == user.view[part]
    assert all(map(user.file, FILES))


def reread(user, options=None, **layout):
    work = user.view["work"]
    return user("open", source=work["source"], layout=layout, options=work["options"] if options is None else options)


def test_reading_a_table_again_keeps_the_edits_settings_and_moves(user):
    user.open("a,b,c,y\np,u,k,s\nq,u,l,t\np,v,k,t\nq,v,l,t\n", ignore=["c"])
    user.edit(1, 0, "r")
    user("edit", kind="add")
    user.edit(4, 3, "s")
    user("set", name="max_depth", value=3)
    user("split", node=0, column=1)
    user("split", node=1, column=0)
    rows = [cells for _, cells in user.view["table"]["rows"]]
    assert reread(user, header=False)["said"].endswith("Edits kept: 3 of 3.")
    assert [cells for _, cells in user.view["table"]["rows"]] == [list("abcy"), *rows]
    assert (user.view["work"]["options"], user.view["work"]["setup"]["max_depth"]) == ({"ignore": ["column3"]}, 3)
    assert ([title for title in user.titles() if "column" in title], user.unfit()) == (["column2", "column1"], {})
    user.edit(0, 0, "z")
    assert reread(user, header=True)["said"].endswith("Edits kept: 3 of 4.")
    assert [cells for _, cells in user.view["table"]["rows"]] == rows


def test_opening_the_same_file_again_keeps_the_work_but_an_example_is_fresh(user):
    user.open(messy(), ignore=["when"])
    user.edit(0, 2, "pink")
    work = user.view["work"]
    assert user.open(messy())["work"] == work
    first = user.pick("iris")["work"]
    user.edit(0, 0, "9")
    second = user.pick("iris")["work"]
    assert (second["edits"], second["source"] == first["source"]) == ([], False)


def test_another_separator_makes_a_new_table_with_the_same_settings(user):
    user.open("a;b,y\np;u,s\nq;v,t\n")
    user.edit(0, 0, "r")
    source = user("set", name="max_depth", value=3)["work"]["source"]
    assert "Your tables" in reread(user, sep=",")["said"]
    work = user.view["work"]
    assert (work["edits"], work["setup"]["max_depth"], work["source"] == source) == ([], 3, False)


def test_a_column_picked_for_another_table_is_passed_over(user):
    user.open("a,y\np,s\nq,t\n", target="grade", ignore=["name"], categorical=["grade", "a"])
    assert (user.view["table"]["target"], user.view["work"]["options"]["categorical"]) == ("y", ["a"])


@pytest.mark.parametrize(
    "text",
    ["test,=x,y\n+ve,a,@b\n-ve,a,-c\n''+ve,a,d\n", "a;y\n1,234;s\n2,345;t\n3,456;t\n", '"a;b","y"\n"p;q",s\n"r;q",t\n'],
)
def test_a_downloaded_table_reads_back_the_same_and_suits_its_model(user, cli, text):
    user.open(text)
    Path("model.json").write_text(user.file("model.json"), "utf-8")
    Path("table.csv").write_text(user.file("table.csv"), "utf-8")
    assert not re.search(r"(?m)(^|,)[=@+-]", user.file("table.csv"))
    again = User()
    again.open(user.file("table.csv"))
    assert (again.view["table"], again.file("model.json")) == (user.view["table"], user.file("model.json"))
    assert id3tree.load("model.json").score(*id3tree.read_csv("table.csv")) == 1


@pytest.mark.parametrize(
    ("text", "algorithm"),
    [
        ("a,y\n" + "p,s\np,t\n" * 3, "id3"),
        ("a,y\n" + "p,s\np,t\nq,s\nq,t\n" * 3, "compact"),
        ("a,y\n" + "p,s\n" * 9 + "q,s\nq,s\nq,t\n", "c45"),
        ("a,y\n" + "".join(f"{n / 2},{n % 2}\n" for n in range(101)), "id3"),
        ("a,y\n" + "".join(f"v{n}x,{n % 2}\n" for n in range(101)) * 3, "id3"),
    ],
    ids=["inseparable", "chance", "pruned", "deep", "wide"],
)
def test_the_page_has_the_command_lines_notice_on_a_tree(user, cli, text, algorithm):
    Path("t.csv").write_text(text)
    user("set", name="algorithm", value=algorithm)
    (notice,) = user.open(text)["notices"]
    cause, remedy = notice.split(". ")
    assert f"{cause}. Try" in cli("fit", "t.csv", "--algorithm", algorithm).err
    assert "--" not in remedy
    assert not re.search("[A-Za-z]{2}", user("show", lang="zh")["notices"][0])


def test_the_page_tells_of_held_out_values_that_training_never_saw(user):
    user.open("a,y\n" + "p,s\n" * 20 + "".join(f"v{n}x,t\n" for n in range(4)))
    assert "never seen in training" in user("set", name="held_out", value=50)["notices"][0]


def test_a_node_can_be_chosen_while_a_row_is_being_tried(user):
    assert user("select", route=user("whole_tree")["nodes"]["3"]["route"])["picture"]["selected"] == 3


def test_pasted_text_is_called_so_and_has_no_encoding(user):
    assert user("open", source={"text": ""}, layout={}, options={})["error"] == "Pasted table is empty"
    table = user("open", source={"text": "色,y\n红,s\n绿,t\n"}, layout={"encoding": "cp1252"}, options={})["table"]
    assert table["names"] == ["色", "y"]


def test_the_examples_are_named_and_credited_in_chinese(user):
    for name in id3tree.datasets.CREDITS:
        table = user("open", source={"example": name}, layout={}, options={}, lang="zh")["table"]
        assert not re.search("[A-Za-z]", table["summary"])
        assert table["credit"].startswith("来源")


@pytest.fixture
def offline_build(monkeypatch):
    """The build without its downloads, which test_workbench_site.py makes for real."""
    monkeypatch.setattr(build, "_fetch", lambda *_: None)
    monkeypatch.setattr(build, "_precompile", lambda *_: None)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def test_it_says_what_to_install(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "needs npm (install Node.js" in cli("workbench", "-o", "site").err
    assert contents(".") == {}


def test_it_leaves_other_folders_alone(cli, offline_build):
    Path("site").mkdir()
    Path("site/index.html").write_text("my course")
    assert "is not a workbench" in cli("workbench", "-o", "site").err
    assert "is not a folder" in cli("workbench", "-o", "site/index.html").err
    assert contents("site") == {Path("site/index.html"): b"my course"}


def test_a_folder_that_holds_only_what_git_or_a_mac_left_counts_as_empty(cli, offline_build):
    Path("site/.git").mkdir(parents=True)
    Path("site/.DS_Store").write_text("")
    assert cli("workbench", "-o", "site").status == 0
    assert Path("site/.git").is_dir()


def test_building_again_keeps_the_owners_files(cli, offline_build):
    cli("workbench", "-o", "site")
    Path("site/CNAME").write_text("mine")
    Path("site/id3tree-workbench/stale.js").write_text("")
    assert cli("workbench", "-o", "site").status == 0
    assert sorted(path.name for path in Path("site").iterdir()) == ["CNAME", "id3tree-workbench", "index.html"]
    assert not Path("site/id3tree-workbench/stale.js").exists()


@pytest.mark.parametrize("failing", [(build, "_fetch"), (shutil, "copytree"), (Path, "replace")])
def test_a_failure_leaves_nothing_half_built(cli, offline_build, monkeypatch, failing):
    def fail(*_):
        raise OSError("no space left")

    cli("workbench", "-o", "old")
    Path("old/id3tree-workbench/words.js").write_text("last term's")
    before = contents(".")
    monkeypatch.setattr(*failing, fail)
    for folder in ("old", "new/site"):
        assert "no space left" in cli("workbench", "-o", folder).err
    assert contents(".") == before


def test_a_tree_that_chance_could_explain_says_so_and_shows_the_step(user):
    rng = np.random.default_rng(0)
    columns = rng.normal(size=60).round(1), rng.choice(list("xyz"), 60), rng.choice(list("pqr"), 60)
    user.open("\n".join(["a,b,class", *(f"{a},{b},{label}" for a, b, label in zip(*columns))]))
    user("set", name="algorithm", value="compact")
    user("finish")
    assert len(user.titles()) == 1
    assert user.view["panel"]["pruned"] and "no pattern beyond chance" in user.view["panel"]["why"]
    assert "The test against chance" in json.dumps(user("pruning", node=0))
