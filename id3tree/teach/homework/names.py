"""Students' names, and the folders that are named after them."""

import re
import unicodedata
from collections.abc import Iterable

from ..._support.messages import notice
from ...inputs.files.layout import Hints
from ...inputs.files.opening import File, read_sheet
from ...inputs.spelling import tidy

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|^\.')  # on Windows, or anywhere
_DEVICE = re.compile(r"^(con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))", re.IGNORECASE)  # Windows reserves these
_LONGEST = 60  # characters, which fit any file system's limit in any script
_HEADINGS = {"name", "names", "full name", "student", "students", "student name", "姓名", "学生", "学号"}


def read_names(file: File, encoding: str | None = None) -> list[str]:
    """One name on each line or row. A comma is part of the name."""
    sheet = read_sheet(file, encoding, "\t", hints=Hints(header=False))
    if len(sheet.names) != 1:
        raise ValueError(f"{sheet.origin} has {len(sheet.names)} columns: keep only the one with the names")
    names = sheet.cells(0)
    if not _HEADINGS.isdisjoint(re.split(" ?[,;] ?", spelling(names[0]))):
        if re.search("[,;]", names[0]):
            raise ValueError(f"{sheet.origin} has several columns: keep only the one with the names")
        notice(f"{sheet.origin}: took {names.pop(0)!r} for a heading")
    return names


def folder_name(name: str) -> str:
    return _DEVICE.sub(r"\1_", _UNSAFE.sub("_", name)[:_LONGEST].rstrip(". "))


def spelling(name: str) -> str:
    """What is left of a name once it has been through other systems: no case, composed accents, and 01 as 1."""
    name = unicodedata.normalize("NFKC", tidy(name)).casefold()
    return name.lstrip("0") if name.isdecimal() else name


def folders_for(names: Iterable[str]) -> dict[str, str]:
    """The name for each folder, in the order given."""
    if isinstance(names, str):
        raise TypeError("names must be a list of names, not one string")
    folders: dict[str, str] = {}
    taken: dict[str, str] = {}
    for given in names:
        if not (name := tidy(str(given))):
            raise ValueError(f"name number {len(folders) + 1} is blank")
        folder = folder_name(name)
        if other := taken.get(spelling(folder)):
            clash = f"{name!r} is listed twice" if other == name else f"{other!r} and {name!r} would share a folder"
            raise ValueError(f"{clash}: add something that tells the students apart")
        folders[folder] = taken[spelling(folder)] = name
    if not folders:
        raise ValueError("there are no names")
    return folders
