"""All that a student has done: a table and the edits to it, the settings, and a plan for the tree.

It is plain data, which the page stores as JSON. Undo goes back to an earlier version of it.
"""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ..._support.language import say
from ...estimator import TreeClassifier
from ...learners import CLASSIFIERS
from ...page.assets import Json
from ...pruning_methods import METHODS
from .plan import Move, Plan, Route

_HELD_OUT = (0, 10, 20, 25, 33, 50)  # per cent
_FOR_PRUNING = ("confidence", "significance", "max_leaf_nodes", "ccp_alpha")  # each is for only some methods


@dataclass(frozen=True)
class Setup:
    """The Settings tab. All but the first and the last are parameters of the classifier."""

    algorithm: str = "id3"
    criterion: str = "information_gain"
    pruning: str | None = None
    confidence: float = 0.25
    significance: float = 0.05
    max_leaf_nodes: int = 8
    ccp_alpha: float = 0.01
    max_depth: int | None = None
    identifiers: str = "drop"
    held_out: int = 0

    def with_algorithm(self, algorithm: str) -> "Setup":
        """An algorithm brings its own criterion and pruning."""
        own = CLASSIFIERS[algorithm]()
        return replace(self, algorithm=algorithm, criterion=own.criterion).with_pruning(own.pruning)

    def with_pruning(self, pruning: str | None) -> "Setup":
        """A method brings its own confidence."""
        defaults = METHODS[pruning].parameters if pruning else {}
        return replace(self, pruning=pruning, confidence=defaults.get("confidence", Setup.confidence))

    def model(self) -> TreeClassifier:
        params = {name: value for name, value in vars(self).items() if self._applies(name)}
        del params["algorithm"], params["held_out"]
        for name, default in METHODS[self.pruning].parameters.items() if self.pruning else ():
            if params.get(name) == default:  # so the model is saved just as the command line would save it
                del params[name]
        return CLASSIFIERS[self.algorithm](**params)

    def form(self) -> list[Json]:
        """A field for each setting. One with no `options` takes a number."""
        allowed = CLASSIFIERS[self.algorithm]().allowed_values()
        none = say("workbench_choice.none")
        options: dict[str, list[tuple[Any, str]]] = {
            name: [(value, say(f"workbench_choice.{value}")) for value in allowed.get(name, CLASSIFIERS)]
            for name in ("algorithm", "criterion", "identifiers")
        }
        options["pruning"] = [(name, say(f"method_name.{name}") if name else none) for name in allowed["pruning"]]
        options["held_out"] = [(share, f"{share}%" if share else none) for share in _HELD_OUT]
        return [
            {"name": name, "label": say(f"workbench_settings.{name}"), "value": value, "options": options.get(name)}
            for name, value in vars(self).items()
            if self._applies(name)
        ]

    def _applies(self, name: str) -> bool:
        if name not in _FOR_PRUNING:
            return True
        return self.pruning is not None and name in (*METHODS[self.pruning].parameters, METHODS[self.pruning].limit)


@dataclass(frozen=True)
class Work:
    source: Json = field(default_factory=lambda: {"example": "play-tennis", "copy": ""})  # or {text}, or {name, base64}
    layout: Json = field(default_factory=dict)  # how to find its cells: encoding, sep, sheet and header
    options: Json = field(default_factory=dict)  # how to read them: target, ignore, categorical, decimal, date_order
    edits: list[Json] = field(default_factory=list)
    setup: Setup = field(default_factory=Setup)
    plan: Plan = field(default_factory=dict)
    selected: Route = ()

    def saved(self) -> Json:
        return vars(self) | {"setup": asdict(self.setup), "plan": list(self.plan.items())}

    @classmethod
    def restored(cls, saved: Json) -> "Work":
        work = cls(**saved)
        plan = {tuple(route): Move.restored(*move) for route, move in saved.get("plan", [])}
        return replace(work, setup=Setup(**saved.get("setup", {})), plan=plan, selected=tuple(work.selected))
