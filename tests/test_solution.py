"""Worked solutions, in each format."""

import math
import re
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest

import id3tree
from id3tree import C45Classifier, ID3Classifier
from id3tree.teach import worked_solution
from id3tree.teach.blocks import Equation, Heading, Table

HOSTILE = ["a_b", "50%", r"\input{x}", "$x$", "<b>&amp;", "a|b", "*x*", "[l](u)", "#1", "~^", "`c`", "--", "\x1b[2J"]


def gains(document, name="Gain"):
    found = [block for block in document.blocks if isinstance(block, Equation) and block.name.startswith(name + "(")]
    return [float(equation.steps.split(" = ")[-1].replace("−", "-")) for equation in found]


def value_of(steps):
    """Do the written sum with a calculator that knows nothing of the package."""
    code = steps.replace("−", "-").replace("×", "*").replace(",", "")
    code = code.replace("²", "**2").replace("^", "**").replace("√", "sqrt")
    code = re.sub(r"(\d) log₂", r"\1 * log₂", code)
    return eval(re.sub(r"log₂ ([\d./e+-]+)", r"log2(\1)", code), {"log2": math.log2, "sqrt": math.sqrt})


def mixed_table(seed, rows=60):
    rng = np.random.default_rng(seed)
    X = {"n": rng.integers(8, size=rows) / 2, "m": rng.normal(size=rows).round(1)}
    X["c"] = rng.choice(list("abcde"), rows).astype(object)
    y = np.where((X["n"] > 1.5) ^ np.isin(X["c"], ["a", "c"]), "p", rng.choice(["q", "q", "r"], rows))
    X["n"][rng.random(rows) < 0.15], X["c"][rng.random(rows) < 0.15] = np.nan, None
    return X, y, rng.integers(1, 4, rows) if seed % 2 else None


def hostile_table():
    rows = [(a, b) for a in HOSTILE for b in "xy"]
    X = {"<i>_name$": [a for a, _ in rows], "- 1. b&": [b for _, b in rows]}
    return X, [HOSTILE[(HOSTILE.index(a) + (b == "x")) % 4] for a, b in rows]


def test_play_tennis_agrees_with_the_textbook():
    X, y = id3tree.datasets.load("play-tennis")
    solution = worked_solution(X, y, ID3Classifier("gain_ratio"), node=0)
    assert gains(solution) == [0.2467, 0.0292, 0.1518, 0.0481]
    assert gains(solution, "GainRatio") == [0.1564, 0.0188, 0.1518, 0.0488]
    text = str(worked_solution(X, y))
    assert "H(S) = −5/14 log₂ 5/14 − 9/14 log₂ 9/14 = 0.9403" in text
    assert "Rows: 1, 2, 8, 9, 11." in text
    assert text.count("This is a leaf: all its rows have one class") == 5


def test_watermelon_shows_its_three_way_tie(data):
    solution = worked_solution(*id3tree.read_csv(data / "textbook" / "watermelon-2.0.csv"))
    for text in (solution.to_text(), solution.to_markdown(), solution.to_latex()):
        assert "根蒂, 脐部 and 触感 tie for the highest gain, 0.4581" in text
    assert "no training row comes here" in solution.to_text()
    assert solution.to_latex().startswith("% !TeX program = xelatex")


def test_missing_values_are_shared_as_in_the_book(data):
    solution = worked_solution(*id3tree.read_csv(data / "textbook" / "watermelon-2.0-alpha.csv"), node=0)
    assert gains(solution) == [0.2520, 0.1712, 0.1448, 0.4236, 0.2888, 0.0057]
    assert "7/15 to 清晰" in solution.to_markdown()


MODELS = [ID3Classifier(), ID3Classifier("gain_ratio"), C45Classifier(), C45Classifier(0.25, group_values=False)]


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("seed", range(6))
def test_every_written_sum_is_right(seed, model):
    X, y, weights = mixed_table(seed)
    blocks = worked_solution(X, y, model, sample_weight=weights, levels=99).blocks
    equations = [block for block in blocks if isinstance(block, Equation) and " = " in block.steps]
    assert len(equations) > 20
    for name, steps in equations:
        if "…" in steps:
            continue
        left, right = map(value_of, steps.split(" = "))
        assert left == pytest.approx(right, abs=3e-3 if name.startswith(("GainRatio", "U(")) else 4e-4), (name, steps)
    assert not hasattr(model, "tree_")


def test_one_node_lists_every_threshold_with_its_gain():
    X, y = id3tree.datasets.load("iris")
    blocks = worked_solution(X, y, node=0).blocks
    tables = [block.cells[1:] for block in blocks if isinstance(block, Table) and block.cells[0][0] == "threshold"]
    for name, lines in zip(X.columns, tables, strict=True):
        assert len(lines) == len(set(X[name])) - 1
        for threshold, below, _, gain in lines:
            side = X[name] <= float(threshold)
            assert int(below) == side.sum()
            assert float(gain) == pytest.approx(id3tree.information_gain(side, y), abs=5.1e-5)


def test_levels_and_large_trees():
    def nodes(document):
        return sum(isinstance(block, Heading) and block.text.startswith("Node") for block in document.blocks)

    assert nodes(worked_solution(*id3tree.datasets.load("iris"), levels=2)) == 3
    rng = np.random.default_rng(0)
    solution = worked_solution(rng.random((2000, 5)), rng.integers(2, size=2000))
    assert nodes(solution) < 100
    assert "ask for more levels" in solution.to_markdown()


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"pruning": "pessimistic"}, "upper confidence limit"),
        ({"pruning": "reduced_error"}, "Reduced-error"),
        ({"ccp_alpha": 0.02}, "Cost-complexity"),
    ],
)
def test_pruning_decisions_are_shown(params, words):
    X, y = id3tree.datasets.load("iris")
    model = ID3Classifier(**params)
    text = worked_solution(X, y, model).to_markdown()
    cut = next(node for node in model.fit(X, y).tree_.nodes if node.pruning and node.pruning.outcome == "cut")
    assert words in text
    assert f"Node {cut.origin} is cut to a leaf" in text


@pytest.mark.parametrize(
    ("X", "y", "words"),
    [
        ([[1]], ["a"], "one class"),
        ([[1], [1]], ["a", "b"], "the first of the tied classes"),
        ([[None, 1], [None, 1]], ["a", "b"], "no feature separates"),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], "It gains nothing"),
    ],
)
def test_odd_tables_are_explained(X, y, words):
    assert words in worked_solution(X, y).to_markdown()


def test_rows_can_be_left_out():
    text = str(worked_solution(*id3tree.datasets.load("play-tennis"), rows=False))
    assert "Rows:" not in text
    assert not re.search(r"Sunny +Hot", text)


def test_text_stays_text_in_html_and_markdown():
    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.add(tag)

        def handle_data(self, text):
            texts.append(text)

    solution = worked_solution(*hostile_table())
    assert "\x1b" not in solution.to_text()
    markdown = pytest.importorskip("markdown_it").MarkdownIt().enable(["table", "strikethrough"])
    for html in (solution._repr_html_(), markdown.render(solution.to_markdown())):
        tags, texts = set(), []
        Reader().feed(html)
        assert not tags & {"b", "i", "em", "a", "s", "ul", "ol", "blockquote"}
        assert set(HOSTILE[:-1]) <= set(texts)


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs LaTeX and poppler")
def test_latex_compiles_and_text_stays_text(tmp_path):
    worked_solution(*hostile_table(), node=0).save(tmp_path / "key.tex")
    subprocess.run(["pdflatex", "-halt-on-error", "key.tex"], cwd=tmp_path, check=True, capture_output=True)
    text = subprocess.run(["pdftotext", "key.pdf", "-"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert [value for value in HOSTILE[:-1] if value not in text] == []


def test_the_command(cli, tmp_path):
    assert "Gain(Outlook) = 0.9403 − 0.6935 = 0.2467" in cli("explain", "play-tennis").out
    assert cli("explain", "play-tennis", "-o", "key.md", "-o", "key.tex").status == 0
    assert "| Overcast | 0 | 4 | 4 | 0.0000 |" in (tmp_path / "key.md").read_text("utf-8")
    assert r"-\frac{5}{14} \log_2 \frac{5}{14}" in (tmp_path / "key.tex").read_text("utf-8")
    assert "nodes are 0 to 7" in cli("explain", "play-tennis", "--node", 8).err
    assert "at least 1" in cli("explain", "play-tennis", "--levels", 0).err
