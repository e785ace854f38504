"""Which spellings in a file mean the same: `Sunny` and `SUNNY` do, as do `?` and `N/A`; `AA` and `Aa` do not."""

import unicodedata
from collections.abc import Collection, Iterable

from .._support.notices import listing
from .columns import Coded
from .messages import report

MISSING_WORDS = {"", "?", "#N/A", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#DIV/0!", "#VALUE!", "#REF!"}
_FULL_WIDTH = {code - ord("!") + ord("！"): code for code in range(ord("!"), ord("~") + 1)}
_INITIALS = ({"y", "n"}, {"m", "f"}, {"t", "f"})  # columns of single letters in which case means nothing


def tidy(cell: str) -> str:
    """Without padding or invisible marks, and with each accent composed."""
    if cell.isascii() and "  " not in cell:
        return cell.strip()
    return " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").replace("\ufeff", "").split())


def tidied(cells: Coded) -> Coded:
    return cells.renamed([tidy(cell) for cell in cells.values])


def narrow(cell: str) -> str:
    """With ASCII for the full-width letters and digits of East Asian keyboards."""
    return cell if cell.isascii() else cell.translate(_FULL_WIDTH)


def _bare(cell: str) -> str:
    """Without a closing full stop, as some files put after each row's last cell."""
    cell = narrow(cell)
    return cell[:-1] if cell.endswith(".") and cell[-2:-1].isalnum() else cell


def folded(cell: str) -> str:
    """What the spellings of one word have in common."""
    return _bare(cell).casefold()


def may_mean_missing(cell: str) -> bool:
    """Also NA, for where it is known not to be a category."""
    return cell in MISSING_WORDS or cell == "NA"


def one_word(spellings: Collection[str], column: Collection[object]) -> bool:
    """Whether spellings that fold alike mean the same, in a column with these folded values."""
    spellings = set(map(_bare, spellings))
    if len(spellings) == 1:
        return True
    word = next(iter(spellings)).casefold()
    if len(set(word)) == 1:  # A and a, or AA and Aa: grades and genotypes
        return set(column) in _INITIALS
    odd = [s for s in spellings if s not in (s.lower(), s.upper(), s.title(), s.capitalize())]
    # Odd capitals in a long word are a name, like McDonald. In a short one, like hId, they may be a code.
    return not odd or (len(odd) == 1 and len(word) > 4)


def _na_is_missing(name: str, spellings: list[str]) -> bool:
    """R writes NA for a missing value. Among two-letter codes it is a code, and among other capitals it may be one."""
    others = [spelling for spelling in spellings if spelling not in ("NA", "TRUE", "FALSE")]
    if not others or not all(map(str.isupper, others)):
        return True
    if all(len(spelling) == 2 for spelling in others):
        return False
    report("input.na", column=name)
    return True


def categories_of(name: str, typed: Coded, keep_case: bool, keep_na: bool) -> Coded:
    """A text column with its missing values marked, and with the commonest spelling standing for the others."""
    spellings = [value for value in typed.values if value not in MISSING_WORDS]
    if "NA" in spellings and not keep_na and _na_is_missing(name, spellings):
        spellings.remove("NA")
    standard = dict(zip(spellings, spellings))
    alike: dict[str, list[str]] = {}
    for spelling in spellings:
        alike.setdefault(folded(spelling), []).append(spelling)
    if len(alike) < len(spellings) and not keep_case:
        rows_with = dict(zip(typed.values, typed.counts().tolist()))
        for group in alike.values():
            if len(group) > 1 and one_word(group, alike):
                commonest = max(sorted(group), key=rows_with.__getitem__)
                standard |= dict.fromkeys(group, commonest)
        if changed := [spelling for spelling in spellings if standard[spelling] != spelling]:
            into = listing(dict.fromkeys(standard[spelling] for spelling in changed), 4)
            report("input.spellings", column=name, names=listing(changed, 4), into=into)
    return typed.renamed([standard.get(value) for value in typed.values])


def column_named(names: list[str], name: object) -> str | None:
    """The column of that name or, failing that, the only one whose name differs from it in case alone."""
    wanted = tidy(str(name))
    if wanted in names:
        return wanted
    alike = [other for other in names if other.casefold() == wanted.casefold()]
    return alike[0] if len(alike) == 1 else None


def name_or_position(names: list[str], wanted: object) -> str | None:
    """As `column_named`; but a number that is nobody's name is a position, counting from 1."""
    by_position = {str(at): name for at, name in enumerate(names, 1)}
    return column_named(names, wanted) or by_position.get(str(wanted))


def columns_for(wanted: Iterable[object], names: list[str]) -> list[str | None]:
    """The column for each wanted name. A column that matches one name exactly is not matched loosely to another."""
    texts = [str(name) for name in wanted]
    exact = set(names)
    spare = list(exact.difference(texts))
    return [name if name in exact else column_named(spare, name) for name in texts]
