"""A state-space model for each of many short frames, as in Smith et al. (1999)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._base.checks import Floats, as_count, as_threads
from .._base.results import short_repr
from .model import StateSpaceModel
from .series import as_floats
from .starts import as_start_options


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


def fit_frames(
    frames: ArrayLike,
    order: int = 8,
    init: str | FrameFits | StateSpaceModel | Sequence[ArrayLike] = "subspace",
    iterations: int = 50,
    *,
    block_size: int | None = None,
    weighting: str = "canonical",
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
    start = as_start_options("subspace" if given else init, block_size, weighting, seed)
    A, C, q, R, log_likelihoods, valid = _core.fit_frames(
        samples, p, as_count(iterations, "iterations", least=0), start, given, as_threads(threads)
    )
    Q = q[:, None, :] * np.eye(p)
    return FrameFits(A.reshape(count, p, p), C[:, None], Q, R[:, None, None], log_likelihoods, valid.astype(bool))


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
