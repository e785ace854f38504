"""What all the plots share: getting an Axes, and writing users' text on it as it was typed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .._support.wording import printable, shortened, wrapped

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#555555"
_LONGEST_NAME = 32
_NOTE_COLUMNS_PER_INCH = 14
# matplotlib's own font has no Chinese. It falls back on whichever of these is installed.
_CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei"),
    *("Microsoft YaHei", "SimHei", "PingFang SC", "Hiragino Sans GB", "Arial Unicode MS"),
)


def axes(ax: "Axes | None", height: float = 4.0) -> "Axes":
    """The user's Axes, or those of a new figure. Call it before importing anything else from matplotlib."""
    if ax is not None:
        return ax
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError('id3tree.plot needs matplotlib: pip install matplotlib, or the extra "plot"') from error
    return pyplot.subplots(figsize=(6.4, height), layout="constrained")[1]


def as_typed() -> dict[str, Any]:
    """Options for text, so that $ and \\ are not read as mathematics, and Chinese shows."""
    from matplotlib import font_manager, rcParams

    installed = set(font_manager.get_font_names())
    fonts = [*rcParams["font.family"], *[font for font in _CHINESE_FONTS if font in installed][:1]]
    return {"parse_math": False, "usetex": False, "fontfamily": fonts}


def short_name(name: object) -> str:
    return shortened(printable(name), _LONGEST_NAME)


def label_axes(ax: "Axes", x: str, y: str, notes: Sequence[str] = ()) -> None:
    """Any notes go under the x axis's label, which leaves the title to the user."""
    style = as_typed()
    label = ax.set_xlabel(x, **style)
    ax.set_ylabel(y, **style)
    if notes:
        columns = max(int(ax.bbox.width / ax.figure.dpi * _NOTE_COLUMNS_PER_INCH), 20)
        text = "\n".join(line for note in notes for line in wrapped(note, columns))
        style |= {"ha": "center", "va": "top", "fontsize": 8, "color": GREY}
        ax.annotate(text, (0.5, 0), (0, -4), xycoords=label, textcoords="offset points", **style)


def legend(ax: "Axes", entries: Sequence[tuple[Any, str]], title: str = "", **placing: Any) -> None:
    """The words are put in afterwards, since matplotlib would drop any that begin with an underscore."""
    box = ax.legend([handle for handle, _ in entries], ["."] * len(entries), fontsize="small", **placing)
    box.set_title(title)
    style = as_typed()
    box.get_title().set(fontsize="small", **style)
    for text, (_, words) in zip(box.get_texts(), entries):
        text.set(text=words, **style)
