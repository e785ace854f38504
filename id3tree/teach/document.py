"""A document as a list of plain blocks, and the forms that it can be written in. Each form does its own escaping."""

import re
import textwrap
from dataclasses import dataclass, field
from html import escape
from os import PathLike
from pathlib import Path

from .._support.language import spoken
from .._support.wording import html_table, numeric_columns, text_table, width, wrapped
from ..export.files import write_file
from .blocks import Block, Equation, Heading, Listing, Table
from .latex import to_latex

FORMATS = ("txt", "md", "tex", "html")
_COLUMNS = 100
_STYLE = (
    "body{font:16px/1.5 system-ui,sans-serif;max-width:56em;margin:auto;padding:1em;overflow-wrap:break-word}"
    "table,pre{display:block;overflow-x:auto;margin:.8em 0 .8em 1em}table{border-collapse:collapse}"
    "td,th{padding:.1em .7em;white-space:nowrap}th{border-bottom:1px solid}"
    "h3{margin-top:2em;border-bottom:1px solid #bbb}"
)


@dataclass(repr=False)
class Document:
    """Prints as text, and shows formatted in Jupyter."""

    blocks: list[Block]
    lang: str = field(default_factory=spoken)

    def __repr__(self) -> str:
        return self.to_text()

    def to_text(self) -> str:
        return self._joined(list(map(_text, self.blocks)), "\n")

    def to_markdown(self) -> str:
        return self._joined(list(map(_markdown, self.blocks)), "  \n")

    def to_latex(self) -> str:
        """A whole document. Its first line names the program that compiles it."""
        return to_latex(self.blocks)

    def to_html(self) -> str:
        """A whole page, with no script, that needs no other file."""
        title = next((block.text for block in self.blocks if isinstance(block, Heading)), "")
        return (
            f'<!doctype html>\n<html lang="{self.lang}"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width,initial-scale=1">'
            f"<title>{escape(title)}</title><style>{_STYLE}</style>\n{self._repr_html_()}</html>"
        )

    def written_as(self, format: str) -> str:
        if format not in FORMATS:
            raise ValueError(f"a document can be written as .txt, .md, .tex or .html, not as .{format}")
        return {"txt": self.to_text, "md": self.to_markdown, "tex": self.to_latex, "html": self.to_html}[
            format
        ]() + "\n"

    def save(self, path: str | PathLike[str]) -> None:
        """Write as .txt, .md, .tex or .html."""
        write_file(path, self.written_as(Path(path).suffix.lower()[1:]))

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore" lang="{self.lang}">{"".join(map(_html, self.blocks))}</div>'

    def _joined(self, texts: list[str], line_break: str) -> str:
        """With a blank line between blocks, except between equations."""
        close = [isinstance(a, Equation) and isinstance(b, Equation) for a, b in zip(self.blocks, self.blocks[1:])]
        return texts[0] + "".join((line_break if tight else "\n\n") + text for tight, text in zip(close, texts[1:]))


def _text(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{text}\n{'=-'[level - 1] * min(width(text), _COLUMNS)}" if level < 3 else f"[{text}]"
        case Equation(name, steps):
            return f"  {name} = {steps}"
        case Table(cells):
            return textwrap.indent(text_table(cells), "  ")
        case Listing(text):
            return textwrap.indent(text, "  ")
    return "\n".join(wrapped(block, _COLUMNS))


def _markdown(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_literal(text)}"
        case Equation(name, steps):
            return f"{_literal(name)} = {steps}"
        case Table(cells):
            rule = ["--:" if numeric else ":--" for numeric in numeric_columns(cells)]
            heading, *rows = [list(map(_literal, row)) for row in cells]
            return "\n".join(f"| {' | '.join(row)} |" for row in (heading, rule, *rows))
        case Listing(text):
            return textwrap.indent(text, "    ")
    # At the start of a paragraph, these would begin a list or a quotation.
    return re.sub(r"^(\d*)([-+>]|[.)](?= ))", r"\1\\\2", _literal(block.lstrip()))


def _literal(text: str) -> str:
    """With a backslash before whatever Markdown would read as markup, maths or a link."""
    return re.sub(r"[\\`*_\[\]#|~$&@]|<(?![ =])|:(?=\S)|(?<=www)\.", r"\\\g<0>", text)


def _html(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"<h{level + 1}>{escape(text)}</h{level + 1}>"
        case Equation(name, steps):
            return f'<div style="margin-left:1em">{escape(name)} = {steps}</div>'
        case Table(cells):
            return html_table(cells)
        case Listing(text):
            return f"<pre>{escape(text)}</pre>"
    return f"<p>{escape(block)}</p>"
