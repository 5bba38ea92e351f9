"""Tan, Rao and Daya Sagar, "A signal subspace approach for speech modelling and classification" (2007).

Equation and algorithm numbers are the paper's. Frames are counted from 0.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# A trajectory is non-zero by definition. Singular values below this share of the largest count as zero.
RANK_TOLERANCE = 1e-7


@dataclass(frozen=True, eq=False)
class Trajectory:
    """ψ(t) for t in [start, stop), a row for each t."""

    start: int
    vectors: Floats

    @property
    def stop(self) -> int:
        """One past the last frame."""
        return self.start + len(self.vectors)

    @property
    def energy(self) -> float:
        """Eq. 9: E(ψ) = Σ ‖ψ(t)‖²."""
        return float(np.sum(self.vectors**2))


def toeplitz(frame: ArrayLike, dimension: int) -> Floats:
    """Eq. 3: row i of X is x[i + m - 1], ..., x[i]."""
    x = np.asarray(frame, dtype=float)
    return np.asarray(np.take(x, np.arange(dimension - 1, len(x))[:, None] - np.arange(dimension)))


def measurement_matrices(x: ArrayLike, frame_length: int = 160, hop_length: int = 40, dimension: int = 20) -> Floats:
    """The frame operator of section 3: X(t) for each of the T frames, as (T, K - m + 1, m)."""
    x = np.asarray(x, dtype=float)
    count = math.ceil((len(x) - frame_length) / hop_length) + 1
    padded = np.pad(x, (0, (count - 1) * hop_length + frame_length - len(x)))
    return np.array([toeplitz(padded[t * hop_length :][:frame_length], dimension) for t in range(count)])


def decompose(matrices: Floats) -> tuple[Floats, Floats]:
    """Eq. 5: the singular values (T, m) and right singular vectors (T, m, m) of each X(t)."""
    _, values, vectors = np.linalg.svd(matrices, full_matrices=False)
    return values, vectors


def link(values: Floats, vectors: Floats, max_angle: float = 25.0) -> list[Trajectory]:
    """Algorithm 1: the family of subspace trajectories, in order of birth."""
    family: list[tuple[int, list[Floats]]] = []
    active: list[list[Floats]] = []
    for t in range(len(values)):
        ends = np.array([psi[-1] / np.linalg.norm(psi[-1]) for psi in active]).reshape(-1, values.shape[1])
        continued = []
        for sigma, v in zip(values[t], vectors[t], strict=True):
            if sigma <= RANK_TOLERANCE * values[t, 0]:
                continue
            cosines = ends @ v
            angles = np.degrees(np.arccos(np.minimum(np.abs(cosines), 1)))
            if active and angles.min() < max_angle:
                nearest = angles.argmin()
                psi = active[nearest]
                psi.append(sigma * v * np.sign(cosines[nearest]))
            else:
                psi = [sigma * v]
                family.append((t, psi))
            continued.append(psi)
        active = continued
    return [Trajectory(start, np.array(psi)) for start, psi in family]


def select(family: Sequence[Trajectory], energy: float = 0.9) -> list[Trajectory]:
    """Algorithm 2: the fewest trajectories that hold the share `energy` of the total (eq. 10), strongest first."""
    ranked = sorted(family, key=lambda psi: psi.energy, reverse=True)
    # Entry k is the energy that is left out when only the first k are kept.
    left_out = np.cumsum([psi.energy for psi in reversed(ranked)])[::-1]
    return [psi for psi, rest in zip(ranked, left_out, strict=True) if rest > (1 - energy) * left_out[0]]


def trajectories(
    x: ArrayLike,
    frame_length: int = 160,
    hop_length: int = 40,
    dimension: int = 20,
    max_angle: float = 25.0,
    energy: float = 0.9,
) -> list[Trajectory]:
    """Algorithms 1 and 2: the minimal set of subspace trajectories of `x`."""
    matrices = measurement_matrices(x, frame_length, hop_length, dimension)
    return select(link(*decompose(matrices), max_angle), energy)


def distance(prototype: Sequence[Trajectory], matrices: Floats) -> float:
    """Eq. 14: Σ w d / Σ w, with w = ‖ψ‖ and d = | ‖ψ‖ - ‖Xψ‖ / ‖ψ‖ | (eq. 11). X is zero past the signal's end."""
    weighted = total = 0.0
    for psi in prototype:
        w = np.linalg.norm(psi.vectors, axis=1)
        X = matrices[psi.start : psi.stop]
        content = np.zeros(len(w))
        content[: len(X)] = np.linalg.norm(X @ psi.vectors[: len(X), :, None], axis=(1, 2))
        weighted += float(w @ np.abs(w - content / w))
        total += w.sum()
    return weighted / total


@dataclass(eq=False)
class TrajectoryClassifier:
    """Algorithm 3: the minimum-distance rule. Several examples of a class give the least distance."""

    frame_length: int = 160
    hop_length: int = 40
    dimension: int = 20
    max_angle: float = 25.0
    energy: float = 0.9

    def fit(self, signals: Iterable[ArrayLike], labels: Iterable[Any]) -> TrajectoryClassifier:
        """Make a prototype of each signal."""
        self.prototypes_: dict[Any, list[list[Trajectory]]] = {}
        for x, label in zip(signals, labels, strict=True):
            found = trajectories(x, self.frame_length, self.hop_length, self.dimension, self.max_angle, self.energy)
            self.prototypes_.setdefault(label, []).append(found)
        self.classes_ = sorted(self.prototypes_)
        return self

    def distances(self, signals: Iterable[ArrayLike]) -> Floats:
        """Eq. 14 for each signal and class, as (signals, classes)."""
        rows = []
        for x in signals:
            matrices = measurement_matrices(x, self.frame_length, self.hop_length, self.dimension)
            rows.append([min(distance(psi, matrices) for psi in self.prototypes_[label]) for label in self.classes_])
        return np.array(rows)

    def predict(self, signals: Iterable[ArrayLike]) -> list[Any]:
        """The class at the least distance from each signal."""
        return [self.classes_[row.argmin()] for row in self.distances(signals)]
