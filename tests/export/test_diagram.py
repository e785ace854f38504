"""Diagrams, drawn by each renderer that is installed, and read back from the SVG."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import graphviz
import numpy as np
import pytest
from helpers.pictures import SVG, XLINK, Picture

from id3tree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    CompactTreeRegressor,
    ID3Classifier,
    datasets,
    information,
    load,
    pruning_methods,
    read_csv,
)
from id3tree._support.language import speaking
from id3tree._support.numbers import percent
from id3tree.export.diagram.chart_data import class_chart, mean_chart, rate_chart
from id3tree.export.diagram.charts import stripe
from id3tree.export.diagram.colours import rgb
from id3tree.export.diagram.samples import samples

ORANGE, BLUE, GREEN = "#e69f00", "#56b4e9", "#009e73"  # Okabe and Ito's


@pytest.fixture(params=["pygraphviz", pytest.param("dot", marks=pytest.mark.slow)])
def draw(request, capfd):
    """Draw with each renderer, which may not complain. `dot` takes longer, as it has to start each time."""
    if request.param == "dot" and not shutil.which("dot"):
        pytest.skip("there is no dot on PATH")

    def draw(model, *data, **options):
        source = model.to_graphviz(*data, **options).source
        if request.param == "dot":
            svg = subprocess.run(["dot", "-Tsvg"], input=source.encode(), stdout=subprocess.PIPE, check=True).stdout
        else:
            svg = pytest.importorskip("pygraphviz", minversion="2").AGraph(string=source).draw(format="svg", prog="dot")
        assert not re.search("^(Warning|Error)", complaints := capfd.readouterr().err, re.MULTILINE), complaints
        return Picture(svg)

    return draw


def fitted(name, model=None):
    X, y = datasets.load(name)
    return (model or ID3Classifier()).fit(X, y), X, y


def test_iris(draw):
    picture = draw(*fitted("iris"))
    root, setosa, second = (picture.boxes[name] for name in "012")
    assert (len(picture.boxes), len(picture.edges)) == (17, 16)
    assert root.texts == [
        "petal length (cm)",
        "1",
        "6.9",
        "150 rows · entropy 1.585 · gain 0.918",
        "tied with petal width (cm) at 0.918",
        "node 0",
    ]
    assert second.texts[-2] == "runner-up: petal length (cm) 0.657"
    assert setosa.texts == ["setosa", "50 of 50 rows", "node 1"]
    assert (root.outline.get("fill"), setosa.outline.get("stroke")) == ("white", ORANGE)
    assert "all its rows have one class" in setosa.tooltip
    assert picture.legend[:3] == ["setosa", "versicolor", "virginica"]
    gains = "petal length (cm) 0.918, petal width (cm) 0.918, sepal length (cm) 0.557, sepal width (cm) 0.283"
    assert " ".join(picture.legend[3:]) == f"Each feature's gain at node 0: {gains}."
    assert "gain at node 2: petal width (cm) 0.690, petal length (cm) 0.657, sepal" in second.tooltip
    left, right = picture.edges["0->1"], picture.edges["0->2"]
    assert (left.texts, right.texts) == (["≤ 2.45"], ["> 2.45"])
    widths = [float(edge.outline.get("stroke-width")) - 1 for edge in (left, right)]
    assert widths[1] == pytest.approx(2 * widths[0], abs=0.02)  # 50 rows and 100


def test_a_histogram_has_each_class_on_its_side_of_the_cut(draw):
    bars = draw(*fitted("iris")).boxes["0"].bars
    (cut,) = [left for left, _, _, colour in bars if colour == "#222222"]
    assert {colour for left, _, _, colour in bars if left < cut} == {ORANGE}
    assert {colour for left, _, height, colour in bars if left > cut and height > 1} == {BLUE, GREEN}
    areas = [sum(height for _, _, height, colour in bars if colour == wanted) for wanted in (ORANGE, BLUE, GREEN)]
    assert max(areas) < 1.2 * min(areas)  # 50 rows each


@pytest.mark.parametrize("n_values", [4, 14, 30, 60])
def test_evenly_spread_rounded_values_give_a_level_histogram(draw, n_values):
    X, y = (np.arange(n_values) / 10 + 1)[:, None], np.arange(n_values) >= (2 if n_values < 60 else 30)
    bars = sorted(bar for bar in draw(ID3Classifier().fit(X, y), X, y).boxes["0"].bars if bar[3] != "#222222")
    assert len({height for _, _, height, _ in bars}) == 1
    assert np.diff([left for left, *_ in bars]).max() <= bars[0][1] + 6.1  # no gap but at the cut


@pytest.mark.parametrize(
    ("far", "ends"),
    [([9000, 50000], ["0", "19 … 50000"]), ([-700], ["-700 … 0", "19"]), ([-70, 90], ["-70 … 0", "19 … 90"])],
)
def test_a_long_tail_is_gathered_in_a_bar_of_its_own(draw, far, ends):
    x = np.array([*range(20)] * 10 + far)
    X, y = x[:, None], x > 9
    root = draw(ID3Classifier().fit(X, y), X, y).boxes["0"]
    assert root.texts[1:3] == ends
    heights = [height for _, _, height, colour in sorted(root.bars) if colour != "#222222"]
    below, above = sum(value < 0 for value in far), sum(value > 0 for value in far)
    assert heights == [round(4.2 * rows) for rows in [below, *[10] * 20, above] if rows]


@pytest.mark.slow
def test_a_gain_that_paid_a_penalty_and_a_tempered_score_are_explained(draw):
    notes = [
        " ".join(draw(*fitted("iris", kind())).legend) for kind in (ID3Classifier, C45Classifier, CompactTreeClassifier)
    ]
    assert [("penalty" in text, "tempered" in text) for text in notes] == [(False, False), (True, False), (True, True)]


def test_a_category_split_has_a_bar_for_each_value(draw):
    picture = draw(*fitted("play-tennis"))
    root = picture.boxes["0"]
    bars = [bar for bar in root.bars if bar[1] > 1]  # less the point where two classes meet
    assert root.texts[:4] == ["Outlook", "Overcast", "Rain", "Sunny"]
    assert [colour for *_, colour in bars] == [BLUE, ORANGE, BLUE, ORANGE, BLUE]
    assert [width / 96 * 5 for _, width, _, _ in bars] == pytest.approx([4, 2, 3, 3, 2], abs=0.1)
    assert [picture.edges[f"0->{child}"].texts for child in "123"] == [["Overcast"], ["Rain"], ["Sunny"]]


def test_without_data_a_split_has_one_class_bar(draw):
    bars = draw(fitted("play-tennis")[0]).boxes["0"].bars
    assert [(width, colour) for _, width, _, colour in bars] == [(50, ORANGE), (90, BLUE)]  # 5 and 9


def test_the_branch_of_missing_values_is_named_only_where_there_were_any(draw):
    X, y = {"x": [1, 2, 3, 4, 5, None]}, list("aabbbb")
    assert [edge.texts for edge in draw(ID3Classifier().fit(X, y), X, y).edges.values()] == [
        ["≤ 2.5"],
        ["> 2.5 or missing"],
    ]
    assert not any("missing" in text for text in draw(*fitted("weather")).texts)


def test_classes_that_are_not_words_carry_the_targets_name(draw):
    X, y = [[1], [2], [3]], [0, 1, 1]
    picture = draw(ID3Classifier().fit(X, y))
    assert picture.legend == [picture.boxes[name].texts[0] for name in "12"] == ["class = 0", "class = 1"]


def test_gain_ratio_is_shown_when_it_decides(draw):
    root = draw(*fitted("play-tennis", ID3Classifier("gain_ratio"))).boxes["0"]
    assert root.texts[-2] == "gain ratio 0.156 · runner-up: Humidity 0.152"


def test_depth_folds_and_says_so(draw):
    picture = draw(*fitted("iris"), max_depth=1)
    assert list(picture.boxes) == ["0", "1", "2"]
    assert picture.boxes["2"].dashed and picture.boxes["2"].texts[-3:] == ["folded: 8 leaves", "100 rows", "node 2"]
    assert picture.legend[-1] == "Dashed boxes fold away 8 of the tree's 9 leaves, depth 5."
    assert list(draw(*fitted("iris"), max_depth=0).boxes) == ["0"]


def test_direction_and_font(draw):
    model = fitted("play-tennis")[0]
    for direction, axis in (("TB", "y"), ("LR", "x")):
        boxes = draw(model, direction=direction, font="Courier").boxes
        titles = [next(boxes[name].element.iter(f"{SVG}text")) for name in "024"]  # a node, its child and grandchild
        assert (np.diff([float(title.get(axis)) for title in titles]) > 50).all()
        assert all("Courier" in title.get("font-family") for title in titles)


def test_the_plain_style_is_all_grey(draw):
    picture = draw(*fitted("iris"), style="plain")
    parts = [*picture.boxes.values(), *picture.edges.values()]
    shapes = [shape for part in parts for shape in part.element.iter()]
    colours = {shape.get(paint, "none") for shape in shapes for paint in ("fill", "stroke")}
    assert all(re.fullmatch(r"#(..)\1\1|black|white|none|transparent", colour) for colour in colours)
    assert picture.boxes["1"].outline.tag != picture.boxes["0"].outline.tag  # leaves have square corners


def test_a_highlighted_path_is_the_predictions_and_is_never_folded(draw):
    model, X, y = fitted("iris")
    path = [model.apply(X[[70]]).item()]
    while path[-1]:
        path.append(next(at for at, node in enumerate(model.tree_.nodes) if path[-1] in node.children))
    picture = draw(model, X, y, highlight=X[70], max_depth=1)
    assert {int(name) for name, box in picture.boxes.items() if box.outline.get("stroke") == "#111111"} == set(path)
    assert sum(edge.outline.get("stroke") == "#111111" for edge in picture.edges.values()) == len(path) - 1


def test_what_was_pruned_is_grey(draw):
    model, X, y = fitted("iris", C45Classifier(0.25, group_values=False))
    picture = draw(model, X, y, show_pruned=True)
    assert len(picture.boxes) == len(model.tree_.grown.nodes) > len(model.tree_.nodes)
    assert sum(not box.dashed for box in picture.boxes.values()) == len(model.tree_.nodes)
    for node in model.tree_.nodes:
        if node.stop == "pruned" and node.pruning.method == "pessimistic":
            assert f"as a leaf {node.pruning.as_leaf:.2f}, if split {node.pruning.as_subtree:.2f}" in picture.texts
    assert "was split on petal width (cm)" in picture.texts
    assert picture.legend[-1] == "Grey, dashed parts were pruned."
    assert not any(box.dashed for box in draw(model, X, y).boxes.values())


def test_a_split_that_was_raised_over_loses_its_own_conditions(draw):
    picture = draw(*fitted("iris", ID3Classifier(pruning="pessimistic", confidence=0.05)), show_pruned=True)
    assert picture.boxes["2"].dashed and picture.boxes["2"].texts[-4] == "gave way to its heaviest branch"
    assert not picture.boxes["3"].dashed
    assert [picture.edges[name].dashed for name in ("0->2", "2->3", "2->4")] == [False, True, True]


def test_what_was_pruned_does_not_crowd_out_what_was_kept(draw):
    rng = np.random.default_rng(0)
    X = rng.random((3000, 3))
    y = np.where(X[:, 0] < 0.9, rng.random(3000) < 0.1, (X[:, 1] * 4).astype(int) % 2)
    model = ID3Classifier(ccp_alpha=0.003).fit(X, y)
    picture = draw(model, show_pruned=True)
    assert sum(not box.dashed for box in picture.boxes.values()) == len(model.tree_.nodes) > 5


@pytest.mark.parametrize(
    ("criterion", "figures"),
    [("gini", "Gini 0.459 · reduced by 0.116"), ("error", "error 0.357 · reduced by 0.071")],
)
def test_other_impurities_go_by_their_own_names(draw, criterion, figures):
    picture = draw(*fitted("play-tennis", ID3Classifier(criterion)))
    assert f"14 rows · {figures}" in picture.boxes["0"].texts
    assert not re.search("entropy|gain", " ".join(picture.texts))


def test_values_that_share_a_branch_are_together(draw):
    X, y = {"x": list("abcabc")}, list("pqppqp")
    picture = draw(CARTClassifier().fit(X, y), X, y)
    assert picture.boxes["0"].texts[1:4] == ["a", "c", "b"]
    assert [colour for *_, colour in picture.boxes["0"].bars] == [ORANGE, ORANGE, "#222222", BLUE]
    assert [edge.texts for edge in picture.edges.values()] == [["a, c"], ["b"]]


def test_a_shortened_list_says_how_many_values_there_are(draw):
    X, y = {"town": [f"New Town {at % 50}" for at in range(200)]}, np.arange(200) % 50 < 20
    picture = draw(CARTClassifier().fit(X, y), X, y)
    assert "8 of 50 values: each side's commonest" in picture.boxes["0"].texts
    assert [int(text.split()[-1]) < 20 for text in picture.boxes["0"].texts[1:9]] == [True] * 4 + [False] * 4
    assert "the 8 commonest of 50 values" in draw(ID3Classifier().fit(X, y), X, y).boxes["0"].texts
    texts = [" ".join(edge.texts) for edge in picture.edges.values()]
    assert sorted(text[text.index("(") :] for text in texts) == ["(20 values)", "(30 values)"]
    assert all(edge.texts[0].endswith(",") for edge in picture.edges.values())  # no line ends within a name


def test_a_chosen_split_is_compared_with_the_best(draw):
    picture = draw(*fitted("play-tennis", ID3Classifier(splits={(): "Wind", (0,): None})))
    assert "chosen by hand · best: Outlook 0.247" in picture.boxes["0"].texts
    assert "a leaf by choice" in picture.boxes["1"].texts
    root = draw(*fitted("play-tennis", ID3Classifier(splits={(): "Outlook"}))).boxes["0"]
    assert root.texts[-3:-1] == ["chosen by hand, and the best", "runner-up: Humidity 0.152"]


def test_a_split_found_by_looking_ahead_says_so():
    rng = np.random.default_rng(0)
    a, b = rng.random((2, 2000)) < [[0.5], [0.42]]
    X = {"a": a, "b": b, "hint": (a ^ b) ^ (rng.random(2000) < 0.4)}
    model = CompactTreeClassifier(criterion="information_gain", max_leaf_nodes=4).fit(X, a ^ b)
    assert model.tree_.root.split.feature in ("a", "b")
    assert re.search("picked by looking ahead.*passed over: hint", model.to_graphviz().source, re.DOTALL)


def test_dates_are_shown_as_dates(draw):
    X, y = {"day": [date(2024, 1, 1) + timedelta(days=2 * at) for at in range(40)]}, np.arange(40) < 10
    picture = draw(ID3Classifier().fit(X, y), X, y)
    assert picture.boxes["0"].texts[1:3] == ["2024-01-01", "2024-03-19"]
    assert picture.edges["0->1"].texts == ["≤ 2024-01-20"]


@pytest.mark.slow
def test_ordered_categories_keep_their_order(draw):
    pandas = pytest.importorskip("pandas")
    sizes = ["small", "medium", "large"]
    X, y = pandas.DataFrame({"size": pandas.Categorical(sizes * 2, sizes, ordered=True)}), list("aabaab")
    assert draw(ID3Classifier().fit(X, y), X, y).boxes["0"].texts[1:4] == sizes


@pytest.mark.parametrize("show_pruned", [False, True])
def test_a_box_has_one_number_which_is_that_of_the_tree_drawn(draw, show_pruned):
    model, X, _ = fitted("iris", ID3Classifier(pruning="pessimistic", confidence=0.05))
    picture = draw(model, show_pruned=show_pruned)
    drawn = model.tree_.grown if show_pruned else model.tree_
    assert sorted(box.texts[-1] for box in picture.boxes.values()) == sorted(f"node {n.number}" for n in drawn.nodes)
    assert all(re.findall(r"at node (\d+)", box.tooltip) in ([], [name]) for name, box in picture.boxes.items())
    if not show_pruned:
        for leaf, label in set(zip(model.apply(X).tolist(), model.predict(X).tolist())):
            first, *_, last = picture.boxes[str(leaf)].texts
            assert (first, last) == (label, f"node {leaf}")


@pytest.mark.parametrize("kind", [ID3Classifier, CompactTreeClassifier])
@pytest.mark.parametrize("show_pruned", [False, True])
def test_bars_count_rows_and_weights_are_named(draw, kind, show_pruned):
    X, y = {"x": ["p"] * 100 + ["q"] * 300}, ["rare"] * 25 + ["common"] * 375
    picture = draw(kind(class_weight="balanced").fit(X, y), show_pruned=show_pruned)
    leaf = picture.boxes["1"]
    assert leaf.texts[:3] == ["rare", "25 of 100 rows,", "83% by weight"]
    assert [width / 76 for _, width, _, _ in leaf.bars] == pytest.approx([0.75, 0.25], abs=0.02)
    assert leaf.tooltip.startswith("common: 75, rare: 25")
    assert "weight" in picture.legend[-1]


def table_with_missing_values():
    rng = np.random.default_rng(0)
    size, colour = rng.integers(20, size=400).astype(float), rng.choice(["red", "green", "blue"], 400)
    y = np.where(((size > 12) | (colour == "red")) ^ (rng.random(400) < 0.1), "yes", "no")
    size[rng.random(400) < 0.35] = np.nan
    return {"size": size, "colour": np.where(rng.random(400) < 0.35, None, colour)}, y


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("class_weight", [None, {"yes": 2, "no": 1}])
@pytest.mark.parametrize("kind", [ID3Classifier, C45Classifier, CARTClassifier, CompactTreeClassifier])
@pytest.mark.slow
def test_distributions_hold_the_rows_that_training_had(kind, class_weight, is_weighted):
    X, y = table_with_missing_values()
    weights = np.random.default_rng(0).integers(0, 9, len(y)) if is_weighted else None
    model = kind(class_weight=class_weight).fit(X, y, weights)
    tree = model.tree_
    spread = samples(tree, X, y, weights, {node.origin for node in tree.nodes})
    assert len(spread) == len(tree.nodes) - tree.n_leaves > 1
    for node, found in spread.items():
        assert np.bincount(found.y, found.parts, 2) == pytest.approx(node.class_rows)
        assert np.bincount(found.y, found.weights, 2) == pytest.approx(tree.sample_counts(node))
    assert "rows given" not in model.to_graphviz(X, y, sample_weight=weights, show_pruned=True).source


def survey():
    """In town, 100 of 200 rows say yes, with 3/4 of the weight. In the country, 20 of 200 do, with 1/10 of it."""
    pd = pytest.importorskip("pandas")
    X = {"place": ["town"] * 200 + ["country"] * 200}
    y = np.repeat(["yes", "no", "yes", "no"], [100, 100, 20, 180])
    return X, y, pd.Series(np.repeat([450.0, 150, 150, 150], [100, 100, 20, 180]), name="people")


@pytest.mark.parametrize("class_weight", [None, {"yes": 2}])
@pytest.mark.parametrize("kind", [ID3Classifier, CompactTreeClassifier])
def test_a_report_goes_by_sample_weights_and_still_counts_rows(draw, kind, class_weight):
    X, y, weights = survey()
    model = kind(class_weight=class_weight).fit(X, y, weights)
    picture = draw(model, X, y, sample_weight=weights, style="report")
    town = picture.boxes[str(model.apply(X)[0])].texts
    assert {"75%", "unweighted: 100 of 200 rows", "67% of all the weight"} <= set(town)
    assert {"75%", "10%"} <= set(picture.boxes["0"].texts)  # in the chart
    assert "Rates and shares are weighted by the column “people”. Counts of rows are not." in picture.legend
    words = " ".join(picture.legend)
    assert "53% by weight (120 of 400 training rows)" in words
    assert ("67% of the training rows by weight, and 94% of those where class is yes" in words) == bool(class_weight)


def test_bars_and_edges_go_by_sample_weights(draw):
    X, y, weights = survey()
    model = CompactTreeClassifier().fit(X, y, weights)
    town, country = model.apply(X)[[0, -1]]
    picture = draw(model)
    widths = {colour: wide for _, wide, _, colour in picture.boxes[str(town)].bars}
    assert widths[BLUE] == pytest.approx(3 * widths[ORANGE])
    edges = [float(picture.edges[f"0->{leaf}"].outline.get("stroke-width")) - 1 for leaf in (town, country)]
    assert edges[0] == pytest.approx(2 * edges[1], abs=0.02)


def test_charts_say_if_they_are_weighted_otherwise_than_the_tree(draw):
    X, y, weights = survey()
    assert "count rows, as no weights" in draw(ID3Classifier().fit(X, y, weights), X, y).legend[-1]
    assert "go by the weights that were" in draw(ID3Classifier().fit(X, y), X, y, sample_weight=weights).legend[-1]
    with pytest.raises(ValueError, match="give X and y with it"):
        ID3Classifier().fit(X, y).to_graphviz(sample_weight=weights)


def test_a_regression_picture_has_weighted_means_and_the_predictions(draw):
    X, answers, weights = survey()
    y = 8.0 * (answers == "yes")
    model = CompactTreeRegressor().fit(X, y, weights)
    picture = draw(model, X, y, sample_weight=weights)
    town = picture.boxes[str(model.apply(X)[0])].texts
    assert town[0] == f"{model.predict(X)[0]:.4g}" != "6" and {"mean 6", "200 rows"} <= set(town)
    assert {"6", "0.8"} <= set(picture.boxes["0"].texts)  # in the chart
    assert "prediction is pulled from its own mean" in " ".join(picture.legend)


@pytest.mark.parametrize("style", ["colour", "plain", "report"])
@pytest.mark.parametrize("kind", [CompactTreeClassifier, CompactTreeRegressor])
def test_a_picture_of_noise_says_that_it_is_chance(draw, kind, style):
    random = np.random.default_rng(0)
    model = kind().fit(random.normal(size=(200, 3)), (random.random(200) < 0.3).astype(int))
    picture = draw(model, style=style)
    assert len(picture.boxes) == 1 and "No pattern beyond chance was found" in " ".join(picture.legend)
    assert "lower cut-off" not in model.to_graphviz(style=style).source


def test_charts_of_other_rows_than_training_had_are_said_to_be(draw):
    picture = draw(*fitted("iris", ID3Classifier(pruning="reduced_error")))
    assert "chart of 150 rows given" in picture.boxes["0"].texts


@pytest.mark.parametrize(
    ("model", "unit"),
    [
        (ID3Classifier(pruning="pessimistic"), "estimated errors:"),
        (ID3Classifier(pruning="pessimistic", class_weight={"virginica": 2}), "estimated errors, by weight:"),
        (ID3Classifier(pruning="reduced_error"), "validation errors:"),
        (ID3Classifier(pruning="early"), "validation errors:"),
        (ID3Classifier(ccp_alpha=0.02), "cost in errors, with α for each leaf:"),
        (ID3Classifier(max_leaf_nodes=4), "total entropy:"),
        (CARTClassifier(max_leaf_nodes=4), "total Gini:"),
        (ID3Classifier(pruning="chi_squared"), "not below 0.05"),
        (ID3Classifier(pruning="cross_validation"), "cross-validation chose"),
        (CompactTreeClassifier(), "price in errors:"),
        (ID3Classifier(max_leaf_nodes=4), "cut for the limit on leaves"),
    ],
    ids=repr,
)
@pytest.mark.slow
def test_pruning_estimates_have_units(draw, model, unit):
    picture = draw(*fitted("iris", model), show_pruned=True)
    assert unit in picture.texts
    kept = {int(name) for name, box in picture.boxes.items() if not box.dashed}
    assert kept == {node.origin for node in model.tree_.nodes}


def test_a_compact_tree_says_what_its_budget_cut(draw):
    """Four classes need four leaves, and there are three."""
    X, y = {"a": [0, 0, 1, 1] * 50, "b": [0, 1, 0, 1] * 50}, list("wxyz") * 50
    picture = draw(CompactTreeClassifier(max_leaf_nodes=3).fit(X, y), X, y, show_pruned=True)
    assert picture.texts.count("cut for the limit on leaves") == picture.texts.count("price in errors:") == 1


@pytest.mark.parametrize("show_pruned", [False, True])
def test_models_saved_by_version_1(draw, show_pruned):
    model = load(Path(__file__).parents[1] / "fixtures" / "version-1-c45.json")
    assert draw(model, show_pruned=show_pruned).boxes["0"].texts[0] == model.tree_.root.split.feature


@pytest.mark.parametrize("style", ["colour", "report"])
def test_in_chinese_no_english_is_left(draw, style):
    X, y = {"色泽": ["青", "黑", None, "青", "白"] * 4, "密度": range(20)}, ["是", "否", "否", "是"] * 5
    model = ID3Classifier(pruning="pessimistic").fit(X, y)
    picture = draw(model, X, y, style=style, lang="zh", show_pruned=True, title="西瓜")
    assert set(re.findall("[A-Za-z]+", " ".join(picture.texts))) <= {"class", "apply", "SQL"}
    assert "西瓜" in picture.legend
    with speaking("zh"):
        assert model.to_graphviz(style=style).source == model.to_graphviz(style=style, lang="zh").source


def test_the_source_needs_no_other_program(monkeypatch):
    model, X, y = fitted("iris")
    monkeypatch.delattr(subprocess, "Popen")
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert "信息熵 1.585" in model.to_graphviz(X, y, lang="zh").source


def customers():
    """One in 40 leaves. By plan, 1 of 600, 9 of 300 and 15 of 100."""
    X = {"plan": ["a"] * 600 + ["b"] * 300 + ["c"] * 100}
    return X, np.repeat(["yes", "no"] * 3, [1, 599, 9, 291, 15, 85])


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_a_report_gives_rates_and_shares_of_rows(draw, class_weight):
    X, y = customers()
    picture = draw(ID3Classifier(class_weight=class_weight).fit(X, y), X, y, style="report", title="Who <leaves>")
    leaves = [picture.boxes[name] for name in "123"]
    assert [leaf.texts[-5:] for leaf in leaves] == [
        ["0.17%", "yes", "1 of 600 rows", "60% of all rows", "leaf 1"],
        ["3.0%", "yes", "9 of 300 rows", "30% of all rows", "leaf 2"],
        ["15%", "yes", "15 of 100 rows", "10% of all rows", "leaf 3"],
    ]
    reds = [int(leaf.outline.get("fill")[1:3], 16) for leaf in leaves]
    assert reds[0] - 40 > reds[1] > reds[2] + 40  # plainly darker each time, rare as the class is
    assert {"Who <leaves>", "Overall, class is yes in 25 of 1,000 training rows (2.5%)."} <= set(picture.legend)
    assert not re.search("entropy|gain|score", " ".join(picture.texts + [leaf.tooltip for leaf in leaves]))


def test_a_report_of_many_classes_needs_one_named(draw):
    model, X, y = fitted("iris")
    with pytest.raises(ValueError, match="name one of the classes"):
        model.to_graphviz(style="report")
    picture = draw(model, X, y, style="report", positive="virginica", max_depth=1)
    assert [picture.boxes[name].texts[:2] for name in "12"] == [
        ["0%", "species = virginica"],
        ["50%", "species = virginica"],
    ]
    assert picture.boxes["0"].texts[1:4] == ["1 to 1.9", "0%", "50 rows"]


@pytest.mark.parametrize(("share", "text"), [(1e-6, "0.0001%"), (0.0999, "10%"), (0.99999, "99.9%"), (1, "100%")])
def test_only_none_is_0_and_only_all_is_100_percent(share, text):
    assert percent(share) == text


def test_the_command_draws_a_report(cli):
    options = "--style", "report", "--positive", "yes", "--title", "When we play", "--lang", "zh"
    assert cli("fit", "play-tennis", "-o", "tree.dot", *options).status == 0
    source = Path("tree.dot").read_text("utf-8")
    assert "When we play" in source and "64%" in source and "占全部样本的 29%" in source


def test_a_report_marks_the_leaves_that_a_cutoff_flags(draw):
    X, y = customers()
    picture = draw(ID3Classifier(cutoff=0.02).fit(X, y), X, y, style="report")
    assert [name for name, box in picture.boxes.items() if "ACT" in box.texts] == ["2", "3"]
    words = " ".join(picture.legend)
    assert "2 marked boxes. They have 40% of the training rows, and 96% of those where class is yes." in words
    assert "cut-off, 0.02" in words
    picture = draw(ID3Classifier(cutoff=0.5).fit(X, y), style="report")
    assert "ACT" not in picture.texts and "No leaf is marked" in " ".join(picture.legend)


@pytest.mark.parametrize(
    ("options", "positive", "acts"),
    [
        ({}, "yes", False),
        ({"class_weight": {"Yes": 2}}, "yes", True),
        ({"cutoff": 0.4, "positive": "yes"}, "no", False),
    ],
)
def test_only_a_cutoff_or_costs_make_a_report_say_act(draw, options, positive, acts):
    picture = draw(fitted("play-tennis", ID3Classifier(**options))[0], style="report", positive=positive)
    assert bool(re.search(r"\bact\b", " ".join(picture.texts), re.IGNORECASE)) == acts


@pytest.mark.parametrize("show_pruned", [False, True])
@pytest.mark.parametrize("depth", [0, 2, 3, None])
def test_a_reports_heading_counts_what_can_be_seen(draw, depth, show_pruned):
    random = np.random.default_rng(0)
    X = random.random((600, 3))
    y = random.random(600) < X[:, 0] ** 3
    model = CARTClassifier(cutoff=0.2, positive=True, min_samples_leaf=10, ccp_alpha=0.001).fit(X, y)
    picture = draw(model, style="report", max_depth=depth, show_pruned=show_pruned)
    words = " ".join(picture.legend)
    marked = [" ".join(box.texts) for box in picture.boxes.values() if "ACT" in box.texts]
    assert bool(marked) == ("Act on the" in words) == (depth != 0)
    if marked:
        found, rows = np.array([re.search(r"(\d+) of (\d+) rows", text).groups() for text in marked], int).sum(axis=0)
        assert len(marked) == int(re.search(r"Act on the (\d*) ?marked", words)[1] or 1)
        assert f"{percent(rows / 600)} of the training rows, and {percent(found / y.sum())} of those" in words
    flagged = model.predict(X)
    assert f"{percent(flagged.mean())} of the training rows, and {percent(flagged[y].mean())} of those" in words
    hidden = sum(map(int, re.findall(r"(\d+) to act on", " ".join(picture.texts))))
    assert hidden == sum(map(int, re.findall(r"(\d+) (?:more )?lea\w+ to act on", words)))


@pytest.mark.parametrize(
    ("values", "style", "edges"),
    [
        ([0, 1], "report", ["0", "1"]),
        ([0, 1], "colour", ["0", "1"]),
        ([0, 1, None], "report", ["0 or missing", "1"]),
        ([0, 1, 2, 2], "report", ["0", "1 or more", "1", "2"]),
        ([0, 1, 2, 2], "plain", ["≤ 0.5", "> 0.5", "≤ 1.5", "> 1.5"]),
        ([0, 0.5], "report", ["≤ 0.25", "> 0.25"]),
    ],
)
def test_a_branch_that_one_whole_number_takes_is_named_by_it(draw, values, style, edges):
    X, y = {"x": [0] * 30 + values * 10}, ["a"] * 30 + ["b" if value in (1, 0.5) else "a" for value in values] * 10
    picture = draw(CARTClassifier().fit(X, y), style=style)
    assert [" ".join(edge.texts) for edge in picture.edges.values()] == edges


def test_a_leaf_says_which_side_of_the_cutoff_it_is_on(draw):
    X, y = customers()
    picture = draw(ID3Classifier(cutoff=0.1).fit(X, y))
    assert picture.boxes["2"].texts[:3] == ["no", "291 of 300 rows", "P(yes) = 0.03 < 0.1"]
    assert picture.boxes["3"].texts[:3] == ["yes", "15 of 100 rows", "P(yes) = 0.15 ≥ 0.1"]
    weighted = draw(ID3Classifier(cutoff=0.1, class_weight={"yes": 10}).fit(X, y), style="report")
    assert [any("P(yes)" in text for text in weighted.boxes[name].texts) for name in "123"] == [False, True, False]


def test_a_report_is_in_a_readers_words(draw):
    calls = np.arange(400) % 8
    X, y = {"calls": calls, "noise": np.arange(400) % 7 / 2}, (calls >= 4) ^ (np.arange(400) % 50 == 0)
    picture = draw(CompactTreeClassifier().fit(X, y), X, y, style="report")
    assert [edge.texts for edge in picture.edges.values()] == [["3 or less"], ["4 or more"]]
    assert not re.search("node|apply|leaf no", " ".join(picture.texts))


def test_a_report_does_not_fold_away_a_small_group_at_high_risk(draw):
    X, y = {"town": [f"t{at // 50}" for at in range(705)]}, np.arange(705) >= 700
    assert "100%" in draw(ID3Classifier(identifiers="keep").fit(X, y), style="report").texts


def test_the_users_colours(draw):
    X, y = customers()
    model = ID3Classifier().fit(X, y)
    report = draw(model, X, y, style="report", colours={"yes": "#b2182b"})
    assert report.boxes["3"].outline.get("fill") == "#b2182b"
    assert {colour for *_, colour in report.boxes["0"].bars} == {"#b2182b"}
    assert draw(model, colours={"yes": ORANGE}).boxes["1"].outline.get("stroke") == BLUE  # and not orange as well


@pytest.mark.parametrize("values", [(0, 1), (2.5, 7.5), ("a", "b")], ids=str)
@pytest.mark.parametrize(("n_yes", "n_rows"), [(3, 20), (1, 2), (1, 3000), (0, 13)])
def test_a_reports_bar_shows_its_rate_however_few_its_rows(draw, values, n_yes, n_rows):
    X, y = {"x": np.repeat(values, [1000, n_rows])}, np.append(np.arange(1000) < 70, np.arange(n_rows) < n_yes)
    root = draw(ID3Classifier().fit(X, y), X, y, style="report", positive=True).boxes["0"]
    rates = np.array([0.07, n_yes / n_rows])
    assert root.texts[1:7] == [
        str(values[0]),
        "7.0%",
        "1,000 rows",
        str(values[1]),
        percent(rates[1]),
        f"{n_rows:,} rows",
    ]
    lengths = [width for _, width, _, colour in root.bars if colour == "#0b5394"]
    assert lengths == pytest.approx(56 * rates[rates > 0] / rates.max(), abs=1)


@pytest.mark.parametrize(("values", "length"), [((0.5, 1.5), 2), (("a", "b"), 1)], ids=str)
def test_where_a_bar_is_too_short_for_its_classes_a_strip_shows_their_shares(draw, values, length):
    X, y = {"x": np.repeat(values, [2200, 22])}, np.append(np.arange(2200) < 200, np.arange(22) < 6)
    picture = draw(ID3Classifier().fit(X, y), X, y)
    lengths = [bar[length] for bar in picture.boxes["0"].bars if bar[3] in (ORANGE, BLUE)]
    assert {2, 20, 6, 16} <= set(lengths)  # of 22 points
    assert any(text.startswith("Strips of equal length") for text in picture.legend)


def test_in_chinese_a_reports_count_is_not_called_right(draw):
    picture = draw(ID3Classifier().fit(*customers()), style="report", lang="zh")
    assert "100 个样本中的 15 个" in picture.boxes["3"].texts


@pytest.mark.parametrize("seed", range(5))
def test_a_reports_ranges_hold_the_rows_that_they_name(seed):
    random = np.random.default_rng(seed)
    x, weights = random.geometric(0.3 ** (seed + 1), 500), random.integers(1, 9, 500)
    y = random.random(500) < 0.1 + 0.5 * (x > np.quantile(x, 0.6))
    tree = CARTClassifier(max_depth=1).fit({"x": x}, y, weights).tree_
    bars = rate_chart(tree.root.split, tree.features[0], samples(tree, {"x": x}, y, weights, {0})[tree.root], 1).bars
    times_named = np.zeros(500)
    for bar in bars:
        ends = list(map(int, bar.name.split(" to ")))
        here = (ends[0] <= x) & (x <= ends[-1])
        times_named += here
        assert {tree.root.split.branch(end) for end in ends} == {bar.branch}
        assert bar.figures == pytest.approx([np.average(y[here], weights=weights[here])])
        assert bar.remarks[1] == f"{here.sum()} rows"
    assert (times_named == 1).all()


@pytest.mark.parametrize("length", [2, 7, 76])
def test_each_class_has_its_share_of_a_bars_ink(length):
    counts = np.array([23.0, 1, 76])
    points = stripe(counts, ["#FF0000", "#00FF00", "#0000FF"], length)
    assert rgb(*points).mean(axis=0) / 255 == pytest.approx(counts / 100, abs=0.003)


def test_a_raised_split_shows_no_score_from_other_rows(draw):
    model = fitted("iris", ID3Classifier(pruning="pessimistic", confidence=0.05))[0]
    (node,) = [node for node in model.tree_.nodes if node.split and node.rows == 100]
    for box in draw(model).boxes[str(node.number)], draw(model, show_pruned=True).boxes[str(node.origin)]:
        assert box.texts[1:3] == ["100 rows · entropy 1.000", "raised by pruning; picked on 54 rows"]
        assert not re.search("gain|runner-up", " ".join([*box.texts, box.tooltip]))


def test_a_new_impurity_and_a_new_way_of_pruning_get_general_words(draw, monkeypatch):
    def halve(draft, training):
        draft.cut_back("halve", lambda node: node.summary.loss + 2.5, 0)

    monkeypatch.setitem(information.IMPURITIES, "mine", replace(information.GINI, name="spread"))
    monkeypatch.setitem(pruning_methods.METHODS, "halve", pruning_methods.Method(halve))
    picture = draw(*fitted("iris", ID3Classifier("mine", pruning="halve")), show_pruned=True)
    assert "150 rows · spread 0.667 · reduced by 0.333" in picture.boxes["0"].texts
    assert re.search(r"pruning's estimates: as a leaf \d.50, if split \d", " ".join(picture.texts))


@pytest.mark.parametrize("kind", [CARTClassifier, CompactTreeClassifier])
def test_a_learned_missing_side_is_drawn_with_whole_rows(draw, kind):
    X, y = {"x": [1.5] * 10 + [2.5] * 30 + [None] * 7}, ["a"] * 10 + ["b"] * 30 + ["a"] * 7
    picture = draw(kind().fit(X, y), X, y)
    assert [edge.texts for edge in picture.edges.values()] == [["≤ 2 or missing"], ["> 2"]]
    assert "missing (7)" in picture.boxes["0"].texts and "17 of 17 rows" in picture.boxes["1"].texts
    assert not re.search("shared|given", " ".join(picture.texts))


@pytest.mark.parametrize(("model", "y"), [(CARTClassifier(), "ab"), (CARTRegressor(), (1.5, 4))])
def test_a_split_on_missing_itself(draw, model, y):
    X, y = {"x": [1, 2, 3] * 4 + [None] * 6}, np.repeat(list(y), [12, 6])
    picture = draw(model.fit(X, y), X, y)
    assert [edge.texts for edge in picture.edges.values()] == [["not missing"], ["missing"]]
    assert {"not missing", "missing (6)"} <= set(picture.boxes["0"].texts) and "inf" not in " ".join(picture.texts)


def prices():
    """Means of 100,000 and 300,000 on either side of a size of 49.5, and 20,000 more in the east."""
    size, side = np.arange(200) // 2, np.array(["west", "east"] * 100)
    return {"size": size, "side": side}, np.where(size < 50, 90_000, 290_000) + 20_000 * (side == "east") + 0.0


def test_a_regression_split_is_a_scatter_with_its_two_means(draw):
    X, y = prices()
    picture = draw(CARTRegressor(max_depth=1).fit(X, y), X, y)
    root = picture.boxes["0"]
    assert root.texts[:6] == ["size", "310,000", "90,000", "0", "99", "200 rows · mean 200,000 · SD 100,499"]
    assert "variance reduced by 99.0%" in " ".join(root.texts)
    (cut,) = [left for left, _, _, colour in root.bars if colour == "#222222"]
    heights = {(left > cut, round(top)) for left, top, colour in root.corners if colour == "#d55e00"}
    (_, left), (_, right) = sorted(heights)
    assert left - right == pytest.approx(61 * 200 / 220, abs=1)  # SVG counts downwards
    assert picture.boxes["1"].texts == ["100,000", "value", "100 rows", "SD 10,000", "node 1"]


def test_a_regression_tree_shows_each_categorys_spread_and_shades_leaves_by_their_mean(draw):
    X, y = prices()
    model = CARTRegressor().fit(X, y)
    picture = draw(model, X, y)
    assert {"west", "90,000", "east", "110,000"} <= set(picture.boxes["1"].texts)
    leaves = sorted((node for node in model.tree_.nodes if not node.split), key=lambda node: node.mean)
    reds = [int(picture.boxes[str(leaf.number)].outline.get("fill")[1:3], 16) for leaf in leaves]
    assert len(reds) == 4 and (np.diff(reds) < 0).all()


def test_a_regression_report_and_what_only_classes_have(draw):
    X, y = prices()
    model = CompactTreeRegressor().fit(X, y)
    picture = draw(model, X, y, style="report", max_depth=1)
    assert picture.boxes["1"].texts == [
        "100,000",
        "value",
        "100 rows",
        "SD 10,000",
        "50% of all rows",
        "folded: 2 leaves",
    ]
    assert "Over all 200 training rows, the mean of value is 200,000." in picture.legend
    assert not re.search("variance|runner", " ".join(picture.texts))
    for options in {"style": "report", "positive": 1}, {"colours": {1: "red"}}:
        with pytest.raises(ValueError, match="predicts numbers"):
            model.to_graphviz(**options)


@pytest.mark.parametrize("options", [{"ccp_alpha": 1e13}, {"max_leaf_nodes": 2}, {"pruning": "reduced_error"}], ids=str)
def test_no_error_is_in_squared_units(draw, options):
    X, y = prices()
    y = 100 * y + np.random.default_rng(0).normal(0, 1e6, len(y))
    words = " ".join(draw(CARTRegressor(max_depth=3, **options).fit(X, y), show_pruned=True).texts)
    assert re.search(r"SD (10|9),\d{3},\d{3}", words) and not re.search(r"e\+|MSE|(,\d{3}){3}", words)


def test_a_footnote_is_only_for_what_is_in_the_picture(draw):
    X, y = prices()
    X |= {f"noise {at}": np.random.default_rng(at).random(len(y)) for at in range(6)}
    model = CompactTreeRegressor().fit(X, y)
    assert draw(model, X, y, max_depth=1).legend[6:] == [
        "Charts show value: dots are rows, and thick lines are means.",
        "Dashed boxes fold away 4 of the tree's 4 leaves, depth 2.",
    ]
    assert "a bar is the middle half" in " ".join(draw(model, X, y).legend)


def test_what_charts_show_is_plain_data():
    X, y = {"x": [1.0, 2, 3, 4, 5, 6, None]}, list("aabbbbb")
    tree = CARTClassifier().fit(X, y).tree_
    given = tree.root.split, tree.features[0], samples(tree, X, y, None, {0})[tree.root]
    charts = class_chart(*given, 2), rate_chart(*given, 0), mean_chart(*given, [0.0, 1.0], str)
    classes, rates, means = json.loads(json.dumps(charts))
    assert classes == [[6, 2, [], ["1", "6"]], [[1, 0]] * 2 + [[0, 1]] * 4, [[1, "missing (1)", [0, 1], []]], ""]
    assert [bar[:3] for bar in rates[0]] == [[0, "1 to 2", [1]], [1, "3 to 6", [0]], [1, "missing", [0]]]
    assert [dot[1:] for dot in means[1]] == [[0, 1]] * 2 + [[20, 1]] * 4


def test_one_huge_target_does_not_flatten_the_scatter(draw):
    X, y = {"x": np.arange(200) % 100}, np.append(np.arange(199) % 100 // 50 + np.arange(199) % 3 / 10, 60)
    texts = draw(CARTRegressor(max_depth=1, min_samples_leaf=80).fit(X, y), X, y).texts
    assert any(re.fullmatch(r"≥ 1\.\d+", text) for text in texts)


@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
@pytest.mark.parametrize("style", ["colour", "plain", "report"])
@pytest.mark.parametrize("y", [[2.5] * 6, [1e9, 1e9, 1e9, 1e9 + 0.1, 1e9 + 0.1, None], [-3e-9, 0, 1e-9] * 2], ids=str)
@pytest.mark.slow
def test_regression_trees_of_awkward_targets(draw, style, y):
    X = {"x": [1, 2, 3, 4, 5, None], "kind": list("aabbcc")}
    model = CARTRegressor(max_leaf_nodes=2, identifiers="keep").fit(X, y, sample_weight=[1, 2] * 3)
    picture = draw(model, X, y, style=style, show_pruned=True, lang="zh")
    assert len(picture.boxes) == len((model.tree_.grown or model.tree_).nodes)
    assert not re.search("nan|inf", " ".join(picture.texts))


def large_table(name):
    rng = np.random.default_rng(0)
    return {
        "noise": (rng.random((2000, 4)), rng.integers(3, size=2000)),
        "deep": (np.arange(1500)[:, None], np.arange(1500) % 2),
        "1,000 categories": ({"x": [f"value {at % 1000}" for at in range(3000)]}, np.arange(3000) % 1000 % 3),
        "100 classes": (np.arange(1000)[:, None], [f"kind {at // 10}" for at in range(1000)]),
    }[name]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["noise", "deep", "1,000 categories", "100 classes"])
def test_big_trees_fold_and_account_for_every_leaf(draw, name):
    X, y = large_table(name)
    model = (C45Classifier if name == "noise" else ID3Classifier)().fit(X, y)
    picture = draw(model, X, y)
    assert picture.width < 2400 and picture.height < 1600
    folded = sum(int(count.replace(",", "")) for count in re.findall(r"folded: ([\d,]+) lea", "\n".join(picture.texts)))
    shown = sum(name.isdigit() and not model.tree_.nodes[int(name)].split for name in picture.boxes)
    assert folded + shown == model.get_n_leaves()
    assert not folded or f"fold away {folded:,} of" in picture.legend[-1]
    assert name != "100 classes" or "80 other classes" in picture.legend


@pytest.mark.parametrize(
    ("column", "y", "texts"),
    [
        ([1], ["a"], ["a", "1 of 1 row"]),
        ([1, 2], ["a", "a"], ["a", "2 of 2 rows"]),
        ([None, None], ["a", "b"], ["a", "1 of 2 rows", "nothing separates them"]),
    ],
)
def test_a_tree_of_one_leaf(draw, column, y, texts):
    X = {"x": column}
    picture = draw(ID3Classifier().fit(X, y), X, y, highlight={"x": 1})
    assert [box.texts for box in picture.boxes.values()] == [[*texts, "node 0"]]


@pytest.mark.parametrize(
    "column", [[-1.7e308, 1.7e308], [0, 5e-324], [1.0, np.nextafter(1.0, 2)], [1700000001, 1700000002]], ids=str
)
def test_histograms_of_extreme_numbers(draw, column):
    X, y = {"x": column}, ["a", "b"]
    bars = sorted(draw(ID3Classifier().fit(X, y), X, y).boxes["0"].bars)
    assert [colour for *_, colour in bars] == [ORANGE, "#222222", BLUE]


@pytest.mark.parametrize("column", [[3.5, 3.5], [0.0, 1e-9], [1e6, 1e6 + 1], [None, None], [np.inf, 1.0]], ids=str)
@pytest.mark.slow
def test_data_other_than_the_training_rows(draw, column):
    model = ID3Classifier().fit({"x": [1, 2, 5, 6, 9]}, list("aabba"))
    assert draw(model, {"x": column}, ["a", "b"]).width < 600
    assert draw(model, {"x": column}, ["never seen", "a"]).width < 600
    with pytest.raises(ValueError, match="no given row has a label that the training rows have"):
        draw(model, {"x": column}, ["never seen", None])


LITERAL = ['say "it\'s"', "back\\slash\\", r"\N \G \l \n", "<b>&amp;</b>", "&#65; &lt", "a:b", "]", "{a|b}", "<i>"]
LITERAL += ["纹理 é 😀", "--> %s", "<script>x()</script>"]
SPELLED_OUT = {"two\nlines": r"two\nlines", "\x1b[31mred": r"\x1b[31mred", "a\x00b\x08": r"a\x00b\x08", " ": '" "'}


@pytest.mark.parametrize(("text", "shown"), [*zip(LITERAL, LITERAL), *SPELLED_OUT.items()], ids=ascii)
def test_hostile_text_is_only_text(draw, text, shown):
    X, y = {text: [text, "~"]}, [text, "~"]
    picture = draw(ID3Classifier().fit(X, y), X, y)
    assert picture.boxes["0"].texts[0] == shown and shown in picture.boxes["0"].texts[1:3]
    (edge,) = [name for name, edge in picture.edges.items() if edge.texts == [shown]]
    leaf = picture.boxes[edge[-1]]
    assert leaf.texts[0] == shown and shown in picture.legend
    assert leaf.tooltip.startswith(f"{shown}: 1;")
    assert [link.get(f"{XLINK}title") for link in picture.edges[edge].element.iter(f"{SVG}a")][-1] == shown


@pytest.mark.slow
@pytest.mark.parametrize("unit", ["long name ", "纹", "\\", "&", "😀"])
def test_very_long_text_is_shortened(draw, unit):
    text = unit * 20_000
    X, y = {text: [text + "1", text + "2"]}, [text + "a", text + "b"]
    picture = draw(ID3Classifier().fit(X, y), X, y)
    assert picture.width < 1600
    assert [picture.boxes[name].texts[0][-1] for name in "12"] == ["a", "b"]


def test_a_hostile_font_name(draw):
    assert len(draw(fitted("play-tennis")[0], font='a"><b>&\\').boxes) == 8


@pytest.mark.slow
@pytest.mark.parametrize("path", ["textbook/watermelon-3.0", "uci/titanic", "uci/soybean"])
def test_published_tables(draw, data, path):
    X, y = read_csv(data / f"{path}.csv")
    model = C45Classifier().fit(X, y)
    picture = draw(model, X, y)
    assert picture.width < 2400 and picture.height < 1600
    assert picture.boxes["0"].texts[0] == model.tree_.root.split.feature


@pytest.mark.slow
def test_every_format_and_nothing_else_is_written(renderer, tmp_path):
    model, X, y = fitted("iris")
    starts = {"a.svg": b"<?xml", "a.PNG": b"\x89PNG", "a.pdf": b"%PDF", "a.dot": b"digraph"}
    (tmp_path / "a").write_text("mine")
    for name, start in starts.items():
        model.render(tmp_path / name, X, y)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert {path.name for path in tmp_path.iterdir()} == {"a", *starts}


@pytest.mark.slow
def test_jupyter_shows_a_model_and_its_graph(renderer):
    model, X, y = fitted("play-tennis")
    assert isinstance(model.to_graphviz(), graphviz.Digraph)
    for shown in (model, model.to_graphviz(X, y)):
        assert Picture(shown._repr_mimebundle_()["image/svg+xml"]).boxes["0"].texts[0] == "Outlook"


def test_with_no_renderer_text_and_dot_still_work(monkeypatch, tmp_path, cli):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    model = fitted("play-tennis")[0]
    with pytest.raises(RuntimeError, match=r"pygraphviz.*graphviz package"):
        model.render("tree.svg")
    assert model._repr_mimebundle_() == {"text/plain": model.to_text()}
    result = cli("fit", "play-tennis", "-o", "tree.dot", "-o", "tree.png")
    assert result.status != 0 and "Outlook = Sunny" in result.out and "pygraphviz" in result.err.splitlines()[-1]
    assert [path.name for path in tmp_path.iterdir()] == ["tree.dot"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"direction": "up"}, "LR"),
        ({"style": "neon"}, "plain"),
        ({"max_depth": -1}, "depth"),
        ({"lang": "fr"}, "zh"),
        ({"positive": 1}, "report"),
        ({"style": "report", "positive": "maybe"}, "classes are"),
        ({"colours": {"maybe": "red"}}, "classes are"),
        ({"colours": {1: '#fff"><b'}}, "#b2182b"),
        ({"colours": ["red"]}, "for a class"),
        ({"X": [[1]]}, "both X and y"),
        ({"highlight": [1], "show_pruned": True}, "path"),
        ({"path": "tree.jpg"}, r"\.svg"),
    ],
)
def test_bad_options(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=message):
        ID3Classifier().fit([[1], [2]], [0, 1]).render(**{"path": "tree.dot"} | options)
