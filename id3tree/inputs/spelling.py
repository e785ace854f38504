"""When two spellings in a CSV file are one category: `Sunny` and `SUNNY` are; `AA` and `Aa` are not."""

import unicodedata
from collections.abc import Collection

import numpy as np

from ..messages import listing, notice
from .columns import Coded

_GAPS = {"", "?", "#N/A", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#DIV/0!", "#VALUE!", "#REF!"}
_INITIALS = ({"y", "n"}, {"m", "f"}, {"t", "f"})


def tidy(cell: str) -> str:
    """Without padding or invisible marks, and with each accent composed."""
    if cell.isascii() and "  " not in cell:
        return cell.strip()
    return " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").replace("\ufeff", "").split())


def is_gap(cell: str) -> bool:
    return cell in _GAPS


def one_word(spellings: Collection[str], column: Collection[str]) -> bool:
    """Whether spellings that differ only in case mean the same, in a column with these lower-case values."""
    word = next(iter(spellings)).casefold()
    if len(set(word)) == 1:  # A and a, or AA and Aa: grades and genotypes
        return any(set(column) == initials for initials in _INITIALS)
    odd = [s for s in spellings if s not in (s.lower(), s.upper(), s.title(), s.capitalize())]
    # One odd spelling of a long word is a name, like McDonald. In a short one, like hId, the case is a code.
    return not odd or (len(odd) == 1 and len(word) > 4)


def spelled_as(cell: str, known: Collection[str]) -> str | None:
    """The one known category that a cell is another spelling of."""
    alike = [value for value in known if tidy(value).casefold() == cell.casefold()]
    if len(alike) != 1:
        return None
    same = tidy(alike[0]) == cell or one_word([cell, tidy(alike[0])], [value.casefold() for value in known])
    return alike[0] if same else None


def categories_of(name: str, typed: Coded, keep_case: bool) -> Coded:
    """A text column with its gaps marked, and with the commonest spelling standing for the others."""
    spellings = [value for value in typed.values if not is_gap(value)]
    # NA is how R writes a gap, but among other two-letter codes it is North America or Namibia.
    if "NA" in spellings and not (len(spellings) > 1 and all(len(s) == 2 and s.isupper() for s in spellings)):
        spellings.remove("NA")
    standard = dict(zip(spellings, spellings))
    alike: dict[str, list[str]] = {}
    for spelling in spellings:
        alike.setdefault(spelling.casefold(), []).append(spelling)
    if len(alike) < len(spellings) and not keep_case:
        times = dict(zip(typed.values, np.bincount(typed.codes, minlength=len(typed.values)).tolist()))
        for group in alike.values():
            if len(group) > 1 and one_word(group, alike):
                standard |= dict.fromkeys(group, max(sorted(group), key=times.__getitem__))
        if changed := [spelling for spelling in spellings if standard[spelling] != spelling]:
            into = listing(dict.fromkeys(standard[spelling] for spelling in changed), 4)
            notice(f"column {name!r}: read {listing(changed, 4)} as {into} (--keep-case keeps them apart)")
    return typed.renamed([standard.get(value) for value in typed.values])
