"""Linear Gaussian state-space models: filtering, smoothing, forecasts, samples and modes."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._checks import Floats, as_choice, as_count, as_flag, as_real
from ._results import short_repr
from ._series import as_floats, as_seed, as_series
from ._sharing import ChangeLock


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
        A, C = _matrix(A, "A"), _matrix(C, "C")
        p, m = len(A), len(C)
        _core.check_model_size(p, m)
        noises = _covariance(Q, "Q", p), _covariance(R, "R", m)
        mean, shift = _vector(initial_mean, "initial_mean", p), _vector(offset, "offset", m)
        prior = None
        if not isinstance(initial_covariance, str):
            prior = _covariance(1 if initial_covariance is None else initial_covariance, "initial_covariance", p)
        elif as_choice(initial_covariance, "initial_covariance", ("diffuse", "stationary")):
            prior = _core.StateSpaceModel(A, C, *noises, mean, None, shift).stationary_covariance()
        values = A, C, *noises, mean, prior, shift
        vars(self)["_core"] = _core.StateSpaceModel(A, C, *noises, mean, prior, shift)
        for field, value in zip(dataclasses.fields(self), values, strict=True):
            vars(self)[field.name] = "diffuse" if value is None else _frozen_copy(value)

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
        means, squares = _room(len(series), self.order, covariances)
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


class KalmanFilter:
    """Filters a series that arrives in pieces, in constant memory. Any pieces give the same estimates, to rounding.

    Example:
        >>> stream = StateSpaceModel(A=1, C=1, Q=0, R=1, initial_covariance="diffuse").stream()
        >>> [round(stream.push(value).means.item(), 6) for value in (1.0, 3.0, 8.0)]
        [1.0, 2.0, 4.0]
    """

    def __init__(self, model: StateSpaceModel) -> None:
        if not isinstance(model, StateSpaceModel):
            raise TypeError(f"model must be a StateSpaceModel, not {type(model).__name__}")
        self._model, self._changing = model, ChangeLock()
        self.reset()

    def __getstate__(self) -> tuple[Any, ...]:
        return self._model, self._filter.state()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._model, fields = state
        self._changing = ChangeLock()
        self._filter = _core.KalmanFilter(core_model(self._model), *fields)

    @property
    def log_likelihood(self) -> float:
        """Of all steps so far."""
        return self._filter.log_likelihood

    def push(self, y: ArrayLike, *, covariances: bool = True) -> StateEstimates:
        """Take more steps, and return their estimates with the log-likelihood of all steps so far.

        Args:
            y: (T,) or (T, m); or one step, as a number or, with several outputs, as (m,).
            covariances: False gives only the means.

        Raises:
            ValueError: As for `StateSpaceModel.filter`. The filter is then as it was.
        """
        values, m = as_floats(y, "y"), self._model.outputs
        series = as_series(values.reshape(1, m) if values.ndim < 2 and values.size == m else values, "y", m)
        means, squares = _room(len(series), self._model.order, covariances)
        with self._changing():
            self._filter = self._filter.pushed(series, means, squares)
            return StateEstimates(means, squares, self.log_likelihood)

    def forecast(self, steps: int) -> Forecast:
        """Predict the next steps, without moving on."""
        return Forecast(*self._filter.forecast(as_count(steps, "steps")))

    def reset(self) -> None:
        """Get ready for a new series."""
        with self._changing():
            self._filter = _core.KalmanFilter(core_model(self._model))


def core_model(model: StateSpaceModel) -> _core.StateSpaceModel:
    """The model as the core holds it."""
    held: _core.StateSpaceModel = vars(model)["_core"]
    return held


def _room(steps: int, order: int, covariances: bool) -> tuple[Floats, Floats | None]:
    return np.empty((steps, order)), np.empty((steps, order, order)) if as_flag(covariances, "covariances") else None


def _matrix(value: ArrayLike, name: str) -> Floats:
    array = np.atleast_2d(as_floats(value, name))
    if array.ndim > 2:
        raise ValueError(f"{name} must be a matrix, not of shape {array.shape}; it cannot vary with time")
    return array


def _covariance(value: ArrayLike, name: str, order: int) -> Floats:
    array = as_floats(value, name)
    if array.ndim >= 2:
        return _matrix(array, name)
    diagonal = _vector(array, name, order)
    if len(diagonal) != order:
        raise ValueError(f"{name} must have shape ({order}, {order}), or ({order},) if diagonal, not {array.shape}")
    return np.diag(diagonal)


def _vector(value: ArrayLike | None, name: str, size: int) -> Floats:
    array = as_floats(0 if value is None else value, name)
    if array.ndim > 1 and array.shape != (size, 1):
        raise ValueError(f"{name} must have shape ({size},), not {array.shape}")
    return array.ravel() if array.ndim else np.full(size, array)


def _frozen_copy(array: Floats) -> Floats:
    copy = array.copy()
    copy.flags.writeable = False
    return copy
