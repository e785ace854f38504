"""Students' names, and the folders that are named after them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..._support.notices import listing, notice
from ...inputs.files import File, read_sheet
from ...inputs.files.sheet import Hints
from ...inputs.spelling import tidy

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|^\.')  # on Windows, or anywhere
_DEVICE = re.compile(r"^(con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))", re.IGNORECASE)  # Windows reserves these
_LONGEST = 60  # characters, which fit any file system's limit in any script
_HEADING = re.compile(
    r"(?:student|full|first|last|given|family|sur|user)?[ _]?(?:names?|id|number)|students?|e-?mail"
    r"|(?:学生)?姓名|学生|学号"
)
_WORD = re.compile(r"\d+|(?:[^\W\d_]|[\u0300-\u036f])+")  # a number, or letters with their accents
_LONGEST_TITLE = 5  # lines above a heading
# A spreadsheet drops the zeros of 007, rounds a number of twelve digits or more, and reads 3-4 as a date.
_CONVERTED = re.compile(r"(?![1-9]\d{0,10}$)[-+(.]?\d[\d.,:/% ()e+-]*|true|false", re.IGNORECASE)


def read_names(file: File, encoding: str | None = None) -> list[str]:
    """One name on each line or row, below any heading. A comma is part of the name, as in "Lee, Ann"."""
    sheet = read_sheet(file, encoding, "\t", hints=Hints(header=False))
    stripped = [cell.strip(" ,;") for cell in sheet.cells(0)]
    names = [name for name in stripped if name and not name.startswith(("# ", "```"))]  # Markdown's marks are no names
    parts = [re.split(" ?[,;] ?", spelling(name)) for name in names[: _LONGEST_TITLE + 1]]
    heading = next((at for at, cells in enumerate(parts) if any(map(_HEADING.fullmatch, cells))), None)
    has_quoted_cells = any(re.search('[,;]"', name) for name in names)
    if len(sheet.names) > 1 or has_quoted_cells or (heading is not None and len(parts[heading]) > 1):
        raise ValueError(f"{sheet.origin} has several columns: keep only the one with the names")
    if heading is None:
        return names
    notice(f"{sheet.origin}: took {listing(names[: heading + 1])} for a heading")
    return names[heading + 1 :]


def kept_as_text(names: Sequence[str]) -> list[str]:
    """With an apostrophe before each name that a spreadsheet would change. Our own numbering loses nothing there."""
    if list(map(spelling, names)) == [str(number + 1) for number in range(len(names))]:
        return list(names)
    return [f"'{name}" if _CONVERTED.fullmatch(name) else name for name in names]


def folder_name(name: str) -> str:
    return _DEVICE.sub(r"\1_", _UNSAFE.sub("_", name)[:_LONGEST].rstrip(". "))


def spelling(name: str) -> str:
    """What is left of a name once it has been through other systems: no case, composed accents, and 01 as 1."""
    name = unicodedata.normalize("NFKC", tidy(name)).casefold()
    return name.lstrip("0") if name.isdecimal() else name


def run_together(name: str) -> set[str]:
    """The name with no spaces, accents or punctuation, starting from each word: Ann Lee gives annlee and leeann."""
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    words = re.findall(r"[^\W_]+", bare.casefold())
    if not any(word.isalpha() for word in words):
        return set()
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def beginnings(name: str) -> set[str]:
    """The name without its last word or number, or its last few, run together: Wei Zhang 2 gives zhangwei."""
    ends = [word.end() for word in _WORD.finditer(name)]
    return {letters for end in ends[:-1] for letters in run_together(name[:end])}


def check_no_other_spelling(keys: Path, folders: Iterable[str]) -> None:
    """Writing 01 beside 001, or Ann beside ann, would give one student two sheets."""
    by_spelling = {spelling(folder): folder for folder in folders}
    for path in sorted(keys.glob("*")):
        folder = by_spelling.get(spelling(path.name), path.name)
        if folder != path.name:
            raise ValueError(f"{path} is already there, and {folder} would be the same student: choose another folder")


def folders_for(names: Iterable[str]) -> dict[str, str]:
    """The name for each folder, in the order given."""
    if isinstance(names, str):
        raise TypeError("names must be a list of names, not one string")
    folders: dict[str, str] = {}
    taken: dict[str, str] = {}
    for given in names:
        name = tidy(str(given))
        if not name:
            raise ValueError(f"name number {len(folders) + 1} is blank")
        folder = folder_name(name)
        if other := taken.get(spelling(folder)):
            clash = f"{name!r} is listed twice" if other == name else f"{other!r} and {name!r} would share a folder"
            raise ValueError(f"{clash}: add something that tells the students apart")
        folders[folder] = taken[spelling(folder)] = name
    return folders
