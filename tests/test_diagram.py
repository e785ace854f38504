"""Diagrams, drawn by each renderer that is installed, and read back from the SVG."""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from xml.etree import ElementTree

import graphviz
import numpy as np
import pytest

from id3tree import C45Classifier, ID3Classifier, datasets, read_csv

SVG, XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"
ORANGE, BLUE, GREEN = "#e69f00", "#56b4e9", "#009e73"  # Okabe and Ito's


@dataclass
class Part:
    """A box or an edge."""

    element: ElementTree.Element

    @property
    def texts(self):
        return [text.text.replace("\xa0", " ").strip() for text in self.element.iter(f"{SVG}text") if text.text]

    @property
    def outline(self):
        return next(shape for shape in self.element.iter() if shape.tag in (f"{SVG}path", f"{SVG}polygon"))

    @property
    def dashed(self):
        return "stroke-dasharray" in self.outline.attrib

    @property
    def tooltip(self):
        return next(link.get(f"{XLINK}title") for link in self.element.iter(f"{SVG}a"))

    @property
    def bars(self):
        """The left edge, width, height and colour of each filled rectangle."""
        found = []
        for polygon in self.element.iter(f"{SVG}polygon"):
            points = np.array([point.split(",") for point in polygon.get("points").split()], float)
            found.append((points[:, 0].min(), *np.ptp(points, axis=0).round().tolist(), polygon.get("fill")))
        return found


class Picture:
    def __init__(self, svg):
        root = ElementTree.fromstring(svg)
        self.width, self.height = map(float, root.get("viewBox").split()[2:])
        self.boxes, self.edges, self.legend = {}, {}, []
        for group in root[0]:
            kind = {"node": self.boxes, "edge": self.edges}.get(group.get("class"))
            if kind is None:
                self.legend += filter(None, Part(group).texts)
            else:
                kind[group.findtext(f"{SVG}title")] = Part(group)
        self.texts = Part(root).texts


@pytest.fixture(params=["dot", "pygraphviz"])
def renderer(request, monkeypatch):
    if request.param == "pygraphviz":
        pytest.importorskip("pygraphviz", minversion="2")
        monkeypatch.setenv("PATH", "")
    elif not shutil.which("dot"):
        pytest.skip("there is no dot on PATH")
    return request.param


@pytest.fixture
def draw(renderer, tmp_path, capfd):
    def draw(model, *data, **options):
        model.render(tmp_path / "tree.svg", *data, **options)
        complaints = capfd.readouterr().err
        if renderer == "dot":
            source = model.to_graphviz(*data, **options).source.encode()
            complaints = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True).stderr.decode()
        assert not re.search("^(Warning|Error)", complaints, re.MULTILINE), complaints
        return Picture((tmp_path / "tree.svg").read_bytes())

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
        "150 rows · entropy 1.585 · gain 0.918",
        "tied with petal width (cm) 0.918",
    ]
    assert second.texts[-1] == "next: petal length (cm) 0.657"
    assert setosa.texts == ["setosa", "50 of 50 rows"]
    assert (root.outline.get("fill"), setosa.outline.get("stroke")) == ("white", ORANGE)
    assert "all its rows have one class" in setosa.tooltip
    assert picture.legend == ["setosa", "versicolor", "virginica"]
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
    assert root.texts[-1] == "gain ratio 0.156 · next: Humidity 0.152"


def test_depth_folds_and_says_so(draw):
    picture = draw(*fitted("iris"), max_depth=1)
    assert list(picture.boxes) == ["0", "1", "2"]
    assert picture.boxes["2"].dashed and picture.boxes["2"].texts[-2:] == ["folded: 8 leaves,", "100 rows"]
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
        if node.stop == "pruned":
            assert f"pruned: leaf {node.pruning.as_leaf:.2f}, subtree {node.pruning.as_subtree:.2f}" in picture.texts
    assert "was split on petal width (cm)" in picture.texts
    assert picture.legend[-1] == "Grey, dashed parts were pruned."
    assert not any(box.dashed for box in draw(model, X, y).boxes.values())


def test_a_split_that_was_raised_over_loses_its_own_conditions(draw):
    picture = draw(*fitted("iris", ID3Classifier(pruning="pessimistic", confidence=0.05)), show_pruned=True)
    assert picture.boxes["2"].dashed and picture.boxes["2"].texts[-1].startswith("raised over")
    assert not picture.boxes["3"].dashed
    assert [picture.edges[name].dashed for name in ("0->2", "2->3", "2->4")] == [False, True, True]


def test_what_was_pruned_does_not_crowd_out_what_was_kept(draw):
    rng = np.random.default_rng(0)
    X = rng.random((3000, 3))
    y = np.where(X[:, 0] < 0.9, rng.random(3000) < 0.1, (X[:, 1] * 4).astype(int) % 2)
    model = ID3Classifier(ccp_alpha=0.003).fit(X, y)
    picture = draw(model, show_pruned=True)
    assert sum(not box.dashed for box in picture.boxes.values()) == len(model.tree_.nodes) > 5


def large_table(name):
    rng = np.random.default_rng(0)
    return {
        "noise": (rng.random((2000, 4)), rng.integers(3, size=2000)),
        "deep": (np.arange(1500)[:, None], np.arange(1500) % 2),
        "1,000 categories": ({"x": [f"value {at % 1000}" for at in range(3000)]}, np.arange(3000) % 1000 % 3),
        "100 classes": (np.arange(1000)[:, None], [f"kind {at // 10}" for at in range(1000)]),
    }[name]


@pytest.mark.parametrize("kind", [ID3Classifier, C45Classifier])
@pytest.mark.parametrize("name", ["noise", "deep", "1,000 categories", "100 classes"])
def test_big_trees_fold_and_account_for_every_leaf(draw, name, kind):
    X, y = large_table(name)
    model = kind().fit(X, y)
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
    assert [box.texts for box in picture.boxes.values()] == [texts]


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


@pytest.mark.parametrize("unit", ["long name ", "纹", "\\", "&", "😀"])
def test_very_long_text_is_shortened(draw, unit):
    text = unit * 20_000
    X, y = {text: [text + "1", text + "2"]}, [text + "a", text + "b"]
    picture = draw(ID3Classifier().fit(X, y), X, y)
    assert picture.width < 1600
    assert [picture.boxes[name].texts[0][-1] for name in "12"] == ["a", "b"]


def test_a_hostile_font_name(draw):
    assert len(draw(fitted("play-tennis")[0], font='a"><b>&\\').boxes) == 8


@pytest.mark.parametrize("kind", [ID3Classifier, C45Classifier])
@pytest.mark.parametrize("path", ["textbook/watermelon-3.0", "uci/titanic", "uci/soybean"])
def test_published_tables(draw, data, kind, path):
    X, y = read_csv(data / f"{path}.csv")
    model = kind().fit(X, y)
    picture = draw(model, X, y)
    assert picture.width < 2400 and picture.height < 1600
    assert picture.boxes["0"].texts[0] == model.tree_.root.split.feature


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
        ({"X": [[1]]}, "both X and y"),
        ({"highlight": [1], "show_pruned": True}, "path"),
        ({"path": "tree.jpg"}, r"\.svg"),
    ],
)
def test_bad_options(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=message):
        ID3Classifier().fit([[1], [2]], [0, 1]).render(**{"path": "tree.dot"} | options)
