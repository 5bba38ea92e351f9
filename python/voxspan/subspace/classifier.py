"""The classifier of Tan, Rao and Daya Sagar (2007), exactly as published."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, astuple, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import Floats, Label, as_labels, as_signals, as_threads
from .._base.estimator import Estimator, not_fitted, sorted_labels
from .._base.sharing import ChangeLock
from .frames import SubspaceStream
from .trajectories import trajectory_options


class _Prototypes:
    """The core's classifier and its labels. It never changes, and pickles as the arguments that made it."""

    def __init__(
        self, options: tuple[Any, ...], examples: list[Floats], labels: list[Label], threads: int | None = None
    ) -> None:
        self.options, self.examples, self.labels = options, examples, labels
        self.classes = sorted_labels(labels)
        number = {label: k for k, label in enumerate(self.classes)}
        numbers = [number[label] for label in labels]
        self.model = _core.TrajectoryClassifier(examples, numbers, trajectory_options(*options), as_threads(threads))

    def __reduce__(self) -> tuple[Any, ...]:
        return _Prototypes, (self.options, self.examples, self.labels)


@dataclass(eq=False)
class TrajectoryClassifier(Estimator):
    """Assign each signal to the class whose subspace trajectories it fits best (Algorithm 3).

    Frame t is compared with frame t, at the recorded amplitude, so takes need equal timing and level. It is here for
    research: on ordinary recordings `Recognizer` is far more accurate. The options are those of `trajectories`.
    It is a scikit-learn classifier; `set_params` makes the prototypes again from the same examples.

    Example:
        >>> import numpy as np
        >>> time = np.arange(800)
        >>> classifier = TrajectoryClassifier().fit([np.sin(0.3 * time), np.sin(1.1 * time)], ["low", "high"])
        >>> classifier.predict([np.cos(1.1 * time)])
        ['high']
    """

    frame_length: int = 160
    hop_length: int = 40
    dimension: int = 20
    max_angle: float = 25.0
    energy: float = 0.9
    _: KW_ONLY
    solver: str = "kernel"

    def __post_init__(self) -> None:
        self._prototypes: _Prototypes | None = None
        self._changing = ChangeLock()

    def fit(
        self, signals: Iterable[ArrayLike], labels: Iterable[Label], *, threads: int | None = None
    ) -> TrajectoryClassifier:
        """Make a prototype of each signal, in place of any earlier ones, and return the classifier.

        Raises:
            ValueError: A signal is silent, shorter than a frame or not finite, the labels are not one for each
                signal, or an option is out of range.
        """
        names, examples = as_labels(labels), [x.copy() for x in as_signals(signals)]
        with self._changing():
            self._prototypes = _Prototypes(astuple(self), examples, names, threads)
        return self

    def distances(self, signals: Iterable[ArrayLike], *, threads: int | None = None) -> Floats:
        """The distance of eq. 14 from each signal to the nearest prototype of each class, as (signals, classes).

        The columns follow `classes_`.
        A signal counts as zero frames where it is shorter than a prototype; its extra frames are ignored.

        Raises:
            ValueError: The classifier is not fitted, or a signal is shorter than a frame or not finite.
        """
        return self._fitted().model.distances(as_signals(signals), as_threads(threads))

    def predict(self, signals: Iterable[ArrayLike], *, threads: int | None = None) -> list[Label]:
        """The label at the least distance from each signal. It raises what `distances` does."""
        fitted = self._fitted()
        return [fitted.classes[k] for k in fitted.model.predict(as_signals(signals), as_threads(threads))]

    def _fitted(self) -> _Prototypes:
        if self._prototypes is None:
            raise not_fitted("this TrajectoryClassifier is not fitted; call fit first")
        return self._prototypes

    def _scores(self, signals: Iterable[ArrayLike], threads: int | None) -> Floats:
        return -self.distances(signals, threads=threads)

    def _classes(self) -> list[Label]:
        return self._prototypes.classes if self._prototypes else []

    def _change(self, params: dict[str, Any]) -> None:
        with self._changing():
            new, prototypes = replace(self, **params), self._prototypes
            if prototypes:
                prototypes = _Prototypes(astuple(new), prototypes.examples, prototypes.labels)
            else:
                new._check_options()
            vars(self).update(params, _prototypes=prototypes)

    def _check_options(self) -> None:
        """The core judges options as it uses them. The lengths come first, since they size the trial frame."""
        SubspaceStream(self.frame_length, self.hop_length, self.dimension)
        _core.trajectories(np.zeros(self.frame_length), trajectory_options(*astuple(self)), 1)
