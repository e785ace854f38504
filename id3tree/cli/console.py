"""The standard streams. Results go to standard output; notices and errors go to standard error, a line each."""

import io
import os
import sys

from .._support.text import printable


def tell(line: str) -> None:
    """A line for the user that is no part of the results. It may hold any text, such as a file's name."""
    print(printable(line), file=sys.stderr)


def prepare_streams() -> None:
    # A stream that was closed before the command began is None, so the null device stands in for it. For stdout it
    # is opened read-only on purpose: results that go nowhere must be an error.
    for name, mode in ("stdin", "r"), ("stdout", "r"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
        # Unbuffered, as under PYTHONUNBUFFERED, Python drops the rest of a write that the system takes only part of.
        sys.stdout = open(sys.stdout.fileno(), "w", buffering=1, closefd=False)  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def finish(status: int, cause: object = None) -> int:
    """Flush the results, report the cause of any failure, and return the exit status."""
    try:
        sys.stdout.flush()
    except OSError:  # drop what is left, or Python would try again as it exits, and report that in its own way
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if cause:
        tell(f"id3tree: error: {cause}")
    return status
