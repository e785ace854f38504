"""What every page is made from: the shared scripts and styles, their words, and blocks as JSON."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..._support.language import catalogue, spoken
from ..document import Block

Json = dict[str, Any]

FOLDER = Path(__file__).parent
SHARED_SCRIPTS = ("dom.js", "blocks.js", "layout.js", "tree.js", "viewport.js", "curve.js", "working.js", "form.js")
SHARED_STYLES = ("page.css", "tree.css", "working.css")


def words(*sections: str) -> dict[str, str]:
    """The sentences that the scripts themselves put on the page, with their blanks still open."""
    known = catalogue(spoken())
    return {f"{section}.{name}": text for section in ("page", *sections) for name, text in known[section].items()}


def plain_blocks(blocks: Iterable[Block]) -> list[Any]:
    return [block if isinstance(block, str) else block._asdict() for block in blocks if block]
