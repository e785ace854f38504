"""The lesson page, in a real browser where there is one."""

import shutil

import numpy as np
import pytest

import id3tree
from id3tree import C45Classifier, ID3Classifier
from id3tree.teach import lesson

IRIS, TENNIS = id3tree.datasets.load("iris"), id3tree.datasets.load("play-tennis")


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Open a page. The test fails if it raises an error or asks for anything but itself."""
    trouble = []
    page = browser.new_page()
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url.endswith("lesson.html") or trouble.append(request.url))

    def open_page(html, width=1280):
        html.save(tmp_path / "lesson.html")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((tmp_path / "lesson.html").as_uri())
        return page

    yield open_page
    page.close()
    assert trouble == []


def test_stepping_and_inspecting_by_keyboard(show):
    page = show(lesson(*TENNIS))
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


def test_the_quiz_hides_the_gains_and_marks_each_pick(show):
    page = show(lesson(*TENNIS))
    page.check("#quiz")
    assert "0.247" not in page.inner_text("main")
    assert "0.2467" not in page.inner_text("main")
    page.click("text=Split on Humidity")
    assert "0.0949 less than Outlook's 0.2467" in page.inner_text(".marked")
    page.click("#node-3")
    assert "0.5710" not in page.inner_text("main")
    page.click("#next")
    page.click("text=Split on Wind")
    assert page.inner_text(".marked").startswith("Right")
    assert "1 of 2 right" in page.inner_text("#status")


@pytest.mark.parametrize("model", [ID3Classifier(), C45Classifier(0.5)], ids=repr)
def test_a_typed_row_takes_the_models_path(show, model):
    rng = np.random.default_rng(0)
    X = {"n": rng.integers(9, size=200).astype(float), "c": rng.choice(["a", "b", "c", "d", None], 200)}
    y = np.where((X["n"] > 4) ^ np.isin(X["c"], ["a", None]) ^ (rng.random(200) < 0.1), "p", "q")
    X["n"][:20] = np.nan
    page = show(lesson(X, y, model, levels=1))
    model.fit(X, y)
    for n in (None, 0, 4.5, 8):
        for c in ("a", "b", "d", None):
            page.fill("#field-0", "" if n is None else str(n))
            page.select_option("#field-1", label=c or "(missing)")
            row = [{"n": n, "c": c}]
            assert page.get_attribute(".node[aria-pressed=true]", "id") == f"node-{model.apply(row)[0]}"
            assert f"So class = {model.predict(row)[0]}" in page.inner_text("#path")


def test_it_fits_a_phone(show):
    page = show(lesson(*IRIS, C45Classifier()), width=360)
    for button in ("#next", "#finish", "#quiz"):
        page.click(button)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_text_stays_text(show):
    name, value = "</script><img src=x>$title", "<!--<script>${data}&amp;"
    page = show(lesson({name: [value, value, "b"]}, ["<b>", "<b>", "\\u003c"]))
    page.click("#next")
    assert page.locator("img").count() == 0
    assert page.locator(".node b").all_text_contents() == [name, "<b>", "\\u003c"]
    assert value in page.inner_text("#panel")


def test_a_tree_with_no_split(show):
    assert "no feature separates" in show(lesson([[1], [1]], ["a", "b"])).inner_text("#panel")


@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
def test_rows_are_declared_and_can_be_left_out():
    X = {"name": [f"person {n}" for n in range(8)], "pay": [1234.567 + 1000 * n for n in range(8)]}
    with_rows, without = (lesson(X, list("aaaabbbb"), rows=rows) for rows in (True, False))
    assert "holds 8 training rows" in with_rows
    assert "1234.567" in with_rows
    assert "holds no training rows" in without
    assert "1234.567" not in without
    assert "person" not in with_rows + without


def test_the_command_says_when_it_embeds_rows(cli):
    assert "holds training rows" in cli("explain", "iris", "-o", "lesson.html").err
    assert "holds training rows" not in cli("explain", "iris", "-o", "lesson.html", "--no-rows").err
