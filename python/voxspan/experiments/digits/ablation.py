"""Sub1, changed a step at a time, to show what its accuracy depends on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ... import _core
from ..._base.checks import Floats
from ...subspace.classifier import TrajectoryClassifier
from ...subspace.frames import SubspaceStream
from ...subspace.trajectories import trajectory_options
from .cepstra import FLOOR
from .paper import FRAME_LENGTH, HOP_LENGTH, SUB1
from .warping import batches, euclidean, frames_of, warped_distances

EQUAL_LEVEL = "Takes scaled to equal RMS"
UNIT_FRAMES = "Every frame scaled to unit energy"
STRETCHED = "Tests stretched to the example's length"
WARPED = "Time warping in place of the stretch"
PRE_EMPHASIS = "Pre-emphasis, so that weak formants count"
LOGARITHM = "Distance between log XᵀX in place of eq. 14"

STEPS = {
    EQUAL_LEVEL: "level",
    UNIT_FRAMES: "level",
    STRETCHED: "timing",
    WARPED: "timing",
    PRE_EMPHASIS: "distance",
    LOGARITHM: "distance",
}
"""Each step keeps those before it. Beside it stands what it changes."""

# From the second step on, every second frame is compared, which is the baselines' frame rate.
_STRIDE = 2
_ROWS, _COLUMNS = np.triu_indices(SUB1.dimension)
# With these, the dot product of two symmetric matrices' upper triangles is that of the whole matrices.
_PACKING = np.where(_ROWS == _COLUMNS, 1.0, np.sqrt(2))


def level_and_timing(examples: Sequence[Floats], queries: Sequence[Floats]) -> dict[str, Floats]:
    """The distances (queries, examples) of the first four steps."""
    examples, queries = ([x / np.sqrt(np.mean(x**2)) for x in signals] for signals in (examples, queries))
    classifier = TrajectoryClassifier(FRAME_LENGTH, HOP_LENGTH, *SUB1).fit(examples, range(len(examples)), threads=1)
    aligned = dict(zip((UNIT_FRAMES, STRETCHED, WARPED), aligned_distances(examples, queries), strict=True))
    return {EQUAL_LEVEL: classifier.distances(queries, threads=1), **aligned}


def distance(examples: Sequence[Floats], queries: Sequence[Floats]) -> dict[str, Floats]:
    """The distances of the last two steps."""
    examples, queries = ([x - 0.95 * np.pad(x[:-1], (1, 0)) for x in signals] for signals in (examples, queries))
    return {
        PRE_EMPHASIS: aligned_distances(examples, queries)[-1],
        LOGARITHM: warped_distances([*map(log_grams, examples)], [*map(log_grams, queries)], euclidean),
    }


def aligned_distances(examples: Sequence[Floats], queries: Sequence[Floats]) -> Floats:
    """Eq. 14 for frames of unit energy, as (3, queries, examples).

    The three alignments are frame t with frame t, a straight line from end to end, and the best path.
    """
    from scipy.sparse import csr_array

    prototypes = [_prototype(x) for x in examples]
    lengths = [prototype.length for prototype in prototypes]
    # A last frame of zeros stands for all those past the query's end.
    grams = [np.pad(_unit_grams(x), ((0, 1), (0, 0))).T.astype(np.float32) for x in queries]
    distances = np.empty((3, len(queries), len(examples)))
    for batch in batches(lengths):
        stacked, starts = prototypes[batch], np.cumsum([0, *lengths[batch]])
        directions = np.concatenate([p.directions for p in stacked])
        v_v = (directions[:, _ROWS] * directions[:, _COLUMNS] * _PACKING).astype(np.float32)
        norms = np.concatenate([p.norms for p in stacked], dtype=np.float32)
        weights = np.concatenate([p.norms * p.length / p.norms.sum() for p in stacked], dtype=np.float32)
        frames = np.concatenate([p.frames + start for p, start in zip(stacked, starts, strict=False)])
        sum_by_frame = csr_array((weights, (frames, np.arange(len(frames)))), shape=(starts[-1], len(frames)))
        times = np.concatenate([np.arange(length) for length in lengths[batch]])
        shares = (times + 0.5) / np.repeat(lengths[batch], lengths[batch])
        for k, gram in enumerate(grams):
            # Eq. 11 for every vector against every frame, with |Xv|² = v'X'Xv.
            d = v_v @ gram
            np.sqrt(np.abs(d, out=d), out=d)
            d -= norms[:, None]
            costs = sum_by_frame @ np.abs(d, out=d)
            count = gram.shape[1] - 1
            lines = costs[np.arange(len(costs)), [np.minimum(times, count), (shares * count).astype(int)]]
            distances[:2, k, batch] = np.add.reduceat(lines, starts[:-1], axis=1) / lengths[batch]
            distances[2, k, batch] = _core.warped_costs(costs[:, :count], lengths[batch])
    return distances


def log_grams(x: Floats) -> Floats:
    """The upper triangle of log(XᵀX) for each frame of unit energy, with the baselines' floor."""
    stream = SubspaceStream(FRAME_LENGTH, _STRIDE * HOP_LENGTH, SUB1.dimension)
    parts = stream.push(x, threads=1), stream.flush()
    power, vectors = np.concatenate([p.values for p in parts]) ** 2, np.concatenate([p.vectors for p in parts])
    logs = np.log(power / np.maximum(power.mean(axis=1, keepdims=True), 1e-200) + FLOOR)
    packed: Floats = ((vectors.transpose(0, 2, 1) * logs[:, None]) @ vectors)[:, _ROWS, _COLUMNS] * _PACKING
    return packed


class _Prototype(NamedTuple):
    """Every kept ψ(t), as its direction, its norm and t; and the number of frames."""

    directions: Floats
    norms: Floats
    frames: NDArray[np.intp]
    length: int


def _prototype(x: Floats) -> _Prototype:
    options = trajectory_options(FRAME_LENGTH, HOP_LENGTH, *SUB1, "kernel")
    vectors, frames = _core.unit_frame_vectors(x, options)
    taken = frames % _STRIDE == 0
    if not taken.any():  # a click in the last frame
        taken = ~taken
    norms = np.linalg.norm(vectors[taken], axis=1)
    length = len(frames_of(x, FRAME_LENGTH, HOP_LENGTH)[::_STRIDE])
    return _Prototype(vectors[taken] / norms[:, None], norms, (frames[taken] // _STRIDE).astype(int), length)


def _unit_grams(x: Floats) -> Floats:
    """The upper triangle of each frame's XᵀX, scaled to unit trace."""
    frames = frames_of(x, FRAME_LENGTH, HOP_LENGTH)[::_STRIDE]
    X = np.ascontiguousarray(sliding_window_view(frames, SUB1.dimension, axis=1)[..., ::-1])
    grams = X.transpose(0, 2, 1) @ X
    grams /= np.maximum(np.einsum("tkk->t", grams), 1e-200)[:, None, None]
    packed: Floats = grams[:, _ROWS, _COLUMNS] * _PACKING
    return packed
