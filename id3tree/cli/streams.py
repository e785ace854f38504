"""Standard streams that either deliver everything or raise an error."""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import Any

from .._support.wording import printable


class _Closed(io.RawIOBase):
    """Stands for a stream that was closed before the command began, so that only using it is an error."""

    def __init__(self, name: str) -> None:
        self.name = name

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, _: Any) -> int:
        raise OSError(errno.EBADF, "it is closed", self.name)

    write = readinto


def prepare_streams() -> None:
    if sys.stdin is None:
        sys.stdin = io.TextIOWrapper(_Closed("standard input"))
    if sys.stderr is None:  # `print` would send notices to standard output, among the results
        sys.stderr = io.StringIO()
    if sys.stdout is None:
        sys.stdout = io.TextIOWrapper(_Closed("standard output"))
    elif isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
        # Unbuffered, as under PYTHONUNBUFFERED, Python drops the rest of a write that the system takes only part of.
        sys.stdout = open(sys.stdout.fileno(), "w", buffering=1, closefd=False)  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def tell(line: str) -> None:
    """A line for the user that is no part of the results. It may hold any text, such as a file's name."""
    print(printable(line), file=sys.stderr)


def drop_unwritten_output() -> None:
    """After an error. Otherwise Python would try to write it again as it exits, and report that in its own way."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
