import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import voxspan as vs
from support.signals import gliding_resonances
from voxspan import reference

pytestmark = pytest.mark.kernels


def assert_same(found, expected):
    assert [(psi.start, psi.stop) for psi in found] == [(psi.start, psi.stop) for psi in expected]
    for ours, theirs in zip(found, expected, strict=True):
        assert ours.energy == pytest.approx(theirs.energy, rel=1e-7, abs=0)
        sign = np.sign(ours.vectors[0] @ theirs.vectors[0])
        assert np.abs(ours.vectors - sign * theirs.vectors).max() < 1e-6 * np.abs(theirs.vectors).max()


@pytest.mark.parametrize("solver", ["kernel", "lapack"])
@pytest.mark.parametrize("dimension", [1, 2, 3, 8, 20, 28, 33, 64, 70])
def test_agrees_with_the_reference(dimension, solver):
    x = gliding_resonances(2011, dimension)
    options = {"dimension": dimension, "energy": 0.999}
    assert_same(vs.trajectories(x, solver=solver, **options), reference.trajectories(x, **options))


@given(
    seed=st.integers(0, 999),
    hop=st.integers(5, 120),
    dimension=st.integers(1, 16),
    max_angle=st.floats(0.5, 44.9),
    energy=st.floats(0.01, 1),
)
def test_agrees_with_the_reference_for_any_options(seed, hop, dimension, max_angle, energy):
    arguments = (gliding_resonances(80 + 15 * hop, seed), 80, hop, dimension, max_angle, energy)
    assert_same(vs.trajectories(*arguments), reference.trajectories(*arguments))


@given(seed=st.integers(0, 999), energy=st.floats(0.01, 0.999))
def test_the_selection_is_the_smallest_that_holds_the_energy(seed, energy):
    x = gliding_resonances(1500, seed)
    total = np.sum(reference.measurement_matrices(x) ** 2)
    energies = [psi.energy for psi in vs.trajectories(x, energy=energy)]
    assert energies == sorted(energies, reverse=True)
    assert sum(energies[:-1]) < energy * total <= sum(energies)


def test_the_whole_family_rebuilds_every_gram_matrix():
    x = gliding_resonances(1200)
    X = reference.measurement_matrices(x)
    rebuilt = np.zeros((len(X), 20, 20))
    for psi in vs.trajectories(x, energy=1):
        rebuilt[psi.start : psi.stop] += psi.vectors[:, :, None] * psi.vectors[:, None, :]
    np.testing.assert_allclose(rebuilt, X.transpose(0, 2, 1) @ X, atol=1e-9)


def test_silence_has_no_trajectories():
    assert vs.trajectories(np.zeros(1000)) == reference.trajectories(np.zeros(1000)) == []


def test_silence_between_sounds_ends_every_trajectory():
    x = np.concatenate([np.ones(400), np.zeros(400), np.ones(400)])
    spans = [(psi.start, psi.stop) for psi in vs.trajectories(x, energy=1)]
    assert spans
    assert all(stop <= 10 or start >= 17 for start, stop in spans)


def test_a_constant_is_one_trajectory_in_closed_form():
    (psi,) = vs.trajectories(np.full(1000, 2.0), energy=1)
    assert (psi.start, psi.stop) == (0, 22)
    np.testing.assert_allclose(psi.vectors, 2 * np.sqrt(141))


def test_a_tone_stays_in_the_plane_of_its_sine_and_cosine():
    found = vs.trajectories(np.sin(0.7 * np.arange(1000)), energy=1)
    plane = np.linalg.qr(np.stack([np.sin(0.7 * np.arange(20)), np.cos(0.7 * np.arange(20))], axis=1))[0]
    rows = np.concatenate([psi.vectors for psi in found])
    assert len(rows) == 2 * 22
    np.testing.assert_allclose(rows @ plane @ plane.T, rows, atol=1e-10)


@pytest.mark.parametrize("level", [1e-12, 1e12])
def test_amplitude_only_scales_the_result(level):
    x = level * gliding_resonances(1500)
    assert_same(vs.trajectories(x), reference.trajectories(x))


def test_any_thread_count_gives_the_same_bits():
    x = gliding_resonances(80_000)
    for one, many in zip(vs.trajectories(x, threads=1), vs.trajectories(x, threads=4), strict=True):
        assert (one.start, one.energy) == (many.start, many.energy)
        np.testing.assert_array_equal(one.vectors, many.vectors)


def test_results_pickle_and_print_briefly():
    found = vs.trajectories(np.full(1000, 2.0))
    assert_same(pickle.loads(pickle.dumps(found)), found)
    assert repr(found[0]) == "Trajectory(start=0, stop=22, energy=248160, vectors=<array (22, 20)>)"
