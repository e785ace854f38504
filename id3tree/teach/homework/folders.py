"""Write many files together: all of them or none, and over nothing."""

from collections.abc import Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path

Folder = str | PathLike[str]


def first_clash(folder: Folder, files: Mapping[str, str]) -> Path | None:
    """A file that is in the way. One that already holds what would be written is not."""
    for name, text in files.items():
        path = Path(folder, name)
        if path.is_symlink() or (path.exists() and not (path.is_file() and path.read_bytes() == text.encode())):
            return path
    return None


def write_all(folder: Folder, files: Mapping[str, str]) -> list[Path]:
    """`files` has the text for each path within the folder."""
    if clash := first_clash(folder, files):
        raise ValueError(f"{clash} already holds something else: remove it, or choose another folder")
    paths = [Path(folder, name) for name in files]
    made: list[Path] = []
    try:
        for path, text in zip(paths, files.values()):
            for parent in reversed(path.parents):
                if not parent.is_dir():
                    parent.mkdir()
                    made.append(parent)
            if not path.exists():
                with open(path, "xb") as file:
                    made.append(path)
                    file.write(text.encode())
    except BaseException:  # an interruption too
        for path in reversed(made):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()
        raise
    return paths
