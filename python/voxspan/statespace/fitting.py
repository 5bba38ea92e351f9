"""Maximum likelihood by EM, started from subspace identification, as in Smith et al. (1999)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import Floats, as_choice, as_count, as_flag, as_real, as_threads
from .._base.results import short_repr
from .model import StateSpaceModel
from .parameters import core_model
from .series import as_trials
from .starts import as_optional_count, as_start_options


@dataclass(frozen=True, eq=False)
class ModelFit:
    """What `fit_model` found.

    Attributes:
        model: The fitted model, in the data's units.
        log_likelihoods: Of the start and after each iteration. They never fall, and the last is that of `model`.
        stop_reason: "converged" at the tolerance, "iterations" at the limit, "callback", or "precision" if rounding
            outweighed the gain, as it does when the data have no noise.
    """

    model: StateSpaceModel
    log_likelihoods: Floats
    stop_reason: str

    __repr__ = short_repr


def fit_model(
    y: ArrayLike | Sequence[ArrayLike],
    order: int | None = None,
    init: str | StateSpaceModel = "subspace",
    *,
    iterations: int = 500,
    tolerance: float = 1e-9,
    fixed: Iterable[str] | str = (),
    offset: bool = True,
    diagonal_Q: bool = False,
    diagonal_R: bool = False,
    variance_floor: float = 1e-12,
    block_size: int | None = None,
    weighting: str = "canonical",
    seed: int | np.random.Generator | None = 0,
    callback: Callable[[int, float], object] | None = None,
    threads: int | None = None,
) -> ModelFit:
    """Fit a model by maximum likelihood, with EM.

    Args:
        y: (T,) or (T, m), or a list of such arrays, one for each trial. NaN marks a missing value.
        order: p; by default that of the given model, or the one that `identify` picks.
        init: "subspace", "arma", "ar1", or a model to start from.
        iterations: The most iterations.
        tolerance: Stop when an iteration gains at most this much log-likelihood for each observed value.
        fixed: The parameters that keep their starting values. The initial covariance does so anyway unless there
            are more trials than states.
        offset: False holds the offset at zero, or at the given model's.
        diagonal_Q, diagonal_R: Keep that covariance diagonal, from the start on.
        variance_floor: R stays above this share of the channels' variances, and Q above this share of the states'.
        block_size, weighting: For the subspace start, as in `identify`.
        seed: For the "ar1" start.
        callback: Called with the iteration and its log-likelihood. Returning True stops the fit.
        threads: The most threads to share the trials; by default, one for each core that the process may use.

    Raises:
        ValueError: As for `identify`, or the given model does not suit `y` or `order`.

    Example:
        >>> y = StateSpaceModel(A=0.9, C=1, Q=1, R=1).sample(5000, seed=0).outputs
        >>> fit = fit_model(y, 1)
        >>> fit.model.A.round(1)
        array([[0.9]])
    """
    if callback is not None and not callable(callback):
        raise TypeError(f"callback must be callable, not {type(callback).__name__}")
    given = init if isinstance(init, StateSpaceModel) else None
    options = _core.FitOptions(
        order=as_optional_count(order, "order"),
        start=as_start_options("subspace" if given else init, block_size, weighting, seed),
        initial_model=core_model(given) if given else None,
        held=_held(fixed),
        offset=as_flag(offset, "offset"),
        diagonal_Q=as_flag(diagonal_Q, "diagonal_Q"),
        diagonal_R=as_flag(diagonal_R, "diagonal_R"),
        variance_floor=as_real(variance_floor, "variance_floor"),
        iterations=as_count(iterations, "iterations", least=0),
        tolerance=as_real(tolerance, "tolerance"),
    )
    trials = as_trials(y, given.outputs if given else None)
    model, log_likelihoods, reason = _core.fit_model(trials, trials[0].shape[1], options, callback, as_threads(threads))
    return ModelFit(StateSpaceModel(*model), log_likelihoods, reason.name)


def _held(fixed: Iterable[str] | str) -> _core.Held:
    if not np.iterable(fixed) or isinstance(fixed, dict):
        raise TypeError(f"fixed must be a list of parameter names, not {type(fixed).__name__}; init gives the values")
    held, names = _core.Held(), [name for name in vars(_core.Held) if not name.startswith("_")]
    for name in [fixed] if isinstance(fixed, str) else fixed:
        setattr(held, as_choice(name, "each name in fixed", names), True)
    return held
