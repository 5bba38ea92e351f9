import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import voxspan as vs
from support.signals import gliding_resonances
from voxspan import reference

pytestmark = pytest.mark.kernels

EXAMPLES = [gliding_resonances(length, seed) for seed, length in enumerate([900, 1500, 1234, 700])]
LABELS = ["b", "a", "c", "a"]
QUERIES = [gliding_resonances(length, seed) for seed, length in enumerate([160, 1001, 1500, 4000])]


@pytest.mark.parametrize("solver", ["kernel", "lapack"])
@pytest.mark.parametrize("dimension", [1, 2, 5, 20, 31, 64, 70])
def test_agrees_with_the_reference(dimension, solver):
    ours = vs.TrajectoryClassifier(dimension=dimension, energy=0.99, solver=solver).fit(EXAMPLES, LABELS)
    theirs = reference.TrajectoryClassifier(dimension=dimension, energy=0.99).fit(EXAMPLES, LABELS)
    assert ours.classes_.tolist() == ["a", "b", "c"]
    np.testing.assert_allclose(ours.distances(QUERIES), theirs.distances(QUERIES), rtol=1e-8, atol=1e-10)
    assert ours.predict(QUERIES) == theirs.predict(QUERIES)


@pytest.mark.parametrize("classifier", [vs.TrajectoryClassifier, reference.TrajectoryClassifier])
@given(seed=st.integers(0, 999), dimension=st.integers(1, 30), energy=st.floats(0.1, 1))
def test_lemma_1_a_signal_is_at_no_distance_from_its_own_prototype(classifier, seed, dimension, energy):
    x = gliding_resonances(500 + seed, seed)
    own, other = classifier(dimension=dimension, energy=energy).fit([x], [0]).distances([x, QUERIES[1]])[:, 0]
    assert own < 1e-10 < other


@pytest.mark.parametrize("level", [1e-12, 1.0, 1e12])
def test_distances_between_constants_in_closed_form(level):
    classifier = vs.TrajectoryClassifier().fit([np.full(1000, level)], ["one"])
    sigma = level * np.sqrt(141 * 20)
    half_as_long = np.full(160 + 10 * 40, level)
    found = classifier.distances([np.full(1000, 3 * level), np.zeros(1000), half_as_long])[:, 0]
    np.testing.assert_allclose(found, [2 * sigma, sigma, sigma / 2])


def test_prototypes_longer_than_a_block_of_frames():
    x, query = gliding_resonances(30_000, 1), gliding_resonances(29_000, 2)
    ours, theirs = (
        kind(hop_length=10).fit([x], [0]) for kind in (vs.TrajectoryClassifier, reference.TrajectoryClassifier)
    )
    np.testing.assert_allclose(ours.distances([query]), theirs.distances([query]), rtol=1e-8)


def test_any_thread_count_gives_the_same_bits():
    one, many = (
        vs.TrajectoryClassifier().fit(EXAMPLES, LABELS, threads=n).distances(QUERIES, threads=n) for n in (1, 3)
    )
    np.testing.assert_array_equal(one, many)


def test_labels_come_back_as_they_went_in():
    labels = [np.int64(7), "7", "七", -1]
    classifier = vs.TrajectoryClassifier().fit(EXAMPLES, labels)
    assert classifier.predict(EXAMPLES) == labels
    assert classifier.classes_.tolist() == [-1, 7, "7", "七"]


def test_no_queries_give_no_answers():
    classifier = vs.TrajectoryClassifier().fit(EXAMPLES, LABELS)
    assert classifier.predict([]) == []
    assert classifier.distances([]).shape == (0, 3)
