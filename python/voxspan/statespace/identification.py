"""Subspace identification (4SID): a model from data, with no iteration."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import Floats, as_member
from .._base.results import short_repr
from .model import StateSpaceModel
from .series import as_trials
from .starts import as_optional_count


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


def identify(
    y: ArrayLike | Sequence[ArrayLike],
    order: int | None = None,
    block_size: int | None = None,
    *,
    weighting: str = "canonical",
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
    model, values, S, used_block_size = _core.identify(
        trials, trials[0].shape[1], *sizes, as_member(weighting, "weighting", _core.Weighting)
    )
    return Identification(StateSpaceModel(*model), values, S, used_block_size)
