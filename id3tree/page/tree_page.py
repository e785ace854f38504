"""The page that shows a tree alone. The report has the same view of it, among its other parts."""

from collections.abc import Mapping
from typing import Any

from .._support.language import say, speaking
from .._support.text import printable
from ..growth.scheduler import no_garbage_collection
from ..tree import Tree
from .assets import FOLDER, VIEWER, Page, in_one_file, words
from .markup import Markup, markup, tag
from .whole_tree import WholeTree

EXPLORER = [*VIEWER, *(FOLDER / name for name in ("large_tree.js", "explorer.css", "explorer.js"))]


@no_garbage_collection()
def tree_page(
    tree: Tree,
    X: Any = None,
    y: Any = None,
    *,
    sample_weight: Any = None,
    positive: Any = None,
    colours: Mapping[Any, str] | None = None,
    title: str | None = None,
    lang: str | None = None,
) -> Page:
    """See `Model.to_html`."""
    if (X is None) != (y is None) or (X is None and sample_weight is not None):
        raise ValueError("to show charts, give both X and y, and any sample_weight with them")
    with speaking(lang):
        whole = WholeTree(tree, positive, colours)
        if X is not None:
            whole.add_charts(X, y, sample_weight)
        title = printable(title or say("whole_tree.title", target=printable(tree.target_name)))
        main = tag("main", explorer(), class_="explorer")
        body = markup([tag("header", tag("h1", title)), main, tag("footer", notes(whole))])
        data = whole.data() | {"words": words("explorer")}
        return Page(in_one_file(title, body, data, EXPLORER, may_compress=True))


def notes(whole: WholeTree, *others: str) -> Markup:
    return tag("p", " ".join([*whole.notes(), *others]), id="notes", class_="soft")


def explorer() -> Markup:
    """The places that `explorer.js` fills: the picture, and beside it the chosen node or a row to try."""
    actions = "open_level", "open_all", "fold_all"
    controls = [tag("button", say(f"explorer.{name}"), id=name.replace("_", "-")) for name in actions]
    stage = tag(
        "section",
        tag("div", controls, tag("span", id="status", role="status", class_="soft"), class_="buttons"),
        tag("div", id="picture"),
        id="stage",
    )
    tabs = {"panel": say("explorer.node_tab"), "try": say("page.try"), "about": say("explorer.about")}
    about = [tag("p", say(f"explorer.{name}")) for name in ("mouse", "keys")]
    side = tag(
        "section",
        tag("nav", [tag("button", text, id=f"tab-{name}") for name, text in tabs.items()], id="tabs"),
        tag("div", id="panel", class_="sheet", tabindex=0),
        tag("div", id="try", class_="sheet"),
        tag("div", about, id="about", class_="sheet", tabindex=0),
        id="side",
    )
    return markup([stage, side])
