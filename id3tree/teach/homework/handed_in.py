"""Find each student's answers among what was handed in."""

from pathlib import Path

from ..._support.messages import listing
from .answer_sheet import read_answer_sheet
from .roster import spelling

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
_HANDOUTS = ("data", "validation", "questions")
_LARGEST_FILE = 10_000_000  # bytes


def submissions(folder: Path) -> dict[str, list[Path]]:
    """The folders, and any loose sheets such as 07.csv, by the `spelling` of their names."""
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        if not _is_litter(path.name) and (path.is_dir() or path.suffix.lower() in _SUFFIXES):
            found.setdefault(spelling(path.name if path.is_dir() else path.stem), []).append(path)
    return found


def answer_files(submission: list[Path]) -> list[Path]:
    """Those named answers, or failing that any table that was not handed out."""
    files = [path for path in submission if not path.is_dir()]
    for folder in filter(Path.is_dir, submission):
        inside = [path for path in sorted(folder.rglob("*")) if not path.is_dir()]
        files += [path for path in inside if not any(map(_is_litter, path.relative_to(folder).parts))]
    tables = [path for path in files if path.suffix.lower() in _SUFFIXES and path.stem.lower() not in _HANDOUTS]
    named = [path for path in files if "answer" in path.name.lower()]
    return named + [path for path in tables if path not in named]


def _is_litter(name: str) -> bool:
    """What systems and spreadsheets leave beside a file."""
    return name.startswith((".", "~$", "__MACOSX"))


def read_answers(files: list[Path], n_questions: int, encoding: str | None) -> dict[int, str]:
    """The answers that are not blank, by question. The blank sheet may lie beside a filled copy, or beside notes."""
    filled: dict[str, dict[int, str]] = {}
    faults = []
    for path in files:
        try:
            if answers := read_answer_sheet(_content(path), n_questions, encoding):
                filled[path.name if path.name not in filled else str(path)] = answers
        except (ValueError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            faults.append(f"{path.name}: {str(cause).removeprefix('the input').lstrip(', ')}")
    if faults and not filled:
        raise ValueError(faults[0])
    answers = next(iter(filled.values()), {})
    if any(other != answers for other in filled.values()):
        raise ValueError(f"{listing(filled)} hold different answers: keep only one")
    return answers


def _content(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():  # a link could lead to the key
        raise ValueError("is a link, not a file")
    if path.suffix.lower() not in _SUFFIXES:
        raise ValueError("is neither a CSV file nor a workbook")
    if path.stat().st_size > _LARGEST_FILE:
        raise ValueError("is too large to be a sheet of answers")
    return path.read_bytes()
