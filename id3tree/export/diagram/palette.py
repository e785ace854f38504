"""A colour for each class, and those of lines."""

from ...tree import Tree

# Okabe and Ito's colours, then Paul Tol's muted and light ones. Both sets were made for colour-blind readers.
_COLOURS = (
    *("#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#0072B2", "#D55E00", "#F0E442", "#332288", "#882255", "#999933"),
    *("#44BB99", "#FFAABB", "#117733", "#AA4499", "#BBCC33", "#99DDFF", "#EE8866", "#663333", "#DDCC77", "#555555"),
)
_GREYS = ("#222222", "#C4C4C4", "#777777", "#E4E4E4", "#4D4D4D", "#9E9E9E")
OTHER = "#BBBBBB"
EDGE, MID_GREY, FADED, MARK = "#B3BAC4", "#777777", "#A0A0A0", "#111111"  # FADED is for what was pruned
AXIS, CUT = "#999999", "#222222"  # in charts


def class_colours(tree: Tree, plain: bool = False) -> list[str]:
    """When the colours run out, the lightest classes share a grey."""
    palette, other = (_GREYS, "#F4F4F4") if plain else (_COLOURS, OTHER)
    heaviest = sorted((-tree.root.counts).argsort(kind="stable")[: len(palette)].tolist())
    own = dict(zip(heaviest, palette))
    return [own.get(at, other) for at in range(len(tree.classes))]


def tint(colour: str, strength: float = 0.2) -> str:
    """Mixed with white, so that text on it is easy to read."""
    return "#" + "".join(f"{round(255 - (255 - int(colour[at : at + 2], 16)) * strength):02X}" for at in (1, 3, 5))
