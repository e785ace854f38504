"""The lesson page, in real browsers."""

import re
from datetime import UTC, date, datetime, time, timedelta

import numpy as np
import pytest
from helpers.browsers import (
    DOWN,
    ENTER,
    ESCAPE,
    LEFT,
    PHONE,
    PRESS,
    PROJECTOR,
    RELEASE,
    RIGHT,
    TAB,
    axe_source,
    eventually,
)

import id3tree
from id3tree import C45Classifier, CARTClassifier, CARTRegressor, CompactTreeClassifier, ID3Classifier
from id3tree.teach import lesson
from id3tree.teach.timeline import pruning_steps
from id3tree.teach.trace import Trace

IRIS, TENNIS = id3tree.datasets.load("iris"), id3tree.datasets.load("play-tennis")
SELECTED, ID = ".node[aria-pressed=true]", "node => node.id"
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::id3tree.DataNotice")]


def noisy(n=120, seed=0):
    rng = np.random.default_rng(seed)
    X = {"n": rng.integers(9, size=n).astype(float), "c": rng.choice(["a", "b", "c", "d", None], n)}
    X["m"] = rng.integers(30, size=n)
    y = np.where((X["n"] > 4) ^ np.isin(X["c"], ["a", None]) ^ (rng.random(n) < 0.2), "p", "q")
    X["n"][: n // 10] = np.nan
    return X, y


def test_stepping_and_inspecting_by_keyboard(show):
    page = show(lesson(*TENNIS))
    page.click("#next")
    page.click("#trial-1")  # the arrows step even from inside the table of scores
    seen = []
    for key in (RIGHT, RIGHT, RIGHT, LEFT, RIGHT):
        page.keys(key)
        seen.append(len(page.each(".node")))
    assert seen == [6, 8, 8, 6, 8]
    page.click("#node-2")
    page.keys(TAB + ENTER)
    assert page.focused() == "node-3"
    assert page.each("#scores td:last-child") == ["0.5710", "0.9710", "0.0200"]
    assert page.each("#rows td:first-child") == ["1", "2", "8", "9", "11"]


def test_a_click_counts_though_the_picture_is_resized_during_it(show):
    page = show(lesson(*TENNIS))
    page.click("#finish")
    page.mouse(page.over("#node-3"), PRESS)
    page.each("#picture", "picture => void (picture.style.marginBottom = '2px')")
    assert page.in_view("#node-3")
    page.mouse(RELEASE)
    assert page.each(SELECTED, ID) == ["node-3"]


def test_an_arrow_key_on_the_closed_list_does_not_skip(show):
    page = show(lesson(*TENNIS))
    page.each("#skip", "list => { list.showPicker = () => (list.dataset.opened = true); list.focus(); }")
    page.keys(DOWN + ESCAPE)
    assert (len(page.each(".node")), page.attribute("#skip", "data-opened")) == (1, "true")


def test_the_readout_is_in_view_while_a_threshold_is_dragged(show):
    page = show(lesson(*IRIS))
    page.click("#next")
    assert "Threshold 2.45: gain 0.9183 (the best)" in page.text("#readout")
    page.mouse(page.over(".curve", -100), PRESS, page.over(".curve", 90))
    assert page.in_view("#readout")
    page.mouse(RELEASE)
    threshold, gain = map(float, re.findall(r"[\d.]+", page.text("#readout b")))
    assert threshold > 4
    assert gain == round(id3tree.information_gain(IRIS[0]["petal length (cm)"] <= threshold, IRIS[1]), 4)
    page.each("#cut", "slider => slider.focus()")
    page.keys(RIGHT)
    assert float(re.findall(r"[\d.]+", page.text("#readout b"))[0]) > threshold


@pytest.mark.parametrize(("lang", "mean"), [("en", "mean"), ("zh", "均值")])
def test_a_regression_trees_means_and_squared_errors(show, lang, mean):
    page = show(lesson({"x": [1, 2, 3, 4, None]}, [1.0, 3.0, 10.0, 14.0, 2.0], CARTRegressor(max_depth=1), lang=lang))
    page.click("#next")
    assert page.each(".leaf b") == ["2", "12"]
    left, right = page.each(".sides > div")
    assert re.search(rf"SSE 2\D.*3.*{mean} 2$", re.sub(r"\.0+", "", left))  # the missing row goes left
    assert re.search(rf"SSE 8\D.*2.*{mean} 12$", re.sub(r"\.0+", "", right))


@pytest.mark.parametrize("size", [PHONE, PROJECTOR])
def test_large_numbers_are_cut_neither_in_tables_nor_on_the_axis(show, size):
    rng = np.random.default_rng(0)
    page = show(lesson(rng.random((40, 12)).round(3), rng.normal(5e5, 1e5, 40), CARTRegressor(max_depth=1)), size)
    page.click("#next")
    page.click("#rows-title")
    eventually(lambda: page.each(".sheet .scroll", "frame => frame.scrollWidth <= frame.clientWidth") == [True] * 3)
    assert min(page.each(".curve text", "label => label.getBBox().x")) >= 0


def test_a_quiz_on_a_phone_from_its_first_question_to_its_result(show):
    page = show(lesson(*TENNIS, quiz=True), PHONE)
    assert not re.search(r"0\.247|0\.2467", page.text("main"))
    assert page.each("#options button") == [
        f"Split on {name}" for name in ("Outlook", "Temperature", "Humidity", "Wind")
    ]
    assert page.in_view("#options button")
    page.double_click("#pick-2")
    assert "0.0949 less than the 0.2467 of Outlook" in page.text("#feedback")
    assert page.in_view("#feedback, #next")
    assert page.text("#scores [aria-pressed=true]") == "Humidity"
    page.click("#node-3")
    assert "0.5710" not in page.text("main")
    for feature, click in (("Wind", page.double_click), ("Humidity", page.click)):
        click("#next")
        assert page.focused() == "pick-0" or click == page.double_click
        page.click(f"#pick-{page.each('#options button').index(f'Split on {feature}')}")
        assert (page.text("#feedback")[:5], page.focused()) == ("Right", "next")
    page.click("#next")
    assert page.text("#result h2") == "You got 2 of 3 right."
    assert page.each("#result li b") == ["Question 1, node 0: all rows"]
    page.click("#result li button")
    assert "0.2467" in page.text("#scores")
    assert page.focused() == "to-result"
    page.click("#to-result")
    page.click("#again")
    page.each("#pick-0", "button => button.dispatchEvent(new MouseEvent('click', { detail: 2 }))")  # a double click
    assert page.text("#status") == "Question 1 of 3: pick a split for the marked node."


def test_a_plain_lesson_does_not_give_the_first_answer_away(show):
    page = show(lesson(*TENNIS))
    assert len(page.each("#counts table")) == 4
    assert not re.search(r"0\.24|highest", page.text("main"))


def test_a_quiz_shows_the_penalties_and_the_rules_that_decide_it(show):
    page = show(lesson(*IRIS, C45Classifier(), quiz=True))
    assert page.each("#counts > *:nth-child(3) td:not(:first-child)") == page.each(
        "#counts > *:nth-child(4) td:not(:first-child)"
    )
    assert len(set(page.each("#counts p")[2:])) == 2
    assert "Subtract it from the gain" in page.text("#panel")
    assert "at least the average gain" in show(lesson(*TENNIS, C45Classifier(), quiz=True)).text("#panel")


def test_coming_back_resumes_the_quiz(show):
    page = show(lesson(*TENNIS))
    for control in ("#quiz", "#pick-0", "#next"):
        page.click(control)
    page.reload()
    assert page.text("#status") == "Question 2 of 3. So far you have 1 of 1 right."
    assert page.each("#scores") == []


TRIED = [ID3Classifier(), C45Classifier(0.5), CARTClassifier(), CompactTreeClassifier(cutoff=0.2), CARTRegressor()]


@pytest.mark.parametrize("model", TRIED, ids=repr)
def test_a_typed_row_takes_the_models_path(once, show, model):
    X, y = noisy(300)
    del X["m"]
    y[(X["n"] > 6) & (X["c"] != "a")] = "p"  # so that the first split gains something
    y[np.isnan(X["n"]) & (X["c"] == "b")] = "q"  # and being missing says something
    if isinstance(model, CARTRegressor):
        y = (y == "p") * 10 + np.arange(300) / 100
    page = show(lesson(X, y, model.set_params(max_depth=4), levels=1))
    page.click("#tab-try")
    model.fit(X, y)
    for n in (None, 0, 4.5, 8):
        page.put("#field-0", "" if n is None else str(n))
        for c in ("a", "b", "d", None):
            page.put("#field-1", c or "(missing)")
            explained = model.explain({"n": n, "c": c})
            assert page.each(SELECTED, ID) == [f"node-{model.tree_.nodes[explained.leaf].origin}"]
            assert page.each("#prediction") == [explained.conclusion]


@pytest.mark.parametrize(
    ("kind", "value", "typed"),
    [
        ("date", lambda n: date(2024, 2, 27) + timedelta(n), str),
        ("datetime-local", lambda n: datetime(1969, 12, 31, 22) + timedelta(minutes=50 * n), datetime.isoformat),
        ("datetime-local", lambda n: datetime(2024, 1, 1, 22, tzinfo=UTC) + timedelta(hours=n), "{:%FT%H:%M}".format),
        ("time", lambda n: time(7, 30, 10 * n), str),
        ("number", lambda n: timedelta(hours=9 * n), lambda span: str(span / timedelta(hours=1))),
    ],
    ids=["date", "datetime", "instant", "time", "duration"],
)
def test_a_time_in_the_browsers_own_field_finds_its_leaf(show, kind, value, typed):
    values = list(map(value, range(4)))
    page = show(lesson({"when": values}, list("abcd")))
    page.click("#tab-try")
    assert page.attribute("#field-0", "type") == kind
    for one, label in zip(values, "abcd"):
        page.put("#field-0", typed(one))
        assert f"= {label} (" in page.text("#prediction")


def test_ordered_categories_keep_their_order(once, show):
    pd = pytest.importorskip("pandas")
    levels = ["low", "medium", "high", "extreme"]
    X = pd.DataFrame({"risk": pd.Categorical(["low", "medium", "extreme"] * 2, levels, ordered=True)})
    model = CARTClassifier().fit(X, y := ["a", "a", "b"] * 2)
    page = show(lesson(X, y, model))
    page.click("#next")
    assert "Threshold high" in page.text("#readout")
    page.click("#tab-try")
    assert page.each("#field-0 option") == ["(missing)", *levels]
    for level in levels:
        page.put("#field-0", level)
        assert page.each("#prediction") == [model.explain({"risk": level}).conclusion]


@pytest.mark.parametrize("size", [PHONE, PROJECTOR], ids=["phone", "projector"])
def test_a_typed_number_gets_its_answer_and_the_form_holds_still(show, size):
    page, top = show(lesson(*IRIS), size), "field => field.getBoundingClientRect().top"
    page.click("#tab-try")
    page.click("#field-2")
    before = page.each("#field-2", top)
    for text, said in (("6.5", "virginica"), ("1e", "needs a number"), ("1.400", "setosa")):
        page.type("#field-2", text)
        assert said in page.text("#prediction")
        assert page.each("#field-2", top) == before
        assert page.in_view("#field-2, #prediction")
    assert page.each(".node.taken b") == ["petal length (cm)", "setosa"]
    assert page.in_view(".node.taken")


PRUNED = [
    C45Classifier(),
    ID3Classifier(pruning="reduced_error", max_depth=4),
    ID3Classifier(pruning="early"),
    CARTClassifier(ccp_alpha=0.02, max_depth=4),
    CompactTreeClassifier(max_leaf_nodes=4, max_depth=4),
    ID3Classifier(pruning="chi_squared", max_depth=4),
    CARTClassifier(pruning="cross_validation", max_depth=4),
]


@pytest.mark.parametrize("model", PRUNED, ids=repr)
def test_each_decision_is_a_step_and_together_they_leave_the_models_tree(once, show, model):
    X, y = noisy()
    y[X["m"] > 20] = "r"
    page = show(lesson(X, y, model))
    decided, left = page.run("""() => {
      const [decided, next] = [[], document.getElementById("next")];
      while (next.getAttribute("aria-disabled") === "false") {
        var left = Array.from(document.querySelectorAll(".node:not(.removed)"), (node) => node.id);
        next.click();
        decided.push(document.getElementById("decision")?.textContent);
      }
      return [decided.filter(Boolean), left];
    }""")
    steps, final = pruning_steps(Trace(X, y, model)), model.unfitted_copy().fit(X, y).tree_
    assert len(decided) == len(steps) > 0
    assert all(text.startswith(step.summary) for text, step in zip(decided, steps))
    assert sorted(left) == sorted(page.each(".node", ID)) == sorted(f"node-{node.origin}" for node in final.nodes)
    page.click("#back")
    assert page.in_view(f"#decision, {SELECTED}")


def test_a_raised_branch_takes_its_parents_place(once, show):
    def raises(seed):
        tree = C45Classifier().fit(*noisy(seed=seed)).tree_
        return any(node.depth < tree.grown.nodes[node.origin].depth for node in tree.nodes)

    page = show(lesson(*noisy(seed=next(filter(raises, range(100)))), C45Classifier()))
    page.click("#finish")
    final = page.each(".node", ID)
    page.click("#back")
    assert page.each(".node:not(.removed)", ID) == final


def test_a_split_says_which_cut_removes_it_and_a_cut_leaf_says_why(once, show):
    X, y = noisy()
    tree = ID3Classifier(pruning="reduced_error").fit(X, y).tree_
    cut = next(n for n in tree.nodes if not n.split and any(c.split for c in tree.grown.nodes[n.origin].branches))
    below = next(child for child in tree.grown.nodes[cut.origin].branches if child.split)
    page = show(lesson(X, y, ID3Classifier(pruning="reduced_error"), levels=1))
    page.click("#finish")
    page.click(f"#node-{cut.origin}")
    number = re.search(r"step (\d+) of pruning cut its subtree", page.text("#panel"))[1]
    assert re.search(r"\d+/\d+ with the subtree", page.text("#fate"))
    page.put("#skip", "The whole tree")
    page.click(f"#node-{below.number}")
    assert f"tep {number} " in page.text("#fate") or "becomes a leaf" in page.text("#fate")
    page.click(f"#node-{cut.origin}")
    assert page.text("#fate button") == f"Go to step {number}"
    page.click("#fate button")
    assert len(page.each("#validation tr")) > 25


def test_a_finished_tree_starts_in_view(show):
    page = show(lesson(*IRIS))
    page.click("#finish")
    assert page.in_view(".node")


def test_a_large_tree_stays_readable_and_can_be_seen_whole(show):
    page = show(lesson(*noisy(400), levels=1))
    page.click("#finish")
    assert page.in_view("#node-0")
    assert page.each(SELECTED, "node => node.getBoundingClientRect().width / node.offsetWidth")[0] >= 0.92
    page.mouse(page.over("#overview", -100), PRESS, RELEASE)
    assert page.each("#viewport", "view => view.scrollLeft") == [0]
    page.click("#zoom-fit")
    assert page.in_view("#frame")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_it_fits_a_phone(show, lang):
    page = show(lesson(*TENNIS, lang=lang), PHONE)
    page.click("#finish")
    assert page.in_view(".node, .edge, #controls > *, #tabs > *")
    assert page.run("() => document.documentElement.scrollWidth") <= PHONE[0]


def test_long_labels_can_be_told_apart(show):
    a, b = (f"Customer satisfaction with the delivery service in the {side} region last quarter" for side in "NS")
    page = show(lesson({"answer": [a, a, b, b]}, [a, a, b, b]), PHONE)
    page.click("#next")
    for selector in (".edge", ".leaf b"):
        assert len(set(page.each(selector))) == 2
        assert all(page.each(selector, "label => label.scrollWidth <= label.clientWidth"))


def test_text_stays_text(show):
    name, value = "</script><img src=x>$title{name}", "<!--<script>${data}&amp;"
    page = show(lesson({name: [value, value, "b"]}, ["<b>", "<b>", "\\u003c"]))
    page.click("#next")
    assert page.each("img") == []
    assert page.each(".node b") == [name, "<b>", "\\u003c"]
    assert value in page.text("#panel")


def test_a_tree_with_no_split(once, show):
    page = show(lesson([[1], [1]], ["a", "b"]))
    assert "no feature separates" in page.text("#panel")
    page.click("#tab-try")
    assert "class = a" in page.each("#prediction")[0]


def test_it_runs_in_a_notebooks_frame(once, show):
    page = show(id3tree.teach.Lesson(lesson(*TENNIS)._repr_html_()))
    page.send("SwitchToFrame", id=0)
    page.each("#finish", "button => button.click()")
    assert len(page.each(".node")) == 8
    show(lesson(*TENNIS))


def test_names_and_roles_for_screen_readers(once, show, tmp_path):
    page, axe = show(lesson(*IRIS, C45Classifier())), axe_source(tmp_path)
    for control in ("#restart", "#next", "#finish", "#back", "#tab-try", "#tab-about", "#quiz", "#pick-0"):
        page.click(control)
        assert page.violations(axe) == [], control
