"""Join Graphviz's one-page PDF files into one file."""

import re
import zlib
from collections.abc import Sequence
from itertools import accumulate, pairwise

_OBJECT = re.compile(rb"(\d+) 0 obj\b(.*?)(?:\bstream\r?\n(.*?)endstream\s*)?endobj", re.DOTALL)
_REFERENCE = re.compile(rb"\b(\d+) 0 R\b")
_PARENT = re.compile(rb"/Parent\s+\d+ 0 R")
# The numbers of the joined file's own two objects. The pages come after them.
_CATALOGUE = 1
_PAGE_LIST = 2

Objects = dict[int, tuple[bytes, bytes | None]]  # by number: the object, and the data of its stream if it has one


def joined_pdf(files: Sequence[bytes]) -> bytes:
    """The pages stay drawings, so they are sharp at any size.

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
    *starts, end = accumulate(map(len, parts))  # each object starts where the part before it ends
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
            numbers = index[::2]
            offsets = index[1::2]
            for inner, (start, end) in zip(numbers, pairwise([*offsets, len(packed)])):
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

    new_parent = b"/Parent %d 0 R" % _PAGE_LIST
    for number in wanted:  # the list grows as references are met
        text, data = objects[number]
        # The page's old list of pages is not copied, so the reference to it is replaced and not followed.
        text = new_parent.join(_REFERENCE.sub(renumbered, part) for part in _PARENT.split(text))
        copies.append(text.strip() if data is None else b"%s\nstream\n%sendstream" % (text.strip(), data))
    return copies
