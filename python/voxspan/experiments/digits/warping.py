"""Dynamic time warping of every query against every example."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ... import _core
from ..._base.checks import Floats

Singles = NDArray[np.float32]

# Examples are stacked up to this many frames, so that a query's costs against them stay in the cache.
_FRAMES_AT_A_TIME = 1024


def frames_of(x: Floats, length: int, hop: int) -> Floats:
    """The (T, length) frames that cover a signal, the last padded with zeros."""
    return sliding_window_view(np.pad(x, (0, max(length - len(x), (length - len(x)) % hop))), length)[::hop]


def batches(lengths: Sequence[int]) -> Iterator[slice]:
    """Runs of examples to stack."""
    step = max(_FRAMES_AT_A_TIME * len(lengths) // sum(lengths), 1)
    return (slice(first, first + step) for first in range(0, len(lengths), step))


def euclidean(examples: Singles, query: Singles) -> Singles:
    """|r - t| for each frame r of the examples and t of the query, as (r, t)."""
    squares: Singles = examples @ (-2 * query.T)
    squares += np.einsum("rk,rk->r", examples, examples)[:, None]
    squares += np.einsum("tk,tk->t", query, query)
    np.sqrt(np.abs(squares, out=squares), out=squares)  # rounding can take a zero below zero
    return squares


def projection(examples: Singles, query: Singles) -> Singles:
    """|t| (1 - cos(r, t)), Mansour and Juang's measure. White noise shrinks a cepstrum more than it turns it."""
    norms = np.sqrt(np.einsum("rk,rk->r", examples, examples))
    costs: Singles = (examples / -np.maximum(norms, 1e-30)[:, None]) @ query.T
    costs += np.linalg.norm(query, axis=1)
    return costs


def warped_distances(
    examples: Sequence[Floats], queries: Sequence[Floats], measure: Callable[[Singles, Singles], Singles]
) -> Floats:
    """The mean of `measure` along the best path between sequences of feature vectors, as (queries, examples)."""
    lengths = [len(example) for example in examples]
    singles = [query.astype(np.float32) for query in queries]
    distances = np.empty((len(queries), len(examples)))
    for batch in batches(lengths):
        stacked = np.concatenate(examples[batch], dtype=np.float32)
        distances[:, batch] = [_core.warped_costs(measure(stacked, query), lengths[batch]) for query in singles]
    return distances
