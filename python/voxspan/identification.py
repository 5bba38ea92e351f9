"""Fitting state-space models: subspace identification, and EM started from it, as in Smith et al. (1999)."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._checks import Floats, as_choice, as_count, as_flag, as_real, as_threads
from ._results import short_repr
from ._series import as_trials
from ._starts import Start, Weighting, as_optional_count, as_start_options, as_weighting
from .statespace import StateSpaceModel, core_model

# Each is in the order of the core's enumeration.
StopReason = Literal["converged", "iterations", "callback", "precision"]
Parameter = Literal["A", "C", "Q", "R", "initial_mean", "initial_covariance", "offset"]


@dataclass(frozen=True, eq=False)
class Identification:
    """What `identify` found.

    Attributes:
        model: A stable model, with the data's mean as its offset.
        singular_values: (block_size * m,), falling. With the canonical weighting they are correlations.
        S: (p, m), Cov(w[t], v[t]), which the model leaves out. [[Q, S], [S', R]] is positive semi-definite.
        block_size: The steps of past, and of future, that were used.
    """

    model: StateSpaceModel
    singular_values: Floats
    S: Floats
    block_size: int

    __repr__ = short_repr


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
    stop_reason: StopReason

    __repr__ = short_repr


def identify(
    y: ArrayLike | Sequence[ArrayLike],
    order: int | None = None,
    block_size: int | None = None,
    *,
    weighting: Weighting = "canonical",
) -> Identification:
    """Find a model by stochastic subspace identification (4SID): Van Overschee and De Moor's `sto_pos`.

    A pole z on or outside the unit circle is moved to the radius min(0.999, 1/|z|).

    Args:
        y: (T,) or (T, m), or a list of such arrays, one for each trial. NaN marks a missing value.
        order: p; by default, the number of canonical correlations between past and future that stand above chance.
        block_size: The steps of past and of future. By default max(16, 2p): up to 64 for long data, and less for
            short data or many channels.
        weighting: "canonical" (CVA), "principal" (PC) or "unweighted" (UPC).

    Raises:
        ValueError: `y` is too short, has an infinity, or has a channel that is constant or all missing.

    Example:
        >>> true = StateSpaceModel([[0.7, -0.7], [0.7, 0.7]], C=[1, 0], Q=1, R=1)
        >>> found = identify(true.sample(5000, seed=0).outputs)
        >>> found.model.order, found.model.modes(800).frequencies.round()
        (2, array([100.]))
    """
    trials = as_trials(y)
    sizes = as_optional_count(order, "order"), as_optional_count(block_size, "block_size")
    model, values, S, used_block_size = _core.identify(trials, trials[0].shape[1], *sizes, as_weighting(weighting))
    return Identification(StateSpaceModel(*model), values, S, used_block_size)


def fit_model(
    y: ArrayLike | Sequence[ArrayLike],
    order: int | None = None,
    init: Start | StateSpaceModel = "subspace",
    *,
    iterations: int = 500,
    tolerance: float = 1e-9,
    fixed: Iterable[Parameter] | Parameter = (),
    offset: bool = True,
    diagonal_Q: bool = False,
    diagonal_R: bool = False,
    variance_floor: float = 1e-12,
    block_size: int | None = None,
    weighting: Weighting = "canonical",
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
    return ModelFit(StateSpaceModel(*model), log_likelihoods, get_args(StopReason)[reason])


def _held(fixed: Iterable[str] | str) -> list[bool]:
    if not np.iterable(fixed) or isinstance(fixed, dict):
        raise TypeError(f"fixed must be a list of parameter names, not {type(fixed).__name__}; init gives the values")
    names = get_args(Parameter)
    places = {as_choice(name, "each name in fixed", names) for name in ([fixed] if isinstance(fixed, str) else fixed)}
    return [place in places for place in range(len(names))]
