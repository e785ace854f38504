"""The workbench, really built and then used in real browsers. Skipped where its packages cannot be fetched."""

import json
import re
from pathlib import Path
from random import Random

import pytest
from helpers import many_trees
from helpers.browsers import (
    CONTROL,
    DOWN,
    ENTER,
    ESCAPE,
    NAMES,
    PHONE,
    PRESS,
    PROJECTOR,
    RELEASE,
    TAB,
    Page,
    axe_source,
    eventually,
    hosting,
    started,
)

import id3tree
from id3tree.teach.workbench.build import build_site

pytestmark = pytest.mark.slow
SITE = "course/week%201/"
TENNIS_TREE = ["Outlook", "Yes", "Wind", "Humidity", "No", "Yes", "No", "Yes"]


class Student(Page):
    def arrive(self, host):
        self.host = host
        self.visit(host, SITE)
        self.settle()

    def reload(self):
        super().reload()
        self.settle()

    def open(self, name, content):
        (path := self.host.folder / name).write_bytes(content)
        self.each("#file", "field => void (field.hidden = false)")
        (field,) = self.element("#file").values()
        self.each("#file", "field => field.addEventListener('change', () => (field.hidden = true), { once: true })")
        self.send("ElementSendKeys", id=field, text=str(path))
        eventually(lambda: self.each("#file", "field => field.hidden && !field.value") == [True])
        self.settle()

    def paste(self, text):
        """By way of the clipboard, into the field that has the focus."""
        target = self.focused()
        make = "text => document.body.appendChild(Object.assign(document.createElement('textarea'), { value: text }))"
        self.run(f"text => {{ const box = ({make})(text); box.id = 'copied'; box.focus(); box.select(); }}", text)
        self.keys("c", held=CONTROL)
        self.each("#copied", "box => box.remove()")
        self.each(f"#{target}", "field => field.focus()")
        self.keys("v", held=CONTROL)

    def titles(self):
        return self.each(".node b")

    def scores(self):
        return self.each("#comparison td:not(:first-child)")

    def download(self, kind):
        self.click("#tab-files")
        self.run("""() => {
          URL.createObjectURL = (blob) => ((window.downloaded = blob), "#");
          HTMLAnchorElement.prototype.click = () => {};
        }""")
        self.click(f"#download-{kind}")
        return self.run("() => window.downloaded.text()")

    def erase(self):
        self.run("""() => {
          window.confirm = () => true;
          document.getElementById("afresh").click();
        }""")
        self.settle()

    def hold_answers(self):
        """As on a slow machine: Python gets no request until `release_answers`."""
        self.run("""() => {
          const post = Worker.prototype.postMessage, held = [];
          Worker.prototype.postMessage = function (message) { held.push(() => post.call(this, message)); };
          window.release = () => { Worker.prototype.postMessage = post; held.forEach((send) => send()); };
        }""")

    def release_answers(self):
        self.run("() => window.release()")
        self.settle()

    def press(self, selector):
        """A click that does not wait for its answer."""
        self.mouse(self.over(selector), PRESS, RELEASE)


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    try:
        build_site(root / "course" / "week 1")
    except RuntimeError as error:
        if "could not fetch" not in str(error) and "needs" not in str(error):
            raise
        pytest.skip(str(error))
    with hosting(root) as server:
        yield server


@pytest.fixture(scope="module", params=NAMES)
def running(request, tmp_path_factory, host):
    """Python takes seconds to start, so the tests share one page."""
    with started(request.param, tmp_path_factory.mktemp(request.param)) as page:
        student = Student(page.name, page.send)
        student.arrive(host)
        yield student


@pytest.fixture
def student(running, host):
    """The test fails if the page raises an error, or asks for anything but one of the site's own files."""
    running.resize(PROJECTOR)
    running.put("#language", "en")
    running.erase()
    host.asked.clear()
    yield running
    assert running.trouble() == []
    assert [line for line in host.asked if not line.startswith((f"GET /{SITE}", "GET /frame")) or "?" in line] == []


@pytest.fixture
def once(running):
    """For a test of the page's logic, which no browser could change."""
    if running.name != NAMES[0]:
        pytest.skip("one browser is enough")


def test_an_edit_changes_the_tree_and_nothing_is_sent(student, host):
    assert student.titles() == TENNIS_TREE
    student.click("#paste")
    student.put("#pasted", "<b>size</b>\tcolour\tbuys\n1\tred\tno\n2\tblue\tno\n3\tred\t<img src=x>\n")
    student.click("#read")
    assert student.titles() == ["<b>size</b>", "no", "<img src=x>"]
    student.type("#cell-1-2", "<img src=x>" + TAB)
    assert student.text(".edge") == "≤ 1.5"
    student.type("#cell-0-0", "1-2" + ENTER)
    assert "row 1: '1-2' is not a number" in student.text("#error")
    student.put("#target", "colour")
    assert (student.value("#cell-0-0"), student.each("#legend li")) == ("1-2", ["blue", "red"])
    student.keys(ESCAPE)
    assert student.value("#cell-0-0") == "1"
    assert student.each("img") == host.asked == []


def test_a_tree_grown_by_hand_can_be_downloaded(student, tmp_path):
    student.put("#bundled", "iris")
    student.click("#by-hand")
    student.click("#trial-1")
    student.type("#threshold", "3.05")
    student.double_click("#split")
    assert student.titles() == ["sepal width (cm)", "?", "?"]
    for control in ("#node-2", "#mark-leaf", "#finish"):
        student.click(control)
    X, y = id3tree.datasets.load("iris")
    model = id3tree.ID3Classifier(splits={(): ("sepal width (cm)", 3.05), (1,): None}).fit(X, y)
    assert student.scores()[:2] == [str(model.get_n_leaves()), str(model.get_depth())]
    (tmp_path / "model.json").write_text(student.download("model"), "utf-8")
    assert id3tree.load(tmp_path / "model.json").to_text() == model.to_text()
    assert student.download("rules").strip() == model.to_rules()
    assert "chosen by hand" in student.download("markdown")
    assert "Quiz me" in student.download("lesson")
    student.click("#undo")
    assert student.titles() == ["sepal width (cm)", "?", "setosa"]
    student.click("#show-own")
    assert student.titles()[0] == "petal length (cm)"


def test_a_suggested_threshold_stays_as_it_was_chosen(student):
    student.put("#bundled", "iris")
    student.click("#node-2")
    assert student.value("#threshold") == "1.75"
    student.click("#split")
    student.click("#hold-out")
    assert student.each(".edge")[2:4] == ["≤ 1.75", "> 1.75"]
    assert re.match(r"\d+ of 39 ", student.scores()[3])


def test_a_choice_that_no_longer_fits_is_marked_on_its_node(student):
    for control in ("#node-3", "#trial-0", "#split"):
        student.click(control)
    student.put("#role-1", "ignore")
    assert student.each(".node:has(mark)", "node => node.id") == ["node-3"]
    assert "Temperature is kept, but not used: that column is now ignored" in student.text(".unfit")


def test_a_gbk_file_opens_in_one_more_click_and_a_refused_file_is_erased(student):
    student.put("#language", "zh")
    melons = "纹理,好瓜\n清晰,是\n清晰,是\n模糊,否\n"
    student.open("瓜.csv", melons.encode("gbk"))
    assert not re.search("[A-Za-z]{4}", student.text("#error"))
    assert (student.titles(), student.focused()) == (TENNIS_TREE, "as-gbk")
    student.click("#as-gbk")
    assert student.titles()[0] == "纹理"
    assert student.download("table").removeprefix("\ufeff") == melons
    student.click("#tab-table")
    student.open("secret.csv", b"name,grade\nAnn,1.5\nBob,2.25\n")
    assert "grade" in student.each("#source")[0]
    student.erase()
    assert not re.search("secret|grade|纹理", student.each("body")[0])
    assert student.attribute("#undo", "aria-disabled") == "true"


def test_work_that_an_earlier_workbench_stored_is_taken_over(once, student):
    sheet = {"origin": "mine", "names": ["a", "b", "y"], "columns": [list("pq"), ['1,"5', "x"], list("st")], "sep": ","}
    table = {"sheet": sheet, "roles": {"target": "y", "categorical": [], "ignore": []}, "conventions": {}}
    work = {"settings": {"algorithm": "id3"}, "plan": [[[], ["split", "b", None]]], "selected": []}
    store = "text => localStorage.setItem(`id3tree ${location.pathname} work`, text)"
    student.run(store, json.dumps({"table": table, "works": [work]}))
    student.reload()
    assert (student.titles(), student.value("#cell-0-1")) == (["b", "s", "t"], '1,"5')


def test_an_edited_table_outlives_an_example_and_a_reload(student):
    student.type("#cell-2-0", "Fog" + ENTER)
    edited = student.titles()
    student.put("#bundled", "iris")
    student.reload()
    assert student.titles()[0] == "petal length (cm)"
    student.click("#undo")
    assert (student.titles(), student.value("#cell-2-0")) == (edited, "Fog")
    student.click("#undo")
    assert (student.titles(), student.attribute("#undo", "aria-disabled")) == (TENNIS_TREE, "true")


def test_redo_and_the_list_of_ones_own_tables_bring_back_what_undo_left(once, student):
    student.open("mine.csv", b"a,y\np,s\nq,t\n")
    student.type("#cell-0-0", "r" + ENTER)
    for control in ("#undo", "#undo", "#redo"):
        student.click(control)
    assert student.value("#cell-0-0") == "p"
    student.click("#undo")
    student.put("#bundled", "iris")
    assert (student.attribute("#redo", "aria-disabled"), student.each("#own option")[1:]) == ("true", ["mine.csv"])
    student.put("#own", "mine.csv")
    assert student.value("#cell-0-0") == "r"


def test_how_to_read_it_acts_on_the_file_that_was_just_refused(once, student):
    student.type("#cell-2-0", "Fog" + ENTER)
    student.open("marks.csv", b"kind,mark\np,1.5\nq,2.25\np,3.75\n")
    student.click("#reread")
    student.put("#option-target", "kind")
    student.click("#read")
    assert student.titles()[0] == "mark"
    student.put("#own", "play-tennis")
    student.click("#reread")
    student.put("#option-header", "Data")
    student.click("#read")
    assert student.value("#cell-3-0") == "Fog"


def test_a_typed_threshold_does_not_pass_to_another_feature(once, student):
    student.put("#bundled", "iris")
    for control in ("#by-hand", "#trial-0", "#split"):
        student.click(control)
    student.type("#threshold", "6.3")
    student.click("#undo")
    assert (student.text("#split"), student.value("#threshold")) == ("Split on petal length (cm)", "2.45")


def test_an_older_tab_does_not_overwrite_a_newer_one(student, host):
    def switch_to(tab):
        student.send("SwitchToWindow", handle=tab)
        student.send("SwitchToFrame", id=0)

    older, newer = student.send("GetWindowHandle"), student.send("NewWindow", type="tab")["handle"]
    student.send("SwitchToWindow", handle=newer)
    student.arrive(host)
    student.type("#cell-2-0", "Fog" + ENTER)
    student.send("CloseWindow")
    switch_to(older)
    eventually(lambda: student.value("#cell-2-0") == "Fog")
    student.click("#node-1")
    student.click("#undo")  # the newer tab's edit is still the last thing that was stored
    assert student.value("#cell-2-0") == "Overcast"


def test_a_second_paste_replaces_the_first(student):
    student.click("#paste")
    student.paste("a,b\n1,x\n2,y\n")
    student.paste("c,d\n3,p\n4,q\n")
    student.click("#read")
    assert (student.titles(), student.each("#cells tbody th")) == (["c", "p", "q"], ["1", "2"])


def test_typing_during_a_redraw_goes_where_it_was_meant_to(student):
    student.put("#bundled", "iris")
    student.hold_answers()
    student.press("#remove-0")
    student.each("#cell-1-0", "field => { field.focus(); field.select(); }")
    student.keys("1")
    student.release_answers()
    student.keys("2" + ENTER)
    student.settle()
    assert student.each("#cells tbody td:nth-child(2) input", "field => field.value")[:2] == ["12", "4.7"]
    for tab, slow, field in (
        ("#tab-panel", "#trial-0", "#threshold"),
        ("#tab-settings", "#hold-out", "#set-max_depth"),
    ):
        student.click(tab)
        student.hold_answers()
        student.press(slow)
        student.each(field, "field => { field.focus(); field.select(); }")
        student.keys("1")
        student.release_answers()
        student.keys("2")
        assert (student.value(field), student.focused()) == ("12", field[1:])


def test_the_first_click_after_typing_in_a_cell_counts(student):
    student.type("#cell-2-0", "Fog")  # which gives the root a new first branch, and so renumbers the nodes
    student.mouse(student.over("#node-3"), PRESS, {"type": "pause", "duration": 700}, RELEASE)
    student.settle()
    assert student.text("#panel h2") == "Node 4: Outlook = Sunny"


def test_a_chinese_input_method_in_a_cell(once, student):
    def compose(text):
        params = {"text": text, "selectionStart": len(text), "selectionEnd": len(text)}
        student.send("DevTools", cmd="Input.imeSetComposition", params=params)

    student.hold_answers()
    student.each("#cell-0-0", "field => { field.focus(); field.select(); }")
    student.keys("Rain" + TAB)
    compose("yan")
    student.release_answers()  # the table is redrawn in the middle of a word
    compose("yanre")
    student.send("DevTools", cmd="Input.insertText", params={"text": "炎热"})
    student.keys(ENTER)
    student.settle()
    assert student.value("#cell-0-1") == "炎热"
    assert student.each("#rows tr:nth-child(2) td")[1:4] == ["Rain", "炎热", "High"]


def test_a_new_table_has_no_earlier_limits_and_the_algorithm_is_shown(student):
    student.put("#set-algorithm", "c45")
    student.put("#set-max_depth", "0")
    parts = student.text("#setup").split(" · ")
    assert (parts[:2], parts[-1]) == (["C4.5", "Gain ratio"], "Depth limit: 0")
    assert student.in_view("#setup")
    student.put("#bundled", "iris")
    assert student.text("#setup").startswith("C4.5")
    assert "Depth" not in student.text("#setup")
    assert len(student.titles()) > 1


def test_a_typed_threshold_moves_the_curve(student):
    student.put("#bundled", "iris")
    student.click("#by-hand")
    before = student.attribute(".knob", "cx")
    student.type("#threshold", "4.72")
    X, y = id3tree.datasets.load("iris")
    gain = id3tree.information_gain(X["petal length (cm)"] <= 4.72, y)
    assert student.text("#readout b") == f"Threshold 4.72: gain {gain:.4f}"
    assert float(student.attribute(".knob", "cx")) > float(before)
    student.type("#threshold", "99")
    assert "too few rows" in student.text("#readout")
    student.mouse(student.over(".curve"), PRESS, student.over(".curve", 40))
    assert student.in_view("#readout")
    student.mouse(RELEASE)
    assert student.text("#readout b").startswith(f"Threshold {student.value('#threshold')}:")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_pictures_text_stays_in_its_boxes(once, student, lang):
    student.put("#language", lang)
    overrunning = """svg => {
      const holder = top.document.body.appendChild(top.document.createElement("div"));
      holder.innerHTML = svg;
      const over = Array.from(holder.querySelectorAll(".node text"), (text) => {
        const [own, box] = [text, text.closest(".node").querySelector("path")].map((part) => part.getBBox());
        return own.x + own.width > box.x + box.width;
      });
      holder.remove();
      return over;
    }"""
    assert set(student.run(overrunning, student.download("picture"))) == {False}


def test_settings_and_pruning(student):
    student.put("#bundled", "iris")
    assert student.in_view(".node")
    student.click("#tab-settings")
    student.put("#set-algorithm", "cart")
    assert student.value("#set-criterion") == "gini"
    student.put("#set-pruning", "cost_complexity")
    student.type("#set-ccp_alpha", "0.2" + ENTER)
    assert student.scores()[0] == "3"
    student.click("#node-4")
    assert "α = 0.2" in eventually(lambda: student.each("#pruning .verdict"))[0]


def test_the_downloaded_picture_has_the_leaves_that_the_page_shows(once, student):
    student.open("chain.csv", ("x,y\n" + "".join(f"{n},{n % 2}\n" for n in range(24))).encode())
    assert student.download("picture").count('class="edge"') + 1 == len(student.titles()) == 47


def test_a_large_tree_opens_where_it_is_clicked(once, student):
    draw = Random(0).random
    student.open("noise.csv", "\n".join(["a,b,y", *(f"{draw()},{draw()},{draw() < 0.5}" for _ in range(400))]).encode())
    assert int(student.scores()[0]) > 40
    assert student.in_view("#node-0, #node-1, #node-2")
    before = len(student.titles())
    student.click(".folded")
    assert len(student.titles()) > before
    assert student.in_view(".node.split[aria-pressed=true]:not(.folded)")


def test_the_sheet_and_the_header_can_be_changed_once_a_file_is_open(student, tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for sheet, name in ((book.active, "height"), (book.create_sheet("second"), "width")):
        for row in ([name, "kind"], ["low", "a"], ["high", "b"]):
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    student.open("book.xlsx", (tmp_path / "book.xlsx").read_bytes())
    assert student.titles()[0] == "height"
    for control, choice, root in (("#option-sheet", "second", "width"), ("#option-header", "Data", "column1")):
        student.click("#reread")
        student.put(control, choice)
        student.click("#read")
        assert student.titles()[0] == root


def test_the_focus_goes_to_the_next_thing_to_do(student):
    student.each("#by-hand", "button => button.focus()")
    for expected in ("trial-0", "node-2", "trial-2", "node-3"):
        if student.focused().startswith("trial"):
            student.each("#split", "button => button.focus()")
        student.keys(ENTER)
        student.settle()
        assert student.focused() == expected
    student.click("#tab-table")
    for control, expected in (("#remove-3", "remove-4"), ("#hold-out", "show-yours"), ("#add-row", "cell-14-0")):
        student.click(control)
        assert student.focused() == expected


@pytest.mark.parametrize("control", ["#remove-3", "#cell-13-0"], ids=["at the right", "at the bottom"])
def test_no_scrollbar_lies_over_a_control(student, control):
    student.resize((1000, 600))  # so that the table scrolls both ways
    covered = """control => {
      control.scrollIntoView({ block: "center", inline: "nearest" });
      const { left, right, top, bottom } = control.getBoundingClientRect();
      const corners = [left + 2, right - 2].flatMap((x) => [[x, top + 2], [x, bottom - 2]]);
      return corners.filter(([x, y]) => document.elementFromPoint(x, y) !== control);
    }"""
    assert student.each(control, covered) == [[]]


def test_an_arrow_key_on_a_closed_list_does_not_act(student):
    for control in ("#bundled", "#target", "#role-0", "#language"):
        student.each(control, "list => { list.showPicker = () => {}; list.focus(); }")
        student.keys(DOWN + "\ue013" * 2)
        student.settle()
    assert (student.titles(), student.attribute("#undo", "aria-disabled")) == (TENNIS_TREE, "true")
    assert student.value("#language") == "en"


@pytest.mark.parametrize(("lang", "said"), [("en", "chosen by hand"), ("zh", "人为指定")])
def test_on_a_phone(student, lang, said):
    student.resize(PHONE)
    student.put("#language", lang)
    assert student.in_view("#tabs > *, #bench button, #comparison td:not(:empty)")
    student.click("#by-hand")
    assert student.in_view("#scores button, #split")
    for _ in range(5):
        student.keys(TAB)
        assert student.in_view(f"#{student.focused()}")
    student.click("#split")
    assert said in student.text("#panel")
    student.click("#tab-try")
    student.put("#field-0", "Overcast")
    assert "PlayTennis = Yes" in student.text("#prediction")
    assert student.in_view("#prediction")
    assert student.run("() => document.documentElement.scrollWidth") <= PHONE[0]


def test_names_and_roles_for_screen_readers(once, student, tmp_path):
    axe = axe_source(tmp_path)
    student.put("#bundled", "iris")
    for control in ("#paste", "#reread", "#by-hand", "#split", "#tab-settings", "#tab-try", "#tab-files"):
        student.click(control)
        assert student.violations(axe) == [], control


def test_the_browsers_32_bit_numpy_grows_the_same_trees(once, running, host):
    script = """async (runtime, source) => {
      const imported = async (name) => {
        const text = await (await fetch(runtime + name)).text();
        return import(URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
      };
      const { loadPyodide } = await imported("pyodide.mjs");
      const { default: createPyodideModule } = await imported("pyodide.asm.mjs");
      const plainFetch = fetch, headers = { "Content-Type": "application/wasm" };
      window.fetch = async (url) => new Response((await plainFetch(url)).body, { headers });
      const python = await loadPyodide({ indexURL: runtime, createPyodideModule });
      const extractDir = python.runPython("import site; site.getsitepackages()[0]");
      for (const name of ["numpy.zip", "id3tree.zip"])
        python.unpackArchive(await (await fetch(runtime + name)).arrayBuffer(), "zip", { extractDir });
      return python.runPython(source);
    }"""
    source = Path(many_trees.__file__).read_text("utf-8") + "import numpy\nassert numpy.intp(0).nbytes == 4\ntrees()"
    running.send("SwitchToFrame", id=None)
    theirs = json.loads(running.run(script, f"{host.origin}/{SITE}id3tree-workbench/runtime/", source))
    running.send("SwitchToFrame", id=0)
    assert [case for case, tree in json.loads(many_trees.trees()).items() if theirs[case] != tree] == []


def test_opened_as_a_file_it_says_what_to_do(once, running, host):
    tab = running.send("GetWindowHandle")
    running.send("SwitchToWindow", handle=running.send("NewWindow", type="tab")["handle"])
    running.send("Navigate", url=(host.folder / "course" / "week 1" / "index.html").as_uri())
    said = running.text("#loading")
    running.send("CloseWindow")
    running.send("SwitchToWindow", handle=tab)
    running.send("SwitchToFrame", id=0)
    assert "web host" in said
