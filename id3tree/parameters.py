"""What every learner can be asked for: its parameters, their checks, and the rule for which pruning runs."""

from dataclasses import dataclass
from typing import Any

from ._support.checks import check_choice, check_range
from .information import IMPURITIES
from .model import Model
from .pruning_methods import LIMITS, METHODS, TUNING


@dataclass(kw_only=True, repr=False, eq=False)
class Parameters(Model):
    """`ID3Classifier` describes them."""

    criterion: str = "information_gain"
    max_depth: int | None = None
    max_leaf_nodes: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_gain: float = 0.0
    min_weight_fraction_leaf: float = 0.0
    categorical: Any = None
    identifiers: str = "drop"
    splits: Any = None
    pruning: str | None = None
    ccp_alpha: float | str = 0.0
    validation_fraction: float = 0.25
    keep_ties: bool = False

    def pruning_methods(self) -> list[str]:
        """The method that `pruning` names, and then those that enforce any limits on size."""
        asked = self.own_methods({self.pruning, *(name for limit, name in LIMITS.items() if getattr(self, limit))})
        asked |= {METHODS[name].along_with for name in asked if name}
        return [name for name in METHODS if name in asked]

    def own_methods(self, asked: set[str | None]) -> set[str | None]:
        """A learner may have its own version of a method."""
        return asked

    def params_in_use(self) -> dict[str, Any]:
        """The parameters, where each method gives its own default to any that are None."""
        params = {name: getattr(self, name) for name in self.__dataclass_fields__}
        for method in self.pruning_methods():
            params |= {name: default for name, default in METHODS[method].parameters.items() if params[name] is None}
        return params

    def idle_parameters(self) -> dict[str, list[str]]:
        """Each parameter that is set for a method which does not run, and the values of `pruning` that would use it."""
        in_use = {name for method in self.pruning_methods() for name in METHODS[method].parameters}
        changed = [name for name in TUNING if getattr(self, name, None) != getattr(type(self), name, None)]
        offered = [method for method in self.allowed_values()["pruning"] if method]
        return {
            name: [method for method in offered if name in METHODS[method].parameters]
            for name in changed
            if name not in in_use
        }

    @property
    def needs_validation(self) -> bool:
        """Whether it prunes by rows that the tree was not grown on."""
        return self.pruning is not None and METHODS[self.pruning].needs_validation

    def allowed_values(self) -> dict[str, tuple[str | None, ...]]:
        """The values that each parameter may have, where it is one of a few names."""
        methods = [name for name, method in METHODS.items() if method.is_general]
        return {"criterion": tuple(IMPURITIES), "identifiers": ("drop", "keep"), "pruning": (None, *methods)}

    def check_params(self) -> None:
        for name, choices in self.allowed_values().items():
            check_choice(name, getattr(self, name), choices)
        if self.max_depth is not None:
            check_range("max_depth", self.max_depth, 0, whole=True)
        if self.max_leaf_nodes is not None:
            check_range("max_leaf_nodes", self.max_leaf_nodes, 1, whole=True)
        check_range("min_samples_split", self.min_samples_split, 2, whole=True)
        check_range("min_samples_leaf", self.min_samples_leaf, 1, whole=True)
        check_range("min_gain", self.min_gain, 0)
        check_range("min_weight_fraction_leaf", self.min_weight_fraction_leaf, 0, 0.5)
        if isinstance(self.ccp_alpha, str):
            check_choice("ccp_alpha, if it is not a number,", self.ccp_alpha, ("cross_validation",))
        else:
            check_range("ccp_alpha", self.ccp_alpha, 0)
        check_range("validation_fraction", self.validation_fraction, 0.01, 0.99)
        for name, methods in self.idle_parameters().items():
            ways = " or ".join(f"pruning={method!r}" for method in methods)
            raise ValueError(f"{name} is used only with {ways}, but pruning is {self.pruning!r}")
