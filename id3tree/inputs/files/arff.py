"""Weka's ARFF files, which declare each column's name and type."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from .. import refusal
from ..frame import checked_names
from .sheet import Declared, Line, Sheet, gather, lines_of, place_of

_MISSING = "?"
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = rf"""{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+"""
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = ("numeric", "real", "integer")
_ISO_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"
# Java's letters for the parts of a date, and `strptime`'s.
_DATE_PARTS = {"yy": "%y", "y": "%Y", "MMM": "%b", "MMMM": "%B", "M": "%m", "d": "%d", "EEEE": "%A", "E": "%a"}
_DATE_PARTS |= {"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "Z": "%z", "X": "%z"}


@dataclass
class _Attribute:
    name: str
    declared: Declared
    values: tuple[str, ...] = ()  # of a nominal attribute
    date_format: str = ""


def is_arff(text: str) -> bool:
    return re.match(r"(?i)(?:\s++|%.*+)*+@(?:relation|attribute)\s", text) is not None


def read_arff(text: str, origin: str) -> Sheet:
    lines = ((number, line.strip()) for number, line in enumerate(lines_of(text), 1))
    lines = ((number, line) for number, line in lines if line and line[0] != "%")
    attributes = []
    for number, line in lines:
        keyword, *words = _tokens(line) or [line]
        if keyword.lower() == "@data":
            break
        if keyword.lower() != "@relation":
            attributes.append(_attribute(keyword, words, place_of(origin, number)))
    names = [attribute.name for attribute in attributes]
    checked_names(names)
    columns, numbers = gather(_rows(lines, attributes, origin), len(names))
    if not numbers:
        raise refusal("input.no_data", origin=origin)
    sheet = Sheet(origin, names, True, ",", columns, numbers, {each.name: each.declared for each in attributes})
    for at, attribute in enumerate(attributes):
        if attribute.values:
            _check_values(sheet, at, attribute)
        elif attribute.date_format:
            columns[at] = "\0".join(_iso_dates(sheet, at, attribute.date_format))
    return sheet


def _tokens(line: str) -> list[str]:
    """Words, quoted text and braces, up to any comment."""
    return [token for token in re.findall(_TOKEN, line) if token[0] != "%"]


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _attribute(keyword: str, words: list[str], place: str) -> _Attribute:
    if keyword.lower() != "@attribute" or len(words) < 2:
        raise refusal("input.attribute", place=place)
    name, kind, *rest = map(_unquoted, words)
    if kind == "{" and rest[-1:] == ["}"]:
        return _Attribute(name, Declared.CATEGORIES, values=tuple(rest[:-1]))
    if kind.lower() in _NUMERIC:
        return _Attribute(name, Declared.NUMBERS)
    if kind.lower() == "string":
        return _Attribute(name, Declared.CATEGORIES)
    if kind.lower() == "date":
        return _Attribute(name, Declared.DATES, date_format=" ".join(rest) or _ISO_FORMAT)
    raise refusal("input.attribute_type", place=place, column=name, kind=kind)


def _rows(lines: Iterator[tuple[int, str]], attributes: list[_Attribute], origin: str) -> Iterator[Line]:
    is_plain = re.compile(r"""[^\s'"{%]*""").fullmatch
    for number, line in lines:
        cells = line.split(",")
        if len(cells) != len(attributes) or not is_plain(line):
            tokens = _tokens(line)
            if "{" in tokens[1:]:
                raise refusal("input.row_weight", place=place_of(origin, number))
            cells = _sparse_row(tokens, attributes) if tokens[:1] == ["{"] else [*map(_unquoted, tokens)]
        if len(cells) != len(attributes):
            raise refusal("input.misfit_row", place=place_of(origin, number), n=len(attributes))
        yield number, cells


def _sparse_row(tokens: list[str], attributes: list[_Attribute]) -> list[str]:
    """From {position value, ...}, where what is left out is 0 or the first value. Empty if the row is malformed."""
    cells = [attribute.values[0] if attribute.values else "0" for attribute in attributes]
    if tokens[-1] != "}" or len(tokens) % 2:
        return []
    for position, value in zip(tokens[1:-1:2], tokens[2:-1:2]):
        if not position.isdecimal() or int(position) >= len(cells):
            return []
        cells[int(position)] = _unquoted(value)
    return cells


def _check_values(sheet: Sheet, at: int, attribute: _Attribute) -> None:
    cells = sheet.cells(at)
    if undeclared := set(cells) - {*attribute.values, _MISSING, ""}:
        row = next(row for row, cell in enumerate(cells) if cell in undeclared)
        raise refusal("input.undeclared", place=sheet.place(row), cell=cells[row], column=attribute.name)


def _iso_dates(sheet: Sheet, at: int, declared: str) -> list[str]:
    def part(found: re.Match[str]) -> str:
        return found[1] or _DATE_PARTS.get(found[0]) or _DATE_PARTS.get(found[0][0], found[0])

    format, cells = re.sub(r"'([^']+)'|([A-Za-z])\2*", part, declared.replace("%", "%%")), sheet.cells(at)
    written = {_MISSING: _MISSING, "": ""}
    for row, cell in enumerate(cells):
        if cell not in written:
            try:
                moment = datetime.fromisoformat(cell) if declared == _ISO_FORMAT else datetime.strptime(cell, format)
            except (ValueError, re.error):
                raise refusal("input.date_form", place=sheet.place(row), cell=cell, form=declared) from None
            written[cell] = str(moment).removesuffix(" 00:00:00")
    return [written[cell] for cell in cells]
