"""Write a model in each of its forms. `fit` and `export` share these options."""

from argparse import ArgumentParser, Namespace
from argparse import _ArgumentGroup as ArgumentGroup
from pathlib import Path
from typing import Any

from .._support.language import languages
from .._support.notices import notice
from .._support.text import printable
from ..estimator import TreeLearner
from ..export.files import write_file
from ..export.phrases import notes, prediction_notes
from .console import tell
from .data import Labelled
from .learning import assignments
from .outputs import add_outputs

_PICTURES = (".svg", ".png", ".pdf", ".dot")
MODEL_SUFFIXES = (*_PICTURES, ".html", ".json", ".txt", ".sql", ".py", ".csv")
_DRAWING = ("direction", "font", "style", "colours", "title", "lang", "show_pruned")  # as `render` names them


def add_dialect(command: ArgumentParser | ArgumentGroup) -> None:
    dialects = ["sqlite", "duckdb", "postgresql", "mysql"]
    command.add_argument("--dialect", choices=dialects, help="of the SQL (default: both SQLite and DuckDB)")


def add_model_outputs(command: ArgumentParser) -> ArgumentGroup:
    """For the commands that write a model in any of its forms. Return the group of options for drawing."""
    others = ".html (the whole tree, to zoom and fold), .json (model), .txt (rules), .sql, .py or .csv (leaves)"
    add_outputs(command, f"{' '.join(_PICTURES)} (diagram), {others}")
    sql = command.add_argument_group("SQL")
    add_dialect(sql)
    sql.add_argument(
        "--sql-output", choices=["class", "probability", "leaf"], default="class", help="what it gives for a row"
    )

    group = command.add_argument_group("drawing")
    add = group.add_argument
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


def write_model(model: TreeLearner, options: Namespace, data: Labelled | None = None, highlight: Any = None) -> None:
    if options.positive is not None:
        model.tree_.class_named(options.positive)  # a slip in its name is an error, even where no output uses it
    suffixes = {path: Path(path).suffix.lower() for path in options.output}
    for path in sorted(suffixes, key=lambda path: _turn(suffixes[path])):
        suffix = suffixes[path]
        X, y, weights = data or (None, None, None)
        if suffix == ".html":
            shown = {name: getattr(options, name) for name in ("positive", "colours", "title", "lang")}
            model.render(path, X, y, sample_weight=weights, **shown)
        elif suffix in _PICTURES:
            drawing = {name: getattr(options, name) for name in _DRAWING if getattr(options, name) is not None}
            positive = options.positive if options.style == "report" else None  # it may be meant for SQL alone
            drawing["sample_weight"] = weights
            model.render(path, X, y, highlight=highlight, max_depth=options.draw_depth, positive=positive, **drawing)
        elif suffix == ".json":
            model.save(path)
        elif suffix == ".csv":
            model.leaf_table(positive=options.positive).save(path)
        else:
            writers = {".txt": model.to_rules, ".sql": lambda: _sql_file(model, options), ".py": model.to_python}
            text = writers[suffix]()
            write_file(path, text.rstrip("\n") + "\n")
        tell(f"wrote {path}")
    gives_classes = {".txt", ".py", ".sql"} if options.sql_output == "class" else {".txt", ".py"}
    printed = prediction_notes(model.tree_) if data else []  # `fit` prints these under the tree
    said = [note for note in notes(model.tree_) if note not in printed]
    if said and gives_classes & set(suffixes.values()):
        notice(" ".join(said))  # such as that every row gets one class


def _turn(suffix: str) -> int:
    """The model goes first and pictures last, so that the least is lost if SQL is refused or Graphviz is absent."""
    if suffix == ".json":
        return 0
    return 2 if suffix in _PICTURES else 1


def _sql_file(model: TreeLearner, options: Namespace) -> str:
    """The expression, under a comment that says what it gives, and on which engine."""
    from ..export.dialects import DIALECTS

    expression = model.to_sql(options.sql_output, positive=options.positive, dialect=options.dialect)
    gives = "prediction" if options.sql_output == "class" else options.sql_output
    if gives == "probability":
        gives += f" of {printable(model.classes_.tolist()[model.tree_.class_named(options.positive)])}"
    dialect = f"{options.dialect or 'portable'} ({DIALECTS[options.dialect].title})"
    return f"-- Dialect: {dialect}. For each row, this expression gives the {gives}.\n{expression}"
