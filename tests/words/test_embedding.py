"""The network beside a plain NumPy pass over its weights, and the warping beside a search of every path."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.project import ROOT, compiled_probe
from support.signals import spoken, with_noise
from voxspan import _core
from voxspan.reference import embedding

WEIGHTS = (ROOT / "cpp/src/words/fitted/embedding.bin").read_bytes()
PRESENCE, LOUDNESS = 64, 65
STAY, STAY_RATE, SKIP, OMISSION, UNEXPLAINED = 0.1, 0.5, 0.08, 0.8, 0.5


def test_the_weights_are_under_a_megabyte():
    assert len(WEIGHTS) == 2 * sum((rows + 1) * columns for rows, columns in embedding.SHAPES) < 1e6


@pytest.mark.kernels
@settings(max_examples=12)
@given(snr=st.integers(0, 50), pad=st.integers(0, 20000), level=st.sampled_from([1e-60, 1e-4, 1, 1e60]))
def test_the_core_gives_what_numpy_gives(snr, pad, level):
    x = level * with_noise(spoken("forward", rate=16000), snr, pad=pad)
    x[0] = 0  # a stream takes its first sample for its offset
    expected = embedding.embed(x, WEIGHTS)
    np.testing.assert_allclose(_core.embedded_steps(x, 16000)[: len(expected)], expected, atol=2e-3)


def priced_paths(query, example, whole):
    """Each path that starts at some query step and makes some moves, as its cost and its cells."""
    d = 1 - query[:, :61] @ example[:, :61].T
    w = 0.4 + 0.6 * np.minimum(3 * example[:, LOUDNESS], 1)
    w /= w.sum()
    speech = query[:, LOUDNESS] * whole * UNEXPLAINED / (query[:, LOUDNESS].sum() + 1)
    starts = [(t, 0) for t in range(len(query))] + [(0, omitted) for omitted in range(1, len(example) + 1)]
    for first, omitted in starts:
        for stop in range(first + 1, len(query) + 1):
            for moves in itertools.product(range(4), repeat=stop - first):
                if omitted + sum(moves) != len(example) or not omitted + moves[0]:
                    continue
                cost = speech[:first].sum() + speech[stop:].sum() + OMISSION * w[:omitted].sum()
                s, cells = omitted - 1, {(0, j) for j in range(omitted)}
                for t, move in enumerate(moves, first):
                    s += move
                    cost += w[s] * (d[t, s] if move else query[t, PRESENCE] * (STAY + STAY_RATE * d[t, s]))
                    cost += sum(w[j] * (d[t, j] + SKIP) for j in range(s - move + 1, s))
                    cells |= {(t, s), *((t, j) for j in range(s - move + 1, s))}
                yield cost, cells


@pytest.mark.parametrize("vector_bytes", [16, 64])
def test_the_warping_finds_the_cheapest_path(vector_bytes, tmp_path):
    probe = compiled_probe(Path(__file__).with_name("warping_probe.cpp"), tmp_path, vector_bytes)
    random = np.random.default_rng(vector_bytes)

    def steps(count):
        direction = np.pad(random.standard_normal((count, 3)), [(0, 0), (58, 0)])
        return np.c_[direction / np.linalg.norm(direction, axis=1, keepdims=True), random.random((count, 5))].astype(
            np.float32
        )

    for length, own_length, whole in itertools.product([1, 3, 6], [1, 2, 5, 17], [False, True]):
        query, example = steps(length), steps(own_length)
        cost, path = np.zeros(1, np.float32), np.zeros((length + own_length, 3), np.uintp)
        count = probe.warp(query.ctypes, length, example.ctypes, own_length, whole, cost.ctypes, path.ctypes)
        least, cells = min(priced_paths(query, example, whole), key=lambda found: found[0])
        assert cost[0] == pytest.approx(least, abs=1e-5)
        assert set(map(tuple, path[:count, :2].tolist())) == cells
