"""The commands and their options."""

from argparse import ArgumentParser
from argparse import _ArgumentGroup as ArgumentGroup
from typing import NoReturn

from .. import __version__, datasets
from ..wording import printable

_DATA = f"a CSV file, - for standard input, or a bundled table: {', '.join(datasets.CREDITS)}"
_PICTURES = ".svg .png .pdf .dot"
_EXPORTS = f"{_PICTURES} (diagram), .json (model), .txt (rules), .sql or .py"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"id3tree: error: {printable(message)} (see {self.prog} --help)\n")


def parser() -> ArgumentParser:
    top = _Parser(prog="id3tree", description="Train, draw and explain ID3 and C4.5 decision trees.")
    top.add_argument("--version", action="version", version=f"id3tree {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    fit = command("fit", "Grow a tree and print it.")
    _training_data(fit)
    _outputs(fit, _EXPORTS)
    _model(fit)
    _picture(fit).add_argument(
        "--highlight", type=int, metavar="ROW", help="mark the path of this row, counting from 1"
    )

    rank = command("rank", "Show each feature's gain beside its place in the tree's split order.")
    _training_data(rank)
    rank.add_argument(
        "--numeric", choices=["threshold", "mdl", "distinct"], default="threshold", help="how to score numbers"
    )
    rank.add_argument("--criterion", choices=["information_gain", "gain_ratio"], default="information_gain")

    predict = command("predict", "Write the input's columns, then the prediction, as CSV.")
    predict.add_argument("model", metavar="MODEL", help="a .json file written by fit")
    _data(predict)
    _outputs(predict, ".csv, instead of standard output")
    predict.add_argument("--proba", action="store_true", help="add each class's probability")
    predict.add_argument("--explain", action="store_true", help="add each row's path")

    export = command("export", "Write a saved model in another form, or print it.")
    export.add_argument("model", metavar="MODEL", help="a .json file written by fit")
    _outputs(export, _EXPORTS)
    _picture(export)

    evaluate = command("evaluate", "Measure accuracy on rows that the tree has not seen.")
    _training_data(evaluate)
    _model(evaluate)
    how = evaluate.add_mutually_exclusive_group()
    how.add_argument("--folds", type=int, default=10, metavar="N", help="of cross-validation (default: 10)")
    how.add_argument("--test", metavar="FILE", help="score on this file instead")
    evaluate.add_argument("--seed", type=int, default=0, metavar="N", help="shuffles the folds (default: 0)")

    explain = command("explain", "Work out the tree step by step.")
    _training_data(explain)
    _outputs(explain, ".txt, .md or .tex (worked solution), or .html (lesson page)")
    explain.add_argument("--steps", metavar="DIR", help="write one slide for each split")
    explain.add_argument("--steps-format", choices=["svg", "png", "pdf"], default="svg")
    explain.add_argument("--node", type=int, metavar="N", help="work out this node alone; the root is 0")
    explain.add_argument("--levels", type=int, metavar="N", help="work out the first N levels")
    explain.add_argument("--no-rows", action="store_true", help="leave the training rows out of the page or solution")
    _model(explain)

    exercise = command("exercise", "Make a table to solve by hand, with questions and an answer key.")
    exercise.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same exercise")
    exercise.add_argument("-o", "--output", required=True, metavar="DIR")
    exercise.add_argument("--format", choices=["md", "tex", "txt"], default="md", help="of the questions and the key")
    return top


def _outputs(command: ArgumentParser, kinds: str) -> None:
    command.add_argument(
        "-o", "--output", action="append", default=[], metavar="FILE", help=f"{kinds}; may be repeated"
    )


def _data(command: ArgumentParser) -> ArgumentGroup:
    command.add_argument("data", metavar="DATA", help=_DATA)
    add = (group := command.add_argument_group("reading the table")).add_argument
    add("--encoding", default="utf-8", metavar="NAME", help="such as cp1252 or gbk (default: utf-8)")
    add("--sep", metavar="CHAR", help="the separator, or tab")
    add("--decimal", metavar="CHAR", help="the decimal mark: . or ,")
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add("--no-header", dest="header", action="store_false", default=None, help="the first row is data")
    return group


def _training_data(command: ArgumentParser) -> None:
    add = _data(command).add_argument
    add("--target", metavar="COL", help="the column to predict (default: the last)")
    add("--categorical", action="append", default=[], metavar="COLS", help="treat as categories: a,b or all")
    add("--ignore", action="append", default=[], metavar="COLS", help="leave out: a,b")
    add("--identifiers", choices=["drop", "keep"], default="drop", help="columns that only name rows (default: drop)")
    add("--keep-case", action="store_true", help="keep Yes and yes apart")


def _model(command: ArgumentParser) -> None:
    add = command.add_argument_group("growing and pruning").add_argument
    add(
        "--algorithm",
        choices=["id3", "c45"],
        default="id3",
        help="id3: the textbook's tree (default); c45: small, pruned",
    )
    add("--criterion", choices=["information_gain", "gain_ratio"])
    add("--max-depth", type=int, metavar="N")
    add("--min-samples-split", type=int, metavar="N", help="rows that a node needs to split")
    add("--min-gain", type=float, metavar="BITS")
    add("--class-weight", choices=["balanced"])
    add("--pruning", choices=["none", "pessimistic", "reduced_error", "cost_complexity"])
    add("--confidence", type=float, metavar="CF", help="for pessimistic pruning; lower prunes more")
    add("--ccp-alpha", type=float, metavar="A", help="for cost-complexity pruning: the price of a leaf")
    add(
        "--no-groups", action="store_true", help="with c45: one branch for each category, and Quinlan's rules unrefined"
    )


def _picture(command: ArgumentParser) -> ArgumentGroup:
    add = (group := command.add_argument_group("drawing")).add_argument
    add("--draw-depth", type=int, metavar="N", help="levels to draw (default: as many as stay readable)")
    add("--direction", choices=["TB", "LR"], default="TB", help="top to bottom, or left to right")
    add("--font", default="Arial", metavar="NAME")
    add("--style", choices=["colour", "plain"], default="colour", help="plain is for print")
    add("--show-pruned", action="store_true", help="show what was cut, in grey")
    return group
