"""A document as LaTeX."""

import re
import unicodedata

from .._support.wording import numeric_columns
from .blocks import Block, Equation, Heading, Listing, Table

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=22mm]{geometry}
\usepackage{amsmath,booktabs,graphicx,iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\fi
\setlength{\parindent}{0pt}\setlength{\parskip}{5pt}\setcounter{secnumdepth}{0}\raggedright
% A table, shrunk if it is wider than the page; and one line of working.
\newcommand{\fitted}[1]{\par\sbox0{#1}\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\par\smallskip}
\newcommand{\working}[2]{\par{\hangindent=3em\quad #1 $= #2$\par}}"""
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
    "≤": r"$\le$",
    "∈": r"$\in$",
    "α": r"$\alpha$",
    "Δ": r"$\Delta$",
    "−": "$-$",
    "×": r"$\times$",
    "₂": "$_2$",
    "–": "--",
    "…": r"\dots{}",
}
_NUMBER = r"[\d.,]+(?:e[-+]\d+)?"
_ROWS_ON_A_PAGE = 45


def to_latex(blocks: list[Block]) -> str:
    body = "\n\n".join(map(_block, blocks))
    beyond_latin = {unicodedata.east_asian_width(sign) in "WF" for sign in set(body) if sign > "\xff"}
    fonts = [_CJK] * (True in beyond_latin) + [_OTHER_SCRIPTS] * (False in beyond_latin)
    program = f"% !TeX program = {'xelatex' if fonts else 'pdflatex'}"
    return "\n".join([program, _PREAMBLE, *fonts, r"\begin{document}", "", body, "", r"\end{document}"])


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"\\{'sub' * (level - 1)}section{{{_literal(text)}}}"
        case Equation(name, steps):
            return f"\\working{{{_literal(name)}}}{{{_maths(steps)}}}"
        case Table(cells):
            columns = "".join("r" if numeric else "l" for numeric in numeric_columns(cells))
            heading, *rows = [" & ".join(map(_literal, row)) + r" \\" for row in cells]
            top = rf"\fitted{{\begin{{tabular}}{{{columns}}}\toprule" + f"\n{heading} \\midrule\n"
            pages = [rows[at : at + _ROWS_ON_A_PAGE] for at in range(0, len(rows), _ROWS_ON_A_PAGE)]
            return "\n".join(top + "\n".join(page) + "\n" + r"\bottomrule\end{tabular}}" for page in pages)
        case Listing(text):
            lines = [r"\mbox{}" + _literal(line).replace(" ", r"\ ") + r"\par" for line in text.split("\n")]
            return "\n".join([r"{\ttfamily\small\parskip=0pt", *lines, "}"])
    return _literal(block)


def _maths(steps: str) -> str:
    steps = re.sub(f"({_NUMBER})/({_NUMBER})", r"\\frac{\1}{\2}", steps)
    pieces, closers = [], []
    for piece in re.split(r"([√^]?\(|\))", steps):  # the brackets of a root or a power become braces
        if piece.endswith("("):
            closers.append("}" if piece in _ENCLOSING else ")")
        pieces.append(closers.pop() if piece == ")" and closers else _ENCLOSING.get(piece, piece))
    return re.sub("|".join(_MATHS), lambda sign: _MATHS[sign[0]], "".join(pieces))


def _literal(text: str) -> str:
    """Also parts the pairs, such as -- and <<, that a font would join into another sign."""
    text = re.sub(r"([-<>,'])(?=\1)", "\\1\0", text)
    return text.translate(str.maketrans(_TEXT)).replace("\0", r"\/")
