"""HTML from Python. Any plain string is escaped, so a user's text stays text."""

from collections.abc import Iterable
from html import escape


class Markup(str):
    """HTML that is ready to be written as it is."""


Content = str | Iterable["Content"] | None


def tag(name: str, /, *children: Content, **attributes: object) -> Markup:
    """An element. Write an attribute such as `class` or `aria-label` as `class_` or `aria_label`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>" if name == "input" else f"<{name}{written}>{markup(children)}</{name}>")


def markup(content: Content) -> Markup:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return Markup(escape(content, quote=False))
    return Markup("".join(map(markup, content or ())))


def table(headings: list[str], rows: Iterable[list[Content]], label: str) -> Markup:
    """The first cell of each row is its heading. A table that is too wide scrolls, and so can be focused."""
    head = tag("tr", [tag("th", text, scope="col") if text else tag("td") for text in headings])
    body = [tag("tr", tag("th", name, scope="row"), [tag("td", cell) for cell in cells]) for name, *cells in rows]
    whole = tag("table", tag("thead", head), tag("tbody", body))
    return tag("div", whole, class_="scroll", tabindex=0, role="group", aria_label=label)
