"""Every public object in pickles, copies, other processes and several threads."""

import copy
import multiprocessing
import pickle
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import voxspan as vs
from support.commands import speech
from support.public_objects import (
    CHANGING,
    EXAMPLES,
    SERIES,
    SPEECH,
    WORDS,
    instances,
    name_of,
    outcome,
    plain,
    public_classes,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")

every_class = pytest.mark.parametrize("kind", public_classes(), ids=name_of)
LONG_SPEECH = np.tile(speech(11025)[0], 3)  # past the formant tracker's first block, and the spotter's memory
STREAMS = {
    "subspace": lambda: vs.SubspaceStream(90, 37, 3),
    "subspace with gaps": lambda: vs.SubspaceStream(50, 700, 3, solver="lapack"),
    "formants": lambda: vs.FormantStream(11025, time_step=0.007, iterations=1),
    "pitch": lambda: vs.PitchStream(11025, time_step=0.007),
    "formants at the analysis rate": lambda: vs.FormantStream(16000, count=2, time_step=0.5, iterations=0),
    "the paper's formants": lambda: vs.FormantStream(11025, method="paper", init="ar1", iterations=1, time_step=0.05),
    "spotter": lambda: vs.Recognizer(8000).fit(EXAMPLES, WORDS).set_sensitivity(0, "stop").spotter(11025),
}


def fresh(kind):
    """An instance that no copying has touched, and that the caller may use up."""
    assert kind in instances(), "add an instance of this class to public_objects.py"
    return (instances.__wrapped__() if kind in CHANGING else instances())[kind]


@every_class
def test_pickles_and_copies_do_what_the_original_does(kind):
    item = fresh(kind)
    twins = [pickle.loads(pickle.dumps(item, protocol)) for protocol in range(pickle.HIGHEST_PROTOCOL + 1)]
    twins += [copy.copy(item), copy.deepcopy(item)]
    expected = outcome(item)
    assert [outcome(twin) == expected for twin in twins] == [True] * len(twins)


def there_and_back(item):
    return copy.deepcopy(item), outcome(item)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_everything_goes_to_another_process_and_back(method):
    items = list(instances.__wrapped__().values())
    with multiprocessing.get_context(method).Pool(1) as pool:
        results = pool.map_async(there_and_back, items).get(120)
    for item, (returned, theirs) in zip(items, results, strict=True):
        assert outcome(item) == outcome(returned) == theirs, type(item)


def test_threads_share_everything_that_does_not_change():
    items = [item for kind, item in instances().items() if kind not in CHANGING] * 4
    items.sort(key=lambda item: name_of(type(item)))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(outcome, items)) == list(map(outcome, items))


@pytest.mark.parametrize("kind", CHANGING, ids=name_of)
def test_threads_take_turns_at_a_stream_and_copy_it_only_between_pushes(kind):
    shared, alone, chunk = fresh(kind), fresh(kind), SPEECH[:20_011]
    states, results = [pickle.dumps(alone)], []
    for _ in range(8):
        results.append(plain(alone.push(chunk)))
        states.append(pickle.dumps(alone))
    with ThreadPoolExecutor(4) as pool:
        pushed, pickled = zip(
            *pool.map(lambda _: (plain(shared.push(chunk)), pickle.dumps(shared)), range(8)), strict=True
        )
    assert all(pushed.count(result) == results.count(result) for result in results)
    assert set(pickled) <= set(states)
    assert outcome(shared) == outcome(alone)


def test_no_thread_loses_the_word_that_it_enrols():
    recognizer = vs.Recognizer(8000)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda k: recognizer.add(EXAMPLES[0], k).set_params(sensitivity=0.3), range(24)))
    assert recognizer.classes_.tolist() == list(range(24))


@pytest.mark.parametrize("name", STREAMS)
def test_a_stream_that_is_pickled_after_every_chunk_gives_the_same_bits(name):
    cuts = np.random.default_rng(0).integers(0, len(LONG_SPEECH), 60)
    original, twin = STREAMS[name](), STREAMS[name]()
    for signal in (LONG_SPEECH + 0.2, LONG_SPEECH[:30_000]):
        for chunk in np.split(signal, np.sort([0, 1, *cuts])):
            twin = pickle.loads(pickle.dumps(twin))
            assert plain(twin.push(chunk)) == plain(original.push(chunk))
        assert plain(twin.flush()) == plain(original.flush())


@pytest.mark.parametrize("name", ["subspace", "formants", "spotter"])
def test_a_stream_keeps_no_more_of_a_long_signal_and_nothing_of_an_ended_one(name):
    stream = STREAMS[name]()
    new = pickle.dumps(stream)
    stream.push(np.tile(LONG_SPEECH, 5))
    assert len(pickle.dumps(stream)) - len(new) < 10 * 16000 * 8
    stream.flush()
    assert pickle.dumps(stream) == new


def core_state(kind):
    """The core's class behind a stream, and the bytes that a pickle holds for it."""
    (core,) = vars(instances()[kind]).values()
    return type(core), core.__getstate__()


def restore(core_class, state):
    core = core_class.__new__(core_class)
    core.__setstate__(state)
    return core


@pytest.mark.parametrize("kind", [vs.SubspaceStream, vs.FormantStream, vs.PitchStream, vs.Spotter], ids=name_of)
class TestABadState:
    @given(place=st.floats(0, 1, exclude_max=True), bit=st.integers(0, 7))
    def test_is_refused_if_it_is_changed_or_cut(self, kind, place, bit):
        core_class, state = core_state(kind)
        at = int(place * len(state))
        for damaged in (state[:at] + bytes([state[at] ^ 1 << bit]) + state[at + 1 :], state[:at], state + b"\0"):
            with pytest.raises(ValueError, match="damaged"):
                restore(core_class, damaged)

    def test_is_refused_if_it_is_of_another_class_or_version(self, kind):
        core_class, state = core_state(kind)
        other = core_state(vs.Spotter if kind is vs.FormantStream else vs.FormantStream)[1]
        for foreign in (other, sealed(state[:-4].replace(b"\n", b"9\n", 1))):
            with pytest.raises(ValueError, match="another class or another version"):
                restore(core_class, foreign)

    def test_is_refused_if_its_fields_do_not_fit_even_with_the_right_checksum(self, kind):
        core_class, state = core_state(kind)
        restore(core_class, sealed(state[:-4]))
        for body in (state[:-12], state[:-4] + bytes(8), state[:-12] + b"\xff" * 8):
            with pytest.raises(ValueError, match="damaged"):
                restore(core_class, sealed(body))


def sealed(body):
    return body + zlib.crc32(body).to_bytes(4, "little")


def in_a_forked_child(action):
    """What `action` returns or raises there."""
    ours, theirs = multiprocessing.Pipe()

    def report():
        try:
            theirs.send(action())
        except RuntimeError as error:
            theirs.send(error)

    child = multiprocessing.get_context("fork").Process(target=report)
    child.start()
    try:
        assert ours.poll(60), "the child hangs"
        return ours.recv()
    finally:
        child.kill()
        child.join()


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        (vs.Recognizer, lambda model: model.add(EXAMPLES[0], 3).words),
        (vs.TrajectoryClassifier, lambda model: model.fit(EXAMPLES, [1, 2]).predict(EXAMPLES)),
        (vs.KalmanFilter, lambda stream: plain(stream.push(SERIES))),
    ],
)
def test_a_forked_child_does_not_wait_for_a_lock_that_was_held_in_its_parent(kind, change):
    item = copy.deepcopy(instances()[kind])
    with item._changing():
        theirs = in_a_forked_child(lambda: change(item))
    assert theirs == change(item)


@pytest.mark.parametrize("kind", [vs.SubspaceStream, vs.FormantStream, vs.PitchStream, vs.Spotter], ids=name_of)
def test_a_forked_child_goes_on_with_an_idle_stream_and_refuses_one_that_was_in_use(kind):
    stream, done, chunk = fresh(kind), threading.Event(), np.tile(SPEECH, 4)
    assert in_a_forked_child(lambda: outcome(stream)) == outcome(stream)

    def keep_pushing():
        while not done.is_set():
            stream.push(chunk)

    with ThreadPoolExecutor(1) as pool:
        pushing = pool.submit(keep_pushing)
        try:
            # A fork can fall between two pushes, and then the stream works.
            attempts = (in_a_forked_child(stream.flush) for _ in range(200))
            refusal = next(result for result in attempts if isinstance(result, RuntimeError))
        finally:
            done.set()
    pushing.result()
    assert "when the process forked" in str(refusal)
