"""Reading a table again, in another way, keeps all the work on it that still applies."""

from dataclasses import replace
from uuid import uuid4

from ...inputs.files.sheet import Sheet
from ...page.assets import Json
from .plan import with_names
from .work import Work


def new_copy(source: Json) -> Json:
    """One file or example may be opened twice. The page tells the two tables apart by this mark."""
    return source | {"copy": uuid4().hex}


def is_read_again(work: Work, source: Json) -> bool:
    """Whether a source is that of the work. But to pick an example again is to ask for a fresh one."""
    is_same_file = "example" not in source and source | {"copy": None} == work.source | {"copy": None}
    return is_same_file or source == work.source


def fitting_options(options: Json, names: list[str]) -> Json:
    """Without the columns that a table does not have, which were picked for another."""
    return _renamed(options, dict(zip(names, names)))


def read_again(work: Work, old: Sheet, new: Sheet, layout: Json, options: Json) -> Work:
    """Another header or encoding leaves the cells in their places. Another sheet or separator makes a new table."""
    if (old.title, old.sep, len(old.names)) != (new.title, new.sep, len(new.names)):
        return Work(new_copy(work.source), layout, fitting_options(options, new.names), setup=work.setup)
    names = dict(zip(old.names, new.names)) | dict(zip(new.names, new.names))
    plan = with_names(work.plan, names)
    edits = _moved_edits(work.edits, old, new)
    return replace(work, layout=layout, options=_renamed(options, names), edits=edits, plan=plan)


def _renamed(options: Json, names: dict[str, str]) -> Json:
    """A column with no new name is dropped."""
    renamed = dict(options)
    if "target" in options:
        renamed["target"] = names.get(options["target"])
    for role in options.keys() & {"ignore", "categorical"}:
        renamed[role] = [names[name] for name in options[role] if name in names]
    return renamed


def _moved_edits(edits: list[Json], old: Sheet, new: Sheet) -> list[Json]:
    """A row of the file is known by its line. The rows that were added come after those."""
    row_at = {line: row for row, line in enumerate(new.lines)}
    new_row = {row: row_at[line] for row, line in enumerate(old.lines) if line in row_at}
    n_added = sum(edit["kind"] == "add" for edit in edits)
    new_row |= {len(old.lines) + at: len(new.lines) + at for at in range(n_added)}
    moved = []
    for edit in edits:
        if edit["kind"] == "add":
            moved.append(edit)
        elif edit["row"] in new_row:
            moved.append(edit | {"row": new_row[edit["row"]]})
    return moved
