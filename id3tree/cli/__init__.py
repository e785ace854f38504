"""The command line. Results go to standard output; notices and errors go to standard error, a line each."""

import sys
import warnings
from collections.abc import Sequence

from .._support.messages import DataNotice
from .._support.wording import printable
from .arguments import parse
from .streams import drop_unwritten_output, prepare_streams


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    arguments = parse(sys.argv[1:] if argv is None else argv)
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
        drop_unwritten_output()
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
    drop_unwritten_output()
    print(f"id3tree: error: {printable(cause)}", file=sys.stderr)
    return 1
