"""A table of cells as aligned text, or as HTML for a notebook."""

import re
from collections.abc import Sequence

from .text import width


def numeric_columns(cells: Sequence[Sequence[str]]) -> list[bool]:
    """Which columns, under their headings, hold only numbers, and so are aligned right."""
    return [all(re.fullmatch(r"[-−+\d.,e%]*|…", cell) for cell in column[1:]) for column in zip(*cells)]


def text_table(cells: Sequence[Sequence[str]]) -> str:
    """Aligned columns. The first row is the heading."""
    layout = list(zip([max(map(width, column)) for column in zip(*cells)], numeric_columns(cells)))
    lines = []
    for row in cells:
        padded = [(cell, " " * (size - width(cell)), right) for cell, (size, right) in zip(row, layout)]
        lines.append("  ".join(pad + cell if right else cell + pad for cell, pad, right in padded))
    return "\n".join(line.rstrip() for line in lines)


def html_table(cells: Sequence[Sequence[str]]) -> str:
    from html import escape

    aligns = ["right" if numeric else "left" for numeric in numeric_columns(cells)]
    rows = [
        "".join(f'<{tag} style="text-align:{align}">{escape(cell)}</{tag}>' for cell, align in zip(row, aligns))
        for tag, row in zip(["th"] + ["td"] * len(cells), cells)
    ]
    return '<table class="tex2jax_ignore mathjax_ignore">' + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
