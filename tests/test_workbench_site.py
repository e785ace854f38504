"""The workbench, really built and then used in real browsers. Skipped where its packages cannot be fetched."""

import io
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random

import many_trees
import pytest
from browsers import PATIENCE, PHONE, PROJECTOR, chromium, eventually, firefox, in_view

import id3tree
from id3tree.teach.workbench.build import build_site

IDLE = "body[aria-busy=false]"


class PlainHost(SimpleHTTPRequestHandler):
    """It knows only the oldest file types, and notes what it is asked."""

    def guess_type(self, path):
        known = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
        return known.get(Path(path).suffix, "application/octet-stream")

    def log_message(self, *_):
        self.server.asked.append(self.requestline)


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    try:
        page = build_site(root / "course" / "week 1")
    except RuntimeError as error:
        pytest.skip(str(error))
    (root / "blank.html").write_text('<link rel="icon" href="data:,">')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(PlainHost, directory=root)) as server:
        server.asked, server.page, server.origin = [], page, f"http://127.0.0.1:{server.server_port}"
        server.url = f"{server.origin}/course/week%201/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


class Student:
    """Each action waits for Python's answer."""

    def __init__(self, page):
        self.page = page

    def __getattr__(self, action):
        def act(*arguments, **options):
            result = getattr(self.page, action)(*arguments, **options)
            self.page.wait_for_selector(IDLE)
            return result

        return act

    def open(self, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.page.click("#open")
        chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
        eventually(lambda: self.page.text_content("#file-name") == name)
        self.page.wait_for_selector(IDLE)

    def titles(self):
        return self.page.locator(".node b").all_text_contents()

    def scores(self):
        return self.page.locator("#comparison td:not(:first-child)").all_text_contents()

    def download(self, kind):
        self.click("#tab-files")
        with self.page.expect_download() as started:
            self.page.click(f"#download-{kind}")
        return started.value.path()


@pytest.fixture(scope="module")
def running(browser, host):
    """Python takes seconds to start, so the tests share one page."""
    context, trouble = browser.new_context(locale="en"), []
    context.on("request", lambda request: request.url.startswith((host.url, "blob:")) or trouble.append(request.url))
    context.set_default_timeout(PATIENCE)
    page = context.new_page()
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(host.url)
    assert "of 3" in page.text_content("#loading")
    page.wait_for_selector(IDLE)
    yield Student(page), trouble
    context.close()


@pytest.fixture
def student(running, host):
    """The test fails if the page raises an error, or asks for anything but one of the site's own files."""
    student, trouble = running
    student.set_viewport_size(PROJECTOR)
    student.select_option("#language", "en")
    student.click("#tab-files")
    student.click("#afresh")
    host.asked.clear()
    yield student
    assert trouble == []
    assert [line for line in host.asked if not line.startswith("GET /course/week%201/") or "?" in line] == []


def test_an_edit_changes_the_tree_and_nothing_is_sent(student, host):
    assert student.titles() == ["Outlook", "Yes", "Wind", "Humidity", "No", "Yes", "No", "Yes"]
    student.click("#paste")
    student.fill("#pasted", "<b>size</b>\tcolour\tbuys\n1\tred\tno\n2\tblue\tno\n3\tred\t<img src=x>\n")
    student.click("#read")
    assert student.titles() == ["<b>size</b>", "no", "<img src=x>"]
    student.fill("#cell-1-2", "<img src=x>")
    student.press("#cell-1-2", "Tab")
    assert student.inner_text(".edge") == "≤ 1.5"
    student.fill("#cell-0-0", "1-2")
    student.press("#cell-0-0", "Enter")
    assert "row 1: '1-2' is not a number" in student.inner_text("#error")
    assert (student.input_value("#cell-0-0"), student.inner_text(".edge")) == ("1-2", "≤ 1.5")
    student.select_option("#target", "colour")
    assert student.page.locator("#legend li").all_inner_texts() == ["blue", "red"]
    assert student.page.locator("img").count() == 0
    assert host.asked == []


def test_a_tree_grown_by_hand_survives_a_reload_and_can_be_downloaded(student):
    student.select_option("#bundled", "iris")
    student.click("#by-hand")
    student.click("#trial-1")
    student.fill("#threshold", "")
    student.type("#threshold", "3,05")  # key by key, which `fill` does not do
    student.dblclick("#split")
    assert student.titles() == ["sepal width (cm)", "?", "?"]
    student.click("#node-2")
    student.click("#mark-leaf")
    student.click("#finish")
    X, y = id3tree.datasets.load("iris")
    model = id3tree.ID3Classifier(splits={(): ("sepal width (cm)", 3.05), (1,): None}).fit(X, y)
    assert student.scores()[:3] == [str(model.get_n_leaves()), str(model.get_depth()), f"{model.score(X, y):.1%}"]

    before = student.titles(), student.scores()
    student.reload()
    assert (student.titles(), student.scores()) == before
    assert id3tree.load(student.download("model")).to_text() == model.to_text()
    assert student.download("rules").read_text("utf-8").strip() == model.to_rules()
    assert "chosen by hand" in student.download("markdown").read_text("utf-8")
    picture = student.download("picture").read_text("utf-8")
    assert "<svg" in picture
    assert "sepal width (cm)" in picture
    assert "Quiz me" in student.download("lesson").read_text("utf-8")
    student.click("#undo")
    assert student.titles() == ["sepal width (cm)", "?", "setosa"]
    student.click("#show-own")
    assert student.titles()[0] == "petal length (cm)"


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_pictures_text_stays_in_its_boxes(student, browser, lang):
    student.select_option("#language", lang)
    overrunning = """texts => texts.filter((text) => {
      const [own, box] = [text, text.closest(".node").querySelector("path")].map((part) => part.getBBox());
      return own.x + own.width > box.x + box.width;
    }).map((text) => text.textContent)"""
    with browser.new_page() as page:
        page.set_content(student.download("picture").read_text("utf-8"))
        assert page.locator(".node text").count() > 8
        assert page.eval_on_selector_all(".node text", overrunning) == []


def test_settings_and_pruning(student):
    student.select_option("#bundled", "iris")
    student.click("#hold-out")
    assert student.scores()[3].endswith("%")
    student.click("#tab-settings")
    student.select_option("#set-algorithm", "cart")
    assert student.input_value("#set-criterion") == "gini"
    student.select_option("#set-pruning", "cost_complexity")
    student.fill("#set-ccp_alpha", "0,2")
    student.press("#set-ccp_alpha", "Enter")
    assert student.scores()[0] == "3"
    student.click(".leaf >> nth=1")
    student.page.wait_for_selector("#pruning .verdict")
    assert "α = 0.2" in student.inner_text("#pruning .verdict")


def test_a_large_tree_opens_where_it_is_clicked(student):
    draw = Random(0).random
    student.open("noise.csv", "\n".join(["a,b,y", *(f"{draw()},{draw()},{draw() < 0.5}" for _ in range(400))]).encode())
    assert int(student.scores()[0]) > 40
    assert in_view(student.page, "#node-0, #node-1, #node-2")
    before = student.page.locator(".node").count()
    student.click(".folded >> nth=0")
    assert student.page.locator(".node").count() > before
    assert in_view(student.page, ".node.split[aria-pressed=true]:not(.folded)")


def test_a_file_that_needs_an_option_and_a_workbook(student):
    student.open("瓜.csv", "纹理,好瓜\n清晰,是\n清晰,是\n模糊,否\n".encode("gbk"))
    assert "瓜.csv is not utf-8 text" in student.inner_text("#error")
    assert student.titles()[0] == "Outlook"
    student.fill("#option-encoding", "gbk")
    student.click("#read")
    assert student.titles()[0] == "纹理"
    book, file = pytest.importorskip("openpyxl").Workbook(), io.BytesIO()
    for row in (["height", "kind"], [1.5, "a"], [2.5, "b"]):
        book.active.append(row)
    book.save(file)
    student.open("book.xlsx", file.getvalue())
    assert student.titles() == ["height", "a", "b"]


@pytest.mark.parametrize(("lang", "said"), [("en", "chosen by hand"), ("zh", "人为指定")])
def test_on_a_phone(student, lang, said):
    student.set_viewport_size(PHONE)
    student.select_option("#language", lang)
    assert in_view(student.page, "#tabs > *, #bench button, #comparison td")
    student.click("#by-hand")
    assert in_view(student.page, "#split")
    student.click("#split")
    assert said in student.inner_text("#panel")
    student.click("#tab-try")
    student.select_option("#field-0", label="Overcast")
    assert "PlayTennis = Yes" in student.inner_text("#prediction")
    assert in_view(student.page, "#prediction")
    assert student.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_opened_as_a_file_it_says_what_to_do(browser, host):
    with browser.new_page(locale="en") as page:
        page.goto(host.page.as_uri())
        assert "web host" in page.inner_text("#loading")


def test_the_browsers_32_bit_numpy_grows_the_same_trees(browser, host):
    script = """async ([runtime, source]) => {
      const { loadPyodide } = await import(runtime + "pyodide.js");
      const { default: createPyodideModule } = await import(runtime + "pyodide.asm.js");
      const plainFetch = fetch, headers = { "Content-Type": "application/wasm" };
      window.fetch = async (url) => new Response((await plainFetch(url)).body, { headers });
      const python = await loadPyodide({ indexURL: runtime, createPyodideModule });
      const extractDir = python.runPython("import site; site.getsitepackages()[0]");
      for (const name of ["numpy.zip", "id3tree.zip"])
        python.unpackArchive(await (await fetch(runtime + name)).arrayBuffer(), "zip", { extractDir });
      return python.runPython(source);
    }"""
    source = Path(many_trees.__file__).read_text("utf-8") + "import numpy\nassert numpy.intp(0).nbytes == 4\ntrees()"
    with browser.new_page() as page:
        page.goto(f"{host.origin}/blank.html")
        theirs = json.loads(page.evaluate(script, [f"{host.url}id3tree-workbench/runtime/", source]))
    assert [case for case, tree in json.loads(many_trees.trees()).items() if theirs[case] != tree] == []


def test_numbers_and_scrolling_in_firefox(host, tmp_path):
    def wait():
        eventually(lambda: browser.on("body", "body => body.getAttribute('aria-busy')") == "false")

    with firefox(tmp_path / "profile") as browser:
        browser.send("SetWindowRect", width=1280, height=800)
        browser.send("Navigate", url=host.url)
        wait()
        for control in ("#bundled option:nth-child(2)", "#node-14", "#node-0"):
            browser.click(control)
            wait()
            assert browser.in_view(".node[aria-pressed=true]")
        browser.type("#threshold", "4,75")
        browser.click("#split")
        wait()
        assert browser.text(".edge") == "≤ 4.75"
        browser.click("#tab-try")
        wait()
        for text, said in (("1,4", "= setosa"), ("1-2", "is not a number")):
            browser.type("#field-2", text)
            wait()
            assert said in browser.text("#prediction")
            assert browser.in_view("#prediction")
