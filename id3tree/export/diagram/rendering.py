"""From DOT source to a picture: by the system's `dot` or, without it, by pygraphviz."""

import shutil
import subprocess
from pathlib import Path

from ..files import PathName, write_file

FORMATS = (".svg", ".png", ".pdf", ".dot")
_DOTS_PER_INCH = 144  # of a PNG: sharp on today's screens, and 1920 × 1080 for a slide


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
