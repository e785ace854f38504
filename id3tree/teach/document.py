"""A document as a list of plain blocks, and the forms that it can be written in. Each form does its own escaping."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import NamedTuple

from .._support.language import say, spoken
from .._support.text import width, wrapped
from .._support.text_tables import html_table, numeric_columns, text_table
from ..export.files import PathName, write_file


class Heading(NamedTuple):
    level: int  # 1 to 3
    text: str


class Equation(NamedTuple):
    name: str  # may hold the user's words
    steps: str  # holds none: only numbers, symbols, fractions such as 9/14, brackets, and + − × / = ² ^( √( log₂ …


class Tabular(NamedTuple):
    cells: list[list[str]]  # the first row is the heading


class Listing(NamedTuple):
    text: str  # lines whose spacing matters


# What documents are made of. A plain string is a paragraph. No block holds markup.
Block = str | Heading | Equation | Tabular | Listing


def by_columns(columns: Sequence[Sequence[str]]) -> Tabular:
    return Tabular([list(row) for row in zip(*columns)])


def paragraph(*sentences: str) -> str:
    """Those that are not empty, spaced as the language spaces them."""
    return say("working.space").join(filter(None, sentences))


_COLUMNS = 100
_STYLE = Path(__file__).with_name("document.css").read_text("utf-8")
_PREAMBLE = Path(__file__).with_name("preamble.tex").read_text("utf-8")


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
        body = "\n\n".join(map(_latex, self.blocks))
        beyond_latin = {sign for sign in set(body) if sign > "\xff"}
        wide = {sign for sign in beyond_latin if unicodedata.east_asian_width(sign) in ("W", "F")}
        fonts = []
        if wide:
            fonts.append(_CJK)
        if beyond_latin - wide:
            fonts.append(_OTHER_SCRIPTS)
        program = f"% !TeX program = {'xelatex' if fonts else 'pdflatex'}"
        return "\n".join([program, _PREAMBLE.rstrip(), *fonts, r"\begin{document}", "", body, "", r"\end{document}"])

    def to_html(self) -> str:
        """A whole page, with no script, that needs no other file."""
        title = next((block.text for block in self.blocks if isinstance(block, Heading)), "")
        return (
            f'<!doctype html>\n<html lang="{self.lang}"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width,initial-scale=1">'
            f"<title>{escape(title)}</title><style>{_STYLE}</style>\n{self._repr_html_()}</html>"
        )

    def written_as(self, format: str) -> str:
        writers = {"txt": self.to_text, "md": self.to_markdown, "tex": self.to_latex, "html": self.to_html}
        if format not in writers:
            raise ValueError(f"a document can be written as .txt, .md, .tex or .html, not as .{format}")
        return writers[format]() + "\n"

    def save(self, path: PathName) -> None:
        """Write as .txt, .md, .tex or .html."""
        write_file(path, self.written_as(Path(path).suffix.lower()[1:]))

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore" lang="{self.lang}">{"".join(map(_html, self.blocks))}</div>'

    def _joined(self, texts: list[str], line_break: str) -> str:
        """With a blank line between blocks, except between equations."""
        pieces = [texts[0]]
        for previous, block, text in zip(self.blocks, self.blocks[1:], texts[1:]):
            are_equations = isinstance(previous, Equation) and isinstance(block, Equation)
            pieces += [line_break if are_equations else "\n\n", text]
        return "".join(pieces)


def _text(block: Block) -> str:
    match block:
        case Heading(level, text):
            if level > 2:
                return f"[{text}]"
            underline = "=" if level == 1 else "-"
            return f"{text}\n{underline * min(width(text), _COLUMNS)}"
        case Equation(name, steps):
            return f"  {name} = {steps}"
        case Tabular(cells):
            return textwrap.indent(text_table(cells), "  ")
        case Listing(text):
            return textwrap.indent(text, "  ")
    return "\n".join(wrapped(block, _COLUMNS))


def _markdown(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_markdown_literal(text)}"
        case Equation(name, steps):
            return f"{_markdown_literal(name)} = {steps}"
        case Tabular(cells):
            rule = ["--:" if numeric else ":--" for numeric in numeric_columns(cells)]
            heading, *rows = [list(map(_markdown_literal, row)) for row in cells]
            return "\n".join(f"| {' | '.join(row)} |" for row in (heading, rule, *rows))
        case Listing(text):
            return textwrap.indent(text, "    ")
    # At the start of a paragraph, these would begin a list or a quotation.
    return re.sub(r"^(\d*)([-+>]|[.)](?= ))", r"\1\\\2", _markdown_literal(block.lstrip()))


def _markdown_literal(text: str) -> str:
    """With a backslash before whatever Markdown would read as markup, maths or a link."""
    return re.sub(r"[\\`*_\[\]#|~$&@]|<(?![ =])|:(?=\S)|(?<=www)\.", r"\\\g<0>", text)


def _html(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"<h{level + 1}>{escape(text)}</h{level + 1}>"
        case Equation(name, steps):
            return f'<div style="margin-left:1em">{escape(name)} = {steps}</div>'
        case Tabular(cells):
            return html_table(cells)
        case Listing(text):
            return f"<pre>{escape(text)}</pre>"
    return f"<p>{escape(block)}</p>"


_CJK = r"\usepackage{xeCJK}\IfFontExistsTF{Noto Serif CJK SC}{\setCJKmainfont{Noto Serif CJK SC}}{}"
_OTHER_SCRIPTS = r"\IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}\setmonofont{DejaVu Sans Mono}}{}"

_MATHS = {"−": "-", "×": r"\times ", "log₂": r"\log_2", "…": r"\dots ", ",": "{,}", "²": "^2", "CF": r"\mathit{CF}"}
_ENCLOSING = {"√(": r"\sqrt{", "^(": "^{"}
_TEXT = {sign: "\\" + sign for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",  # these two would be read as an argument of the \\ before them
    "*": "{*}",
    "–": "--",
    "…": r"\dots{}",
}
_SIGNS = {
    "≤": r"\le",
    "∈": r"\in",
    "α": r"\alpha",
    "χ": r"\chi",
    "Δ": r"\Delta",
    "−": "-",
    "×": r"\times",
    "₂": "_2",
    "Σ": r"\Sigma",
}
_TEXT |= {sign: f"${maths}$" for sign, maths in _SIGNS.items()}
_NUMBER = r"[\d.,]+(?:e[-+]\d+)?"
_ROWS_ON_A_PAGE = 45


def _latex(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"\\{'sub' * (level - 1)}section{{{_latex_literal(text)}}}"
        case Equation(name, steps):
            return f"\\working{{{_latex_literal(name)}}}{{{_maths(steps)}}}"
        case Tabular(cells):
            columns = "".join("r" if numeric else "l" for numeric in numeric_columns(cells))
            heading, *rows = [" & ".join(map(_latex_literal, row)) + r" \\" for row in cells]
            top = rf"\fitted{{\begin{{tabular}}{{{columns}}}\toprule" + f"\n{heading} \\midrule\n"
            pages = [rows[at : at + _ROWS_ON_A_PAGE] for at in range(0, len(rows), _ROWS_ON_A_PAGE)]
            return "\n".join(top + "\n".join(page) + "\n" + r"\bottomrule\end{tabular}}" for page in pages)
        case Listing(text):
            lines = [r"\mbox{}" + _latex_literal(line).replace(" ", r"\ ") + r"\par" for line in text.split("\n")]
            return "\n".join([r"{\ttfamily\small\parskip=0pt", *lines, "}"])
    return _latex_literal(block)


def _maths(steps: str) -> str:
    steps = re.sub(f"({_NUMBER})/({_NUMBER})", r"\\frac{\1}{\2}", steps)
    pieces = []
    closers = []
    for piece in re.split(r"([√^]?\(|\))", steps):  # the brackets of a root or a power become braces
        if piece.endswith("("):
            closers.append("}" if piece in _ENCLOSING else ")")
        if piece == ")" and closers:
            pieces.append(closers.pop())
        else:
            pieces.append(_ENCLOSING.get(piece, piece))
    return re.sub("|".join(_MATHS), lambda sign: _MATHS[sign[0]], "".join(pieces))


def _latex_literal(text: str) -> str:
    """Escape text for LaTeX. Also keep apart pairs such as -- and <<, which a font would join into another sign."""
    text = re.sub(r"([-<>,'])(?=\1)", "\\1\0", text)  # NUL marks the place, since a backslash would be escaped next
    return text.translate(str.maketrans(_TEXT)).replace("\0", r"\/")
