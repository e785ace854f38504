"""What a student meant by the text of one answer: a number, or some of the options."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from ..._support.language import say
from ...inputs.numerals import to_number
from ...inputs.spelling import tidy

_QUOTES = "\"'`´“”‘’「」«»*"
_NUMBER = re.compile(
    r"(?:(?P<whole>\d+)[ +]+(?=\d+ ?/))?"  # of a mixed number, such as 6 1/4
    r"(?P<top>[-+]? ?[\d.]+(?:e[-+]?\d+)?)(?:(?: ?/ ?|(?: rows?)? (?:out )?of (?:the )?)(?P<bottom>[\d.]+))?"
    r" ?(?P<percent>%)? ?\(?(?:[^\W\d]|[° ])*\)?"  # then any unit
)
# What a spreadsheet makes of 5/14: 14-May, May-14, 14. Mai, 5月14日, 2027-05-14, 5/14/2027, or the day's serial number.
_DATE = re.compile(
    r"\d+[-/.]\d+[-/.]\d+.*|\d\d?(?:-|/|\. ?)[^\W\d]{3,}\.?(?:-\d+)?|[^\W\d]{3,}\.?[-/]\d+|.*\d月.*|[345]\d{4}"
)
_ROLES = ("yes", "no", "keep", "cut")


def _stages(cell: str) -> list[str]:
    """The text between signs such as = and <, in one case and width, with no quotes, closing stop or closing remark."""
    cell = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", cell)  # or 6¼ would become 61/4
    text = unicodedata.normalize("NFKC", tidy(cell)).casefold().translate(str.maketrans("−–⁄÷。", "--//."))
    text = re.sub(r"(?<=[\w%]) ?\([^()]*\)\.?$", "", text)
    return [part.lstrip(" " + _QUOTES).rstrip(" .,;!" + _QUOTES) for part in re.split("[=≈~≤≥<>]", text)]


def plain(cell: str) -> str:
    """Without any working before the last equals sign."""
    return _stages(cell)[-1]


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(plain(cell)))


@lru_cache  # one sheet is read against many tables
def number_in(cell: str, is_count: bool = False) -> float | None:
    """No answer reaches a thousand, so a comma can only be a decimal mark. As a count, "2 of 5" is 2."""
    if is_date(cell):
        return None
    found = _NUMBER.fullmatch(plain(cell).replace(",", "."))
    if not found:
        return None
    top = to_number(found["top"].replace(" ", ""), ".")
    bottom = to_number(found["bottom"] or "1", ".")
    if top is None or not bottom:
        return None
    if is_count and top <= bottom and not found["whole"]:
        bottom = 1
    value = float(found["whole"] or 0) + top / bottom
    return value / 100 if found["percent"] else value


def options_in(cell: str, options: Sequence[str]) -> set[str]:
    """The options that it names: one, or several that are said to tie. Empty if any word is not an option."""
    known = {plain(option): option for option in options}
    for role in _ROLES:
        word = say(f"answer_word.{role}")
        if word in options:
            known |= dict.fromkeys(say(f"also_typed.{role}").split("; "), word)
    parting = "|".join(["[,;/&、]", *say("also_typed.or").split("; ")])
    stages = _stages(cell)
    for text in (stages[-1], stages[0]):  # "Pass = yes" ends with its option, and "Age <= 36" begins with it
        words = [plain(word) for word in re.split(parting, text)]
        if known.keys() >= set(words):
            return {known[word] for word in words}
    return set()
