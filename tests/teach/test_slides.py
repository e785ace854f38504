"""Slides of a tree being grown and pruned."""

import re
import shutil
import struct
import subprocess
import zlib

import numpy as np
import pytest
from helpers.pictures import SVG, Picture
from helpers.teaching_cases import LEARNERS, table_for

from id3tree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    ID3Classifier,
    datasets,
)
from id3tree.export.diagram.pdf import joined_pdf
from id3tree.export.diagram.rendering import draw
from id3tree.teach import slides, worked_solution
from id3tree.teach.document import Equation, Tabular
from id3tree.teach.stage import Slide as Script
from id3tree.teach.stage import page
from id3tree.teach.timeline import pruning_steps
from id3tree.teach.trace import Trace


class Slide(Picture):
    def __init__(self, path):
        super().__init__(path.read_bytes())
        self.title, self.caption = (self.words(name) for name in ("title", "caption"))
        self.nodes = {name: box for name, box in self.boxes.items() if name.isdigit()}
        view = re.search('class="graph" transform="(.*?)"', path.read_text("utf-8"))[1]
        zoom, _, _, right, down = map(float, re.findall(r"-?[\d.]+", view))
        parts = [*self.boxes.values(), *self.edges.values()]
        texts = [text for part in parts for text in part.element.iter(f"{SVG}text")]
        self.text_places = (
            np.add([(float(text.get("x")), float(text.get("y"))) for text in texts], (right, down)) * zoom
        )
        self.smallest_type = min(float(text.get("font-size")) for text in texts) * zoom

    def words(self, name):
        return " ".join(filter(None, self.boxes[name].texts)) if name in self.boxes else ""


@pytest.fixture
def deck(tmp_path):
    """Every slide that a test makes is checked for the back row."""
    if not shutil.which("dot"):
        pytest.importorskip("pygraphviz", minversion="2")

    def deck(X, y, model=None, **options):
        made = [Slide(path) for path in slides(X, y, tmp_path / "deck", model, **options)]
        for slide in made:
            assert (slide.width, slide.height) == (960, 540)
            assert (slide.text_places > 0).all() and (slide.text_places < (960, 540)).all()
            assert slide.smallest_type >= 14
        assert len({slide.title for slide in made}) == len(made)  # so none continues another
        return made

    return deck


def splits(made):
    return [slide for slide in made if slide.title.startswith("Split ")]


def steps_covered(made):
    ranges = filter(None, (re.search(r"· Steps? (\d+)(?: to (\d+))?", slide.title) for slide in made))
    return [number for found in ranges for number in range(int(found[1]), int(found[2] or found[1]) + 1)]


@pytest.mark.slow
def test_iris_with_c45_has_one_slide_for_each_step_with_its_tree_table_and_verdict(deck):
    made = deck(*datasets.load("iris"), C45Classifier())
    steps = [slide for slide in made if " · Step " in slide.title]
    assert len(made) <= 20 and len(steps) == 6
    for slide in steps:
        assert slide.nodes and re.search(r"^leaf .*: petal .*(is kept|becomes a leaf)\.$", slide.caption)
        assert "√" not in slide.caption


@pytest.mark.slow
@pytest.mark.parametrize("scale", [np.log, np.abs])
def test_hundreds_of_steps_are_summed_up_and_long_decimals_are_rounded(deck, scale):
    rng = np.random.default_rng(0)
    X = {"years": rng.integers(1, 20, 260), "hits": rng.integers(240, size=260)}
    y, model = scale(30 * X["years"] + X["hits"] + rng.exponential(200, 260)), CARTRegressor(ccp_alpha=0.05)
    made, steps = deck(X, y, model), pruning_steps(Trace(X, y, model))
    assert len(made) <= 20 and len(steps) > 150
    assert steps_covered(made) == [step.number for step in steps]
    assert f" {y[0]:.5g} " in made[0].caption and not re.search(r"\.\d{5}", made[0].caption)


def test_what_is_too_much_for_a_slide_is_moved_aside_or_abridged(renderer, tmp_path):
    def drawn(*blocks, conclusion=""):
        (tmp_path / "one.svg").write_bytes(draw(page(Script("title", list(blocks), conclusion), None, False), "svg"))
        slide = Slide(tmp_path / "one.svg")
        assert (slide.text_places < (960, 540)).all() and slide.smallest_type >= 14
        return slide

    def table(n):
        return Tabular([["alpha", "leaves"], *([f"0.{at}", str(at)] for at in range(1, n + 1))])

    beside = drawn("word " * 120, table(18), "picked")
    assert beside.words("table").endswith("0.18 18") and beside.caption.endswith("picked")
    assert drawn(table(90)).words("table").endswith("…")
    sums = drawn(*(Equation(f"x{at}", "1") for at in range(60))).caption
    assert re.fullmatch("x0 = 1 .* The worked solution has .* x59 = 1", sums)
    assert "…" in drawn("why", conclusion="word " * 2000).caption


def test_a_deck_opens_with_its_table_works_one_gain_and_closes_with_the_tree(deck):
    table, rule, gain, first, second, _, tree = deck(*datasets.load("play-tennis"))
    assert "14 Rain Mild High Strong No" in table.caption
    assert "H(S) = −5/14 log₂ 5/14 − 9/14 log₂ 9/14 = 0.9403" in rule.boxes["caption"].texts
    assert "Gain(Outlook) = 0.9403 − 0.6935 = 0.2467" in gain.boxes["caption"].texts
    assert first.title == "Split 1 of 3: Outlook" and "No: 5, Yes: 9" in first.nodes["0"].texts
    assert "Outlook 0.2467 Humidity 0.1518 Wind 0.0481 Temperature 0.0292" in first.caption
    assert (first.nodes["2"].texts[:2], second.nodes["2"].texts[0]) == (["?", "No: 2, Yes: 3"], "Wind")
    assert "Outlook" not in second.caption.partition("feature")[2]
    assert len(tree.nodes) == 8


@pytest.mark.slow
@pytest.mark.parametrize(("name", "lang"), [("iris", "en"), ("restaurant", "en"), ("watermelon-2.0-alpha", "zh")])
def test_each_split_is_shown_with_its_branches_and_the_last_slide_has_the_whole_tree(deck, name, lang):
    X, y = datasets.load(name)
    made, tree = deck(X, y, lang=lang), ID3Classifier().fit(X, y).tree_
    for slide, node in zip(made[3:-1], [node for node in tree.nodes if node.split], strict=True):
        assert {node.number, *node.children} <= set(map(int, slide.nodes))
    assert len(made[-1].nodes) == len(tree.nodes)


@pytest.mark.slow
def test_a_wide_table_lists_its_best_features_and_a_wide_split_its_heaviest_branches(deck):
    X = {f"f{at}": column for at, column in enumerate(np.random.default_rng(0).random((200, 80)))}
    X["kind"] = [f"a rather long name {at % 20}" for at in range(80)]
    (slide,) = splits(deck(X, [at % 2 for at in range(80)], levels=1))
    assert len(re.findall(r"f\d+ ≤", slide.caption)) == 5 and "and 195 more" in slide.caption
    assert "more" in " ".join(slide.edges["0->0more"].texts)


@pytest.mark.slow
def test_a_chosen_split_is_said_to_be_chosen(deck):
    (slide,) = splits(deck(*datasets.load("play-tennis"), ID3Classifier(splits={(): "Wind"}), levels=1))
    assert re.search("Wind was chosen by hand.*best candidate is Outlook", slide.caption)


@pytest.mark.slow
def test_the_rule_for_prediction_is_not_in_the_account_of_training(deck):
    (slide,) = splits(deck({"x": [1, 2, 3, 4, 5, None]}, list("aabbbb"), levels=1))
    assert [edge.texts for edge in slide.edges.values()] == [["≤ 2.5"], ["> 2.5"]]


@pytest.mark.parametrize(
    ("model", "arithmetic"),
    [
        (CARTClassifier(ccp_alpha=0.02, max_depth=3), "g(t)"),
        pytest.param(
            ID3Classifier(pruning="pessimistic", max_depth=3),
            "4: petal width (cm) > 1.75 46 1 2.5460",
            marks=pytest.mark.slow,
        ),
        pytest.param(ID3Classifier(pruning="reduced_error"), "as a leaf", marks=pytest.mark.slow),
        pytest.param(ID3Classifier(max_leaf_nodes=3), "Impurity removed", marks=pytest.mark.slow),
        pytest.param(
            CompactTreeClassifier(class_weight={"virginica": 30}), "Price of the subtree", marks=pytest.mark.slow
        ),
    ],
    ids=repr,
)
def test_the_unpruned_tree_is_grown_and_then_pruned_to_the_models(deck, model, arithmetic):
    X, y = datasets.load("iris")
    tree, made = model.fit(X, y).tree_, deck(X, y, model)
    steps = [slide for slide in made if " · Step " in slide.title]
    assert steps_covered(made) == [step.number for step in pruning_steps(Trace(X, y, model))]
    assert any(arithmetic in slide.caption for slide in steps)
    assert not {int(name) for slide in steps for name, box in slide.nodes.items() if box.dashed} & {
        node.origin for node in tree.nodes
    }
    assert len(made[-1].nodes) == len(tree.nodes)
    for node in tree.nodes:
        assert (
            made[-1].words(str(node.origin)).startswith(node.split.feature if node.split else tree.classes[node.label])
        )


def test_a_regression_deck_shows_means_and_squared_errors(deck):
    y = [4.50, 4.75, 4.91, 5.34, 5.80, 7.05, 7.90, 8.23, 8.70, 9.00]
    _, rule, gain, split, tree = deck({"x": list(range(1, 11))}, y, CARTRegressor(max_depth=1))
    assert "= 27.6324" in rule.caption and "1.0582 + 2.3005 = 3.3587" in gain.caption
    assert split.nodes["0"].texts[:3] == ["x", "mean 6.618", "SSE 27.6324"]
    assert [tree.nodes[name].texts[0] for name in "12"] == ["5.06", "8.176"]


@pytest.mark.slow
def test_a_learned_side_for_missing_values_is_on_its_edge(deck):
    (slide,) = splits(deck({"x": [1, 2, 3, 4, 5, None]}, list("aabbba"), CARTClassifier()))
    assert [" ".join(edge.texts) for edge in slide.edges.values()] == ["≤ 2.5 or missing", "> 2.5"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["costs", "chi_squared", "cross_validation", "numbers_compact", "numbers_early"])
def test_every_kind_of_working_fits_its_slides(deck, name):
    X, y, weights = table_for(name, 1)
    made = deck(X, y, LEARNERS[name], sample_weight=weights, levels=1, prune_rules=name == "chi_squared")
    assert made[-1].title.startswith("The final rules" if name == "chi_squared" else "The finished tree")


def test_a_formula_breaks_only_before_an_equals_sign(deck):
    X, y = datasets.load("weather")
    lines = [text for slide in deck(X, y, C45Classifier(), levels=1)[:-1] for text in slide.boxes["caption"].texts]
    sums = [block for block in worked_solution(X, y, C45Classifier(), node=0).blocks if isinstance(block, Equation)]
    sides = [side for name, steps in sums if "outlook" in name for side in steps.split(" = ")]
    assert max(map(len, sides)) > 45
    assert [side for side in sides if not any(side in line for line in lines)] == []


@pytest.mark.slow
def test_pre_pruning_tests_each_split_before_the_next_and_grows_nothing_below_a_refusal(deck):
    X, y = datasets.load("iris")
    model = ID3Classifier(pruning="early").fit(X[::2], y[::2], validation=(X[1::2], y[1::2]))
    *growing, last = [s for s in deck(X[::2], y[::2], model, validation=(X[1::2], y[1::2]), rows=False) if s.nodes]
    grown, kept = model.tree_.grown.nodes, {node.origin for node in model.tree_.nodes}
    tests = sum(grown[at].split is not None for at in kept)
    assert [slide.title.split()[0] for slide in growing] == ["Split", "Pre-pruning"] * tests
    tried = kept | {child for at in kept for child in grown[at].children}
    assert {int(name) for slide in growing for name in slide.nodes} == tried != set(range(len(grown)))
    assert set(map(int, last.nodes)) == kept


@pytest.mark.slow
def test_the_command_gives_slides_its_validation_rows_and_options(cli, deck, tmp_path):
    (tmp_path / "train.csv").write_text("x,y\n1,a\n2,a\n3,b\n4,b\n")
    (tmp_path / "check.csv").write_text("x,y\n1,a\n4,b\n3,a\n")
    options = ["--validation", "check.csv", "--lang", "zh", "--no-rows", "--font", "Serif", "--style", "plain"]
    result = cli("explain", "train.csv", *options, "--steps", "deck")
    assert (result.status, result.out) == (0, "")
    paths = sorted((tmp_path / "deck").iterdir())
    words, last = " ".join(text for path in paths for text in Slide(path).texts), paths[-1].read_text("utf-8")
    assert re.search("验证集精度.*2/3", words) and "V1" not in words and "编号" not in words
    assert not re.search("[a-z]{4}", words)
    assert 'font-family="Serif' in last and "#e69f00" not in last


def test_slides_are_of_the_model_given_or_are_refused(tmp_path):
    X, y = datasets.load("iris")
    model = ID3Classifier(pruning="reduced_error").fit(X[::2], y[::2], validation=(X[1::2], y[1::2]))
    with pytest.raises(ValueError, match="validation"):
        slides(X[::2], y[::2], tmp_path / "deck", model)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_big_tree_says_what_it_leaves_out(deck):
    rng = np.random.default_rng(0)
    X, y = {"x": rng.random(300), "kind": [f"k{at % 15}" for at in range(300)]}, rng.integers(2, size=300)
    made = deck(X, y, C45Classifier(splits={(): "kind"}), levels=1)
    assert re.search(r"These \d+ steps go by the same rule", " ".join(slide.caption for slide in made))
    told = splits(deck(X, y))
    others = sum(node.split is not None for node in ID3Classifier().fit(X, y).tree_.nodes) - 7
    assert len(told) == 7 and f"{others} more splits are made in the same way" in told[-1].caption


def test_users_text_is_only_text(deck):
    text = '<b>"\\N"&{]'
    (slide,) = splits(deck({text: [text, "~"]}, [text, "~"]))
    assert slide.title.endswith(text) and text in slide.caption and text in slide.nodes["0"].texts


@pytest.mark.slow
def test_a_png_is_as_large_as_a_projector(renderer, tmp_path):
    path = slides([[1]], ["a"], tmp_path, format="png")[-1]
    assert struct.unpack(">II", path.read_bytes()[16:24]) == (1920, 1080)


POPPLER = shutil.which("pdftotext")


@pytest.mark.slow
def test_one_pdf_holds_every_slide_in_order(renderer, tmp_path):
    path = tmp_path / "deck.pdf"
    assert slides(*datasets.load("play-tennis"), path) == [path] == list(tmp_path.iterdir())
    pdf = path.read_bytes()
    assert [box.split() for box in re.findall(rb"/MediaBox \[(.*?)\]", pdf)] == [[b"0", b"0", b"960", b"540"]] * 7
    starts = re.findall(rb"(\d{10}) 00000 n", pdf[int(pdf.split()[-2]) :])
    assert starts and all(pdf.startswith(b"%d 0 obj" % at, int(start)) for at, start in enumerate(starts, 1))
    if POPPLER:
        read = subprocess.run([POPPLER, path, "-"], capture_output=True, text=True)
        assert (re.findall(r"Split (\d) of 3", read.stdout), read.stderr) == (["1", "2", "3"], "")


@pytest.mark.slow
@pytest.mark.skipif(not POPPLER, reason="needs pdftotext")
def test_long_names_and_many_classes_stay_on_the_page(renderer, tmp_path):
    X = {f"a very long name of a measure, number {at}": np.arange(90) * at % 7 * 1e7 / 3 for at in range(1, 7)}
    X["kind"] = [f"a long category, number {at % 9}" for at in range(90)]
    y = [f"long class name {at % 9 if at % 4 else at % 14}" for at in range(90)]
    (path,) = slides(X, y, tmp_path / "deck.pdf", ID3Classifier(pruning="chi_squared"), levels=1)
    words = subprocess.run([POPPLER, "-bbox", path, "-"], capture_output=True, text=True).stdout
    assert (np.array(re.findall(r'xMax="(.*?)" yMax="(.*?)"', words), float).max(axis=0) < (960, 540)).all()


def test_pages_are_found_among_packed_objects():
    page = b"<< /Type /Page /Parent 9 0 R /Contents 4 0 R >>"
    packed = zlib.compress(b"9 0 7 5 null " + page)
    file = b"4 0 obj\n<< /Length 3 >>\nstream\nq Q\nendstream\nendobj\n"
    file += b"5 0 obj\n<< /Type /ObjStm /N 2 /First 8 >>\nstream\n%s\nendstream\nendobj\n" % packed
    joined = joined_pdf([file, file])
    assert b"/Kids [3 0 R 5 0 R]" in joined
    assert b"5 0 obj\n<< /Type /Page /Parent 2 0 R /Contents 6 0 R >>" in joined
    assert b"6 0 obj\n<< /Length 3 >>\nstream\nq Q\nendstream" in joined


@pytest.mark.slow
def test_the_command_writes_the_deck_beside_its_pages_and_reports_older_slides(deck, cli, tmp_path):
    command = "explain", "play-tennis", "--steps", "deck", "--steps-format", "pdf"
    assert "wrote 7 slides" in cli(*command).err
    assert "2 older slides" in cli(*command, "--levels", 1).err
    names = sorted(path.name for path in (tmp_path / "deck").iterdir())
    assert names == ["slides.pdf", *(f"step-0{number}.pdf" for number in range(1, 8))]


def test_a_tree_with_no_split_says_why(deck):
    _, rule, tree = deck([[1], [2]], ["a", "a"])
    assert "all its rows have one class" in rule.caption and list(tree.nodes) == ["0"]
