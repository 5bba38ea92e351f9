"""Fitting state-space models: subspace identification, and EM started from it, as in Smith et al. (1999)."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._checks import Floats, as_choice, as_count, as_flag, as_real, as_threads
from ._results import short_repr
from ._series import as_floats, as_seed, as_trials
from .statespace import StateSpaceModel, core_model

# Each is in the order of the core's enumeration.
Weighting = Literal["unweighted", "principal", "canonical"]
Start = Literal["subspace", "arma", "ar1"]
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


@dataclass(frozen=True, eq=False)
class FrameFits:
    """A model for each of F frames. A frame that is not valid has zeros for its model and NaN for its likelihoods.

    Attributes:
        A: (F, p, p).
        C: (F, 1, p).
        Q: (F, p, p), diagonal.
        R: (F, 1, 1).
        log_likelihoods: (F, iterations + 1), of the start and after each iteration.
        valid: (F,), False for a frame that is silent, constant or could not be fitted.
    """

    A: Floats
    C: Floats
    Q: Floats
    R: Floats
    log_likelihoods: Floats
    valid: NDArray[np.bool_]

    __repr__ = short_repr

    def model(self, frame: int) -> StateSpaceModel:
        """The model of one valid frame."""
        if not self.valid[frame]:
            raise ValueError(f"frame {frame} is not valid, so it has no model")
        return StateSpaceModel(self.A[frame], self.C[frame], self.Q[frame], self.R[frame])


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
    sizes = _optional_count(order, "order"), _optional_count(block_size, "block_size")
    model, values, S, used_block_size = _core.identify(trials, trials[0].shape[1], *sizes, _weighting(weighting))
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
        order=_optional_count(order, "order"),
        start=_start_options("subspace" if given else init, block_size, weighting, seed),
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


def fit_frames(
    frames: ArrayLike,
    order: int = 8,
    init: Start | FrameFits | StateSpaceModel | Sequence[ArrayLike] = "subspace",
    iterations: int = 50,
    *,
    block_size: int | None = None,
    weighting: Weighting = "canonical",
    seed: int | np.random.Generator | None = 0,
    threads: int | None = None,
) -> FrameFits:
    """Fit a model to each frame as the paper does: by EM with x0 = 0, P0 = I, a diagonal Q and no offset.

    It neither windows the frames nor removes their means. No frame's result depends on another frame.

    Args:
        frames: (F, N), with N at least 3p + 4. NaN marks a missing sample.
        order: p, from 1 to 32.
        init: "subspace", "arma" or "ar1"; or an earlier result, a model, or arrays (A, C, Q, R), each for all frames
            or with a leading axis of F. Only the diagonal of a given Q is used.
        iterations: How many; 0 gives the start.
        block_size: For the subspace start; by default max(16, 2p), or what the frames allow.
        weighting, seed, threads: As for `fit_model`.

    Raises:
        ValueError: `frames` is not 2-D, too short or has an infinity, or `init` does not suit it or `order`.

    Example:
        >>> frames = np.random.default_rng(0).standard_normal((3, 240))
        >>> frames[1] = 0
        >>> fits = fit_frames(frames)
        >>> fits.A.shape, fits.valid
        ((3, 8, 8), array([ True, False,  True]))
    """
    samples = as_floats(frames, "frames")
    if samples.ndim != 2:
        hint = "; write frame[None] for one frame" if samples.ndim == 1 else ""
        raise ValueError(f"frames must have shape (frames, samples), not {samples.shape}{hint}")
    count, p = len(samples), as_count(order, "order")
    given = None if isinstance(init, str) else _frame_models(init, count, p)
    start = _start_options("subspace" if given else init, block_size, weighting, seed)
    A, C, q, R, log_likelihoods, valid = _core.fit_frames(
        samples, p, as_count(iterations, "iterations", least=0), start, given, as_threads(threads)
    )
    Q = q[:, None, :] * np.eye(p)
    return FrameFits(A.reshape(count, p, p), C[:, None], Q, R[:, None, None], log_likelihoods, valid.astype(bool))


def _optional_count(value: int | None, name: str) -> int:
    return 0 if value is None else as_count(value, name)


def _weighting(weighting: object) -> int:
    return as_choice(weighting, "weighting", get_args(Weighting))


def _start_options(
    init: object, block_size: int | None, weighting: Weighting, seed: int | np.random.Generator | None
) -> _core.StartOptions:
    if not isinstance(init, str):
        raise TypeError(f"init must be a StateSpaceModel or the name of a start, not {type(init).__name__}")
    start = as_choice(init, "init", get_args(Start))
    return _core.StartOptions(start, _optional_count(block_size, "block_size"), _weighting(weighting), as_seed(seed))


def _held(fixed: Iterable[str] | str) -> list[bool]:
    if not np.iterable(fixed) or isinstance(fixed, dict):
        raise TypeError(f"fixed must be a list of parameter names, not {type(fixed).__name__}; init gives the values")
    names = get_args(Parameter)
    places = {as_choice(name, "each name in fixed", names) for name in ([fixed] if isinstance(fixed, str) else fixed)}
    return [place in places for place in range(len(names))]


def _frame_models(init: FrameFits | StateSpaceModel | Sequence[ArrayLike], count: int, p: int) -> list[Floats]:
    """A, C, the diagonal of Q, and R, each with a row for each frame."""
    parts = (init.A, init.C, init.Q, init.R) if isinstance(init, FrameFits | StateSpaceModel) else init
    if not isinstance(parts, list | tuple) or len(parts) != 4:
        raise TypeError("init must be the name of a start, an earlier result, a model, or the arrays (A, C, Q, R)")

    def for_each_frame(name: str, part: ArrayLike, *shapes: tuple[int, ...]) -> Floats:
        array = as_floats(part, f"{name} of init")
        for shape in shapes:
            if array.shape in (shape, (count, *shape)):
                return np.broadcast_to(array, (count, *shape))
        raise ValueError(f"{name} of init must have shape {(count, *shapes[0])} for order {p}, not {array.shape}")

    A = for_each_frame("A", parts[0], (p, p))
    C = for_each_frame("C", parts[1], (1, p), (p,))
    Q = for_each_frame("Q", parts[2], (p, p), (p,))
    R = for_each_frame("R", parts[3], (1, 1), (1,), ())
    return [A.reshape(count, p * p), C.reshape(count, p), Q.diagonal(0, 1, 2) if Q.ndim == 3 else Q, R.reshape(count)]
