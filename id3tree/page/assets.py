"""What every page is made from: the viewer's scripts and styles, their words, and the one file that holds them."""

import json
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template
from typing import Any
from zlib import compress, crc32

from .._support.language import catalogue, say, spoken
from ..export.files import PathName, write_file
from .markup import Markup

Json = dict[str, Any]

FOLDER = Path(__file__).parent
VIEWER = [
    FOLDER / name
    for name in ("page.css", "tree.css", "dom.js", "blocks.js", "layout.js", "tree.js", "viewport.js", "form.js")
]
_MOST_PLAIN = 700_000  # bytes of data. More are compressed, so that a large tree's page can still be sent by email


class Page(str):
    """A page's HTML. It needs no other file and no network, and it shows in Jupyter too."""

    def save(self, path: PathName) -> None:
        write_file(path, self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} characters; .save(path) writes it>"

    def _repr_html_(self) -> str:
        """A frame of its own keeps the page apart from the notebook, and from any other page in it."""
        style = "width:100%;height:760px;border:0"
        return f'<iframe title="id3tree" sandbox="allow-scripts" style="{style}" srcdoc="{escape(self)}"></iframe>'


def words(*sections: str) -> dict[str, str]:
    """The sentences that the scripts themselves put on the page, with their blanks still open."""
    known = catalogue(spoken())
    return {f"{section}.{name}": text for section in ("page", *sections) for name, text in known[section].items()}


def in_one_file(title: str, body: Markup, data: Json, files: Iterable[Path], may_compress: bool = False) -> str:
    """The HTML of a page, with its `data` and with the styles and scripts among these `files`.

    Small data stay plain in any case, so that anyone can search the file for what it holds.
    """
    texts = [(file.suffix, file.read_text("utf-8")) for file in files]
    embedded = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    encoded = embedded.encode(errors="replace")
    if may_compress and len(encoded) > _MOST_PLAIN:
        embedded = json.dumps(b64encode(compress(encoded)).decode())  # `explorer.js` undoes this
    return Template((FOLDER / "page.html").read_text("utf-8")).substitute(
        lang=spoken(),
        title=escape(title),
        no_script=escape(say("page.no_script")),
        body=body,
        style="\n".join(text for suffix, text in texts if suffix == ".css"),
        script="\n".join(text for suffix, text in texts if suffix == ".js"),
        data=embedded,
        checksum=crc32(encoded),
    )
