"""What a model says of data, and of itself."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._base.checks import Floats, as_flag
from .._base.results import short_repr


@dataclass(frozen=True, eq=False)
class StateEstimates:
    """The states of T steps, given data.

    Attributes:
        means: (T, p).
        covariances: (T, p, p), or None if they were not asked for.
        log_likelihood: Of all the data.
        lag_one_covariances: (T - 1, p, p), Cov(x[t + 1], x[t]), or None if they were not asked for.
    """

    means: Floats
    covariances: Floats | None
    log_likelihood: float
    lag_one_covariances: Floats | None = None

    __repr__ = short_repr


@dataclass(frozen=True, eq=False)
class Forecast:
    """The steps that follow the data.

    Attributes:
        means: (steps, m), of the outputs.
        covariances: (steps, m, m), of the outputs, with their noise.
        state_means: (steps, p).
        state_covariances: (steps, p, p).
    """

    means: Floats
    covariances: Floats
    state_means: Floats
    state_covariances: Floats

    __repr__ = short_repr


@dataclass(frozen=True, eq=False)
class Sample:
    """A random path of a model.

    Attributes:
        states: (steps, p).
        outputs: (steps, m).
    """

    states: Floats
    outputs: Floats

    __repr__ = short_repr


@dataclass(frozen=True, eq=False)
class Modes:
    """The n modes of a model by rising frequency: one for each conjugate pair of poles, and one for each real pole.

    Attributes:
        frequencies: (n,) in Hz. A real pole has 0, or half the sample rate if it is negative.
        bandwidths: (n,) in Hz, between the half-power points; negative for a mode that grows.
        damping: (n,) as a share of critical damping.
        shares: (n,) each mode's own part of the outputs' stationary variance, over that of all modes and the output
            noise. Modes that do not decay share all of it.
        shapes: (n, m) how each mode shows in the outputs, scaled so that the largest entry is 1.
        poles: (n,) the eigenvalues of A whose imaginary part is not negative.
    """

    frequencies: Floats
    bandwidths: Floats
    damping: Floats
    shares: Floats
    shapes: NDArray[np.complex128]
    poles: NDArray[np.complex128]

    __repr__ = short_repr


def room_for_estimates(steps: int, order: int, covariances: bool) -> tuple[Floats, Floats | None]:
    """Means, and covariances if they are wanted, for the core to fill."""
    return np.empty((steps, order)), np.empty((steps, order, order)) if as_flag(covariances, "covariances") else None
