"""CSV that is safe to open in a spreadsheet, and that reads back as it was written."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from ..inputs.formulas import guarded
from .files import PathName, write_file


def write_csv(path: PathName, text: str) -> None:
    write_file(path, text if text.isascii() else "\ufeff" + text)  # the mark tells Excel that it is UTF-8


def csv_text(names: Sequence[str], columns: Iterable[Sequence[str]], sep: str = ",") -> str:
    header = guarded(names)
    cells = [guarded(column) for column in columns]
    # Some Python versions leave a carriage return unquoted, and readers take it for the end of the row.
    has_return = any("\r" in "".join(texts) for texts in (header, *cells))
    hides_separator = re.search(r"[\t;|]", "".join(header))  # a reader could take one of these for it
    quotes_all = has_return or hides_separator
    out = io.StringIO()
    writer = csv.writer(
        out, delimiter=sep, lineterminator="\n", quoting=csv.QUOTE_ALL if quotes_all else csv.QUOTE_MINIMAL
    )
    writer.writerow(header)
    writer.writerows(zip(*cells))
    return out.getvalue()
