"""The word aligner, beside a search that prices every path one by one."""

import itertools
from pathlib import Path

import numpy as np
import pytest

from support.project import compiled_probe

FEATURES, STRIDE = 36, 80
STEP_COSTS = [0.2, 0.0, 0.2, 0.3]


@pytest.fixture(scope="module")
def aligners(tmp_path_factory):
    """At the width of each instruction set."""
    source = Path(__file__).with_name("alignment_probe.cpp")
    return [aligner(compiled_probe(source, tmp_path_factory.mktemp("probe"), width)) for width in (16, 32, 64)]


def aligner(probe):
    def table(frames):
        return np.pad(np.c_[frames, (frames**2).sum(axis=1)].T, [(0, 0), (0, STRIDE - len(frames))])

    def run(query, weights, example, trace):
        q, w, e = (
            np.ascontiguousarray(a, np.float32) for a in (table(query), np.pad(weights, (0, 32)), table(example))
        )
        cost, path = np.zeros(1, np.float32), np.zeros((len(query), 2), np.uintp)
        arguments = q.ctypes, len(query), w.ctypes, e.ctypes, len(example), STRIDE, cost.ctypes
        length = probe.align(*arguments, path.ctypes if trace else None)
        return cost[0], tuple(map(tuple, path[:length][::-1].tolist()))

    return run


def every_path(query, weights, example):
    """The cost of each run of pairs (query frame, example frame), against taking the whole query for background."""
    background = 1.05 * np.sqrt((query**2).sum(axis=1) + 1)
    pair = (
        weights[:, None] * (np.sqrt(((query[:, None] - example) ** 2).sum(axis=2) + 1) - background[:, None])
    ).tolist()
    sizes, costs = np.linalg.norm(example, axis=1).tolist(), {}
    for first, last in itertools.combinations_with_replacement(range(len(query)), 2):
        entry = 0.15 if first == 0 else 0.6
        leaving = 0.15 if last == len(query) - 1 else 0.6
        for steps in itertools.product(range(4), repeat=last - first):
            for start in range(len(example) - sum(steps)):
                path = tuple(zip(itertools.count(first), itertools.accumulate(steps, initial=start)))
                omitted = entry * sum(sizes[:start]) + leaving * sum(sizes[path[-1][1] + 1 :])
                costs[path] = omitted + sum(STEP_COSTS[step] for step in steps) + sum(pair[t][s] for t, s in path)
    return costs


# The sizes straddle a block of six query frames, and vectors of 4, 8 and 16 example frames.
SIZES = [(1, 1), (1, 5), (4, 1), (3, 4), (5, 9), (6, 8), (7, 5), (8, 4), (6, 16), (5, 17), (4, 35)]


@pytest.mark.parametrize(("query_frames", "example_frames"), SIZES)
def test_it_finds_the_cheapest_of_all_paths(aligners, query_frames, example_frames):
    random = np.random.default_rng([query_frames, example_frames])
    for _ in range(6):
        # The query is a noisy, warped part of the example, whose other frames are faint.
        places = np.cumsum(random.integers(4, size=query_frames))
        places = np.minimum(places + random.integers(max(example_frames - places[-1], 1)), example_frames - 1)
        example = 0.02 * random.standard_normal((example_frames, FEATURES))
        example[places] *= 20
        query = example[places] * (random.random((query_frames, 1)) < 0.8) + random.normal(
            0, 0.1, example[places].shape
        )
        problem = query, random.uniform(0.5, 1.5, query_frames), example
        costs = every_path(*problem)
        least = min(costs.values())
        for align in aligners:
            cost, path = align(*problem, trace=True)
            assert [cost, costs[path], align(*problem, trace=False)[0]] == pytest.approx([least] * 3, abs=1e-4)
