"""Formats that declare each column's name and type: Weka's ARFF, and C4.5's pair of .names and .data files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from ..frame import checked_names
from ..limits import check_size
from ..messages import refusal
from ..times import seconds_to_day
from ..timetext import is_century_in_doubt
from .sheet import Declared, Line, Sheet, gather, lines_of, place_of

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = rf"""{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+"""
_ESCAPE = r"\\(?:[abfnrtv]|[0-3]?[0-7]{1,2}|(.))"  # as in Python, or else a character that stands for itself
_TYPES: dict[str, Declared] = {"numeric": "numbers", "real": "numbers", "integer": "numbers", "string": "categories"}
_C50_ONLY = r"(case weight|attributes (in|ex)cluded)\s*:.*|[^:]*:(=.*|\s*(date|time|timestamp))"
_ISO_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"
# Java's letters for the parts of a date, and `strptime`'s. A part with no entry is looked up by its first letter.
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
    check_size(len(re.findall(r"(?m)^[ \t]*\{", text)), len(attributes))  # before sparse rows are filled out
    return _sheet(attributes, _rows(lines, attributes, origin), origin)


def read_c45(names: str, names_origin: str, data: str, origin: str) -> Sheet:
    """The first entry of `names` lists the classes, which end each row of `data`. C5.0 may name an attribute there."""
    lines = "\n".join(line for _, line in _c45_lines(names))
    first, *entries = lines.replace(",\n", ",").split("\n")  # a list of values may run on
    types = {}
    for entry in entries or [first]:
        if re.fullmatch(_C50_ONLY, entry):
            raise refusal("input.c45_unsupported", origin=names_origin, cell=entry)
        if not (found := re.fullmatch(r"((?:\\.|[^:,\\])+):\s*(?:\[ordered\])?(.+)", entry)):
            raise refusal("input.c45_entry", origin=names_origin, cell=entry)
        types[_c45_cells(found[1])[0]] = _c45_cells(found[2])
    target = first if first in types else "class"
    types.setdefault(target, _c45_cells(first))
    attributes = []
    for name, words in types.items():
        declared: Declared = "numbers" if words == ["continuous"] else "categories"
        attributes.append(_Attribute(name, declared, tuple(words) if len(words) > 1 else ()))
    sheet = _sheet(attributes, ((number, _c45_cells(line)) for number, line in _c45_lines(data)), origin)
    kept = [name for name in types if name != target and types[name] not in (["ignore"], ["label"])] + [target]
    return replace(sheet, names=kept, columns=[*map(sheet.named, kept)])


def _c45_lines(text: str) -> Iterator[tuple[int, str]]:
    """Without comments, which follow a bar, and without closing full stops."""
    for number, line in enumerate(lines_of(text), 1):
        if entry := re.sub(r"(?<!\\)\|.*", "", line).strip().removesuffix("."):
            yield number, entry


def _c45_cells(line: str) -> list[str]:
    cells = (cell.strip() for cell in re.split(r"(?<!\\),", line))
    return ["" if cell == "?" else re.sub(r"\\(.)", r"\1", cell) for cell in cells]


def _sheet(attributes: list[_Attribute], rows: Iterator[Line], origin: str) -> Sheet:
    """From rows in which a missing value is empty, and nothing else is."""
    names = [attribute.name for attribute in attributes]
    checked_names(names)
    columns, numbers = gather((_fitting(row, len(names), origin) for row in rows), len(names))
    if not numbers:
        raise refusal("input.no_data", origin=origin)
    sheet = Sheet(origin, names, True, ",", columns, numbers, [], {each.name: each.declared for each in attributes})
    for at, attribute in enumerate(attributes):
        if attribute.values and (undeclared := set(sheet.cells(at)) - {*attribute.values, ""}):
            row, cell = next((row, cell) for row, cell in enumerate(sheet.cells(at)) if cell in undeclared)
            raise refusal("input.undeclared", place=sheet.place(row), cell=cell, column=attribute.name)
        if attribute.date_format:
            columns[at] = "\0".join(_iso_dates(sheet, at, attribute.date_format))
    return sheet


def _fitting(row: Line, width: int, origin: str) -> Line:
    if len(row[1]) != width:
        raise refusal("input.misfit_row", place=place_of(origin, row[0]), n=width)
    return row


def _tokens(line: str) -> list[str]:
    """Words, quoted text and braces, up to any comment."""
    return [token for token in re.findall(_TOKEN, line) if token[0] != "%"]


def _unquoted(token: str) -> str:
    """A missing value becomes empty. To tell them apart, an empty value keeps its quotes, as Weka prints it."""
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return "" if token == "?" else token
    text = re.sub(_ESCAPE, lambda escape: escape[1] or escape[0].encode().decode("unicode_escape"), token[1:-1])
    return text.replace("\0", "") or "''"


def _attribute(keyword: str, words: list[str], place: str) -> _Attribute:
    if keyword.lower() != "@attribute" or len(words) < 2:
        raise refusal("input.attribute", place=place)
    name, kind, *rest = map(_unquoted, words)
    if kind == "{" and rest[-1:] == ["}"]:
        return _Attribute(name, "categories", values=tuple(rest[:-1]))
    if kind.lower() in _TYPES:
        return _Attribute(name, _TYPES[kind.lower()])
    if kind.lower() == "date":
        return _Attribute(name, "dates", date_format=" ".join(rest) or _ISO_FORMAT)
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
        elif "?" in line:
            cells = [*map(_unquoted, cells)]
        yield number, cells


def _sparse_row(tokens: list[str], attributes: list[_Attribute]) -> list[str]:
    """From {position value, ...}, where what is left out is 0 or the first value. Empty if the row is malformed."""
    cells = [attribute.values[0] if attribute.values else "0" for attribute in attributes]
    if tokens[-1] != "}" or len(tokens) % 2:
        return []
    pairs = tokens[1:-1]  # within the braces
    for position, value in zip(pairs[::2], pairs[1::2]):
        if not position.isdecimal() or int(position) >= len(cells):
            return []
        cells[int(position)] = _unquoted(value)
    return cells


def _iso_dates(sheet: Sheet, at: int, declared: str) -> list[str]:
    """A column's dates in ISO 8601, from the format that the file `declared` in Java's letters."""

    def part(found: re.Match[str]) -> str:
        letters = found[0]  # such as yyyy; more than four mean the same as four
        return found[1] or _DATE_PARTS.get(letters[:4]) or _DATE_PARTS.get(letters[0], letters)

    format = re.sub(r"'([^']+)'|([A-Za-z])\2*", part, declared.replace("%", "%%"))
    cells = sheet.cells(at)
    written = {"": ""}
    for row, cell in enumerate(cells):
        if cell not in written:
            try:
                moment = datetime.fromisoformat(cell) if declared == _ISO_FORMAT else datetime.strptime(cell, format)
            except (ValueError, re.error):
                raise refusal("input.date_form", place=sheet.place(row), cell=cell, form=declared) from None
            if is_century_in_doubt(format, seconds_to_day(moment)):
                raise refusal("input.century", place=sheet.place(row), cell=cell, column=sheet.names[at])
            has_date = re.search("%[yYmbBd]", format)
            written[cell] = str(moment).removesuffix(" 00:00:00") if has_date else str(moment.timetz())
    return [written[cell] for cell in cells]
