"""The colours of a picture, and which class gets which."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._support.arrays import Array
from ..._support.language import joined, say
from ...tree import Tree

# Okabe and Ito's colours, then Paul Tol's muted and light ones. Both sets were made for colour-blind readers.
_COLOURS = (
    *("#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#0072B2", "#D55E00", "#F0E442", "#332288", "#882255", "#999933"),
    *("#44BB99", "#FFAABB", "#117733", "#AA4499", "#BBCC33", "#99DDFF", "#EE8866", "#663333", "#DDCC77", "#555555"),
)
_GREYS = ("#222222", "#C4C4C4", "#777777", "#E4E4E4", "#4D4D4D", "#9E9E9E")
_NAMED = {"red": "#B2182B", "orange": "#E69F00", "yellow": "#F0E442", "green": "#009E73", "blue": "#0072B2"}
_NAMED |= {"purple": "#AA4499", "black": "#000000", "grey": "#999999", "gray": "#999999"}
OTHER = "#BBBBBB"
BLACK = "#000000"
GREY_TEXT = "#555555"
EDGE = "#B3BAC4"
MID_GREY = "#777777"
FADED = "#A0A0A0"  # for what was pruned
MARK = "#111111"  # for the path of a highlighted row
BLUE = "#0B5394"  # for rows, where there are no classes to tell apart
MEANS = "#D55E00"
AXIS = "#999999"  # of a chart
CUT = "#222222"  # the line at a chart's threshold


def chosen_colours(tree: Tree, colours: Mapping[Any, str] | None) -> dict[int, str]:
    """The user's colours, by each class's position."""
    if not isinstance(colours or {}, Mapping):
        raise ValueError(f"colours must give a colour for a class, as {{'bad': '#b2182b'}} does, not {colours!r}")
    chosen = {}
    for label, colour in (colours or {}).items():
        code = _NAMED.get(str(colour).lower(), str(colour).upper())
        if not re.fullmatch("#[0-9A-F]{6}", code):
            raise ValueError(f"the colour {colour!r} is neither a code such as #b2182b nor one of {', '.join(_NAMED)}")
        chosen[tree.class_named(label, "a key of colours")] = code
    return chosen


def class_colours(tree: Tree, plain: bool = False, chosen: Mapping[int, str] = {}) -> list[str]:
    """A colour for each class. When the colours run out, the classes with the least weight share a grey."""
    palette, other = (_GREYS, "#F4F4F4") if plain else (_COLOURS, OTHER)
    unused = [colour for colour in palette if colour not in chosen.values()]
    heaviest_first = (-tree.root.counts).argsort(kind="stable").tolist()
    with_own_colour = sorted(heaviest_first[: len(unused)])
    own = dict(zip(with_own_colour, unused)) | dict(chosen)
    return [own.get(at, other) for at in range(len(tree.classes))]


def key_names(names: list[str], colours: list[str]) -> dict[str, str]:
    """What each colour stands for: a class, or the classes that share it."""
    key = {}
    for colour in dict.fromkeys(colours):
        sharing = [name for name, its in zip(names, colours) if its == colour]
        key[colour] = joined(sharing) if len(sharing) < 4 else say("diagram.other_classes", n=f"{len(sharing):,}")
    return key


def rgb(*colours: str) -> Array:
    """(colours, 3): the red, green and blue of each, from 0 to 255."""
    return np.frombuffer(bytes.fromhex("".join(colours).replace("#", "")), np.uint8).reshape(-1, 3).astype(int)


def tint(colour: str, strength: float = 0.2) -> str:
    """Mixed with white, so that text on it is easy to read."""
    return "#" + "".join(f"{round(255 - (255 - part) * strength):02X}" for part in rgb(colour)[0].tolist())
