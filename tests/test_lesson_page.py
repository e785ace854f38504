"""The lesson page, in real browsers."""

import csv
import io
import re
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import numpy as np
import pytest
from browsers import PATIENCE, PHONE, PROJECTOR, chromium, firefox, in_view

import id3tree
from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, ID3Classifier
from id3tree.teach import lesson
from id3tree.teach.timeline import pruning_steps
from id3tree.teach.trace import Trace

IRIS, TENNIS = id3tree.datasets.load("iris"), id3tree.datasets.load("play-tennis")
SELECTED = ".node[aria-pressed=true]"
pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


def noisy(n=120, seed=0):
    rng = np.random.default_rng(seed)
    X = {"n": rng.integers(9, size=n).astype(float), "c": rng.choice(["a", "b", "c", "d", None], n)}
    X["m"] = rng.integers(30, size=n)
    y = np.where((X["n"] > 4) ^ np.isin(X["c"], ["a", None]) ^ (rng.random(n) < 0.2), "p", "q")
    X["n"][: n // 10] = np.nan
    return X, y


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def show(browser, tmp_path):
    """Open a page. The test fails if it raises an error or asks for anything but itself."""
    trouble = []
    page = browser.new_page()
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith(tmp_path.as_uri()) or trouble.append(request.url))

    def open_page(html, size=PROJECTOR):
        html.save(tmp_path / "lesson.html")
        page.set_viewport_size(size)
        page.goto((tmp_path / "lesson.html").as_uri())
        return page

    yield open_page
    page.close()
    assert trouble == []


def test_stepping_and_inspecting_by_keyboard(show):
    page = show(lesson(*TENNIS))
    page.click("#trial-1")  # the arrows step even from inside the table of scores
    seen = [page.locator(".node").count()]
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
        seen.append(page.locator(".node").count())
    assert seen == [1, 4, 6, 8, 8, 6]
    while page.evaluate("document.activeElement.id") != "node-3":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "node-3"
    assert page.locator("#scores td:last-child").all_inner_texts() == ["0.5710", "0.9710", "0.0200"]
    page.click("#rows summary")
    assert page.locator("#rows td:first-child").all_inner_texts() == ["1", "2", "8", "9", "11"]


def test_dragging_a_threshold(show):
    page = show(lesson(*IRIS))
    assert "Threshold 2.45: gain 0.9183 (the best)" in page.inner_text("#readout")
    page.locator(".curve").scroll_into_view_if_needed()
    area = page.locator(".curve").bounding_box()
    page.mouse.move(area["x"] + 100, area["y"] + 50)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] * 0.7, area["y"] + 50)
    page.mouse.up()
    dragged = page.inner_text("#readout b")
    threshold, gain = float(dragged.split()[1][:-1]), float(dragged.split()[3])
    assert threshold > 4
    assert gain == round(id3tree.information_gain(IRIS[0]["petal length (cm)"] <= threshold, IRIS[1]), 4)
    page.press("#cut", "ArrowRight")
    assert float(page.inner_text("#readout b").split()[1][:-1]) > threshold


@pytest.mark.parametrize("size", [PHONE, PROJECTOR], ids=["phone", "projector"])
def test_a_quiz_from_its_first_question_to_its_result(show, size):
    page = show(lesson(*TENNIS, quiz=True), size)
    assert not re.search(r"0\.247|0\.2467", page.inner_text("main"))
    page.dblclick("text=Split on Humidity")
    assert "0.0949 less than the 0.2467 of Outlook" in page.inner_text("#feedback")
    assert in_view(page, "#feedback, #next")
    assert page.inner_text("#scores [aria-pressed=true]") == "Humidity"
    page.click("#node-3")
    assert "0.5710" not in page.inner_text("main")
    for feature in ("Wind", "Humidity"):
        page.dblclick("#next")
        page.click(f"text=Split on {feature}")
        assert page.inner_text("#feedback").startswith("Right")
    page.click("#next")
    assert page.inner_text("#result h2") == "You got 2 of 3 right."
    assert page.locator("#result li b").all_inner_texts() == ["Question 1, node 0: all rows"]
    page.click("#result li button")
    assert "0.2467" in page.inner_text("#scores")
    page.click("#to-result")
    page.click("#again")
    assert page.inner_text("#status").startswith("Question 1 of 3")


def test_coming_back_resumes_the_quiz(show, tmp_path):
    page = show(lesson(*TENNIS))
    page.check("#quiz")
    page.click("text=Split on Outlook")
    page.click("#next")
    (tmp_path / "other.html").write_text("elsewhere")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    assert page.is_checked("#quiz")
    assert page.inner_text("#status") == "Question 2 of 3. So far you have 1 of 1 right."
    assert page.locator("#scores").count() == 0


@pytest.mark.parametrize("model", [ID3Classifier(), C45Classifier(0.5), CompactTreeClassifier()], ids=repr)
def test_a_typed_row_takes_the_models_path(show, model):
    X, y = noisy(300)
    del X["m"]
    y[(X["n"] > 6) & (X["c"] != "a")] = "p"  # so that the first split gains something
    page = show(lesson(X, y, model, levels=1))
    page.click("#tab-try")
    model.fit(X, y)
    for n in (None, 0, 4.5, 8):
        for c in ("a", "b", "d", None):
            page.fill("#field-0", "" if n is None else str(n))
            page.select_option("#field-1", label=c or "(missing)")
            explained = model.explain({"n": n, "c": c})
            assert page.get_attribute(SELECTED, "id") == f"node-{model.tree_.nodes[explained.leaf].origin}"
            assert page.text_content("#prediction") == explained.conclusion


def assert_as_predicted(page, cli, column, text):
    Path("row.csv").write_text(f'{column},other\n"{text}",0\n', "utf-8")
    predicted = cli("predict", "model.json", "row.csv")
    page.fill("#field-0", text)
    assert page.get_attribute("#field-0", "aria-invalid") == str(bool(predicted.status)).lower(), text
    if not predicted.status:
        label = next(csv.DictReader(io.StringIO(predicted.out)))["prediction"]
        assert f"= {label} (" in page.text_content("#prediction"), text


def test_a_typed_number_is_read_as_predict_reads_it(show, cli):
    cuts = [-1e4, -2, -1, 0.1, 1, 1.3, 1.5, 10, 20, 999, 1001, 1300, 1500, 1e5, 1e7]
    X, y = {"x": cuts, "other": [0] * len(cuts)}, [f"near {cut}" for cut in cuts]
    ID3Classifier().fit(X, y).save("model.json")
    page = show(lesson(X, y))
    page.click("#tab-try")
    typed = "1,4|1.4|1-2|1,400|1.400|1,400.5|1.400,5|1 400|1,234,567|−1,5|１．４|$14|14%|1e3|1e|,5|1."
    typed += "|abc|NA|-|?| 14 |0x10|1..2"
    for text in typed.split("|"):
        assert_as_predicted(page, cli, "x", text)


@pytest.mark.parametrize(
    "value",
    [
        lambda n: date(2024, 2, 25) + timedelta(n),
        lambda n: datetime(1969, 12, 31, 21) + timedelta(minutes=50 * n),
        lambda n: datetime(2024, 1, 1, 22, tzinfo=UTC) + timedelta(hours=n),
        lambda n: time(7 + n, 30),
        lambda n: timedelta(hours=9 * n),
    ],
    ids=["date", "datetime", "instant", "time", "duration"],
)
def test_a_typed_time_finds_its_leaf(show, value):
    values = list(map(value, range(6)))
    page = show(lesson({"when": values}, list("abcdef")))
    page.click("#tab-try")
    for one, label in zip(values, "abcdef"):
        page.fill("#field-0", str(one))
        assert f"= {label} (" in page.text_content("#prediction")
    page.fill("#field-0", page.get_attribute("#field-0", "placeholder").removeprefix("e.g. "))
    assert page.get_attribute("#field-0", "aria-invalid") == "false"
    for wrong in ("2024-02-30", "01/02/2024", "12"):
        page.fill("#field-0", wrong)
        assert "cannot be read" in page.inner_text("#prediction")


@pytest.mark.parametrize("layout", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y %I:%M %p"])
def test_a_typed_date_is_read_as_predict_reads_it(show, cli, layout):
    days = [datetime(2024, month, day, hour) for month in (1, 2, 6) for day in (1, 2, 25) for hour in (8, 20)]
    Path("t.csv").write_text("when,k\n" + "".join(f"{day:{layout}},{day:%b%d %p}\n" for day in days))
    cli("fit", "t.csv", "--identifiers", "keep", "-o", "model.json")
    page = show(lesson(*id3tree.read_csv("t.csv"), ID3Classifier(identifiers="keep")))
    page.click("#tab-try")
    typed = "01/02/2024|25/06/2024|6/25/24|1/2/24|1/2/55|01.02.2024|25.06.2024|2/2/2024|2024/6/2|2024年2月1日|2024-02"
    typed += (
        "|2 Feb 2024|June 25, 2024|Tue, 25 Jun 2024|2 Feb 2024 8:30 pm|2024-06-02T07:00|2024-06-02 07:00Z|2 Foo 2024"
    )
    typed += "|31/02/2024|2024-06-02 13:00 pm|8:30|20240625"
    for text in typed.split("|"):
        assert_as_predicted(page, cli, "when", text)


def test_ordered_categories_keep_their_order(show):
    pd = pytest.importorskip("pandas")
    levels = ["low", "medium", "high", "extreme"]
    X = pd.DataFrame({"risk": pd.Categorical(["low", "medium", "extreme"] * 2, levels, ordered=True)})
    model = CARTClassifier().fit(X, y := ["a", "a", "b"] * 2)
    page = show(lesson(X, y, model))
    assert "Threshold high" in page.inner_text("#readout")
    page.click("#tab-try")
    assert page.locator("#field-0 option").all_inner_texts() == ["(missing)", *levels]
    for level in levels:
        page.select_option("#field-0", label=level)
        assert page.text_content("#prediction") == model.explain({"risk": level}).conclusion


@pytest.mark.parametrize("size", [PHONE, PROJECTOR], ids=["phone", "projector"])
def test_the_form_holds_still_beside_its_prediction(show, size):
    page = show(lesson(*IRIS), size)
    page.click("#tab-try")
    before = page.locator("#field-0").bounding_box()
    for text in ("5", "1-2", "7"):
        page.fill("#field-0", text)
        assert page.locator("#field-0").bounding_box() == before
        assert in_view(page, "#field-0, #prediction")


def test_a_rows_path_is_in_view_from_the_root(show):
    page = show(lesson(*IRIS))
    page.click("#tab-try")
    page.type("#field-2", "1,4")
    assert page.locator(".node.taken b").all_inner_texts() == ["petal length (cm)", "setosa"]
    assert in_view(page, ".node.taken")


PRUNED = [
    C45Classifier(),
    ID3Classifier(pruning="reduced_error", max_depth=4),
    ID3Classifier(pruning="early"),
    CARTClassifier(ccp_alpha=0.02, max_depth=4),
    CompactTreeClassifier(max_leaf_nodes=4, max_depth=4),
]


@pytest.mark.parametrize("model", PRUNED, ids=repr)
def test_each_decision_is_a_step_and_together_they_leave_the_models_tree(show, model):
    X, y = noisy()
    y[X["m"] > 20] = "r"
    page = show(lesson(X, y, model))
    decided, left = 0, None
    while page.get_attribute("#next", "aria-disabled") == "false":
        left = page.eval_on_selector_all(".node:not(.removed)", "nodes => nodes.map(node => node.id)")
        page.keyboard.press("ArrowRight")
        if page.locator("#decision").count():
            decided += 1
            assert re.search(r"\d", page.inner_text("#decision"))
            assert in_view(page, f"#decision, {SELECTED}")
    final = model.unfitted_copy().fit(X, y).tree_
    assert decided == len(pruning_steps(Trace(X, y, model))) > 0
    assert sorted(left) == sorted(f"node-{node.origin}" for node in final.nodes)
    assert page.locator(".node").count() == len(final.nodes)


def test_a_raised_branch_takes_its_parents_place(show):
    def raises(seed):
        tree = C45Classifier().fit(*noisy(seed=seed)).tree_
        return any(node.depth < tree.grown.nodes[node.origin].depth for node in tree.nodes)

    X, y = noisy(seed=next(filter(raises, range(100))))
    page = show(lesson(X, y, C45Classifier()))
    page.click("#finish")
    final = page.eval_on_selector_all(".node", "nodes => nodes.map(node => node.id)")
    page.click("#back")
    assert page.eval_on_selector_all(".node:not(.removed)", "nodes => nodes.map(node => node.id)") == final


def test_a_split_says_which_cut_removes_it_and_a_cut_leaf_says_why(show):
    X, y = noisy()
    tree = ID3Classifier(pruning="reduced_error").fit(X, y).tree_
    cut = next(n for n in tree.nodes if not n.split and any(c.split for c in tree.grown.nodes[n.origin].branches))
    below = next(child for child in tree.grown.nodes[cut.origin].branches if child.split)
    page = show(lesson(X, y, ID3Classifier(pruning="reduced_error"), levels=1))
    page.click("#finish")
    page.click(f"#node-{cut.origin}")
    number = re.search(r"step (\d+) of pruning cut its subtree", page.inner_text("#panel"))[1]
    assert re.search(r"accuracy is \d+/30 with the subtree", page.inner_text("#fate"))
    page.select_option("#skip", label="The whole tree")
    page.click(f"#node-{below.number}")
    assert f"step {number} at node {cut.origin}" in page.inner_text("#fate") or "is cut" in page.inner_text("#fate")
    page.click(f"#node-{cut.origin}")
    page.click(f"text=Go to step {number}")
    page.click("#validation summary")
    assert page.locator("#validation tr").count() == 31


def test_a_large_tree_stays_readable_and_can_be_seen_whole(show):
    page = show(lesson(*noisy(400)))
    page.click("#finish")
    assert page.locator(SELECTED).evaluate("node => node.getBoundingClientRect().width / node.offsetWidth") >= 0.92
    area = page.locator("#overview").bounding_box()
    page.mouse.click(area["x"] + 2, area["y"] + 2)
    assert page.eval_on_selector("#viewport", "view => view.scrollLeft + view.scrollTop") == 0
    page.click("#zoom-fit")
    assert in_view(page, "#frame")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_it_fits_a_phone(show, lang):
    page = show(lesson(*TENNIS, lang=lang), PHONE)
    page.click("#finish")
    assert in_view(page, ".node, .edge, #controls > *, #tabs > *")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_long_labels_can_be_told_apart(show):
    a, b = (f"Customer satisfaction with the delivery service in the {side} region last quarter" for side in "NS")
    page = show(lesson({"answer": [a, a, b, b]}, [a, a, b, b]), PHONE)
    page.click("#next")
    for selector in (".edge", ".leaf b"):
        assert len(set(page.locator(selector).all_inner_texts())) == 2
        assert page.eval_on_selector_all(selector, "all => all.every(one => one.scrollWidth <= one.clientWidth)")


def test_text_stays_text(show):
    name, value = "</script><img src=x>$title{name}", "<!--<script>${data}&amp;"
    page = show(lesson({name: [value, value, "b"]}, ["<b>", "<b>", "\\u003c"]))
    page.click("#next")
    assert page.locator("img").count() == 0
    assert page.locator(".node b").all_text_contents() == [name, "<b>", "\\u003c"]
    assert value in page.inner_text("#panel")


def test_a_tree_with_no_split(show):
    page = show(lesson([[1], [1]], ["a", "b"]))
    assert "no feature separates" in page.inner_text("#panel")
    page.click("#tab-try")
    assert "class = a" in page.inner_text("#prediction")


def test_it_runs_in_a_notebooks_frame(show):
    page = show(id3tree.teach.Lesson(lesson(*TENNIS)._repr_html_()))
    frame = page.frame_locator("iframe")
    frame.locator("#finish").click()
    assert frame.locator(".node").count() == 8


def test_numbers_and_scrolling_in_firefox(tmp_path):
    lesson(*IRIS).save(tmp_path / "lesson.html")
    with firefox(tmp_path / "profile") as browser:
        browser.send("SetWindowRect", width=500, height=750)
        browser.send("Navigate", url=(tmp_path / "lesson.html").as_uri())
        browser.click("#finish")
        assert browser.in_view(SELECTED)
        browser.click("#tab-try")
        top = "element => element.getBoundingClientRect().top"
        before = browser.on("#field-2", top)
        for text, said in (("1,4", "setosa"), ("1-2", "needs a number"), ("6.5", "virginica")):
            browser.type("#field-2", text)
            assert said in browser.text("#prediction")
            assert browser.on("#field-2", top) == before
            assert browser.in_view("#prediction")
        browser.click("#quiz")
        browser.click("#pick-3")
        assert browser.in_view("#feedback")
