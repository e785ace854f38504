"""The options that say how a tree is drawn."""

from argparse import ArgumentParser, Namespace
from argparse import _ArgumentGroup as ArgumentGroup
from typing import Any

from .._support.language import languages

FONT_HELP = "default: Arial, with your system's font for Chinese"


def add_drawing(command: ArgumentParser) -> ArgumentGroup:
    add = (group := command.add_argument_group("drawing")).add_argument
    add("--draw-depth", type=int, metavar="N", help="levels to draw (default: as many as stay readable)")
    add("--direction", choices=["TB", "LR"], default="TB", help="top to bottom, or left to right")
    add("--font", metavar="NAME", help=FONT_HELP)
    add(
        "--style",
        choices=["colour", "plain", "report"],
        default="colour",
        help="plain is for print; report shows each leaf's rate of the --positive class, and no scores",
    )
    add("--title", metavar="TEXT", help="a heading above the picture")
    add("--lang", choices=languages(), help="the language of the picture (default: en)")
    add("--show-pruned", action="store_true", help="show what was cut, in grey")
    return group


def drawing_options(options: Namespace) -> dict[str, Any]:
    """As `render` takes them."""
    same = {name: getattr(options, name) for name in ("direction", "font", "style", "title", "lang", "show_pruned")}
    positive = options.positive if options.style == "report" else None  # it may be meant for SQL alone
    return same | {"max_depth": options.draw_depth, "positive": positive}
