"""The report and the page of a tree, in real browsers."""

from functools import cache

import numpy as np
import pytest
from helpers.browsers import CONTROL, DOWN, ENTER, LEFT, PHONE, PRESS, RELEASE, RIGHT, TAB, UP, axe_source
from helpers.pages import customers, data_of, rule_of

from id3tree import CARTClassifier, CARTRegressor, CompactTreeClassifier, ID3Classifier, report
from id3tree.page.assets import Page

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::id3tree.DataNotice")]
X, Y = customers()
CHOSEN = ".node[aria-pressed=true]"
NUMBER = "element => Number(element.id.split('-')[1])"
# The boxes, and labels of edges, that lie over another.
OVERLAPS = """() => {
  const all = Array.from(document.querySelectorAll(".node, .edge span"), (e) => [e, e.getBoundingClientRect()]);
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  return all.filter(([one, a]) => all.some(([other, b]) => one !== other && meet(a, b))).map(([e]) => e.textContent);
}"""


@cache
def model():
    return CARTClassifier(max_leaf_nodes=20, min_samples_leaf=8).fit(X, Y)


@cache
def churn(lang="en"):
    return report(model(), X, Y, 3, lang=lang)


@cache
def large():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(6000, 3)).round(2), rng.choice(["a", "一 class with a longer name"], 6000)
    return CARTClassifier().fit(*rows).to_html(*rows)


def leaves():
    return [leaf.number for leaf in model().tree_.root.leaves()]


def chosen(page):
    (number,) = page.each(CHOSEN, NUMBER)
    return number


def width(page, selector):
    return page.each(selector, "element => element.getBoundingClientRect().width")[0]


def is_no_wider_than_its_window(page):
    return page.run("() => document.documentElement.scrollWidth <= innerWidth")


def test_folding_zooming_and_panning_by_mouse(show):
    page = show(churn())
    page.each("#stage", "stage => stage.scrollIntoView()")
    assert page.in_view(".node") and "of the 20 leaves are folded away" in page.text("#status")
    page.click("#fold-0")
    assert page.each(".node", NUMBER) == [0]
    page.click("#open-level")
    assert page.each(".node", NUMBER) == [0, 1, 2]
    page.click("#open-all")
    assert sorted(page.each(".leaf", NUMBER)) == sorted(leaves()) and page.run(OVERLAPS) == []
    page.click("#zoom-fit")
    assert page.in_view(".node")
    page.click("#zoom-fit")
    before = width(page, "#node-0")
    page.click("#zoom-in")
    assert width(page, "#node-0") == pytest.approx(1.3 * before, abs=1)
    start = page.over("#node-0", -round(before))
    page.mouse(start, PRESS, start | {"y": start["y"] - 40}, RELEASE)
    assert page.each("#viewport", "view => view.scrollTop") == [pytest.approx(40, abs=1)]
    page.click("#fold-all")
    assert page.each(".node", NUMBER) == [0, 1, 2]


def test_the_tree_and_the_table_by_keyboard_alone(show):
    page = show(churn())
    page.each("[data-to=part-tree]", "link => link.focus()")
    page.keys(ENTER)
    for _ in range(6):  # some browsers also stop at whatever scrolls
        if page.focused() != "node-0":
            page.keys(TAB)
    page.keys(DOWN + RIGHT)
    assert (page.focused(), chosen(page)) == ("node-2", 2)
    page.keys(LEFT + UP + "-")
    assert page.each(".node", NUMBER) == [0]
    page.keys("+" + DOWN * 12)
    leaf = chosen(page)
    assert leaf in leaves() and page.in_view(CHOSEN)
    assert page.each("#rule li") == rule_of(data_of(churn())["nodes"], leaf)
    page.each("#find-leaf", "button => button.focus()")
    page.keys(ENTER)
    assert page.focused() == f"show-{leaf}" and page.each("tr[aria-current=true]", NUMBER) == [leaf]
    assert page.in_view(f"#show-{leaf}")
    page.keys(ENTER)
    assert page.focused() == f"node-{leaf}" and page.in_view(CHOSEN)


def test_sorting_the_leaves(show, once):
    page = show(churn())
    page.click("#show-more")
    sizes = sorted(np.unique(model().apply(X), return_counts=True)[1].tolist())
    for expected in sizes[::-1], sizes:
        page.click("#sort-1")
        assert list(map(int, page.each("#leaves td:nth-of-type(2)"))) == expected
    page.click("#sort-null")
    assert page.each("#leaves tbody tr", NUMBER) == sorted(leaves())


def test_the_slider_marks_the_leaves_that_its_option_would_flag(show):
    page = show(churn())
    page.each("#open-all, #show-more", "button => button.click()")
    page.each("#cutoff", "slider => slider.focus()")
    page.keys(LEFT * 35)
    assert page.each("#cutoff-options code") == ["--cutoff 0.15 --positive left", "cutoff=0.15, positive='left'"]
    fixed = model().unfitted_copy().set_params(cutoff=0.15, positive="left").fit(X, Y)
    flagged = set(fixed.apply(X)[fixed.predict(X) == "left"].tolist())
    assert set(page.each(".node.flagged", NUMBER)) == set(page.each("tr:has(mark)", NUMBER)) == flagged
    assert page.each("#cutoff-figures dd")[-1] == f"{len(flagged)} of 20"


def test_a_tried_row_ends_where_the_model_sends_it(show, once):
    page = show(churn())
    page.click("#tab-try")
    for at in range(4):
        for field in data_of(churn())["fields"]:
            page.put(f"#field-{field['column']}", str(X[field["name"]][at]))
        assert chosen(page) == model().apply(X)[at] and model().predict(X)[at] in page.text("#prediction")


def test_copying_the_sql(show):
    page = show(churn())
    page.click("details:has(#sql) summary")
    page.click("[data-copies=sql]")
    assert page.text("[data-copies=sql]") == "Copied"
    page.run("() => document.body.appendChild(document.createElement('textarea')).focus()")
    page.keys("v", held=CONTROL)
    assert page.value("textarea").strip() == model().to_sql().strip()


def test_a_large_tree_has_boxes_wherever_the_reader_looks(show):
    page = show(large())
    page.settle()
    nodes = data_of(large())["nodes"]
    assert "longer name" not in large() and "一 class with a longer name" in page.text("#legend")  # it was compressed
    page.click("#open-all")
    assert len(page.each(".node")) < len(nodes) / 4 and page.text("#status") == "This is the whole tree."
    page.each("#node-0", "root => root.focus()")
    page.keys(DOWN + RIGHT + DOWN * 6 + RIGHT * 3)
    assert page.focused() == f"node-{chosen(page)}" and page.in_view(CHOSEN) and page.run(OVERLAPS) == []
    before = set(page.each(".node", NUMBER))
    page.mouse(page.over("#overview", -60), PRESS, RELEASE)
    assert not page.in_view(CHOSEN) and set(page.each(".node", NUMBER)) - before and page.run(OVERLAPS) == []
    page.click("#zoom-fit")
    is_painted = "sketch => sketch.getContext('2d').getImageData(0, 0, sketch.width, sketch.height).data.some(Boolean)"
    assert page.each("#sketch:not([hidden])", is_painted) == [True]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_on_a_phone(show, lang):
    page = show(churn(lang), PHONE)
    assert is_no_wider_than_its_window(page)
    assert not any(page.each(".scroll", "table => table.scrollWidth > table.clientWidth + 1"))
    page.click("#leaves .link")
    assert chosen(page) in leaves() and page.in_view(CHOSEN)


def test_long_names_and_markup_stay_text_within_the_page(show, once):
    name = "<img src=x onerror=a()>" + "AVeryLongName" * 8
    rows = {name: [f"</script>{plan * 20}" for plan in X["plan"]]}, [f"<b>{label * 15}" for label in Y]
    page = show(report(ID3Classifier(), *rows, 3), PHONE)
    assert name in page.text("#panel h2") and page.each("img[src=x]") == []
    assert is_no_wider_than_its_window(page) and page.run(OVERLAPS) == []


def test_a_single_leaf(show, once):
    page = show(report(CompactTreeClassifier(), {"idle": X["idle"]}, Y, 3))
    page.click("#tab-try")
    assert "stayed" in page.text("#prediction") and page.each("#leaves .rule")[1:] == ["All rows"]


def test_paper_gets_every_leaf_and_the_screen_comes_back(show, once):
    page = show(churn())
    page.click("#leaves .link")
    before = page.each(".node, #leaves tr, #links button", "element => element.id"), chosen(page)
    page.run("() => void dispatchEvent(new Event('beforeprint'))")
    assert len(page.each("#leaves tbody tr")) == 20 and width(page, "#frame") <= width(page, "body") == 670
    assert page.each("#part-leaves > p", "p => p.innerText.includes('Press')") == [False, False]
    page.run("() => void dispatchEvent(new Event('afterprint'))")
    assert (page.each(".node, #leaves tr, #links button", "element => element.id"), chosen(page)) == before


def test_two_pages_in_a_notebook_keep_apart(show):
    cells = [shown._repr_html_() for shown in (model().to_html(), churn())]
    page = show(Page('<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">' + "".join(cells)))
    counts = []
    for cell, button in (0, "#open-all"), (1, "#fold-all"), (0, "#tab-try"):
        page.send("SwitchToFrame", id=cell)
        page.each(button, "button => button.click()")
        counts.append(len(page.each(".node")))
        page.send("SwitchToFrame", id=None)
        page.send("SwitchToFrame", id=0)
    assert counts == [39, 3, 39]


def test_names_and_roles_for_screen_readers(show, once, tmp_path):
    axe = axe_source(tmp_path)
    page = show(churn())
    page.each("#tab-try, summary", "control => control.click()")
    assert page.violations(axe) == []
    numbers = CARTRegressor(max_depth=2)
    rows = {"calls": X["calls"], "plan": X["plan"]}, X["calls"] + X["idle"]
    assert show(report(numbers, *rows, 3, lang="zh"), PHONE).violations(axe) == []
    assert show(numbers.fit(*rows).to_html(*rows)).violations(axe) == []
