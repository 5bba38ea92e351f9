"""The Kalman filter of a series that arrives in pieces."""

from __future__ import annotations  # `inspect.signature` must not look up what only a type checker imports

from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import as_count
from .._base.sharing import ChangeLock
from .parameters import core_model
from .results import Forecast, StateEstimates, room_for_estimates
from .series import as_floats, as_series

if TYPE_CHECKING:
    from .model import StateSpaceModel


class KalmanFilter:
    """Filters a series that arrives in pieces, in constant memory. Any pieces give the same estimates, to rounding.

    Example:
        >>> import voxspan as vs
        >>> stream = vs.StateSpaceModel(A=1, C=1, Q=0, R=1, initial_covariance="diffuse").stream()
        >>> [round(stream.push(value).means.item(), 6) for value in (1.0, 3.0, 8.0)]
        [1.0, 2.0, 4.0]
    """

    def __init__(self, model: StateSpaceModel) -> None:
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
        means, squares = room_for_estimates(len(series), self._model.order, covariances)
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
