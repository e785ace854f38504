"""The frame that the report's two plots share: the same scale on both axes, and a dashed diagonal.

The words are HTML, so that they wrap and keep their size on a phone. Also, any text within an SVG makes WebKit four
times as slow to pan the tree on the same page.
"""

import numpy as np

from ..page.markup import Content, Markup, tag

SIDE = 280


def square_plot(marks: Content, ticks: list[str], across: str, up: str, caption: str) -> Markup:
    """The `ticks` are evenly spaced, from one end of an axis to the other. The `marks` have (0, 0) at the top left."""
    lines = "".join(f"M{at:g},0V{SIDE}M0,{at:g}H{SIDE}" for at in np.linspace(0, SIDE, len(ticks)))
    grid = tag("path", d=lines, class_="grid")
    diagonal = tag("path", d=f"M0,{SIDE}L{SIDE},0", class_="diagonal")
    scale = [tag("span", text) for text in ticks]
    return tag(
        "figure",
        tag("div", up, class_="title up"),
        tag("div", scale, class_="ticks up"),
        tag("svg", grid, marks, diagonal, viewBox=f"0 0 {SIDE} {SIDE}", role="img", aria_label=caption),
        tag("div", scale, class_="ticks across"),
        tag("div", across, class_="title across"),
        tag("figcaption", caption, class_="soft"),
    )
