"""The classifier of Tan, Rao and Daya Sagar (2007), exactly as published."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, astuple, dataclass
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._checks import Floats, Label, as_labels, as_signals, as_threads
from .subspace import Solver, trajectory_options


class _Prototypes:
    """The core's classifier. It pickles as the arguments that made it."""

    def __init__(
        self, options: tuple[Any, ...], examples: list[Floats], classes: list[int], threads: int | None = None
    ) -> None:
        self._arguments = options, examples, classes
        self.model = _core.TrajectoryClassifier(examples, classes, trajectory_options(*options), as_threads(threads))

    def __reduce__(self) -> tuple[Any, ...]:
        return _Prototypes, self._arguments


@dataclass(eq=False)
class TrajectoryClassifier:
    """Assign each signal to the class whose subspace trajectories it fits best (Algorithm 3).

    Frame t is compared with frame t, at the recorded amplitude, so takes need equal timing and level. It is here for
    research: on ordinary recordings `Recognizer` is far more accurate. The options are those of `trajectories`.

    Attributes:
        classes_: After `fit`, the sorted labels, integers before strings.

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
    solver: Solver = "kernel"

    def fit(
        self, signals: Iterable[ArrayLike], labels: Iterable[Label], *, threads: int | None = None
    ) -> "TrajectoryClassifier":
        """Make a prototype of each signal, in place of any earlier ones, and return the classifier.

        Raises:
            ValueError: A signal is silent, shorter than a frame or not finite, the labels are not one for each
                signal, or an option is out of range.
        """
        labels = as_labels(labels)
        classes = sorted(set(labels), key=lambda label: (isinstance(label, str), label))
        number = {label: k for k, label in enumerate(classes)}
        examples = [x.copy() for x in as_signals(signals)]
        self._prototypes = _Prototypes(astuple(self), examples, [number[label] for label in labels], threads)
        self.classes_ = classes
        return self

    def distances(self, signals: Iterable[ArrayLike], *, threads: int | None = None) -> Floats:
        """The distance of eq. 14 from each signal to the nearest prototype of each class, as (signals, classes).

        A signal counts as zero frames where it is shorter than a prototype; its extra frames are ignored.

        Raises:
            ValueError: The classifier is not fitted, or a signal is shorter than a frame or not finite.
        """
        return self._fitted().distances(as_signals(signals), as_threads(threads))

    def predict(self, signals: Iterable[ArrayLike], *, threads: int | None = None) -> list[Label]:
        """The label at the least distance from each signal. It raises what `distances` does."""
        return [self.classes_[k] for k in self._fitted().predict(as_signals(signals), as_threads(threads))]

    def _fitted(self) -> _core.TrajectoryClassifier:
        if not hasattr(self, "_prototypes"):
            raise ValueError("this TrajectoryClassifier is not fitted; call fit first")
        return self._prototypes.model
