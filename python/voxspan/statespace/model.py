"""The model, and what it does with a whole series."""

import dataclasses
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import Floats, as_choice, as_count, as_flag, as_real
from .filtering import KalmanFilter
from .parameters import as_covariance, as_matrix, as_vector, core_model, frozen_copy
from .results import Forecast, Modes, Sample, StateEstimates, room_for_estimates
from .series import as_seed, as_series


@dataclass(frozen=True, eq=False, init=False)
class StateSpaceModel:
    """x[t + 1] = A x[t] + w[t] and y[t] = C x[t] + offset + v[t], with p states and m outputs. x[0] goes with y[0].

    A model never changes; `dataclasses.replace(model, R=...)` makes a new one. For a covariance, a vector stands for
    a diagonal matrix and a number for a multiple of I. Data `y` have shape (T,) or (T, m). NaN, or the mask of a
    masked array, marks a missing value.

    Args:
        A: (p, p).
        C: (m, p), or (p,) for one output.
        Q: (p, p), the covariance of w; it may be singular.
        R: (m, m), the covariance of v; it may be singular.
        initial_mean: (p,), of x[0]; zero by default.
        initial_covariance: (p, p), of x[0]; I by default. "stationary" is replaced by the P with P = A P A' + Q.
            "diffuse" says that nothing is known of x[0], and is exact.
        offset: (m,); zero by default.

    Raises:
        ValueError: Shapes disagree, an entry is not finite, or a covariance is not positive semi-definite.

    Example:
        >>> level = StateSpaceModel(A=1, C=1, Q=1, R=1, initial_covariance="diffuse")
        >>> level.smooth([0.0, float("nan"), 4.0]).means[:, 0].round(6)
        array([1., 2., 3.])
    """

    A: Floats
    C: Floats
    Q: Floats
    R: Floats
    initial_mean: Floats
    initial_covariance: Floats | Literal["diffuse"]
    offset: Floats

    def __init__(
        self,
        A: ArrayLike,
        C: ArrayLike,
        Q: ArrayLike,
        R: ArrayLike,
        initial_mean: ArrayLike | None = None,
        initial_covariance: ArrayLike | Literal["stationary", "diffuse"] | None = None,
        offset: ArrayLike | None = None,
    ) -> None:
        A, C = as_matrix(A, "A"), as_matrix(C, "C")
        p, m = len(A), len(C)
        _core.check_model_size(p, m)
        noises = as_covariance(Q, "Q", p), as_covariance(R, "R", m)
        mean, shift = as_vector(initial_mean, "initial_mean", p), as_vector(offset, "offset", m)
        prior = None
        if not isinstance(initial_covariance, str):
            prior = as_covariance(1 if initial_covariance is None else initial_covariance, "initial_covariance", p)
        elif as_choice(initial_covariance, "initial_covariance", ("diffuse", "stationary")) == "stationary":
            prior = _core.StateSpaceModel(A, C, *noises, mean, None, shift).stationary_covariance()
        values = A, C, *noises, mean, prior, shift
        vars(self)["_core"] = _core.StateSpaceModel(A, C, *noises, mean, prior, shift)
        for field, value in zip(dataclasses.fields(self), values, strict=True):
            vars(self)[field.name] = "diffuse" if value is None else frozen_copy(value)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in dataclasses.fields(self))

    def __repr__(self) -> str:
        return f"StateSpaceModel(order={self.order}, outputs={self.outputs})"

    @property
    def order(self) -> int:
        """The number of states, p."""
        return len(self.A)

    @property
    def outputs(self) -> int:
        """The number of outputs, m."""
        return len(self.C)

    def filter(self, y: ArrayLike, *, covariances: bool = True) -> StateEstimates:
        """Estimate each x[t] from y[0] to y[t].

        After a diffuse start, entries of the covariances are infinite until the data determine them.

        Raises:
            ValueError: `y` is empty, has the wrong shape or an infinity, or is impossible under a singular model; or
                an unstable state outgrows float64.
        """
        return self.stream().push(self._series(y), covariances=covariances)

    def smooth(self, y: ArrayLike, *, covariances: bool = True, lag_one: bool = False) -> StateEstimates:
        """Estimate each x[t] from all of `y`.

        Args:
            y: (T,) or (T, m).
            covariances: False gives only the means, in less time and memory.
            lag_one: Also give Cov(x[t + 1], x[t]).

        Raises:
            ValueError: As for `filter`, or `y` does not determine a diffuse start.
        """
        series = self._series(y)
        means, squares = room_for_estimates(len(series), self.order, covariances)
        lagged = np.empty((len(series) - 1, self.order, self.order)) if as_flag(lag_one, "lag_one") else None
        return StateEstimates(means, squares, core_model(self).smooth(series, means, squares, lagged), lagged)

    def log_likelihood(self, y: ArrayLike) -> float:
        """The log of the density of `y`; minus infinity if it contradicts what a singular model predicts exactly."""
        return self._filtered(self._series(y)).log_likelihood

    def forecast(self, y: ArrayLike, steps: int) -> Forecast:
        """Predict the `steps` steps that follow `y`, which may be empty."""
        count = as_count(steps, "steps")
        return Forecast(*self._filtered(as_series(y, "y", self.outputs)).forecast(count))

    def sample(self, steps: int, *, seed: int | np.random.Generator | None = None) -> Sample:
        """Draw states and outputs. A diffuse model starts at its initial mean."""
        return Sample(*core_model(self).sample(as_count(steps, "steps"), as_seed(seed)))

    def modes(self, sample_rate: float = 1.0) -> Modes:
        """Describe the poles as resonances. A spurious one tends to have a small share or heavy damping.

        Example:
            >>> eighth_turn = [[0.7, -0.7], [0.7, 0.7]]
            >>> StateSpaceModel(eighth_turn, C=[1, 0], Q=1, R=0).modes(8000).frequencies.round()
            array([1000.])
        """
        rows = core_model(self).modes(as_real(sample_rate, "sample_rate"))
        return Modes(*(np.array(column) for column in zip(*rows, strict=True)))

    def stream(self) -> KalmanFilter:
        """A filter for data that arrive in pieces."""
        return KalmanFilter(self)

    def _series(self, y: ArrayLike) -> Floats:
        series = as_series(y, "y", self.outputs)
        if len(series) == 0:
            raise ValueError("y is empty")
        return series

    def _filtered(self, series: Floats) -> _core.KalmanFilter:
        return _core.KalmanFilter(core_model(self)).pushed(series, None, None)
