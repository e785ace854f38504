"""What matters: how far the score on unseen rows falls when each column is shuffled."""

from .._support.language import say
from .._support.text import printable
from ..export.records import Record
from ..page.markup import Content, Markup, markup, table, tag
from ..scoring.result import Evaluation

_MOST_SHOWN = 10  # the other columns that any tree used are one click away


def what_matters(result: Evaluation) -> Markup:
    assert result.importances is not None
    used = [row for row in result.importances if any(row.feature in fold.tested for fold in result.folds)]
    longest = max([row.fall for row in used if row.beyond_chance], default=0)
    n_folds = len(result.folds)

    def cells(row: Record) -> list[Content]:
        bar = tag("i", style=f"width:{100 * row.fall / longest:.1f}%") if row.beyond_chance else say("matters.chance")
        root = say("matters.of_trees", n=n_folds, times=row.root) if row.root else "–"
        return [printable(row.feature), tag("span", bar, class_="fall"), f"{row.fall:z.3f} ± {row.se:.3f}", root]

    headings = [say("matters.column"), "", say("matters.fall"), say("matters.root")]
    score = say("matters.of_classes" if len(result.classes) else "matters.of_numbers", score=f"{result.skill:z.2f}")
    about = [say("matters.about"), " ", say("matters.of_folds") if n_folds > 1 else None]
    parts = [tag("p", about), table(headings, map(cells, used[:_MOST_SHOWN]), headings[0])]
    if others := used[_MOST_SHOWN:]:
        more = say("matters.more", n=len(others))
        parts.append(tag("details", tag("summary", more), table(headings, map(cells, others), more)))
    n_unused = len(result.importances) - len(used)
    unused = say("matters.unused", n=f"{n_unused:,}") if n_unused else ""
    below = say("matters.below_baseline") if longest > result.skill else ""
    chance = say("matters.about_chance") if not all(row.beyond_chance for row in used) else ""
    remarks = [score, below, chance, say("matters.about_root", n=n_folds), unused, say("matters.limits")]
    return markup([parts, tag("p", " ".join(filter(None, remarks)), class_="soft")])
