"""Numbers as people read them."""

import math

import numpy as np

from .language import catalogue, say, spoken


def threshold_text(threshold: float, gap: float) -> str:
    """Four digits, or more if rounding would move it over a twentieth of the way to a training value."""
    for digits in range(4, 17):
        if abs((rounded := float(f"{threshold:.{digits}g}")) - threshold) <= min(gap, 1e308) / 40:
            return number_text(rounded)
    return number_text(threshold)


def number_text(number: float) -> str:
    """Exactly, and without a needless .0."""
    return repr(float(number) + 0.0).removesuffix(".0")


def amount(weight: float) -> str:
    """A count of rows or a weight: whole if it is, else to about three digits."""
    if weight >= 1e12 or 0 < weight < 0.01:
        return f"{weight:.3g}"
    if weight >= 100 or math.isclose(weight, round(weight), abs_tol=1e-9):
        return f"{weight:,.0f}"
    return f"{weight:.{1 if weight >= 10 else 2}f}".rstrip("0").rstrip(".")


def counted(number: float, noun: str, plural: str = "") -> str:
    """In the language being spoken, if the catalogue's [counted] section has the noun. Messages may count others."""
    text = amount(number)
    if noun in catalogue(spoken())["counted"]:
        return say(f"counted.{noun}", n=text)
    return f"{text} {noun if text == '1' else plural or noun + 's'}"


def percent(share: float) -> str:
    """Two digits or so, however rare the class. Only none is 0%, and only all is 100%."""
    if 0.995 <= share < 1 - 1e-9:
        return f"{min(share, 0.999):.1%}"
    if share >= 0.0995 or share < 1e-12:
        return f"{share:.0%}"
    return np.format_float_positional(100 * share, precision=2, fractional=False, trim="0") + "%"
