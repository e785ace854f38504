"""The command line. Results go to standard output; notices and errors go to standard error, a line each."""

import io
import os
import sys
import warnings
from collections.abc import Sequence

from .._support.messages import DataNotice
from .._support.wording import printable
from .arguments import parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = parser().parse_args(argv)
    said: set[str] = set()

    def show(message: object, *_: object, **__: object) -> None:
        if (line := printable(message)) not in said:
            said.add(line)
            print(f"note: {line}", file=sys.stderr)

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", DataNotice)
            warnings.showwarning = show
            arguments.run(arguments)
            sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        return _fail("there is not enough memory for this table")
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error)
    except (ValueError, RuntimeError) as error:
        return _fail(error)
    return 0


def _fail(cause: object) -> int:
    print(f"id3tree: error: {printable(cause)}", file=sys.stderr)
    return 1
