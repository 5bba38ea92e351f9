"""The formant tracker's search, beside the cost of every path in one dense array."""

from pathlib import Path

import numpy as np
import pytest

from support.project import compiled_probe

JUMP_COSTS = np.array([3, 10, 13], np.float32)


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return compiled_probe(Path(__file__).with_name("viterbi_probe.cpp"), tmp_path_factory.mktemp("probe"))


def every_path(frames, weights):
    """An axis for each frame, with an entry for each of its hypotheses."""
    choices, total = np.ix_(*(range(len(frame)) for frame in frames)), 0
    for t, frame in enumerate(frames):
        total = total + weights[t] * frame[choices[t], 3]
        if t:
            jumps = abs(frame[choices[t], :3] - frames[t - 1][choices[t - 1], :3])
            total = total + np.sqrt(min(weights[t - 1 : t + 1])) * (jumps @ JUMP_COSTS)
    return total


@pytest.mark.parametrize("counts", [[1], [16], [1, 1, 1], [16, 16, 16], [2, 16, 1, 7, 15], [3] * 9, [2] * 14], ids=str)
def test_each_hypothesis_gets_the_cost_of_the_cheapest_path_through_it(probe, counts):
    random = np.random.default_rng(counts)
    for _ in range(5):
        frames = [
            np.c_[np.log([500, 1500, 2500]) + random.normal(0, 0.2, (n, 3)), random.uniform(0, 8, n)] for n in counts
        ]
        weights, rows = random.uniform(0.02, 1, len(counts)).astype(np.float32), np.vstack(frames, dtype=np.float32)
        found = np.empty(len(rows), np.float32)
        probe.search(
            len(counts), np.array(counts, np.intc).ctypes, weights.ctypes, rows.ctypes, JUMP_COSTS.ctypes, found.ctypes
        )
        total = every_path(frames, weights)
        for t, through in enumerate(np.split(found, np.cumsum(counts)[:-1])):
            expected = np.moveaxis(total, t, 0).reshape(counts[t], -1).min(axis=1) - total.min()
            np.testing.assert_allclose(through - through.min(), expected, atol=2e-4)
