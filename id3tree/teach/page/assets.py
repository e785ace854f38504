"""What the lesson and the workbench add to the viewer: the scripts that show the working, and its blocks as JSON."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...page.assets import VIEWER
from ..document import Block

FOLDER = Path(__file__).parent
WITH_WORKING = [*VIEWER, *(FOLDER / name for name in ("working.css", "curve.js", "working.js"))]


def plain_blocks(blocks: Iterable[Block]) -> list[Any]:
    return [block if isinstance(block, str) else block._asdict() for block in blocks if block]
