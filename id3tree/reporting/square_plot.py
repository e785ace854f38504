"""The frame that the report's two plots share: the same scale on both axes, and a dashed diagonal."""

from .._support.text import shortened
from ..page.markup import Content, Markup, tag

SIDE = 280
_LEFT = 84
_BELOW = 48
_MARGIN = 26
_WIDEST_TITLE = 44  # columns


def square_plot(marks: Content, ticks: list[tuple[float, str]], across: str, up: str, caption: str) -> Markup:
    """A tick is a share of the way along an axis, and its text. The `marks` have (0, 0) at the top left."""
    frame = [tag("rect", width=SIDE, height=SIDE, class_="grid")]
    for share, text in ticks:
        x = round(share * SIDE, 1)
        y = round(SIDE - x, 1)
        frame.append(tag("path", d=f"M{x},0V{SIDE}M0,{y}H{SIDE}", class_="grid"))
        frame.append(tag("text", text, x=x, y=SIDE + 16))
        frame.append(tag("text", text, x=-6, y=y + 4, class_="left"))
    frame.append(tag("text", shortened(across, _WIDEST_TITLE), x=SIDE / 2, y=SIDE + 38))
    frame.append(tag("text", shortened(up, _WIDEST_TITLE), x=-SIDE / 2, y=16 - _LEFT, transform="rotate(-90)"))
    diagonal = tag("path", d=f"M0,{SIDE}L{SIDE},0", class_="diagonal")
    box = f"{-_LEFT} -10 {_LEFT + SIDE + _MARGIN} {10 + SIDE + _BELOW}"
    picture = tag("svg", frame, marks, diagonal, viewBox=box, role="img", aria_label=caption)
    return tag("figure", picture, tag("figcaption", caption, class_="soft"))
