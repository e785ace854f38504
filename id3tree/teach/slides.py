"""Slides of a tree being grown and pruned. All have one layout, so that nothing moves from slide to slide."""

from os import PathLike
from pathlib import Path
from typing import Any

from .._support.language import speaking
from .._support.messages import check_choice, notice
from .._support.wording import counted
from ..estimator import TreeClassifier
from ..export.diagram import font_for, labels
from ..export.diagram.rendering import FORMATS, draw, joined_pdf
from ..export.files import write_file
from .deck.script import Script
from .deck.stage import Stage
from .trace import Trace, check_levels

_DECK = "slides.pdf"
_LEAST_ZOOM_WITH_CHARTS = 0.65


def slides(
    X: Any,
    y: Any,
    folder: str | PathLike[str],
    model: TreeClassifier | None = None,
    *,
    sample_weight: Any = None,
    validation: tuple[Any, Any] | None = None,
    levels: int | None = None,
    rows: bool = True,
    format: str | None = None,
    font: str | None = None,
    style: str = "colour",
    lang: str | None = None,
) -> list[Path]:
    """Write a slide for each split, and one for each decision of pruning. Return their paths.

    A `folder` gets step-01.svg and so on; with `format="pdf"` it also gets slides.pdf, which holds them all.
    A name that ends in .pdf gets that one file alone. With `rows=False`, no validation row is listed.
    A fitted `model` must grow again exactly from what is given, or an error says what to pass.
    """
    path = Path(folder)
    one_file = path.suffix.lower() == ".pdf" and not path.is_dir()
    format = format or ("pdf" if one_file else "svg")
    check_choice("format", format, ("pdf",) if one_file else tuple(suffix[1:] for suffix in FORMATS))
    check_choice("style", style, ("colour", "color", "plain"))
    check_levels(levels)
    with speaking(lang):
        sources = _sources(Trace(X, y, model, sample_weight, validation, lists_rows=rows), levels, font, style)
    pages = [draw(source, format) for source in sources]

    (path.parent if one_file else path).mkdir(parents=True, exist_ok=True)
    if format == "pdf":
        write_file(path if one_file else path / _DECK, joined_pdf(pages))
    return [path] if one_file else _write_pages(pages, path, format)


def _sources(trace: Trace, levels: int | None, font: str | None, style: str) -> list[str]:
    for has_charts in (True, False):  # a deep tree gives up its charts, so that its words can be read
        script = Script(trace, levels, style == "plain", has_charts)
        deck, legend = script.slides(), labels.legend(script.boxes.key(), script.boxes.notes())
        stage = Stage(deck, legend, font_for(font, repr(deck) + legend))
        if stage.zoom >= _LEAST_ZOOM_WITH_CHARTS:
            break
    if levels is None and (shown := len(script.splits)) < script.n_splits:
        notice(f"the slides show {shown} of the {script.n_splits:,} splits; ask for more levels to see others")
    return [page for slide in deck for page in stage.pages(slide)]


def _write_pages(pages: list[bytes], folder: Path, format: str) -> list[Path]:
    digits = max(2, len(str(len(pages))))
    paths = [folder / f"step-{number:0{digits}}.{format}" for number in range(1, len(pages) + 1)]
    for path, page in zip(paths, pages):
        write_file(path, page)
    if stale := set(folder.glob(f"step-*.{format}")).difference(paths):
        notice(f"{folder} also holds {counted(len(stale), 'older slide')}, such as {min(stale).name}")
    return paths
