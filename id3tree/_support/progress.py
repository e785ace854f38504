"""A status line for long work."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(template: str) -> Iterator[Callable[..., None]]:
    """Yield a function that fills in and shows one status line: on a terminal only, and only after a second."""
    due = time.monotonic() + 1
    shown = False

    def report(*values: object) -> None:
        nonlocal due, shown
        if time.monotonic() > due and sys.stderr and sys.stderr.isatty():
            print(f"\r{template.format(*values)}\033[K", end="", file=sys.stderr, flush=True)
            due = time.monotonic() + 0.2
            shown = True

    try:
        yield report
    finally:
        if shown:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
