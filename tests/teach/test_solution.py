"""Worked solutions, in each format."""

import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from helpers.oracle import seeds
from helpers.teaching_cases import LEARNERS, MODELS, table_for, value_of

import id3tree
from id3tree import C45Classifier, CARTClassifier, CARTRegressor, CompactTreeClassifier, ID3Classifier, datasets
from id3tree._support.text import width
from id3tree.export.standings import ranked, standings
from id3tree.information import GINI, IMPURITIES
from id3tree.teach import worked_solution
from id3tree.teach.document import Equation, Heading, Tabular

HOSTILE = ["a_b", "50%", r"\input{x}", "$x$", "<b>&amp;", "a|b", "*x*", "[l](u)", "#1", "~^", "`c`", "--", "\x1b[2J"]


def gains(document, name="Gain"):
    found = [block for block in document.blocks if isinstance(block, Equation) and block.name.startswith(name + "(")]
    return [float(equation.steps.split(" = ")[-1].replace("−", "-")) for equation in found]


def hostile_table():
    rows = [(a, b) for a in HOSTILE for b in "xy"]
    X = {"<i>_name$": [a for a, _ in rows], "- 1. b&": [b for _, b in rows]}
    return X, [HOSTILE[(HOSTILE.index(a) + (b == "x")) % 4] for a, b in rows]


def test_play_tennis_agrees_with_the_textbook():
    X, y = datasets.load("play-tennis")
    solution = worked_solution(X, y, ID3Classifier("gain_ratio"), node=0)
    assert gains(solution) == [0.2467, 0.0292, 0.1518, 0.0481]
    assert gains(solution, "GainRatio") == [0.1564, 0.0188, 0.1518, 0.0488]
    text = str(worked_solution(X, y))
    assert "H(S) = −5/14 log₂ 5/14 − 9/14 log₂ 9/14 = 0.9403" in text
    assert "Rows: 1, 2, 8, 9, 11." in text
    assert text.count("pure leaf: ") == 5
    assert "This is a leaf" not in text and "Cannot split" not in text and text.count("\nNode ") == 3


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


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("seed", seeds(2, quick=1))
def test_every_written_sum_is_right(seed, name):
    X, y, weights = table_for(name, seed)
    blocks = worked_solution(X, y, LEARNERS[name], sample_weight=weights, levels=3 + 9 * seed).blocks
    sums = [block for block in blocks if isinstance(block, Equation) and " = " in block.steps]
    assert len(sums) > 5
    for title, steps in sums:
        if "…" not in steps:
            *working, result = map(value_of, steps.split(" = "))
            within = (
                3e-3
                if title.startswith(("GainRatio", "Bits to list", "Impurity removed", "SSE", "mean", "Pred"))
                else 4e-4
            )
            assert working == pytest.approx([result] * len(working), abs=within * (2 if result > 1 else 1), rel=1e-3), (
                title
            )
    assert not hasattr(LEARNERS[name], "tree_")


def test_one_node_lists_every_threshold_with_its_gain():
    X, y = datasets.load("iris")
    blocks = worked_solution(X, y, node=0).blocks
    tables = [block.cells[1:] for block in blocks if isinstance(block, Tabular) and block.cells[0][0] == "threshold"]
    for name, lines in zip(X.columns, tables, strict=True):
        assert len(lines) == len(set(X[name])) - 1
        for threshold, below, _, gain in lines:
            side = X[name] <= float(threshold)
            assert int(below) == side.sum()
            assert float(gain) == pytest.approx(id3tree.information_gain(side, y), abs=5.1e-5)


def test_c45_shows_the_penalty_between_the_gain_that_the_leaves_give_and_the_one_compared():
    text = worked_solution(*datasets.load("weather"), C45Classifier(), node=3).to_markdown()
    assert "| humidity ≤ 77.5 | 0.9710 | 0.2000 | 0.7710 | 0.9710 | 0.7940 |" in text
    assert "Penalty(humidity) = (log₂ 2) / 5 = 0.2000" in text


LI_HANG = {"x": list(range(1, 11))}, [4.50, 4.75, 4.91, 5.34, 5.80, 7.05, 7.90, 8.23, 8.70, 9.00]


def test_li_hangs_regression_exercise():
    text = worked_solution(*LI_HANG, CARTRegressor(max_depth=1)).to_markdown()
    assert "mean(≤ 5.5) = (4.5 + 4.75 + 4.91 + 5.34 + 5.8) / 5 = 5.06" in text
    assert "| 5.5 | 5 | 5 | 3.3587 | 2.4274 |" in text and "It predicts its mean, 8.176." in text
    assert "4.75" not in worked_solution(*LI_HANG, CARTRegressor(max_depth=1), rows=False).to_markdown()


@pytest.mark.parametrize(("scale", "shift"), [(1e-7, 0), (1e7, 0), (1, 1e9), (-1, 0)])
def test_squared_errors_can_be_read_at_any_scale(scale, shift):
    solution = worked_solution(LI_HANG[0], np.array(LI_HANG[1]) * scale + shift, CARTRegressor(), node=0)
    sums = dict(block for block in solution.blocks if isinstance(block, Equation))
    assert list(map(value_of, sums["Gain(x)"].split(" = "))) == pytest.approx([2.4274 * scale**2] * 2, rel=1e-3)
    assert list(map(value_of, sums["SSE(S)"].split(" = "))) == pytest.approx([27.6324 * scale**2] * 2, rel=1e-3)
    assert "tie" not in solution.to_text()


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (1e5, 5e5), (1, 300), (1, -1e9), (-1e12, 0)])
def test_each_squared_error_follows_from_the_sums_as_printed(scale, shift, weighted):
    rng = np.random.default_rng(0)
    x, y = rng.permutation(40), rng.normal(size=40) * scale + shift
    w = rng.uniform(0.1, 900, 40) if weighted else np.ones(40)
    solution = worked_solution({"x": x}, y, CARTRegressor(), sample_weight=w, levels=2)
    tables = [block.cells for block in solution.blocks if isinstance(block, Tabular)]
    lines = [line for heading, *body in tables if heading[2] == ("Σwy" if weighted else "Σy") for line in body]
    assert len(lines) >= 4
    for _, n, total, squares, _, error in lines:
        again = value_of(f"{squares} − ({total})² / {n}")
        last_digit = max(1e-4 * min(1, scale**2), 1e-13 * value_of(squares))
        assert again == pytest.approx(value_of(error), rel=1e-6 if scale > 1 else 5e-4, abs=last_digit)

    origin = re.search(r"measure y from (\S+)\. ", solution.to_markdown())
    assert bool(origin) == (shift == -1e9)
    d, left = y - (value_of(origin[1]) if origin else 0), x <= float(lines[0][0][2:])
    assert list(map(value_of, lines[0][1:4])) == pytest.approx([w[left] @ d[left] ** k for k in range(3)], rel=1e-5)
    for block in solution.blocks:
        if isinstance(block, Equation) and block.name == "SSE(S)":
            working, result = map(value_of, block.steps.split(" = "))
            assert working == pytest.approx(result, rel=5e-4)


def test_a_target_of_numbers_gets_cart_by_default(cli, tmp_path):
    X, y = LI_HANG
    assert str(worked_solution(X, y)) == str(worked_solution(X, y, CARTRegressor()))
    assert "CART takes" in str(worked_solution(X, list(range(10, 110, 10))))
    assert "Reduced-error" in str(worked_solution(X, y, validation=(X, y)))
    assert "CART takes" in id3tree.teach.lesson(X, y)
    with pytest.warns(id3tree.DataNotice):
        assert "ID3 takes" in str(worked_solution(X, [0, 1, 2] * 3 + [np.nan]))
    with pytest.raises(ValueError, match=r"(?s)amounts or classes.*pass a model"):
        worked_solution({"x": range(50)}, list(range(25)) * 2)
    (tmp_path / "t.csv").write_text("x,y\n1,1.5\n2,2.5\n3,7\n")
    assert "CART takes" in cli("explain", "t.csv").out
    assert "compact tree takes" in cli("explain", "t.csv", "--algorithm", "compact").out


def test_a_regression_tree_speaks_of_no_class():
    X, y = {"x": [1, 2, 3, 4, 5, 6], "rare": list("aaaaab")}, [1.5, 1.5, 1.5, 7.0, 8.0, 9.0]
    texts = [worked_solution(X, y, CARTRegressor(min_samples_leaf=2), node=at).to_markdown() for at in (0, 1)]
    assert "rare: no split leaves large enough branches" in texts[0] and "the same value of the target" in texts[1]
    assert "class" not in "".join(texts)


def test_cells_of_32_bits_print_as_they_were_given():
    X, y = np.float32([[5.1], [0.12345678], [1234567.125]]), np.float32([0.1, 2.7, 3.3])
    text = worked_solution(X, y, validation=(X, y)).to_markdown()
    assert "| 1 | 5.1 | 0.1 |" in text and "| V2 | 0.12345678 | 2.7 |" in text and "| 1234567.125 |" in text
    assert not re.search(r"\d{11}", text)


def test_that_no_pattern_was_found_is_said_once():
    rng = np.random.default_rng(0)
    solution = worked_solution(rng.random((200, 3)), rng.integers(2, size=200), CompactTreeClassifier(cutoff=0.4321))
    text = solution.to_markdown().partition("## The tree")[2]
    assert (text.count("No pattern beyond chance"), text.count("0.4321")) == (1, 1)


def test_a_learned_side_for_missing_values_is_compared_with_the_other():
    text = worked_solution({"x": [1, 2, 3, 4, 5, None, None]}, list("aabbbaa"), CARTClassifier()).to_markdown()
    assert "| 2.5, missing below | 4 | 3 | 0.0000 | 0.4898 |" in text
    assert "take the branch ≤ 2.5 or missing" in text and "or missing would give 0.1469" in text
    assert "heaviest" not in text and "In part" not in text


def test_a_split_on_missing_itself():
    text = worked_solution({"x": [1, 2, 3, None, None]}, list("aaabb"), CARTClassifier()).to_markdown()
    assert "the best is missing or not" in text and "| x is missing | 2 | 0 | 2 | 2 | pure leaf: b |" in text
    assert not re.search(r"\binf\b", text)


@pytest.mark.parametrize("limit", [None, 2])
def test_a_class_that_follows_from_a_cutoff_says_so(limit):
    X, y = {"x": ["u"] * 10 + ["v"] * 10}, ["bad"] * 3 + ["good"] * 16 + ["bad"]
    text = worked_solution(X, y, ID3Classifier(cutoff=0.25, max_leaf_nodes=limit)).to_markdown()
    assert "bad is 0.3000. That reaches the cut-off of 0.25, so it predicts bad." in text
    assert "bad is 0.1000. That is below the cut-off of 0.25, so it predicts good." in text
    assert "majority" not in text


def test_the_compact_trees_probabilities_are_worked_out():
    X, y = {"x": ["u"] * 200 + ["v"] * 20}, ["no"] * 196 + ["yes"] * 24
    model = CompactTreeClassifier().fit(X, y)
    sums = dict(block for block in worked_solution(X, y, model).blocks if isinstance(block, Equation))
    for node, p in enumerate(model.predict_proba({"x": ["u", "v"]})[:, 1], 1):
        assert list(map(value_of, sums[f"p(yes at node {node})"].split(" = "))) == pytest.approx([p, p], abs=2e-4)


@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
@pytest.mark.parametrize("settings", [{"max_depth": 1}, {"pruning": "pessimistic"}, {"pruning": "reduced_error"}])
def test_without_rows_no_value_of_an_untested_column_is_named(settings):
    """In the last two, the tree does split on the names before it is pruned."""
    rng = np.random.default_rng(0)
    X = {"score": rng.random(200), "doctor": rng.choice(["Ann", "Bob", "Cat", "Dan"], 200)}
    y = np.where((X["score"] > 0.5) ^ (np.arange(200) % 50 == 0), "sick", "well")
    validation = (
        (X, X["score"].round().astype(int).choose(["well", "sick"])) if "reduced_error" in settings.values() else None
    )
    named, hidden = (
        worked_solution(X, y, ID3Classifier(**settings), validation=validation, rows=rows, levels=9)
        for rows in (True, False)
    )
    assert "Ann" in str(named) and "value 1" in str(hidden) and not re.search("Ann|Bob|Cat |Dan", str(hidden))
    assert gains(named) == gains(hidden)


def test_an_impurity_with_no_formula_is_refused_with_what_to_add(monkeypatch):
    monkeypatch.setitem(IMPURITIES, "squares", replace(GINI, name="squares"))
    with pytest.raises(ValueError, match=r"'squares'.*FORMULAS.*\[impurity_squares\]"):
        worked_solution(*datasets.load("play-tennis"), ID3Classifier("squares"))


def test_the_standings_of_the_best_split_and_of_chosen_ones():
    X, y = datasets.load("iris")
    root = ID3Classifier().fit(X, y).tree_.root
    best = standings(root)
    assert best.is_best and [candidate.column for candidate in ranked(root)] == [2, 3, 0, 1]
    assert best.tied == ranked(root)[1:2]
    for choice in (X.columns[1], (best.winner.feature, 5.0)):
        root = ID3Classifier(splits={(): choice}).fit(X, y).tree_.root
        found = standings(root)
        assert (found.is_best, found.tied, found.rival) == (False, [], best.winner)
        assert found.winner.gain == pytest.approx(root.split.gain)


def test_levels_and_large_trees():
    def nodes(document):
        return sum(isinstance(block, Heading) and block.text.startswith("Node") for block in document.blocks)

    assert nodes(worked_solution(*datasets.load("iris"), levels=2)) == 2
    rng = np.random.default_rng(0)
    solution = worked_solution(rng.random((2000, 5)), rng.integers(2, size=2000))
    assert nodes(solution) < 100
    assert "ask for more levels" in solution.to_markdown()
    wide = rng.random((20, 200)), rng.integers(2, size=20)
    assert (len(gains(worked_solution(*wide))), len(gains(worked_solution(*wide, node=0)))) == (150, 200)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("id3", "ID3 takes the feature with the highest information gain"),
        ("ratio", "ID3 splits S on the one with the highest gain ratio"),
        ("error", "ID3 takes the split that lowers the misclassification error"),
        ("c45", "C4.5 splits S on the one with the highest gain ratio"),
        ("cart", "CART takes the split that lowers the Gini index"),
        ("compact", "the compact tree splits S on the one with the highest score"),
    ],
)
def test_the_introduction_names_the_algorithm_and_its_rule(name, words):
    assert words in worked_solution(*datasets.load("weather"), MODELS[name]).blocks[1]


def test_cart_lists_every_pair_of_subsets_once():
    rng = np.random.default_rng(0)
    values, y = rng.choice(list("abcd"), 50), rng.choice(list("pqr"), 50)
    blocks = worked_solution({"v": values}, y, CARTClassifier(), node=0).blocks
    (lines,) = [block.cells[1:] for block in blocks if isinstance(block, Tabular) and block.cells[0][0] == "one branch"]
    assert len({frozenset(line[:2]) for line in lines}) == len(lines) == 7
    for subset, _, after, _ in lines:
        side = np.isin(values, subset.split(", "))
        ginis = [(s.mean(), 1 - sum(np.mean(y[s] == label) ** 2 for label in "pqr")) for s in (side, ~side)]
        assert float(after) == pytest.approx(sum(share * gini for share, gini in ginis), abs=5.1e-5)


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ("outlook", "Its gain is 0.2467. No candidate does better."),
        ("windy", "Its gain is 0.0481. The best candidate is outlook, at 0.2467."),
        (("humidity", 75), "The split on humidity ≤ 75 was chosen by hand. Its gain is 0.0453."),
        (None, "it was chosen to be a leaf"),
    ],
)
def test_a_chosen_split_is_compared_with_the_best(choice, words):
    assert words in worked_solution(*datasets.load("weather"), ID3Classifier(splits={(): choice})).to_markdown()


def test_a_chosen_split_that_the_penalty_had_ruled_out_is_worked_out_without_it():
    text = worked_solution(*datasets.load("weather"), C45Classifier(splits={(): "temperature"}), node=0).to_markdown()
    assert "No gain is left, so temperature is not a candidate" in text
    assert "pays no penalty" in text


def test_look_ahead_does_not_claim_the_highest_gain():
    """The class is a xor b. A noisy copy of the class scores best, but leads to no pure tree."""
    rng = np.random.default_rng(0)
    X = {name: rng.random(2000) < 0.25 for name in "abcdef"}
    y = X["a"] ^ X["b"]
    X["copy"] = y ^ (rng.random(2000) < 0.22)
    model = CompactTreeClassifier(max_leaf_nodes=4)
    root, below = (worked_solution(X, y, model, node=node).to_markdown() for node in (0, 1))
    assert "copy has" in root and "leads to a cheaper tree" in root and "has the highest" not in root
    assert "has the highest gain" in below and "also looks ahead" in below


def test_a_limit_on_leaves_is_not_called_a_depth_limit():
    X, y = datasets.load("iris")
    text = worked_solution(X, y, ID3Classifier(max_leaf_nodes=4)).to_markdown()
    assert "the limit on leaves has no room" in text and "depth limit" not in text
    assert "The tree has 4 leaves" in text and "it had" not in text  # the whole tree was never grown
    assert "it had 9 leaves" in worked_solution(X, y, ID3Classifier(ccp_alpha=0.02)).to_markdown()
    assert "depth limit" in worked_solution(X, y, ID3Classifier(max_leaf_nodes=4, max_depth=2)).to_markdown()


@pytest.mark.parametrize("label", "ab")
def test_a_preferred_class_is_said_to_be_preferred(label):
    text = worked_solution([[1], [1]], ["a", "b"], ID3Classifier(prefer=label)).to_markdown()
    assert f"It predicts {label}, the class preferred in a tie." in text


def test_parts_of_rows_are_fractions_and_prediction_is_kept_apart():
    X = {"a": ["x"] * 5 + ["y"] * 6 + [None] * 2}
    text = worked_solution(X, list("pppppqqqqqqpq")).to_markdown()
    working, _, tree = text.partition("## The tree")
    assert "5/11 to x and 6/11 to y" in working
    assert "Rows: 1, 2, 3, 4, 5, 5/11 of row 12, 5/11 of row 13." in working
    assert ("or missing" in working, "a = y (or missing)" in tree) == (False, True)


def test_rows_and_weights_are_told_apart():
    text = worked_solution(*datasets.load("play-tennis"), ID3Classifier(class_weight={"No": 3})).to_markdown()
    assert "14 rows (No: 5, Yes: 9). The weight is 14 (No: 8.75, Yes: 5.25)." in text
    assert "| Outlook | No | Yes | weight | entropy |" in text


@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
@pytest.mark.parametrize(
    ("name", "numbers", "listed"),
    [
        ("Day", [f"D{n}" for n in range(1, 15)], "D1, D2, D8, D9, D11"),
        ("编号", list(range(101, 115)), "101, 102, 108, 109, 111"),
        ("account_id", list(range(77_000_001, 77_000_015)), "1, 2, 8, 9, 11"),
        ("Name", [f"Person {letter}" for letter in "ABCDEFGHIJKLMN"], "1, 2, 8, 9, 11"),
    ],
)
def test_rows_go_by_the_tables_own_numbers_but_not_by_private_ones(name, numbers, listed):
    X, y = datasets.load("play-tennis")
    X = {name: numbers} | X.to_dict()
    assert f"Rows: {listed}." in worked_solution(X, y).to_markdown()
    assert not re.search(rf"\b{numbers[7]}\b", worked_solution(X, y, rows=False).to_markdown())


def test_dates_print_as_dates():
    X, y = {"joined": [f"2024-03-{day:02}" for day in range(1, 17, 2)]}, list("aaaabbba")
    solution = worked_solution(X, y, validation=({"joined": ["2024-03-02", "2024-03-10"]}, ["a", "b"]))
    text = solution.to_markdown()
    assert all(part in text for part in ("| 1 | 2024-03-01 |", "| V2 | 2024-03-10 |", "joined ≤ 2024-03-08"))
    assert not re.search(r"\d{7}|e\+", text)


def test_a_split_that_is_later_removed_says_by_which_step():
    text = worked_solution(*datasets.load("iris"), CARTClassifier(ccp_alpha=0.01)).to_markdown()
    assert text.count("Pruning removes this split, in step 1 at node 4.") == 2  # node 4, and the split below it


def test_chinese_wraps_and_aligns_by_its_width():
    lines = worked_solution(*datasets.load("play-tennis"), lang="zh").to_text().split("\n")
    assert 90 < max(width(line) for line in lines if not line.startswith(" ")) <= 100
    assert not [line for line in lines if line.startswith(tuple("，。；：）"))]
    table = lines[lines.index("[Outlook]") + 2 :][:4]
    assert "信息熵" in table[0] and len(set(map(width, table))) == 1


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


@pytest.mark.parametrize("pruning", [None, "early", "reduced_error"])
def test_rows_can_be_left_out(pruning):
    text = str(worked_solution(*datasets.load("play-tennis"), ID3Classifier(pruning=pruning), rows=False))
    assert "(right)" not in text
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
    for html in (solution._repr_html_(), solution.to_html(), markdown.render(solution.to_markdown())):
        tags, texts = set(), []
        Reader().feed(html)
        assert not tags & {"b", "i", "em", "a", "s", "ul", "ol", "blockquote"}
        assert set(HOSTILE[:-1]) <= set(texts)


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs LaTeX and poppler")
@pytest.mark.slow
def test_latex_compiles_and_text_stays_text(tmp_path):
    worked_solution(*hostile_table(), node=0).save(tmp_path / "key.tex")
    subprocess.run(["pdflatex", "-halt-on-error", "key.tex"], cwd=tmp_path, check=True, capture_output=True)
    text = subprocess.run(["pdftotext", "key.pdf", "-"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert [value for value in HOSTILE[:-1] if value not in text] == []


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
@pytest.mark.slow
def test_roots_powers_and_greek_letters_need_only_pdflatex(tmp_path):
    model = CARTClassifier(pruning="pessimistic", ccp_alpha=0.01, max_leaf_nodes=5)
    worked_solution(*datasets.load("weather"), model).save(tmp_path / "key.tex")
    source = (tmp_path / "key.tex").read_text("utf-8")
    assert source.startswith("% !TeX program = pdflatex") and r"\sqrt{" in source
    subprocess.run(["pdflatex", "-halt-on-error", "key.tex"], cwd=tmp_path, check=True, capture_output=True)


def test_the_command_does_not_overwrite_its_validation_file(cli, tmp_path):
    shutil.copy(datasets.path("play-tennis"), tmp_path / "check.txt")
    assert "overwrite" in cli("explain", "play-tennis", "--validation", "check.txt", "-o", "check.txt").err


def test_the_command(cli, tmp_path):
    assert "Gain(Outlook) = 0.9403 − 0.6935 = 0.2467" in cli("explain", "play-tennis").out
    assert cli("explain", "play-tennis", "-o", "key.md", "-o", "key.tex").status == 0
    assert "| Overcast | 0 | 4 | 4 | 0.0000 |" in (tmp_path / "key.md").read_text("utf-8")
    assert r"-\frac{5}{14} \log_2 \frac{5}{14}" in (tmp_path / "key.tex").read_text("utf-8")
    assert "nodes are 0 to 7" in cli("explain", "play-tennis", "--node", 8).err
    assert "at least 1" in cli("explain", "play-tennis", "--levels", 0).err
