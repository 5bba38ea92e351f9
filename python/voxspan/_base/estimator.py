"""scikit-learn's protocol for a classifier, without scikit-learn."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .checks import Label, as_labels, as_signals

_Self = TypeVar("_Self", bound="Estimator")


def sorted_labels(labels: Iterable[Label]) -> list[Label]:
    """Each label once, in rising order, integers before strings."""
    return sorted(set(labels), key=lambda label: (isinstance(label, str), label))


class Estimator(ABC):
    """A classifier of signals. Its parameters are its constructor's arguments, which it has as attributes too."""

    _estimator_type = "classifier"  # what scikit-learn read before it had __sklearn_tags__

    @abstractmethod
    def predict(self, signals: Iterable[ArrayLike], *, threads: int | None = None) -> list[Label]:
        """The label of each signal."""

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

    def score(self, signals: Iterable[ArrayLike], labels: Iterable[Label], *, threads: int | None = None) -> float:
        """The share of the signals for which `predict` gives the right label.

        Raises:
            ValueError: As for `predict`, or there are no signals, or the labels are not one for each.
        """
        queries, truth = as_signals(signals), as_labels(labels)
        if not queries or len(queries) != len(truth):
            raise ValueError(f"there are {len(queries)} signals and {len(truth)} labels; give one or more pairs")
        answers = self.predict(queries, threads=threads)
        return sum(answer == label for answer, label in zip(answers, truth, strict=True)) / len(truth)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as they stand now. None has parameters of its own, so `deep` changes nothing."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self: _Self, **params: Any) -> _Self:
        """Change some of the constructor's arguments, and return the classifier. It stays fitted to its examples.

        Raises:
            ValueError, TypeError: A name or a value is bad. Nothing has then changed.
        """
        known = self.get_params()
        if unknown := [name for name in params if name not in known]:
            raise ValueError(f"{type(self).__name__} has no parameter {unknown[0]!r}; it has {', '.join(known)}")
        self._change(params)
        return self

    def __sklearn_clone__(self: _Self) -> _Self:
        return type(self)(**self.get_params())

    def __sklearn_is_fitted__(self) -> bool:
        return bool(self._classes())

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags  # only scikit-learn calls this

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())
