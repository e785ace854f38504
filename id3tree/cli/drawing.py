"""The options that say how a tree is drawn."""

from argparse import ArgumentParser, Namespace
from argparse import _ArgumentGroup as ArgumentGroup
from typing import Any


def add_drawing(command: ArgumentParser) -> ArgumentGroup:
    add = (group := command.add_argument_group("drawing")).add_argument
    add("--draw-depth", type=int, metavar="N", help="levels to draw (default: as many as stay readable)")
    add("--direction", choices=["TB", "LR"], default="TB", help="top to bottom, or left to right")
    add("--font", default="Arial", metavar="NAME")
    add("--style", choices=["colour", "plain"], default="colour", help="plain is for print")
    add("--show-pruned", action="store_true", help="show what was cut, in grey")
    return group


def drawing_options(options: Namespace) -> dict[str, Any]:
    """As `render` takes them."""
    same = {name: getattr(options, name) for name in ("direction", "font", "style", "show_pruned")}
    return same | {"max_depth": options.draw_depth}
