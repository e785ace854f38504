"""Diagrams, drawn by each renderer that is installed, and read back from the SVG."""

import re
import shutil
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import graphviz
import numpy as np
import pytest
from pictures import SVG, XLINK, Picture

from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, ID3Classifier, datasets, load, read_csv
from id3tree._support.language import speaking
from id3tree.export.diagram.charts import samples
from id3tree.export.diagram.shaded import percent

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
    assert {colour for left, _, _, colour in bars if left > cut} == {BLUE, GREEN}
    areas = [sum(height for _, _, height, colour in bars if colour == wanted) for wanted in (ORANGE, BLUE, GREEN)]
    assert max(areas) < 1.15 * min(areas)  # 50 rows each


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


def test_a_gain_that_paid_a_penalty_and_a_tempered_score_are_explained(draw):
    notes = [
        " ".join(draw(*fitted("iris", kind())).legend) for kind in (ID3Classifier, C45Classifier, CompactTreeClassifier)
    ]
    assert [("penalty" in text, "tempered" in text) for text in notes] == [(False, False), (True, False), (True, True)]


def test_a_category_split_has_a_bar_for_each_value(draw):
    picture = draw(*fitted("play-tennis"))
    root = picture.boxes["0"]
    assert root.texts[:4] == ["Outlook", "Overcast", "Rain", "Sunny"]
    assert [colour for *_, colour in root.bars] == [BLUE, ORANGE, BLUE, ORANGE, BLUE]
    assert [width / 96 * 5 for _, width, _, _ in root.bars] == pytest.approx([4, 2, 3, 3, 2], abs=0.1)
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


def test_ordered_categories_keep_their_order(draw):
    pandas = pytest.importorskip("pandas")
    sizes = ["small", "medium", "large"]
    X, y = pandas.DataFrame({"size": pandas.Categorical(sizes * 2, sizes, ordered=True)}), list("aabaab")
    assert draw(ID3Classifier().fit(X, y), X, y).boxes["0"].texts[1:4] == sizes


def test_nodes_show_the_numbers_of_the_working_and_of_apply(draw):
    model, X, _ = fitted("iris", ID3Classifier(pruning="pessimistic", confidence=0.05))
    picture, leaves = draw(model), set(model.apply(X).tolist())
    for node in model.tree_.nodes:
        other = f" · leaf no. {node.number}" * (node.number in leaves and node.number != node.origin)
        assert picture.boxes[str(node.number)].texts[-1] == f"node {node.origin}{other}"
    assert any("apply()" in text for text in picture.legend)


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


@pytest.mark.parametrize("class_weight", [None, {"yes": 2, "no": 1}])
@pytest.mark.parametrize("kind", [ID3Classifier, C45Classifier, CARTClassifier, CompactTreeClassifier])
def test_distributions_hold_the_rows_that_training_had(kind, class_weight):
    X, y = table_with_missing_values()
    model = kind(class_weight=class_weight).fit(X, y)
    tree = model.tree_
    spread = samples(tree, X, y, {node.origin for node in tree.nodes})
    assert len(spread) == len(tree.nodes) - tree.n_leaves > 1
    for node, found in spread.items():
        assert np.bincount(found.y, found.parts, 2) == pytest.approx(node.class_rows)
    assert "given for this picture" not in model.to_graphviz(X, y, show_pruned=True).source


def test_charts_of_other_rows_than_training_had_are_said_to_be(draw):
    picture = draw(*fitted("iris", ID3Classifier(pruning="reduced_error")))
    assert re.search("150 rows given.* training, on 113 rows", " ".join(picture.legend))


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
        (CompactTreeClassifier(), "price in errors:"),
        (ID3Classifier(max_leaf_nodes=4), "cut for the limit on leaves"),
    ],
    ids=repr,
)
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
    model = load(Path(__file__).parent / "fixtures" / "version-1-c45.json")
    assert draw(model, show_pruned=show_pruned).boxes["0"].texts[0] == model.tree_.root.split.feature


@pytest.mark.parametrize("style", ["colour", "report"])
def test_in_chinese_no_english_is_left(draw, style):
    X, y = {"色泽": ["青", "黑", None, "青", "白"] * 4, "密度": range(20)}, ["是", "否", "否", "是"] * 5
    model = ID3Classifier(pruning="pessimistic").fit(X, y)
    picture = draw(model, X, y, style=style, lang="zh", show_pruned=True, title="西瓜")
    assert set(re.findall("[A-Za-z]+", " ".join(picture.texts))) <= {"class", "apply", "SQL"}
    assert "结点 0" in picture.texts and "西瓜" in picture.legend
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
    assert [leaf.texts for leaf in leaves] == [
        ["0.17%", "yes", "1 of 600 rows", "60% of all rows", "node 1"],
        ["3.0%", "yes", "9 of 300 rows", "30% of all rows", "node 2"],
        ["15%", "yes", "15 of 100 rows", "10% of all rows", "node 3"],
    ]
    reds = [int(leaf.outline.get("fill")[1:3], 16) for leaf in leaves]
    assert reds[0] - 40 > reds[1] > reds[2] + 40  # plainly darker each time, rare as the class is
    assert {"Who <leaves>", "Overall, class is yes in 25 of 1,000 rows (2.5%)."} <= set(picture.legend)
    assert not re.search("entropy|gain|score", " ".join(picture.texts + [leaf.tooltip for leaf in leaves]))


def test_a_report_of_many_classes_needs_one_named(draw):
    model, X, y = fitted("iris")
    with pytest.raises(ValueError, match="name one of the classes"):
        model.to_graphviz(style="report")
    picture = draw(model, X, y, style="report", positive="virginica", max_depth=1)
    assert [picture.boxes[name].texts[0] for name in "12"] == ["0%", "50%"]
    assert picture.boxes["0"].texts[1:3] == ["1", "6.9"]


@pytest.mark.parametrize(("share", "text"), [(1e-6, "0.0001%"), (0.0999, "10%"), (0.99999, "99.9%"), (1, "100%")])
def test_only_none_is_0_and_only_all_is_100_percent(share, text):
    assert percent(share) == text


def test_the_command_draws_a_report(cli):
    options = "--style", "report", "--positive", "yes", "--title", "When we play", "--lang", "zh"
    assert cli("fit", "play-tennis", "-o", "tree.dot", *options).status == 0
    source = Path("tree.dot").read_text("utf-8")
    assert "When we play" in source and "64%" in source and "占全部样本的 29%" in source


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
def test_data_other_than_the_training_rows(draw, column):
    model = ID3Classifier().fit({"x": [1, 2, 5, 6, 9]}, list("aabba"))
    assert draw(model, {"x": column}, ["a", "b"]).width < 600
    assert draw(model, {"x": column}, ["never seen", None]).width < 600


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
        ({"X": [[1]]}, "both X and y"),
        ({"highlight": [1], "show_pruned": True}, "path"),
        ({"path": "tree.jpg"}, r"\.svg"),
    ],
)
def test_bad_options(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=message):
        ID3Classifier().fit([[1], [2]], [0, 1]).render(**{"path": "tree.dot"} | options)
