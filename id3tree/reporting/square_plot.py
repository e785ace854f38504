"""The frame that the report's two plots share: the same scale on both axes, and a dashed diagonal.

The words are HTML, so that they wrap and keep their size on a phone. Also, any text within an SVG makes WebKit four
times as slow to pan the tree on the same page.
"""

from math import ceil

import numpy as np

from ..page.markup import Content, Markup, tag

SIDE = 280
_CHARACTERS_ACROSS = 22  # that fit under the narrowest plot, which is on paper


def square_plot(marks: Content, ticks: list[str], across: str, up: str, caption: str) -> Markup:
    """The `ticks` are evenly spaced, from one end of an axis to the other. The `marks` have (0, 0) at the top left."""
    lines = "".join(f"M{at:g},0V{SIDE}M0,{at:g}H{SIDE}" for at in np.linspace(0, SIDE, len(ticks)))
    grid = tag("path", d=lines, class_="grid")
    diagonal = tag("path", d=f"M0,{SIDE}L{SIDE},0", class_="diagonal")
    every = ceil((len(ticks) - 1) * max(map(len, ticks)) / _CHARACTERS_ACROSS)  # long numbers would run together
    spaced_out = ["" if at % every else text for at, text in enumerate(ticks)]
    return tag(
        "figure",
        tag("div", up, class_="title up"),
        tag("div", [tag("span", text) for text in ticks], class_="ticks up"),
        tag("svg", grid, marks, diagonal, viewBox=f"0 0 {SIDE} {SIDE}", role="img", aria_label=caption),
        tag("div", [tag("span", text) for text in spaced_out], class_="ticks across"),
        tag("div", across, class_="title across"),
        tag("figcaption", caption, class_="soft"),
    )
