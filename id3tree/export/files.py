"""Writing a file so that a failure leaves the old one whole, and nothing else behind."""

import errno
import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

_WRITE_PERMISSIONS = 0o222


def write_file(path: str | PathLike[str], content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device cannot be replaced
        Path(path).write_bytes(data)
        return
    check_writable(path)
    target = Path(path).resolve()
    try:
        with _draft_beside(target) as draft:
            with open(draft, "xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def check_writable(path: str | PathLike[str]) -> None:
    """Renaming a draft over a read-only file would succeed, though the user has asked that it be kept."""
    if os.path.isfile(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & _WRITE_PERMISSIONS):
        raise PermissionError(errno.EACCES, "the file is read-only", os.fspath(path))


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """A name for a file that is removed afterwards, even if the process is told to end meanwhile."""
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")

    def remove() -> None:
        if draft.exists():
            draft.unlink()

    def end(number: int, _: object) -> None:
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    # These end a process with no `finally`. Only the main thread may handle them, and a program's own handlers stay.
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    handled = [number for number in endings if is_main and signal.getsignal(number) is signal.SIG_DFL]
    for number in handled:
        signal.signal(number, end)
    try:
        yield draft
    finally:
        remove()
        for number in handled:
            signal.signal(number, signal.SIG_DFL)
