"""From DOT source to a picture: by the system's `dot` or, without it, by pygraphviz. Also, joining PDF pages."""

import re
import shutil
import subprocess
import zlib
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from ..files import PathName, write_file

FORMATS = (".svg", ".png", ".pdf", ".dot")
_DOTS_PER_INCH = 144  # of a PNG: sharp on today's screens, and 1920 × 1080 for a slide

_OBJECT = re.compile(rb"(\d+) 0 obj\b(.*?)(?:\bstream\r?\n(.*?)endstream\s*)?endobj", re.DOTALL)
_REFERENCE = re.compile(rb"\b(\d+) 0 R\b")
_PARENT = re.compile(rb"/Parent\s+\d+ 0 R")
_CATALOGUE = 1
_PAGE_LIST = 2  # the numbers of the joined file's own two objects

Objects = dict[int, tuple[bytes, bytes | None]]  # by number: the object, and the data of its stream if it has one


class NoRendererError(RuntimeError):
    """Graphviz is not installed."""


def draw(source: str, form: str) -> bytes:
    if form == "dot":
        return source.encode()
    if form == "png":
        source = source.replace("{", f"{{\n\tdpi={_DOTS_PER_INCH}", 1)
    if dot := shutil.which("dot"):
        done = subprocess.run([dot, f"-T{form}"], input=source.encode(), capture_output=True)
        if done.returncode:
            raise RuntimeError(f"Graphviz could not draw the tree: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout
    try:
        import pygraphviz
    except ImportError:
        raise NoRendererError(
            "drawing needs Graphviz: install id3tree's extra `render` (pip install 'pygraphviz>=2') "
            "or your system's graphviz package. Text and .dot output need neither"
        ) from None
    picture: bytes = pygraphviz.AGraph(string=source).draw(format=form, prog="dot")
    return picture


def render(source: str, path: PathName) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise ValueError(f"cannot draw to {Path(path).name!r}: the name must end in one of {', '.join(FORMATS)}")
    write_file(path, draw(source, suffix[1:]))


def notebook_picture(source: str) -> dict[str, str] | None:
    try:
        return {"image/svg+xml": draw(source, "svg").decode()}
    except NoRendererError:
        return None


def joined_pdf(files: Sequence[bytes]) -> bytes:
    """Join Graphviz's one-page PDF files into one file. The pages stay drawings, so they are sharp at any size.

    A PDF file is a list of numbered objects that refer to each other by number, and an index of where each one starts.
    Each page is copied with all that it refers to, such as its fonts, under new numbers.
    """
    copies: list[bytes] = []
    pages = []
    for file in files:
        pages.append(_PAGE_LIST + 1 + len(copies))
        copies += _page_and_its_parts(_objects(file), pages[-1])
    kids = b" ".join(b"%d 0 R" % page for page in pages)
    catalogue = b"<< /Type /Catalog /Pages %d 0 R >>" % _PAGE_LIST
    objects = [catalogue, b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, len(pages)), *copies]

    parts = [b"%PDF-1.7\n%\xb5\xed\xae\xfb\n"]  # high bytes tell programs that the file is not text
    parts += [b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1)]
    (*starts, end) = accumulate(map(len, parts))
    size = len(objects) + 1
    parts += [b"xref\n0 %d\n0000000000 65535 f \n" % size, *(b"%010d 00000 n \n" % at for at in starts)]
    return b"".join(parts) + b"trailer\n<< /Size %d /Root %d 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, _CATALOGUE, end)


def _objects(file: bytes) -> Objects:
    objects: Objects = {}
    for found in _OBJECT.finditer(file):
        number, text, data = found.groups()
        objects[int(number)] = text, data
        if re.search(rb"/Type\s*/ObjStm", text):  # small objects packed together, after a list of numbers and offsets
            packed = zlib.decompressobj().decompress(data)
            first = int(re.findall(rb"/First\s+(\d+)", text)[0])
            index = list(map(int, packed[:first].split()))
            for inner, (start, end) in zip(index[::2], pairwise([*index[1::2], len(packed)])):
                objects[inner] = packed[first + start : first + end], None
    return objects


def _page_and_its_parts(objects: Objects, first_number: int) -> list[bytes]:
    (page,) = [number for number, (text, _) in objects.items() if re.search(rb"/Type\s*/Page\b", text)]
    wanted = [page]
    copies = []

    def renumbered(reference: re.Match[bytes]) -> bytes:
        if (number := int(reference[1])) not in wanted:
            wanted.append(number)
        return b"%d 0 R" % (first_number + wanted.index(number))

    for number in wanted:
        text, data = objects[number]
        text = (b"/Parent %d 0 R" % _PAGE_LIST).join(_REFERENCE.sub(renumbered, part) for part in _PARENT.split(text))
        copies.append(text.strip() if data is None else b"%s\nstream\n%sendstream" % (text.strip(), data))
    return copies
