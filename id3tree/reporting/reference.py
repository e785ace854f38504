"""The report's last parts: how each column was read, and the rules and SQL to copy."""

from collections import Counter

from .._support.language import say
from .._support.text import printable
from ..export.rules import to_rules
from ..export.sql import to_sql
from ..inputs.features import Feature
from ..page.markup import Content, Markup, markup, table, tag
from ..page.page_tree import with_unit
from ..tree import Tree

_MOST_LEAVES = 2500  # the rules and SQL of a larger tree run to megabytes, which nobody copies from a page


def columns_as_read(tree: Tree) -> Markup:
    n_splits = Counter(node.split.column for node in tree.nodes if node.split)

    def cells(at: int) -> list[Content]:
        feature = tree.features[at]
        has_gaps = say("columns.yes") if feature.has_missing else "–"
        return [printable(feature.name), _read_as(feature, tree), has_gaps, str(n_splits[at] or "–")]

    headings = [say(f"columns.{name}") for name in ("column", "read_as", "missing", "splits")]
    n_left_out = sum(feature.identifier for feature in tree.features)
    about = say("columns.about", n=f"{len(tree.features) - n_left_out:,}", tested=len(n_splits))
    left_out = say("columns.left_out", n=n_left_out) if n_left_out else ""
    # What was left out comes first, since that is what a reader would most want to check.
    order = sorted(range(len(tree.features)), key=lambda at: (not tree.features[at].identifier, -n_splits[at]))
    return markup([tag("p", about, " ", left_out), table(headings, map(cells, order), headings[0])])


def _read_as(feature: Feature, tree: Tree) -> str:
    if feature.identifier and feature.name == tree.sampling.group_name:
        return say("column_kind.groups")
    return with_unit(say(f"column_kind.{feature.kind}"), feature.notation.unit)


def rules_and_sql(tree: Tree, dialect: str | None) -> tuple[Markup, dict[str, str]]:
    """A place for each text, and the texts. These go with the page's data, and `report.js` puts them in place."""
    if tree.n_leaves > _MOST_LEAVES:
        return tag("p", say("to_copy.too_long")), {}
    texts = {"rules": to_rules(tree)}
    refusal = None
    try:
        texts["sql"] = to_sql(tree, "class", None, dialect)
    except ValueError as why:  # the rest of the report is still of use
        refusal = tag("p", say("to_copy.refused", why=str(why)))
    return markup([map(_place_for, texts), refusal]), texts


def _place_for(name: str) -> Markup:
    title = say(f"to_copy.{name}")
    button = tag("button", say("to_copy.copy"), data_copies=name, data_done=say("to_copy.copied"))
    listing = tag("pre", id=name, tabindex=0, role="group", aria_label=title)
    return tag("details", tag("summary", title), button, listing)
