"""Writing files so that a failure leaves the old ones whole, and nothing else behind."""

import errno
import os
import shutil
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

PathName = str | os.PathLike[str]
_WRITE_PERMISSIONS = 0o222


def write_file(path: PathName, content: str | bytes) -> None:
    """Write a draft beside the file, and then put the draft in its place."""
    data = content.encode() if isinstance(content, str) else content
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device cannot be replaced
        Path(path).write_bytes(data)
        return
    check_writable(path)
    target = Path(path).resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:  # it names the draft, which the user knows nothing of
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_all(folder: PathName, files: Mapping[str, str]) -> list[Path]:
    """Write all the files or none, and over nothing. `files` has the text for each path within the folder."""
    if clash := first_clash(folder, files):
        raise ValueError(f"{clash} already holds something else: remove it, or choose another folder")
    paths = [Path(folder, name) for name in files]
    with ExitStack() as undo:
        for path, text in zip(paths, files.values()):
            for parent in reversed(path.parents):
                if not parent.is_dir():
                    parent.mkdir()
                    undo.callback(parent.rmdir)
            if not path.exists():
                with open(path, "xb") as file:
                    undo.callback(path.unlink)
                    file.write(text.encode())
        undo.pop_all()  # all were written, so nothing is to be undone
    return paths


def first_clash(folder: PathName, files: Mapping[str, str]) -> Path | None:
    """A file that is in the way. One that already holds what would be written is not."""
    for name, text in files.items():
        path = Path(folder, name)
        if path.is_symlink():
            return path
        is_already_written = path.is_file() and path.read_bytes() == text.encode()
        if path.exists() and not is_already_written:
            return path
    return None


def check_writable(path: PathName) -> None:
    """Renaming a draft over a read-only file would succeed, though the user has asked that it be kept."""
    if os.path.isfile(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & _WRITE_PERMISSIONS):
        raise PermissionError(errno.EACCES, "the file is read-only", os.fspath(path))
