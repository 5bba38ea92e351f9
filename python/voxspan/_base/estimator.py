"""scikit-learn's protocol for a classifier, without scikit-learn."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .checks import Floats, Label, as_labels, as_signals


def sorted_labels(labels: Iterable[Label]) -> list[Label]:
    """Each label once, in rising order, integers before strings."""
    return sorted(set(labels), key=lambda label: (isinstance(label, str), label))


def not_fitted(message: str) -> ValueError:
    """scikit-learn's `NotFittedError` where that is installed, which is a ValueError too."""
    try:
        from sklearn.exceptions import NotFittedError
    except ImportError:
        return ValueError(message)
    error: ValueError = NotFittedError(message)
    return error


class Estimator(ABC):
    """A classifier of signals. Its parameters are its constructor's arguments, which it has as attributes too."""

    _weights_request: bool | str | None = True

    @abstractmethod
    def predict(self, signals: Iterable[ArrayLike], *, threads: int | None = None) -> list[Label]:
        """The label of each signal."""

    @abstractmethod
    def _scores(self, signals: Iterable[ArrayLike], threads: int | None) -> Floats:
        """(signals, classes), greatest for the class that `predict` names."""

    @abstractmethod
    def _classes(self) -> list[Label]:
        """As `sorted_labels` gives them; none before `fit`."""

    @abstractmethod
    def _change(self, params: dict[str, Any]) -> None:
        """Bring all of these parameters into effect, or raise and change nothing."""

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels as a sorted array, integers before strings. It does not exist before `fit`."""
        if not (classes := self._classes()):
            raise AttributeError(f"this {type(self).__name__} is not fitted, so it has no classes_")
        return np.array(classes, dtype=object if isinstance(classes[-1], str) else np.int64)

    def decision_function(self, signals: Iterable[ArrayLike], *, threads: int | None = None) -> Floats:
        """How well each class fits each signal, as (signals, classes); `predict` names the one with the most.

        With two classes it is (signals,): the lead of the second. It raises what `predict` does.
        """
        scores = self._scores(signals, threads)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def score(
        self,
        signals: Iterable[ArrayLike],
        labels: Iterable[Label],
        *,
        sample_weight: ArrayLike | None = None,
        threads: int | None = None,
    ) -> float:
        """The share of the signals, or of their weights, for which `predict` gives the right label.

        Raises:
            ValueError: As for `predict`, or there are no signals, or the labels or weights are not one for each.
        """
        queries, truth = as_signals(signals), as_labels(labels)
        if not queries or len(queries) != len(truth):
            raise ValueError(f"there are {len(queries)} signals and {len(truth)} labels; give one or more pairs")
        weights = np.ones(len(truth)) if sample_weight is None else np.asarray(sample_weight, np.float64)
        if weights.shape != (len(truth),) or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
            raise ValueError("sample_weight must hold a finite weight from 0 up for each signal, and not only zeros")
        answers = self.predict(queries, threads=threads)
        return float(np.average([a == label for a, label in zip(answers, truth, strict=True)], weights=weights))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as they stand now. None has parameters of its own, so `deep` changes nothing."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change some of the constructor's arguments, and return the classifier. It stays fitted to its examples.

        Raises:
            ValueError, TypeError: A name or a value is bad. Nothing has then changed.
        """
        known = self.get_params()
        if unknown := [name for name in params if name not in known]:
            raise ValueError(f"{type(self).__name__} has no parameter {unknown[0]!r}; it has {', '.join(known)}")
        self._change(params)
        return self

    def get_metadata_routing(self) -> Any:
        """For scikit-learn's routing of metadata, of which only `score` takes any: `sample_weight`."""
        from sklearn.utils.metadata_routing import MetadataRequest  # only scikit-learn calls this

        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=self._weights_request)
        return request

    def set_score_request(self, *, sample_weight: bool | str | None = True) -> Self:
        """Say whether scikit-learn should route weights to `score`, or under which name. By default it does."""
        self._weights_request = sample_weight
        return self

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params()).set_score_request(sample_weight=self._weights_request)

    def __sklearn_is_fitted__(self) -> bool:
        return bool(self._classes())

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags  # only scikit-learn calls this

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())
