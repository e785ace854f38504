"""Find a file's columns by name, as people type names."""

from collections.abc import Iterable

from .spelling import tidy

Name = str | int


def column_named(names: list[str], name: object) -> str | None:
    """The column of that name or, failing that, the only one whose name differs from it in case alone."""
    if (wanted := tidy(str(name))) in names:
        return wanted
    alike = [other for other in names if other.casefold() == wanted.casefold()]
    return alike[0] if len(alike) == 1 else None


def name_or_position(names: list[str], wanted: object) -> str | None:
    """As `column_named`; but a number that is nobody's name is a position, counting from 1."""
    by_position = {str(at): name for at, name in enumerate(names, 1)}
    return column_named(names, wanted) or by_position.get(str(wanted))


def columns_for(wanted: Iterable[object], names: list[str]) -> list[str | None]:
    """The column for each wanted name. One that has a wanted name exactly stands for no other."""
    texts, exact = [str(name) for name in wanted], set(names)
    spare = list(exact.difference(texts))
    return [name if name in exact else column_named(spare, name) for name in texts]
