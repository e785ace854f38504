"""The labs run with their tasks undone and with the solutions, and their checks name the usual mistakes."""

import io
import json
import re
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
CHECK = re.compile(r'^check\("(\w+)", (\w+).*', re.MULTILINE)
each_lab = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def cells_of(path):
    return json.loads(path.read_text("utf-8"))["cells"]


def sources(path):
    return ["".join(cell["source"]) for cell in cells_of(path) if cell["cell_type"] == "code"]


def solutions(path):
    text = (FOLDER / "solutions" / f"{path.stem}.md").read_text("utf-8")
    return dict(re.findall(r"^## Task \d: `(\w+)`\n\n```python\n(.*?)```", text, re.MULTILINE | re.DOTALL))


def kinds_of_output(cells):
    """Anything on standard error is a warning, which a reader should not meet."""
    outputs = [cell["outputs"] for cell in cells if cell["cell_type"] == "code"]
    assert not [output for cell in outputs for output in cell if output.get("name") == "stderr"]
    return [{kind for output in cell for kind in output.get("data", [output["output_type"]])} for cell in outputs]


def printed_by(code, names):
    with redirect_stdout(io.StringIO()) as out:
        exec(code, names)
    return out.getvalue()


@cache
def solved(path):
    """The lab's variables and all that it prints, with each task's cell holding the solution."""
    pyplot, names, answers = pytest.importorskip("matplotlib.pyplot"), {}, solutions(path)
    pyplot.switch_backend("agg")
    code = [answers[check[1]] + check[0] if (check := CHECK.search(cell)) else cell for cell in sources(path)]
    printed = printed_by("\n".join(code), names)
    pyplot.close("all")
    return names, printed


def verdict(task, rewrite):
    """What the check says of a rewritten solution, with the other tasks solved."""
    (path,) = [path for path in NOTEBOOKS if task in solutions(path)]
    (check,) = [found for found in CHECK.finditer("\n".join(sources(path))) if found[1] == task]
    names = dict(solved(path)[0])
    printed_by(rewrite(solutions(path)[task], check[2]), names)
    return printed_by(check[0], names)


def test_pre_pruning_stops_too_soon_in_the_fourth_lab():
    names = solved(NOTEBOOKS[3])[0]
    early = names["ID3Classifier"](pruning="early").fit(*names["train"], validation=names["validation"])
    assert early.get_n_leaves() == 1 and names["pruned"].score(*names["test"]) > early.score(*names["test"]) + 0.05


def test_there_are_four():
    assert len(NOTEBOOKS) == 4


@each_lab
def test_stored_after_one_clean_run(path):
    cells = cells_of(path)
    counts = [cell["execution_count"] for cell in cells if cell["cell_type"] == "code"]
    assert counts == list(range(1, len(counts) + 1))
    kinds = set().union(*kinds_of_output(cells))
    assert "error" not in kinds and kinds & {"image/png", "image/svg+xml"}
    assert not re.search(r"site-packages|ipykernel_\d| at 0x|[ \"](/tmp|/home|/Users)/", path.read_text("utf-8"))
    assert not re.search(r"\bassert\b", "\n".join(sources(path)))


@pytest.mark.slow
@each_lab
def test_runs_with_the_tasks_undone(path, tmp_path, monkeypatch):
    nbclient, nbformat, *_ = map(pytest.importorskip, ["nbclient", "nbformat", "ipykernel", "matplotlib.pyplot"])
    monkeypatch.delenv("MPLBACKEND", raising=False)  # the kernel picks the inline one
    notebook = nbformat.read(path, as_version=4)
    stored = kinds_of_output(notebook.cells)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert kinds_of_output(notebook.cells) == stored
    printed = "".join(output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", []))
    assert re.findall(r"○ (\w+): not done", printed) == list(solutions(path)) != []


@each_lab
def test_the_solutions_pass(path):
    assert re.findall(r"^[○✗✓].*", solved(path)[1], re.MULTILINE) == [f"✓ {task}: right." for task in solutions(path)]


@pytest.mark.parametrize(
    ("task", "right", "wrong", "message"),
    [
        ("entropy", "log2", "log", "gave 0.6931, but should give 1.\n  That is the figure for natural logarithms"),
        ("entropy", "log2", "log10", "base 10"),
        ("entropy", "-sum", "sum", "sign"),
        ("entropy", "p * ", "", "weighted by its own p"),
        ("entropy", " if p > 0", "", "log 0"),
        ("entropy", "np.log2(p) for p in probabilities if p > 0", "np.log(p) for p in probabilities", "natural"),
        ("entropy", "np.log2(p)", "np.log2(1 / (1 / p))", None),
        ("entropy", "p > 0", "1 / p", "Leave such classes out"),
        ("entropy", "return", "", "`return` missing"),
        ("entropy", "np.", "numpy.", "NameError"),
        ("entropy", "-sum(", "str(", "Add up"),
        ("gini", "1 - ", "", "two rows agree"),
        ("gini", "p**2", "p", "Square each"),
        ("gini", "sum(p**2", "max(p", "error rate"),
        ("conditional_entropy", "len(group) / len(labels)", "1 / len(groups)", "plain mean"),
        ("conditional_entropy", "len(group) / len(labels)", "1", "plain sum"),
        ("conditional_entropy", " / len(labels)", "", "shares, not counts"),
        ("conditional_entropy", "labels=group", "labels=labels", "all the labels"),
        ("conditional_entropy", "(feature, labels)", "(labels, feature)", "swapped"),
        ("information_gain", "id3tree.entropy(labels=labels) - ", "", "entropy left"),
        ("information_gain", "labels=labels", "labels=feature", "not of the feature"),
        ("information_gain", "id3tree.entropy(labels=labels)", "1", "two even classes"),
        ("information_gain", "conditional_entropy(feature, labels)", "...", "earlier task"),
        ("best_columns", "id3tree.information_gain", "information_gain", "noise scores best"),
        ("best_columns", ", reverse=True", "", "worst"),
        ("best_columns", "[:k]", "", "every column"),
        ("majority", "sorted(set(labels))", "labels", "first in the alphabet, so that"),
        ("majority", "max", "min", "rarest"),
        ("best_feature", "max(features", "max(features[::-1]", "tied features"),
        ("best_feature", "max", "min", "least gain"),
        ("best_feature", "features}\n    return max(features", "rows[0]}\n    return max(gains", "only among"),
        ("id3", "id3([rows[at] for at in part], ", "majority(", "stops after one split"),
        ("id3", "[rows[at] for at in part], [labels[at] for at in part]", "rows, labels", "never stops"),
        ("id3", " or not features", "", "If no feature differs"),
        ("id3", "len(set(labels)) == 1 or ", "", "all have one label"),
        ("id3", "len({row[name] for row in rows}) > 1", "information_gain(rows, labels).any()", "Split anyway"),
        ("predict", ".get(row[feature], default)", "[row[feature]]", "no branch"),
        ("predict", "while", "if", "subtree"),
        ("thresholds", "np.unique(values)", "values", "Sort"),
        ("thresholds", "np.unique", "np.sort", "repeats"),
        ("thresholds", " / ", " // ", "rounds down"),
        ("best_threshold", "max", "min", "worst"),
        ("best_threshold", "values <= cut", "values", "two sides"),
        ("best_threshold", "thresholds(values)", "np.unique(values)", "halfway"),
        ("chosen_root", '("sepal width (cm)", 3)', '"sepal width (cm)"', "(feature, threshold)"),
        ("chosen_root", "{():", "{(1,):", "empty path"),
        ("gain_ratio", "labels=feature", "labels=labels", "not of the labels"),
        ("gain_ratio", " if split_information else 0", "", "one value"),
        ("gain_ratio", " / split_information", "", "still has to be divided"),
        ("cart", "CARTClassifier(", 'ID3Classifier("gini", ', "only the score"),
        ("cart", "max_depth=1", "", "max_depth"),
        ("cart", ".fit(X, y)\nprint(stump.to_text())", "", "`fit`"),
        ("xor", '"a"', '"coin 1"', "root must be chosen"),
        ("xor", '{(): "a"}', '{(): "b", (0,): "a", (1,): "a"}', None),
        ("xor", '{(): "a"}', '{(): "a"}, max_depth=1', "should ask about b"),
        ("keep_split", ">", ">=", "On a tie"),
        ("keep_split", ">", "<", "wrong way round"),
        ("pruned", "=validation", "=train", "own training rows"),
        ("pruned", "=validation", "=test", "test rows"),
        ("pruned", ", validation=validation", "", "held out"),
        ("pruned", "reduced_error", "early", "pre-pruning"),
    ],
)
def test_a_check_names_the_mistake(task, right, wrong, message):
    """With no message, the change is another way to be right."""
    said = verdict(task, lambda solution, _: solution.replace(right, wrong))
    assert said == f"✓ {task}: right.\n" if message is None else said.startswith("✗") and message in said


@pytest.mark.slow
@pytest.mark.parametrize("task", [task for path in NOTEBOOKS for task in solutions(path)])
@pytest.mark.parametrize("answer", ["7", "lambda: 0", "lambda *_: np.eye(2)", "lambda *_: {1: np.ones(2)}", "dict"])
def test_no_answer_stops_the_notebook(task, answer):
    assert verdict(task, lambda _, name: f"import numpy as np\n{name} = {answer}").startswith("✗")
