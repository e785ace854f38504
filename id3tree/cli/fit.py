"""The commands that make a model and use it: `fit`, `predict` and `export`."""

import sys
from argparse import ArgumentParser, Namespace
from argparse import _ArgumentGroup as ArgumentGroup
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .. import datasets
from .._support.arrays import Array
from .._support.language import languages
from .._support.notices import notice
from .._support.numbers import counted
from .._support.progress import progress
from .._support.text import printable
from ..estimator import TreeClassifier, TreeLearner
from ..export.files import write_file
from ..export.phrases import notes, prediction_text
from ..export.spreadsheet import csv_text, write_csv
from ..inputs.frame import Frame
from ..inputs.target import Labels
from ..loading import load
from ..predict import predictor_of
from ..tree import Stop, Tree
from . import data
from .commands import tell
from .learning import POSITIVE_HELP, add_learning, assignments, learner, rows_like

_PICTURES = (".svg", ".png", ".pdf", ".dot")
_EXPORTS = (*_PICTURES, ".json", ".txt", ".sql", ".py", ".csv")
_DRAWING = ("direction", "font", "style", "colours", "title", "lang", "show_pruned")  # as `render` names them
_KINDS = {
    "numbers": "Numeric",
    "times": "Dates and times",
    "ordered": "Ordered",
    "categories": "Categorical",
    "identifier": "Left out",
}
TOO_MANY_LEAVES = 100


def add_fit(command: ArgumentParser) -> None:
    data.add_training_data(command)
    add_learning(command, rules=True)
    drawing = _add_model_outputs(command)
    drawing.add_argument("--highlight", type=int, metavar="ROW", help="mark this row's path (from 1)")


def run_fit(options: Namespace) -> None:
    data.check_outputs(options, (".txt", ".sql") if options.prune_rules else _EXPORTS)
    X, y = data.training_data(options)
    if options.highlight is not None and not 1 <= options.highlight <= len(X):
        raise ValueError(f"--highlight takes a row from 1 to {len(X)}")
    model = learner(options, X, y)
    validation = rows_like(options.validation, options, model, X, y)
    if options.prune_rules:
        return _fit_rules(options, model, X, y, validation)
    tree = model.fit(X, y, validation=validation).tree_
    size = f"{counted(tree.n_leaves, 'leaf', 'leaves')}, depth {tree.depth}"
    score = f"training {'R²' if tree.is_regression else 'accuracy'} {model.score(X, y):.3f}"
    report = f"{_what_was_read(options.data, X, tree)}\n\n{model.to_text()}\n\n"
    report += f"{size}, {score} (`id3tree evaluate` measures it on unseen rows)"
    try:  # files first, so that a reader who closes the pipe early still gets them
        _write_model(model, options, X, y, None if options.highlight is None else X[[options.highlight - 1]])
    finally:
        print(report)
    if tip := _advice(model):
        notice(tip)


def _fit_rules(options: Namespace, model: TreeLearner, X: Frame, y: Labels, validation: Any) -> None:
    from ..rule_pruning.prune import prune_rules

    if not isinstance(model, TreeClassifier) or options.sql_output != "class":
        raise ValueError("--prune-rules gives only classes: not numbers, probabilities or leaves")
    model.fit(X, y, validation=validation if model.needs_validation else None)
    rules = prune_rules(model, X, y, validation)
    for path in options.output:
        is_sql = path.lower().endswith(".sql")
        data.write_text(path, rules.to_sql(dialect=options.dialect) if is_sql else rules.to_text())
    size = f"{counted(len(rules), 'rule')} from {counted(model.get_n_leaves(), 'leaf', 'leaves')}"
    summary = f"{size}, training accuracy {rules.score(X, y):.3f}"
    print(_what_was_read(options.data, X, model.tree_), rules, summary, sep="\n\n")


def _what_was_read(name: str, X: Frame, tree: Tree) -> str:
    def some(texts: list[str]) -> str:
        return ", ".join(texts[:30]) + (f" and {len(texts) - 30:,} more" if len(texts) > 30 else "")

    classes = [printable(label) for label in tree.classes.tolist()]
    lines = [f"Read {counted(len(X), 'row')} from {'standard input' if name == '-' else printable(name)}"]
    if data.is_bundled(name):
        lines[0] += f" ({datasets.CREDITS[name]})"
    holds = f"{counted(len(classes), 'class', 'classes')}: {some(classes)}" if classes else "numbers: a regression tree"
    lines.append(f"Target: {printable(tree.target_name)} ({holds})")
    for kind, title in _KINDS.items():
        if names := [printable(feature.name) for feature in tree.features if feature.kind == kind]:
            lines.append(f"{title}: {some(names)}")
    return "\n".join(lines)


def _advice(model: TreeLearner) -> str | None:
    """Why a tree came out as one leaf or as hundreds, and what to try."""
    tree = model.tree_
    root = model.tree_.root
    if root.stop and model.max_leaf_nodes != 1 and root.stop not in (Stop.MAX_DEPTH, Stop.CHOSEN):
        why = root.stop.reason
        remedy = "more rows, other columns, or lower limits"
        if root.pruning:
            method = root.pruning.method
            why = "no split saves a training error" if method == "collapse" else "pruning cut every split"
            remedy = "--pruning none, to see them" if is_compact(model) else "--algorithm compact"
        return f"the tree is one leaf, which always predicts {prediction_text(tree, root)}, because {why}. Try {remedy}"
    if tree.n_leaves < TOO_MANY_LEAVES or tree.grown:
        return None
    widest = max(tree.nodes, key=lambda node: len(node.branches))
    why = "it is unpruned, so it may have learned the noise in its training rows"
    if widest.split and 2 * len(widest.branches) > tree.n_leaves:
        why = f"{widest.split.feature!r} has a branch for each of its many values"
    return f"the tree has {tree.n_leaves:,} leaves because {why}. {to_shrink(model)}"


def is_compact(model: TreeLearner) -> bool:
    return "compact" in model.choices()["pruning"]


def to_shrink(model: TreeLearner) -> str:
    return f"Try {'--pruning' if is_compact(model) else '--algorithm'} compact, or --pruning cross_validation"


def add_predict(command: ArgumentParser) -> None:
    command.add_argument("model", metavar="MODEL", help="a .json file written by fit")
    data.add_data(command)
    data.add_outputs(command, ".csv, instead of standard output")
    command.add_argument("--proba", action="store_true", help="add each class's probability")
    command.add_argument("--explain", action="store_true", help="add each row's path")
    command.add_argument("--changes", action="store_true", help="add the fewest changes that give another class")


def run_predict(options: Namespace) -> None:
    data.check_outputs(options, (".csv",))
    model = load(options.model)
    if model.tree_.is_regression and (options.proba or options.changes):
        raise ValueError("--proba and --changes are for classes, but this model predicts numbers")
    sheet = data.open_for_tree(options.data, options, model.tree_)
    X = data.new_rows(sheet, model.tree_, options)
    if len(sheet.names) == 1 and len(X) and sheet.lines[-1] - sheet.lines[0] >= len(X):
        notice(f"{sheet.origin} has one column, and its blank lines were skipped; write ? for a missing value")
    added = {"prediction": [str(label) for label in model.predict(X).tolist()]}
    if options.proba and isinstance(model, TreeClassifier):
        names = probability_names(model.classes_, model.class_weight is not None)
        added |= {name: [f"{p:.8g}" for p in column] for name, column in zip(names, model.predict_proba(X).T.tolist())}
    if options.explain or options.changes:
        from ..export.explanation import explain_rows

        with progress(f"explaining: row {{:,}} of {len(X):,}") as report:
            for done, explanation in enumerate(explain_rows(predictor_of(model.tree_), X), 1):
                if options.explain:
                    added.setdefault("explanation", []).append(str(explanation).replace("\n", "; "))
                if options.changes:
                    added.setdefault("changes", []).append(str(explanation.changes))
                report(done)
    text = csv_text(with_added(sheet.names, added), [*map(sheet.cells, range(len(sheet.names))), *added.values()])
    for path in options.output:
        write_csv(path, text)
        tell(f"wrote {path}")
    if not options.output:
        if sys.stdout.isatty():
            text = "".join(f"{printable(row)}\n" for row in text[:-1].split("\n"))
        sys.stdout.write(text)


def probability_names(classes: Array, are_weighted: bool) -> list[str]:
    """Under class weights a probability is no longer a rate, so its heading says so."""
    return [f"weighted p({label})" if are_weighted else f"p({label})" for label in classes.tolist()]


def with_added(names: Iterable[str], added: Iterable[str]) -> list[str]:
    """A file's own columns keep their names. An added one that would repeat a name gets an underscore."""
    headings = list(names)
    for name in added:
        while name in headings:
            name += "_"
        headings.append(name)
    return headings


def add_export(command: ArgumentParser) -> None:
    command.add_argument("model", metavar="MODEL", help="a .json file written by fit")
    command.add_argument("--positive", metavar="CLASS", help=POSITIVE_HELP)
    _add_model_outputs(command)


def run_export(options: Namespace) -> None:
    data.check_outputs(options, _EXPORTS)
    model = load(options.model)
    _write_model(model, options)
    if not options.output:
        print(model.to_text())


def _add_model_outputs(command: ArgumentParser) -> ArgumentGroup:
    """For the commands that write a model in any of its forms. Return the group of options for drawing."""
    others = ".json (model), .txt (rules), .sql, .py or .csv (leaves)"
    data.add_outputs(command, f"{' '.join(_PICTURES)} (diagram), {others}")
    add = command.add_argument_group("SQL").add_argument
    add("--dialect", choices=["sqlite", "duckdb", "postgresql", "mysql"], help="default: both SQLite and DuckDB")
    add("--sql-output", choices=["class", "probability", "leaf"], default="class", help="what it gives for a row")

    add = (group := command.add_argument_group("drawing")).add_argument
    add("--draw-depth", type=int, metavar="N", help="levels to draw (default: as many as stay readable)")
    add("--direction", choices=["TB", "LR"], default="TB", help="top to bottom, or left to right")
    add("--font", metavar="NAME", help="default: Arial, with your system's font for Chinese")
    styles = "plain is for print; report shows each leaf's rate of the --positive class, and no scores"
    add("--style", choices=["colour", "plain", "report"], default="colour", help=styles)
    colours = "colours for some classes, such as bad=#b2182b,good=grey"
    add("--colours", type=lambda text: assignments(text, str, colours), metavar="COLOURS", help=colours)
    add("--title", metavar="TEXT", help="a heading above the picture")
    add("--lang", choices=languages(), help="the language of the picture (default: en)")
    add("--show-pruned", action="store_true", help="show what was cut, in grey")
    return group


def _write_model(
    model: TreeLearner, options: Namespace, X: Frame | None = None, y: Labels | None = None, highlight: Any = None
) -> None:
    if options.positive is not None:
        model.tree_.class_named(options.positive)  # a slip in its name is an error, even where no output uses it
    # The model goes first and pictures last, so that the least is lost if SQL is refused or Graphviz is absent.
    suffixes = {path: Path(path).suffix.lower() for path in options.output}
    for path, suffix in sorted(suffixes.items(), key=lambda named: (named[1] != ".json", named[1] in _PICTURES)):
        if suffix in _PICTURES:
            drawing = {name: getattr(options, name) for name in _DRAWING if getattr(options, name) is not None}
            positive = options.positive if options.style == "report" else None  # it may be meant for SQL alone
            model.render(path, X, y, highlight=highlight, max_depth=options.draw_depth, positive=positive, **drawing)
        elif suffix == ".json":
            model.save(path)
        elif suffix == ".csv":
            model.leaf_table(positive=options.positive).save(path)
        else:
            text = {".txt": model.to_rules, ".sql": lambda: _sql_file(model, options), ".py": model.to_python}[suffix]()
            write_file(path, text.rstrip("\n") + "\n")
        tell(f"wrote {path}")
    gives_classes = {".txt", ".py", ".sql"} if options.sql_output == "class" else {".txt", ".py"}
    if gives_classes & set(suffixes.values()) and (said := notes(model.tree_)):
        notice(" ".join(said))  # such as that every row gets one class


def _sql_file(model: TreeLearner, options: Namespace) -> str:
    """The expression, under a comment that says what it gives, and on which engine."""
    from ..export.dialects import DIALECTS

    expression = model.to_sql(options.sql_output, positive=options.positive, dialect=options.dialect)
    gives = "prediction" if options.sql_output == "class" else options.sql_output
    if gives == "probability":
        gives += f" of {printable(model.classes_.tolist()[model.tree_.class_named(options.positive)])}"
    dialect = f"{options.dialect or 'portable'} ({DIALECTS[options.dialect].title})"
    return f"-- Dialect: {dialect}. For each row, this expression gives the {gives}.\n{expression}"
