"""All that the user has done. The browser stores it as JSON, and earlier versions of it are what Undo goes back to."""

from dataclasses import asdict, dataclass, field

from ..page import Json
from .plan import Kind, Move, Plan, Route
from .settings import Settings
from .table import UserTable


@dataclass(frozen=True)
class Work:
    table: UserTable
    settings: Settings = field(default_factory=Settings)
    plan: Plan = field(default_factory=dict)
    selected: Route = ()

    def saved(self) -> Json:
        """Without the table, which is large and seldom changes."""
        return {"settings": asdict(self.settings), "plan": list(self.plan.items()), "selected": self.selected}

    @classmethod
    def restored(cls, table: UserTable, saved: Json) -> "Work":
        plan = {tuple(route): Move(Kind(kind), *rest) for route, (kind, *rest) in saved["plan"]}
        return cls(table, Settings(**saved["settings"]), plan, tuple(saved["selected"]))
