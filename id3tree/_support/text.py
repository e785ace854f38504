"""Users' own text, made safe to show and fitted to a width."""

import re
import unicodedata

from .language import say

# Control characters, line separators, direction overrides, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# What a line may not break within: a word, or one Chinese character, with the punctuation and spaces that cling to it.
_CHINESE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60"
_OPENING = "（“《「"
_CLOSING = "，。、；：？！）”》」…,.:;)"
_WORD = f"[{_OPENING}]*(?:[{_CHINESE}]|[^ {_CHINESE}]+)[{_CLOSING}]* *"


def printable(value: object) -> str:
    """A name or value on one line, with anything that a terminal or viewer would act on spelled out."""
    if value is None:
        return say("condition.gap")
    text = str(value)
    if text.isprintable():
        return text if text.strip() else f'"{text}"'
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def shortened(text: str, most: int) -> str:
    """At most so many columns. Cut in the middle, since long names often differ only at their ends."""
    if width(text) <= most:
        return text
    return f"{_start(text, most * 2 // 3)}…{_start(text[::-1], most // 3 - 1)[::-1]}"


def wrapped(text: str, most: int) -> list[str]:
    """Lines of at most so many columns. They break at spaces and, as Chinese has none, between wide characters."""
    lines = [""]
    for word in re.findall(_WORD, text):
        if lines[-1] and width(lines[-1] + word.rstrip(" ")) > most:
            lines.append("")
        while width(word.rstrip(" ")) > most and len(word) > 1:
            start = _start(word, most) or word[0]
            lines[-1:] = [start, ""]
            word = word[len(start) :]
        lines[-1] += word
    return [line.rstrip(" ") for line in lines if line] or [text]


def _start(text: str, most: int) -> str:
    """As much as fits in so many columns."""
    for at, character in enumerate(text):
        if (most := most - width(character)) < 0:
            return text[:at]
    return text


def width(text: str) -> int:
    """The columns that text takes in a terminal: two for a Chinese character, none for an accent."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def sentence(notice: str) -> str:
    """A notice starts in lower case and has no full stop. This makes a sentence of it."""
    return say("test_rows.sentence", text=printable(notice[0].upper() + notice[1:]))
