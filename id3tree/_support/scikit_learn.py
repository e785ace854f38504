"""What scikit-learn expects of an estimator, without importing it unless it asks."""

import inspect
import sys
from functools import cache
from typing import Any, Self

_WEIGHTED_METHODS = ("fit", "score")


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


class ScikitLearnProtocol:
    """Parameters are the arguments of `__init__`, stored untouched under their own names."""

    @classmethod
    @cache
    def _defaults(cls) -> dict[str, Any]:
        return {name: parameter.default for name, parameter in inspect.signature(cls).parameters.items()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._defaults()}

    def set_params(self, **params: Any) -> Self:
        valid = list(self._defaults())
        for name, value in params.items():
            if name not in valid:
                raise ValueError(f"Invalid parameter {name!r} for {type(self).__name__}. Valid parameters are: {valid}")
            setattr(self, name, value)
        return self

    def unfitted_copy(self) -> Self:
        return type(self)(**self.get_params())

    def __repr__(self) -> str:
        given = {name: repr(value) for name, value in self.get_params().items()}
        changed = [f"{name}={given[name]}" for name, value in self._defaults().items() if given[name] != repr(value)]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        is_classifier = hasattr(self, "predict_proba")
        return Tags(
            estimator_type="classifier" if is_classifier else "regressor",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags() if is_classifier else None,
            regressor_tags=None if is_classifier else RegressorTags(),
            input_tags=InputTags(allow_nan=True, sparse=True),
        )

    def get_metadata_routing(self) -> Any:
        """With routing enabled, `fit` and `score` both take `sample_weight`, unless they have been told otherwise."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        for method in _WEIGHTED_METHODS:
            alias = vars(self).get(f"_{method}_request", True)
            getattr(request, method).add_request(param="sample_weight", alias=alias)
        return request

    def set_fit_request(self, *, sample_weight: bool | str | None = True) -> Self:
        """Whether scikit-learn routes weights to `fit`, or the name that they come under."""
        self._fit_request = sample_weight
        return self

    def set_score_request(self, *, sample_weight: bool | str | None = True) -> Self:
        """Whether scikit-learn routes weights to `score`, or the name that they come under."""
        self._score_request = sample_weight
        return self

    @property
    def _metadata_request(self) -> Any:
        """scikit-learn 1.6 and 1.7 look here, and not above, to learn whether `score` takes weights."""
        if "sklearn" not in sys.modules:  # a debugger that lists attributes must not import it
            raise AttributeError("_metadata_request")
        return self.get_metadata_routing()

    @_metadata_request.setter
    def _metadata_request(self, request: Any) -> None:
        """`clone` hands the requests on this way. They are kept as plain values, so a pickle needs no scikit-learn."""
        for method in _WEIGHTED_METHODS:
            if (alias := getattr(request, method).requests["sample_weight"]) is not True:
                setattr(self, f"_{method}_request", alias)
