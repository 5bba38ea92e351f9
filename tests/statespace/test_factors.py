"""The general Cholesky factorisation and least squares, against NumPy's."""

import ctypes
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from voxspan._lapack import addresses

from support.project import compiled_probe

SIZE = ctypes.c_size_t


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    unused = "-Wl,-dead_strip" if sys.platform == "darwin" else "-Wl,--gc-sections"  # they would need the kernels
    flags = ["-fvisibility=hidden", "-ffunction-sections", unused]
    source = Path(__file__).with_name("factors_probe.cpp")
    library = compiled_probe(source, tmp_path_factory.mktemp("probe"), more_flags=flags)
    library.use(*(ctypes.c_void_p(addresses[name]) for name in ("dpotrf", "dgelsy")))
    library.root.restype = ctypes.c_bool
    return library


def root(probe, a, raised):
    found = np.zeros_like(a)
    return found if probe.root(a.ctypes, SIZE(len(a)), ctypes.c_bool(raised), found.ctypes) else None


@given(order=st.integers(2, 40), seed=st.integers(0, 1000))
def test_a_root_is_found_where_there_is_one_and_a_failure_is_told(probe, order, seed):
    random = np.random.default_rng(seed)
    units = 10 ** random.uniform(-6, 6, order)
    factor = units[:, None] * random.standard_normal((order, 2 * order))
    full, singular = factor @ factor.T, factor[:, : order // 2] @ factor[:, : order // 2].T
    np.testing.assert_allclose(root(probe, full, False) / units[:, None], np.linalg.cholesky(full) / units[:, None])

    assert root(probe, singular, False) is None
    raised = root(probe, singular, True)
    np.testing.assert_allclose((raised @ raised.T - singular) / np.outer(units, units), 0, atol=1e-6)
    assert root(probe, singular - 0.01 * np.diag(np.diag(singular)), True) is None


@given(columns=st.integers(2, 20), repeated=st.booleans(), seed=st.integers(0, 1000))
def test_least_squares_does_not_mind_units_or_a_repeated_column(probe, columns, repeated, seed):
    random = np.random.default_rng(seed)
    plain, b = random.standard_normal((3 * columns, columns)), random.standard_normal(3 * columns)
    if repeated:
        plain[:, 1] = plain[:, 0]
    units, x = 10 ** random.uniform(-8, 8, columns), np.zeros(columns)
    a = plain * units
    probe.solve(a.ctypes, b.ctypes, SIZE(len(a)), SIZE(columns), x.ctypes)
    np.testing.assert_allclose(x * units, np.linalg.lstsq(plain, b, rcond=None)[0], atol=1e-9)
