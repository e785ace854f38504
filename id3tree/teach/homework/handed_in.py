"""Find each student's answers among what was handed in: a folder or a zip file, perhaps from Moodle or Canvas.

Nothing is unpacked to disk, so the paths in a zip file can do no harm.
"""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial
from io import BytesIO, FileIO
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ..._support.notices import listing, notice
from ..._support.text import printable, shortened
from .answer_sheet import IsTheTable, NotASheet, read_answer_sheet
from .roster import beginnings, folder_name, run_together, spelling

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".zip")
_HANDOUT = re.compile(r"(?:questions|key)(?: ?\(\d+\)|-\d+)?\.txt")  # its lines begin with Q1, Q2 and so on too
_LITTER = (".DS_Store", "._", "__MACOSX", "~$", ".~lock", "seed.txt")  # left by systems, spreadsheets and class sets
_LARGEST_FILE = 10_000_000  # bytes
_MOST_FILES = 20  # that may hold one student's answers
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError)  # the last is for a password or an unknown format
_DOWNLOADS = [
    re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)"),  # Moodle
    re.compile(r"(?P<name>.+?)_(?:LATE_|late_)?(?P<id>\d+)_\d+_(?P<file>.+)"),  # Canvas
]


@dataclass(frozen=True)
class HandedInFile:
    path: PurePosixPath  # within what was handed in
    open: Callable[[], IO[bytes]] | None  # None for a link, which could lead to the key

    def may_hold_answers(self) -> bool:
        """Whatever is named answers, and any table, unless it is hidden. A link counts, so that it is reported."""
        name = self.path.name.lower()
        is_table = name.endswith(_SUFFIXES) and not _HANDOUT.fullmatch(name)
        is_hidden = any(part.startswith(".") for part in self.path.parts)  # such as an editor's earlier copy
        return not is_hidden and ("answer" in name or is_table or self.open is None)

    def read(self) -> bytes:
        if self.open is None:
            raise ValueError("is a link, which is not followed")
        if self.path.suffix.lower() not in _SUFFIXES:
            raise ValueError("is neither a CSV file nor a workbook")
        with self.open() as stream:
            content = stream.read(_LARGEST_FILE + 1)  # the size that a zip file states may be false
        if len(content) > _LARGEST_FILE:
            raise ValueError("is too large to be a sheet of answers")
        return content


@dataclass
class Submission:
    files: list[HandedInFile] = field(default_factory=list)
    accounts: set[str] = field(default_factory=set)  # the site's numbers for those who sent them
    doubts: list[str] = field(default_factory=list)  # about whose they are


def submissions(path: Path, students: list[str], encoding: str | None) -> dict[str, Submission]:
    """What each student handed in, by the name of their folder."""
    if not path.is_dir() and not path.is_file():
        raise ValueError(f"there is no folder {path}, and no zip file of that name")
    try:
        archive = ZipFile(path, metadata_encoding=encoding or "utf-8") if path.is_file() else None
    except _ZIP_ERRORS:
        raise ValueError(f"{path} is neither a folder nor a whole zip file") from None
    except (UnicodeError, LookupError):
        raise ValueError(f"the names in {path} are not {encoding or 'UTF-8'}: unzip it first") from None
    files = _in_zip(archive, "") if archive else list(_in_folder(path, PurePosixPath()))
    return _by_student(files, _Class(students))


def _in_folder(folder: Path, place: PurePosixPath) -> Iterator[HandedInFile]:
    for path in sorted(path for path in folder.iterdir() if not path.name.startswith(_LITTER)):
        if path.is_symlink():
            yield HandedInFile(place / path.name, None)
        elif path.is_dir():
            yield from _in_folder(path, place / path.name)
        elif path.is_file():
            yield HandedInFile(place / path.name, partial(FileIO, path))


def _in_zip(archive: ZipFile, place: str) -> list[HandedInFile]:
    def opened(member: ZipInfo) -> IO[bytes]:
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # no other kind can be unpacked a little at a time
            raise ValueError("is packed in an unusual way: unzip it first")
        return archive.open(member)

    files = []
    for member in archive.infolist():
        parts = [part for part in re.split(r"[/\\]", member.filename) if part not in ("", ".", "..")]
        if parts and not member.is_dir() and not any(part.startswith(_LITTER) for part in parts):
            files.append(HandedInFile(PurePosixPath(place, *parts), partial(opened, member)))
    return files


class _Class:
    """The students of a class, looked up by the names that their files come under."""

    def __init__(self, students: list[str]) -> None:
        self.students = students
        self.by_spelling = {spelling(student): student for student in students}
        self.by_letters: dict[str, list[str]] = {}
        self.by_beginning: dict[str, list[str]] = {}
        for student in students:
            for letters in run_together(student):
                self.by_letters.setdefault(letters, []).append(student)
            for letters in beginnings(student):
                self.by_beginning.setdefault(letters, []).append(student)

    def named(self, name: str) -> list[str]:
        """Those who have this name, if need be in another order, or without its accents and spaces."""
        if student := self.by_spelling.get(spelling(folder_name(name))):
            return [student]
        return sorted({student for letters in run_together(name) for student in self.by_letters.get(letters, [])})

    def namesakes(self, name: str) -> list[str]:
        """Those whom the roster tells apart by adding to this name, which a site may not do."""
        return sorted({student for letters in run_together(name) for student in self.by_beginning.get(letters, [])})

    def sender(self, file: HandedInFile) -> tuple[str, str, HandedInFile]:
        """The name that a file came under, any account number, and the file under the name that the student gave it."""
        top, *below = file.path.parts
        name = top if below or self.named(top) else file.path.stem
        if self.named(name):
            moved_in = [found for found in map(_download, below) if found]  # by the teacher, to settle a doubt
            own = [one["id"] for one in moved_in if name in self.named(one["name"]) + self.namesakes(one["name"])]
            return name, own[0] if own else "", file
        if found := _download(top):
            own_path = below or [found["file"] or top]
            return found["name"], found["id"], replace(file, path=PurePosixPath(*own_path))
        return name, "", file


def _download(name: str) -> re.Match[str] | None:
    return next((found for form in _DOWNLOADS if (found := form.fullmatch(name))), None)


def _by_student(files: list[HandedInFile], known: _Class) -> dict[str, Submission]:
    # Zipping a folder puts everything inside that one folder.
    while len({file.path.parts[0] for file in files}) == 1 and min(len(file.path.parts) for file in files) > 1:
        name, account, _ = known.sender(files[0])
        if account or known.named(name) or files[0].path.parts[1] == "answers.csv":
            break
        files = [replace(file, path=PurePosixPath(*file.path.parts[1:])) for file in files]

    senders = [known.sender(file) for file in files]
    placed = {(student, account) for name, account, _ in senders if account for student in known.named(name)}
    found = {student: Submission() for student in known.students}
    # For each folder or file that is not exactly one student's: the name in it, and those whom that fits.
    strangers: dict[str, tuple[str, list[str]]] = {}
    for file, (name, account, renamed) in zip(files, senders):
        top = file.path.parts[0]
        owners = known.named(name)
        if owners and account and not known.named(top):  # the site named it, and not the roster
            elsewhere = {student for student, number in placed if number != account}
            owners += [student for student in known.namesakes(name) if student not in elsewhere]
        if account and not owners:  # the account is under another name, but the file may be named after a student
            own_name, _, _ = known.sender(renamed)
            owners = known.named(own_name)
            if len(owners) == 1:
                doubt = f"{str(file.path)!r} was matched only by the name that its sender gave it"
                found[owners[0]].doubts.append(doubt)
        if len(owners) == 1:
            found[owners[0]].files.append(renamed)
            if account:
                found[owners[0]].accounts.add(account)
        else:
            strangers[top] = (name, owners or known.namesakes(name))
    for submission in found.values():
        if len(submission.accounts) > 1:
            submission.doubts.append(f"the accounts {listing(sorted(submission.accounts))} both have this name")
    for top, (name, owners) in strangers.items():
        close = get_close_matches(min(run_together(name), default=""), known.by_letters, cutoff=0.7)
        nearly = {student for letters in close for student in known.by_letters[letters] if not found[student].files}
        for student in owners or nearly:
            found[student].doubts.append(f"{top!r} may be theirs: if so, put it in a folder named {student!r}")
    if strangers:
        notice(f"not marked, since the name is not that of exactly one student: {listing(strangers, len(strangers))}")
    return found


@dataclass
class Reading:
    """What became of each of one student's files, by its name."""

    filled: dict[str, dict[int, str]] = field(default_factory=dict)  # the answers that are not blank, by question
    blank: list[str] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)  # and why, though it may hold answers
    not_sheets: dict[str, str] = field(default_factory=dict)  # and why
    others: list[str] = field(default_factory=list)  # handouts, pictures and the like

    def names(self) -> list[str]:
        return [*self.filled, *self.blank, *self.unread, *self.not_sheets, *self.others]

    def fault(self) -> str:
        """Why there is nothing that can be marked, if a file is to blame."""
        sheets = list(self.filled.values())
        if any(answers != sheets[0] for answers in sheets):
            return f"{listing(self.filled)} hold different answers: keep only one"
        return "" if sheets else next(iter([*self.unread.values(), *self.not_sheets.values()]), "")


def read_files(files: list[HandedInFile], n_questions: int, features: Sequence[str], encoding: str | None) -> Reading:
    """The blank sheet may lie beside a filled copy, or beside notes. The student may have zipped them."""
    reading = Reading()
    seen: set[str] = set()
    n_opened = 0
    waiting = list(files)  # it grows as zip files are opened
    for count, file in enumerate(waiting, 1):
        name = f"{file.path} ({count})" if file.path.name in seen else file.path.name
        seen.add(name)
        if not file.may_hold_answers():
            reading.others.append(name)
            continue
        n_opened += 1
        try:
            if n_opened > _MOST_FILES:
                raise ValueError(f"more than {_MOST_FILES} files were handed in")
            if file.path.suffix.lower() == ".zip":
                waiting += _in_zip(ZipFile(BytesIO(file.read())), file.path.name)
            elif answers := read_answer_sheet(file.read(), n_questions, features, encoding):
                reading.filled[name] = answers
            else:
                reading.blank.append(name)
        except IsTheTable:
            reading.others.append(name)
        except (ValueError, OSError, *_ZIP_ERRORS) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error).removeprefix("the input").lstrip(", ")
            faults = reading.not_sheets if isinstance(error, NotASheet) else reading.unread
            faults[name] = shortened(printable(f"{name}: {cause}"), 300)
    return reading
