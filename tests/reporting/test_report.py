"""What the report and the page of a tree say, checked against the rows themselves."""

import base64
import io
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from helpers.oracle import random_table, random_weights, seeds
from helpers.pages import customers, data_of, rule_of, text_of

import id3tree
from id3tree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    CompactTreeRegressor,
    ID3Classifier,
    evaluate,
    report,
)

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
IRIS = id3tree.datasets.load("iris")


def test_the_first_screen_has_the_scores_of_evaluate():
    X, y = customers()
    weights = np.random.default_rng(1).uniform(0.5, 3, len(y))
    summary = text_of(report(CompactTreeClassifier(), X, y, sample_weight=weights), "summary")
    result = evaluate(CompactTreeClassifier(), X, y, sample_weight=weights)
    right = np.average(result.predictions == y, weights=weights)
    baseline = np.average(y == "stayed", weights=weights)
    assert summary.startswith(
        "This tree predicts whether “class” is “left” or “stayed”. It was learned from 600 training"
    )
    assert (
        f"right {right:.1%} of the time. The baseline, which always answers “stayed”, is right {baseline:.1%}"
        in summary
    )
    assert "The scores go by the weights" in summary and "“calls”" in summary and "“idle”" not in summary


@pytest.mark.parametrize("model", [CompactTreeClassifier(), ID3Classifier(), CompactTreeRegressor(), CARTRegressor()])
def test_on_noise_it_says_so_first(model):
    rng = np.random.default_rng(2)
    page = report(model, rng.normal(size=(300, 4)).round(2), rng.integers(2, size=300))
    assert text_of(page, "summary").startswith("No pattern beyond chance was found")
    assert "most" not in text_of(page, "summary")
    assert ("Do not read them as findings" in text_of(page)) == (model.pruning is None)


def test_it_says_how_the_unseen_rows_were_held_out():
    X, y = customers()
    X |= {"shop": np.arange(600) % 60, "week": np.arange(600) // 20}
    summary = text_of(report(CompactTreeClassifier(), X, y, 3, group_by="shop", order_by="week"), "summary")
    assert "only earlier rows, in order of “week”" in summary and "rows of one “shop” were held out together" in summary
    by_values = report(CompactTreeClassifier(), X, y, 3, order_by=(X["week"] + 987_000).tolist())
    assert "the times that were given" in by_values and "987" not in text_of(by_values, "summary")


@pytest.mark.parametrize("params", [{}, {"class_weight": {"left": 4}}, {"cutoff": 0.123}], ids=str)
def test_each_cutoff_flags_what_its_option_would(params):
    X, y = customers()
    new_X, new_y = customers(seed=1)
    weights = np.random.default_rng(3).uniform(0.5, 3, len(y))
    model = CompactTreeClassifier(**params)
    cutoffs = data_of(report(model, X, y, test=(new_X, new_y, weights)))["cutoffs"]
    assert float(cutoffs["steps"][cutoffs["own"]]["cutoff"]) == params.get("cutoff", 0.5)
    for at in 5, 22, cutoffs["own"], 90:
        step = cutoffs["steps"][at]
        _, cutoff, _, positive = shlex.split(step["cutoff"].join(cutoffs["options"][0]))
        fixed = model.unfitted_copy().set_params(cutoff=float(cutoff), positive=positive).fit(X, y)
        flagged = fixed.predict(new_X) == "left"
        share, rows = re.fullmatch(r"([\d.]+)% \((\d+) rows?\)", step["figures"][0]).groups()
        assert (int(rows), float(share)) == (
            flagged.sum(),
            pytest.approx(100 * np.average(flagged, None, weights), 0.05),
        )
        caught = np.average(flagged[new_y == "left"], weights=weights[new_y == "left"])
        assert float(step["figures"][1].rstrip("%")) == pytest.approx(100 * caught, abs=0.51)
        marked = [leaf for leaf, until in enumerate(cutoffs["until"]) if at < until]
        assert np.isin(fixed.apply(new_X), marked).tolist() == flagged.tolist()
        if "class_weight" in params:
            cost = np.average(4 * (~flagged & (new_y == "left")) + (flagged & (new_y != "left")), weights=weights)
            assert float(step["figures"][3]) == pytest.approx(cost, rel=0.01)


def test_a_rule_names_whole_numbers_and_every_category():
    X, y = customers(2000)
    model = CARTClassifier(max_leaf_nodes=3).fit(X, y)
    nodes = data_of(model.to_html())["nodes"]
    rules = {" and ".join(rule_of(nodes, leaf.number)): leaf.number for leaf in model.tree_.root.leaves()}
    others = "calls: 3 or less and plan in {basic, max, plus}"
    assert rules.keys() == {"calls: 4 or more", "calls: 3 or less and plan = free", others}
    rows = (X["calls"] <= 3) & (X["plan"] == "free")
    assert nodes[rules["calls: 3 or less and plan = free"]]["cells"][1:4:2] == [
        str(rows.sum()),
        f"{np.mean(y[rows] == 'left'):.0%}",
    ]


def test_a_rule_is_in_the_files_own_units(cli):
    rows = [
        f"${1000 + 50.5 * at},2024-01-{1 + at % 28:02},{'a' if at < 20 or at % 28 > 20 else 'b'}" for at in range(60)
    ]
    Path("t.csv").write_text("\n".join(["price,sold,y", *rows]))
    assert cli("fit", "t.csv", "-o", "t.html").status == 0
    conditions = " ".join(node["rule"][1] for node in data_of(Path("t.html").read_text("utf-8"))["nodes"][1:])
    assert "price ($) ≤ 1" in conditions and "sold ≤ 2024-01-21" in conditions


def test_a_chart_is_the_diagrams_painting():
    image = pytest.importorskip("PIL.Image")
    data = data_of(ID3Classifier(max_depth=1).fit(*IRIS).to_html(*IRIS))
    png, width, height = data["images"][data["nodes"][0]["chart"]["plot"]]
    picture = image.open(io.BytesIO(base64.b64decode(png)))
    colours = {"#{:02X}{:02X}{:02X}".format(*point) for point in np.array(picture).reshape(-1, 4) if point[3]}
    assert picture.size == (width, height) and colours >= set(data["colours"])
    assert data["nodes"][0]["chart"]["ends"] == ["1", "6.9"]


@pytest.mark.parametrize("model", [CompactTreeClassifier(), ID3Classifier(), CompactTreeRegressor()], ids=repr)
def test_it_holds_no_identifier_and_names_no_host(model):
    X, y = customers()
    X["notes"] = np.random.default_rng(4).choice(["secret one", "secret two"], 600)
    y = (y == "left") + X["idle"] / 100 if isinstance(model, CARTRegressor) else y
    page = report(model.set_params(max_depth=2), X, y)
    assert "C0x0" not in page and "secret" not in page and "customer_id an identifier, left out" in text_of(page)
    assert set(re.findall(r"\w+://[^\s\"]*", page)) == {"http://www.w3.org/2000/svg"}  # a name, which is never fetched


def test_a_leaf_for_each_of_5000_rows_takes_under_a_megabyte():
    rng = np.random.default_rng(6)
    page = report(CARTRegressor(), rng.normal(size=(5000, 3)), rng.normal(size=5000), 2)
    assert len(page.encode()) < 1_000_000 and len(data_of(page)["orders"][0]) == 5000
    assert "too long for this page" in text_of(page, "part-rules")


def test_the_rules_and_sql_are_the_models_own():
    X, y = customers()
    model = CARTClassifier(max_depth=3).fit(X, y)
    to_copy = data_of(report(model, X, y, 2, dialect="sqlite"))["to_copy"]
    assert to_copy == {"rules": model.to_rules(), "sql": model.to_sql(dialect="sqlite")}
    with pytest.raises(ValueError, match="dialect"):
        report(model, X, y, dialect="sqlight")


def test_a_users_text_stays_text():
    name, value, label = "<img src=x onerror=a()>{}", "</script><!-- $body", "</pre>\"'><b>"
    X = {name: [value, "b"] * 30}
    page = report(CARTClassifier(), X, [label, "n"] * 30, title="</title><i>", positive=label)
    assert page.count("</script>") == 2 and not re.search("<img|<b>|<i>|<!--", page[: page.rindex("<script")])
    assert label in text_of(page, "summary") and data_of(page)["nodes"][1]["rule"][1] == f"{name} = {value}"


def test_a_fitted_model_is_the_tree_on_the_page():
    X, y = customers()
    new = customers(seed=1)
    model = CARTClassifier(max_depth=3).fit(X, y)
    assert report(model, X, y) == report(CARTClassifier(max_depth=3), X, y)
    with pytest.raises(ValueError, match="fitted on other rows"):
        report(model, *new)
    page = report(model, test=new)
    assert f"right {model.score(*new):.1%} of the time" in page
    data = data_of(page)
    unseen = data["headings"].index("Unseen rows")
    for leaf in data["orders"][0]:
        assert data["nodes"][leaf]["cells"][unseen] == str(np.count_nonzero(model.apply(new[0]) == leaf))


@pytest.mark.parametrize("params", [{}, {"criterion": "absolute_error"}, {"criterion": "poisson"}], ids=str)
def test_a_tree_from_scikit_learn_is_scored_only_on_test_rows(params):
    trees = pytest.importorskip("sklearn.tree")
    rng = np.random.default_rng(5)
    X = rng.random((400, 3))
    y = 10 * X[:, 0] + rng.random(400)
    original = trees.DecisionTreeRegressor(max_depth=3, **params).fit(X[:300], y[:300])
    model = id3tree.from_sklearn(original)
    page = report(model, X[:300], y[:300], test=(X[300:], y[300:]))
    assert f"off by {np.abs(original.predict(X[300:]) - y[300:]).mean():.4g} on average" in page
    with pytest.warns(id3tree.DataNotice, match="no scores"):
        assert "does not say how well" in text_of(report(model, X[:300], y[:300]), "summary")
    with pytest.raises(ValueError, match="came from scikit-learn"):
        evaluate(model, X, y)


def test_a_cutoff_for_a_tree_from_scikit_learn_needs_no_new_fit():
    trees = pytest.importorskip("sklearn.tree")
    columns, y = customers()
    X = np.column_stack([columns["calls"], columns["idle"]])
    model = id3tree.from_sklearn(trees.DecisionTreeClassifier(max_depth=3).fit(X[:400], y[:400]))
    cutoffs = data_of(report(model, test=(X[400:], y[400:])))["cutoffs"]
    (option,) = cutoffs["options"]
    step = cutoffs["steps"][40]
    flagged = eval(step["cutoff"].join(option), {"model": model, "X": X[400:]})
    assert flagged.any() and f"({flagged.sum()} rows)" in step["figures"][0]


@pytest.mark.parametrize("seed", seeds(36, 6))
def test_any_learner_and_table_gets_a_page_in_both_languages(seed):
    rng = np.random.default_rng([30, seed])
    X, y = random_table(rng, int(rng.choice([12, 150])), 4)
    kinds = ID3Classifier, C45Classifier, CARTClassifier, CompactTreeClassifier, CARTRegressor, CompactTreeRegressor
    model = kinds[seed % 6]()
    if seed % 6 < 4 and rng.random() < 0.3:
        model.class_weight = "balanced"
    weights = random_weights(rng, len(y))
    page = report(model, X, y, 3, sample_weight=weights, lang=("en", "zh")[seed // 6 % 2])
    data = data_of(page)
    leaves = [node.number for node in model.fit(X, y, weights).tree_.nodes if not node.split]
    assert all(sorted(order) == leaves for order in data["orders"])
    assert not re.search(r"\bnan\b", text_of(page) + str(data["nodes"]))
    assert not re.search("The charts alone|只有小图", page)  # these are the training rows


def test_no_english_is_left_in_chinese():
    X, y = customers()
    X = {"次数": X["calls"], "套餐": np.where(X["plan"] == "free", "甲", "乙")}
    y = id3tree.read_csv(io.StringIO("\n".join(["甲,结果", *(f"1,{'走' if v == 'left' else '留'}" for v in y)])))[1]
    page = report(CompactTreeClassifier(class_weight={"走": 3}), X, y, lang="zh")
    shown = text_of(re.sub(r'<pre id="sql".*?</pre>', "", page, flags=re.DOTALL))
    assert set(re.findall("[A-Za-z]{2,}", shown)) <= {"AUC", "SQL", "JavaScript", "IF", "THEN", "AND"}


def test_the_command_line(cli):
    assert cli("report", "iris", "-o", "r.html").status == 0
    assert Path("r.html").read_text("utf-8") == report(CompactTreeClassifier(), *IRIS)
    cli("fit", "iris", "-o", "t.html", "-o", "m.json")
    cli("export", "m.json", "-o", "saved.html")
    with_charts, saved = (data_of(Path(name).read_text("utf-8")) for name in ("t.html", "saved.html"))
    assert with_charts["images"] and not saved["images"]
    assert [node["cells"] for node in saved["nodes"]] == [node["cells"] for node in with_charts["nodes"]]
    assert cli("report", "m.json", "--test", "iris", "-o", "s.html").status == 0
    assert "right 100.0% of the time" in Path("s.html").read_text("utf-8")
    for words, cause in ("iris", "-o report.html"), ("m.json -o s.html", "--test"), ("iris -o r.pdf", ".html"):
        assert cause in cli("report", *words.split()).err


def test_render_returns_the_page_for_a_notebook(tmp_path):
    page = ID3Classifier().fit(*IRIS).render(tmp_path / "tree.HTML", *IRIS)
    assert (tmp_path / "tree.HTML").read_text("utf-8") == page and page._repr_html_().startswith("<iframe")
