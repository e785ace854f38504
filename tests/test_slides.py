"""Slides of a tree being grown and pruned."""

import re
import shutil
import struct
import subprocess
import zlib

import numpy as np
import pytest
from pictures import SVG, Picture

from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, ID3Classifier, datasets, read_csv
from id3tree.export.diagram.rendering import joined_pdf
from id3tree.teach import slides


class Slide(Picture):
    def __init__(self, path):
        super().__init__(path.read_bytes())
        self.title, self.caption = (" ".join(filter(None, self.boxes[name].texts)) for name in ("title", "caption"))
        self.nodes = {name: box for name, box in self.boxes.items() if name.isdigit()}
        self.view = re.search('class="graph" transform="(.*?)"', path.read_text("utf-8"))[1]
        zoom, _, _, right, down = map(float, re.findall(r"-?[\d.]+", self.view))
        places = [
            (float(text.get("x")), float(text.get("y")))
            for box in self.boxes.values()
            for text in box.element.iter(f"{SVG}text")
        ]
        self.text_places = np.add(places, (right, down)) * zoom


@pytest.fixture
def deck(renderer, tmp_path):
    def deck(X, y, model=None, **options):
        made = [Slide(path) for path in slides(X, y, tmp_path / "deck", model, **options)]
        for slide in made:
            assert (slide.width, slide.height) == (960, 540)
            assert (slide.text_places > 0).all() and (slide.text_places < (960, 540)).all()
        return made

    return deck


def assert_nothing_moves(made):
    outlines = {}
    for slide in made:
        assert slide.view == made[0].view
        for name, part in (slide.nodes | slide.edges).items():
            assert outlines.setdefault(name, part.outline.get("d")) == part.outline.get("d")


@pytest.mark.parametrize(("name", "visible"), [("play-tennis", [4, 6, 8]), ("iris", list(range(3, 18, 2)))])
def test_one_slide_for_each_split_and_nothing_moves(deck, name, visible):
    made = deck(*datasets.load(name))
    assert [len(slide.nodes) for slide in made] == visible
    assert_nothing_moves(made)


def test_a_split_has_class_counts_and_every_gain_and_gives_no_later_one_away(deck):
    first, second, _ = deck(*datasets.load("play-tennis"))
    assert first.title == "Split 1 of 3: Outlook"
    assert "No: 5, Yes: 9" in first.nodes["0"].texts
    assert "Outlook 0.2467 Humidity 0.1518 Wind 0.0481 Temperature 0.0292" in first.caption
    assert (first.nodes["2"].texts[:2], second.nodes["2"].texts[0]) == (["?", "No: 2, Yes: 3"], "Wind")


@pytest.mark.parametrize(("n_features", "listed"), [(30, 30), (500, 60)])
def test_the_gains_of_a_wide_table_wrap_and_are_bounded(deck, n_features, listed):
    X = np.random.default_rng(0).random((20, n_features))
    (slide,) = deck({f"f{at}": column for at, column in enumerate(X.T)}, X[:, 0] > 0.5)
    assert len(re.findall(r"f\d+ \d\.\d{3}\b", slide.caption)) == listed
    assert ("and 440 more features" in slide.caption) == (listed < n_features)


def test_a_deep_tree_gives_up_its_histograms_for_larger_words(deck):
    shallow, deep = (deck(*datasets.load("iris"), levels=levels)[0].nodes["0"] for levels in (2, None))
    assert "6.9" in shallow.texts and "6.9" not in deep.texts
    assert [colour for *_, colour in deep.bars] == ["#e69f00", "#56b4e9", "#009e73"]


def test_a_chosen_split_is_said_to_be_chosen(deck):
    (slide,) = deck(*datasets.load("play-tennis"), ID3Classifier(splits={(): "Wind"}), levels=1)
    assert "chosen by hand" in slide.nodes["0"].texts
    assert re.search("Wind was chosen by hand.*best candidate is Outlook", slide.caption)


def test_the_rule_for_prediction_is_not_in_the_account_of_training(deck):
    made = deck({"x": [1, 2, 3, 4, 5, None]}, list("aabbbb"), levels=1)
    assert [edge.texts for edge in made[0].edges.values()] == [["≤ 2.5"], ["> 2.5"]]


@pytest.mark.parametrize(
    ("model", "arithmetic"),
    [
        (ID3Classifier(pruning="pessimistic", confidence=0.05), "U(46, 1)"),
        (ID3Classifier(pruning="reduced_error"), "/37"),
        (ID3Classifier(pruning="early"), "/37"),
        (CARTClassifier(ccp_alpha=0.02), "g(t)"),
        (ID3Classifier(max_leaf_nodes=3), "Impurity removed"),
        (CompactTreeClassifier(class_weight={"virginica": 30}), "Price of node 0 as a leaf"),
    ],
    ids=repr,
)
def test_the_unpruned_tree_is_grown_and_then_pruned_to_the_models(tmp_path, model, arithmetic):
    if not shutil.which("dot"):
        pytest.importorskip("pygraphviz", minversion="2")
    X, y = datasets.load("iris")
    tree = model.fit(X, y).tree_
    made = list(map(Slide, slides(X, y, tmp_path, model)))
    growing = [slide for slide in made if slide.title.startswith("Split ")]
    assert (len(growing[-1].nodes) == len(tree.grown.nodes)) == (model.pruning != "early")
    steps = [slide for slide in made if " · Step " in slide.title]
    numbers = [int(re.search(r"Step (\d+)", slide.title)[1]) for slide in steps if "continued" not in slide.title]
    assert numbers == list(range(1, len(numbers) + 1))
    assert any(arithmetic in slide.caption for slide in steps)
    for last in (steps[-1], made[-1]):
        assert {int(name) for name, box in last.nodes.items() if not box.dashed} == {n.origin for n in tree.nodes}
    for node in tree.nodes:
        name = node.split.feature if node.split else tree.classes[node.label]
        assert made[-1].nodes[str(node.origin)].texts[0] == name
    assert_nothing_moves(made)


@pytest.mark.parametrize(
    ("pruning", "right"),
    [("reduced_error", [(3, 4), (4, 4), (4, 5), (5, 5), (5, 3)]), ("early", [(3, 5), (5, 4), (5, 5)])],
)
def test_zhous_pruning_example(deck, data, pruning, right):
    X, y = read_csv(data / "textbook" / "watermelon-2.0.csv")
    columns, y = {name: np.asarray(X[name]) for name in X.columns}, np.asarray(y)
    trains = np.isin(np.arange(1, 18), [1, 2, 3, 6, 7, 10, 14, 15, 16, 17])
    training, validation = (({n: c[rows] for n, c in columns.items()}, y[rows]) for rows in (trains, ~trains))
    model = ID3Classifier(pruning=pruning, prefer="是", splits={(): "脐部"})
    made = deck(*training, model, validation=validation, lang="zh")
    steps = [slide.caption for slide in made if "步" in slide.title]
    assert sorted(tuple(map(int, re.findall(r"= (\d)/7 =", caption))) for caption in steps) == sorted(right)
    assert re.search("3/7.*5/7", made[-1].caption)
    (listed,) = [slide for slide in made if not slide.nodes]
    assert len(re.findall(r"V\d", listed.caption)) == 7
    assert not re.search("[a-z]{2}", " ".join(text for slide in made for text in slide.texts).replace("class", ""))


def test_pre_pruning_tests_each_split_before_the_next_and_grows_nothing_below_a_refusal(deck):
    X, y = datasets.load("iris")
    model = ID3Classifier(pruning="early").fit(X[::2], y[::2], validation=(X[1::2], y[1::2]))
    rule, _, *growing, last = deck(X[::2], y[::2], model, validation=(X[1::2], y[1::2]), rows=False)
    assert list(rule.nodes) == ["0"]
    grown, kept = model.tree_.grown.nodes, {node.origin for node in model.tree_.nodes}
    tests = sum(grown[at].split is not None for at in kept)
    assert [slide.title.split()[0] for slide in growing] == ["Split", "Pre-pruning"] * tests
    tried = kept | {child for at in kept for child in grown[at].children}
    assert {int(name) for slide in growing for name in slide.nodes} == tried != set(range(len(grown)))
    assert set(map(int, last.nodes)) == kept


def test_the_command_gives_slides_its_validation_rows_and_options(cli, renderer, tmp_path):
    (tmp_path / "train.csv").write_text("x,y\n1,a\n2,a\n3,b\n4,b\n")
    (tmp_path / "check.csv").write_text("x,y\n1,a\n4,b\n3,a\n")
    options = ["--validation", "check.csv", "--lang", "zh", "--no-rows", "--font", "Serif", "--style", "plain"]
    result = cli("explain", "train.csv", *options, "--steps", "deck", "-o", "deck.pdf")
    assert (result.status, result.out) == (0, "")
    paths = sorted((tmp_path / "deck").iterdir())
    assert re.search("验证集精度.*2/3", Slide(paths[-1]).caption)
    assert not any("V1" in Slide(path).caption for path in paths)
    assert 'font-family="Serif' in paths[0].read_text("utf-8") and "#e69f00" not in paths[0].read_text("utf-8")
    assert f"/Count {len(paths)} ".encode() in (tmp_path / "deck.pdf").read_bytes()
    assert "--levels" in cli("explain", "train.csv", "--node", "1", "-o", "deck.pdf").err


def test_slides_are_of_the_model_given_or_are_refused(tmp_path):
    X, y = datasets.load("iris")
    model = ID3Classifier(pruning="reduced_error").fit(X[::2], y[::2], validation=(X[1::2], y[1::2]))
    with pytest.raises(ValueError, match="validation"):
        slides(X[::2], y[::2], tmp_path / "deck", model)
    assert not list(tmp_path.iterdir())


def test_rows_can_be_left_out(deck):
    X, y = datasets.load("play-tennis")
    made = deck(X, y, validation=(X, y), rows=False)
    assert any("14/14" in slide.caption for slide in made)
    assert not any(re.search(r"\bV\d", slide.caption) for slide in made)


def test_a_big_tree_says_what_it_leaves_out(deck):
    rng = np.random.default_rng(0)
    X, y = {"x": rng.random(300), "kind": [f"k{at % 15}" for at in range(300)]}, rng.integers(2, size=300)
    made = deck(X, y, C45Classifier(splits={(): "kind"}), levels=1)
    assert re.search(r"\d+ steps? concerns? .* folded away", made[-1].caption)


def test_users_text_is_only_text(deck):
    text = '<b>"\\N" & width="9" {]'
    (slide,) = deck({text: [text, "~"]}, [text, "~"])
    assert slide.title.endswith(text) and text in slide.caption and text in slide.nodes["0"].texts


def test_a_png_is_as_large_as_a_projector(renderer, tmp_path):
    (path,) = slides(*datasets.load("play-tennis"), tmp_path, format="png", levels=1)
    assert struct.unpack(">II", path.read_bytes()[16:24]) == (1920, 1080)


POPPLER = shutil.which("pdftotext")


def test_one_pdf_holds_every_slide_in_order(renderer, tmp_path):
    path = tmp_path / "deck.pdf"
    assert slides(*datasets.load("play-tennis"), path) == [path] == list(tmp_path.iterdir())
    pdf = path.read_bytes()
    assert [box.split() for box in re.findall(rb"/MediaBox \[(.*?)\]", pdf)] == [[b"0", b"0", b"960", b"540"]] * 3
    starts = re.findall(rb"(\d{10}) 00000 n", pdf[int(pdf.split()[-2]) :])
    assert starts and all(pdf.startswith(b"%d 0 obj" % at, int(start)) for at, start in enumerate(starts, 1))
    if POPPLER:
        read = subprocess.run([POPPLER, path, "-"], capture_output=True, text=True)
        assert (re.findall(r"Split (\d) of 3", read.stdout), read.stderr) == (["1", "2", "3"], "")


def test_pages_are_found_among_packed_objects():
    page = b"<< /Type /Page /Parent 9 0 R /Contents 4 0 R >>"
    packed = zlib.compress(b"9 0 7 5 null " + page)
    file = b"4 0 obj\n<< /Length 3 >>\nstream\nq Q\nendstream\nendobj\n"
    file += b"5 0 obj\n<< /Type /ObjStm /N 2 /First 8 >>\nstream\n%s\nendstream\nendobj\n" % packed
    joined = joined_pdf([file, file])
    assert b"/Kids [3 0 R 5 0 R]" in joined
    assert b"5 0 obj\n<< /Type /Page /Parent 2 0 R /Contents 6 0 R >>" in joined
    assert b"6 0 obj\n<< /Length 3 >>\nstream\nq Q\nendstream" in joined


def test_the_command_writes_the_deck_beside_its_pages(renderer, cli, tmp_path):
    assert "wrote 3 slides" in cli("explain", "play-tennis", "--steps", "deck", "--steps-format", "pdf").err
    names = sorted(path.name for path in (tmp_path / "deck").iterdir())
    assert names == ["slides.pdf", "step-01.pdf", "step-02.pdf", "step-03.pdf"]


def test_the_command_reports_older_slides(renderer, cli, tmp_path):
    assert "wrote 3 slides" in cli("explain", "play-tennis", "--steps", "deck").err
    assert "2 older slides" in cli("explain", "play-tennis", "--steps", "deck", "--levels", 1).err
    assert len(list((tmp_path / "deck").iterdir())) == 3


def test_a_tree_with_no_split_has_one_slide(deck):
    (slide,) = deck([[1], [2]], ["a", "a"])
    assert slide.title == "No split" and "all its rows have one class" in slide.caption
