"""The labs run with their tasks undone and with the solutions, and their checks name the usual mistakes."""

import io
import json
import re
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import textbook_id3

from id3tree.teach.labs import check

FOLDER = Path(__file__).parents[2] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
CHECK = re.compile(r'^check\("(\w+)", (\w+).*', re.MULTILINE)
PART = "id3([rows[at] for at in part], [labels[at] for at in part], others)"
BY_RATIO = "max(features, key=lambda f: id3tree.gain_ratio([row[f] for row in rows], labels))"
SQUARED_FIRST = "np.mean((predictions[unseen, row] - y[row]) ** 2)"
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
    code = [answers[call[1]] + call[0] if (call := CHECK.search(cell)) else cell for cell in sources(path)]
    printed = printed_by("\n".join(code), names)
    pyplot.close("all")
    return names, printed


def verdict(task, rewrite):
    """What the check says of a rewritten solution, with the other tasks solved."""
    (path,) = [path for path in NOTEBOOKS if task in solutions(path)]
    (call,) = [found for found in CHECK.finditer("\n".join(sources(path))) if found[1] == task]
    names = dict(solved(path)[0])
    code = rewrite(solutions(path)[task], call[2])
    printed_by(code.replace("print(id3(", "# "), names)  # a wrong ID3 may not get as far as the check
    return printed_by(call[0], names)


def test_pre_pruning_stops_too_soon_in_the_fourth_lab():
    names = solved(NOTEBOOKS[3])[0]
    early = names["ID3Classifier"](pruning="early").fit(*names["train"], validation=names["validation"])
    assert early.get_n_leaves() == 1 and names["pruned"].score(*names["test"]) > early.score(*names["test"]) + 0.05


def test_the_fourth_lab_reads_its_table_of_alphas_rightly():
    names = solved(NOTEBOOKS[3])[0]
    table = names["id3tree"].alpha_table(names["by_alpha"], *names["train"])
    (best,) = [row for row in table if row["chosen"]]
    assert best["alpha"] == names["by_alpha"].ccp_alpha_ and best["leaves"] == 3
    assert [row["leaves"] for row in table if row["error"] <= best["error"] + best["error_se"]] == [3, 4, 6]


@pytest.mark.parametrize("version", textbook_id3.VERSIONS)
def test_each_textbooks_id3_is_right(version, capsys):
    check("id3", version)
    assert capsys.readouterr().out == "✓ id3: right.\n"


def test_an_empty_branch_needs_the_label_of_its_parent(capsys):
    def takes_the_roots_label(rows, labels, features, values):
        def relabelled(tree):
            if isinstance(tree, tuple):
                return tree[0], {value: relabelled(subtree) for value, subtree in tree[1].items()}
            return tree or textbook_id3.commonest(labels)

        return relabelled(textbook_id3.quinlan(rows, labels, features, values))

    check("id3", takes_the_roots_label)
    assert "Give an empty branch the commonest label of the node above it" in capsys.readouterr().out


def test_features_must_be_scored_again_at_each_node(capsys):
    def ranks_once(rows, labels, features, is_root=True):
        if is_root:
            features = sorted(features, key=lambda name: -textbook_id3.gain(rows, labels, name))
        if len(set(labels)) == 1 or not features:
            return textbook_id3.commonest(labels)
        parts = {row[features[0]]: textbook_id3.divide(rows, labels, features[0], row[features[0]]) for row in rows}
        return features[0], {value: ranks_once(*part, features[1:], False) for value, part in parts.items()}

    check("id3", ranks_once)
    assert "best feature on the whole table" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_what_the_fifth_lab_shows_holds_on_other_tables(seed):
    lab = SimpleNamespace(**solved(NOTEBOOKS[4])[0])
    random = np.random.default_rng(1000 + seed)
    X, y = lab.friedman(200, random)
    X_test, y_test = lab.friedman(2000, random)
    samples = [lab.bootstrap(200, random) for _ in range(40)]
    trees = lab.bag(X, y, samples)
    one = lab.error(lab.CARTRegressor().fit(X, y).predict(X_test), y_test)
    bagged = lab.error(lab.average(trees, X_test), y_test)
    boosted = lab.error(0.2 * sum(tree.predict(X_test) for tree in lab.boost(X, y, 100, 0.2, 2)), y_test)
    assert boosted < bagged < one
    assert lab.error(lab.average(trees, X), y) < 0.3 * bagged
    assert 0.6 * bagged < lab.oob_error(trees, samples, X, y) < 1.6 * bagged


def test_there_are_five():
    assert len(NOTEBOOKS) == 5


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


@pytest.mark.parametrize(
    "path", [*NOTEBOOKS[:4], pytest.param(NOTEBOOKS[4], marks=pytest.mark.slow)], ids=lambda path: path.stem
)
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
        ("majority", "sorted(set(labels))", "labels[::-1]", None),
        ("majority", "max", "min", "rarest"),
        ("majority", ", key=labels.count", "", "last in the alphabet"),
        ("gain", "log2", "log", "natural logarithms"),
        ("gain", "entropy(labels) - left", "left", "entropy left"),
        ("gain", "entropy(labels) - left", "round(entropy(labels) - left, 3)", None),
        ("gain", "row[feature] for row in rows", "value for value in rows[feature]", "are lists"),
        ("best_feature", "max(features", "max(features[::-1]", None),
        ("best_feature", "max", "min", "least gain"),
        ("best_feature", "max(features", "max(rows[0]", "only among"),
        ("best_feature", "max(features", "max([f for f in features if gain(rows, labels, f)], default=None", "is 0"),
        ("id3", PART, "majority([labels[at] for at in part])", "stops after one split"),
        ("id3", PART, "id3(rows, labels, features)", "never stops"),
        ("id3", PART, "id3(rows, labels, others)", "only its own rows"),
        ("id3", PART, "...", "still in it"),
        ("id3", "[labels[at] for at in part]", "labels", "only their labels"),
        ("id3", " or not features", "", "If no feature is left"),
        ("id3", "not features", "len(features) == 1", "one feature is still left"),
        ("id3", "not features", "not features or len(rows) < 3 < len(rows[0])", "Stop only if"),
        ("id3", "len(set(labels)) == 1 or ", "", "all have one label"),
        ("id3", "majority(labels)", "labels[0]", "commonest label of its own rows"),
        ("id3", "best_feature(rows, labels, features)", "features[0]", "greatest gain"),
        ("id3", "best_feature(rows, labels, features)", BY_RATIO, "best gain ratio"),
        ("id3", "[name for name in features if name != best]", "features; others.remove(best)", "branches share"),
        ("id3", "    return best", "        return best", "inside the loop"),
        ("id3", "return best, branches", "return {best: branches}", "a tuple"),
        ("id3", "(rows, labels, features):", "(rows, labels, features, epsilon):", "a default"),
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
@pytest.mark.parametrize(
    ("task", "right", "wrong", "message"),
    [
        ("bootstrap", "integers(n, size=n)", "choice(n, n).tolist()", None),
        ("bootstrap", "integers(n, size=n)", "permutation(n)", "with replacement"),
        ("bootstrap", "size=n", "size=n // 2", "as large as the table"),
        ("bootstrap", "(n, size", "(n - 1, size", "should hold 0, 1 and 2"),
        ("bootstrap", "(n, size", "(1, n + 1, size", "should hold 0, 1 and 2"),
        ("bootstrap", "rng.", "np.random.default_rng(0).", "same sample every time"),
        ("bag", "X[sample], y[sample]", "X, y", "whole table"),
        ("bag", "X[sample], y[sample]", "X, y, np.bincount(sample, minlength=len(y))", None),
        ("bag", "y[sample]", "y", "same positions"),
        ("bag", "CARTRegressor()", "CARTRegressor(max_depth=2)", "in full"),
        ("average", "np.mean", "np.sum", "Divide by the number of trees"),
        ("average", "axis=0", "axis=1", "for each tree"),
        ("average", ", axis=0", "", "over the rows too"),
        ("oob_error", " if row not in sample", "", "training error"),
        ("oob_error", "not in", "in", "saw the row"),
        ("oob_error", "(predictions[unseen, row].mean() - y[row]) ** 2", SQUARED_FIRST, "single trees"),
        ("oob_error", "np.mean(squares)", "sum(squares) / len(y)", "not by all the rows"),
        ("oob_error", "if unseen", "if True", "Skip"),
        ("boost", "residuals - rate * ", "residuals - ", "only `rate` times"),
        ("boost", "residuals - rate", "y - rate", "Only the last tree"),
        ("boost", "residuals - rate", "residuals + rate", "Take them away"),
        ("boost", "(X, residuals)", "(X, y)", "fitted to y again"),
        ("boost", "= y\n", "= y - y.mean()\n", "starts at 0"),
        ("boost", "= residuals - rate", "-= rate", "y.copy()"),
        ("boost", "max_depth=depth", "", "max_depth=depth"),
        ("boost", "CARTRegressor(max_depth=depth)", "(trees or [CARTRegressor(max_depth=depth)])[0]", "new one"),
    ],
)
def test_a_check_of_the_fifth_lab_names_the_mistake(task, right, wrong, message):
    test_a_check_names_the_mistake(task, right, wrong, message)


@pytest.mark.slow
@pytest.mark.parametrize("task", [task for path in NOTEBOOKS for task in solutions(path)])
@pytest.mark.parametrize("answer", ["7", "lambda: 0", "lambda *_: np.eye(2)", "lambda *_: {1: np.ones(2)}", "dict"])
def test_no_answer_stops_the_notebook(task, answer):
    assert verdict(task, lambda _, name: f"import numpy as np\n{name} = {answer}").startswith("✗")
