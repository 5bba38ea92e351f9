import io

import numpy as np
import pytest

import voxspan as vs
from support.signals import spoken

WORD = spoken("left")

# Every way to pass a whole signal, with the name that its errors must use.
ENTRIES = {
    "trajectories": (vs.trajectories, "x"),
    "formants": (lambda x: vs.formants(x, 8000), "x"),
    "pitch": (lambda x: vs.pitch(x, 8000), "x"),
    "classifier fit": (lambda x: vs.TrajectoryClassifier().fit([WORD, x], [0, 1]), r"signals\[1\]"),
    "classifier predict": (lambda x: vs.TrajectoryClassifier().fit([WORD], [0]).predict([WORD, x]), r"signals\[1\]"),
    "recognizer fit": (lambda x: vs.Recognizer(8000).fit([WORD, x], [0, 1]), r"signals\[1\]"),
    "recognize": (lambda x: vs.Recognizer(8000).add(WORD, 0).recognize(x), "x"),
    "features": (lambda x: vs.features(x, 8000), "x"),
    "counter-example": (lambda x: vs.Recognizer(8000).add_counterexample(x), "signal"),
    "recognizer add": (lambda x: vs.Recognizer(8000).add(x, 0), "signal"),
    "recognizer predict": (lambda x: vs.Recognizer(8000).add(WORD, 0).predict([WORD, x]), r"signals\[1\]"),
}
OPEN_ENTRIES = {
    "toeplitz": (lambda x: vs.toeplitz(x, 2), "frame"),
    "spotter": (lambda x: vs.Recognizer(8000).add(WORD, 0).spotter().push(x), "chunk"),
    "stream": (lambda x: vs.SubspaceStream().push(x), "chunk"),
    "resample": (lambda x: vs.resample(x, 8000, 16000), "x"),
}
BAD_SIGNALS = {
    "nan": (np.insert(WORD, 700, np.nan), ValueError, "NaN at sample 700"),
    "infinite": (np.append(WORD, -np.inf), ValueError, f"infinite value at sample {len(WORD)}"),
    "overflowing": (WORD * 1e200, ValueError, "the limit is"),
    "stereo": (np.stack([WORD, WORD], axis=1), ValueError, r"1-D.*\(\d+, 2\)"),
    "number": (0.5, ValueError, "1-D"),
    "ragged": ([[1.0, 2.0], [1.0]], ValueError, "1-D"),
    "masked": (np.ma.masked_less(WORD, 0), ValueError, "masked"),
    "bytes": (WORD.tobytes(), TypeError, "raw bytes"),
    "bytearray": (bytearray(4000), TypeError, "raw bytes"),
    "memoryview": (memoryview(bytes(4000)), TypeError, "raw bytes"),
    "path": ("left.wav", TypeError, "voxspan.load"),
    "complex": (WORD + 0j, TypeError, "real numbers"),
    "none": (None, TypeError, "NoneType"),
    "what load returns": ((WORD, 8000), ValueError, "1-D"),
}


@pytest.mark.parametrize("entry", ENTRIES | OPEN_ENTRIES)
@pytest.mark.parametrize("kind", BAD_SIGNALS)
def test_a_bad_signal_is_named_with_its_cause(entry, kind):
    (call, name), (signal, error, cause) = (ENTRIES | OPEN_ENTRIES)[entry], BAD_SIGNALS[kind]
    with pytest.raises(error, match=f"^{name} .*{cause}"):
        call(signal)


@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.parametrize(("length", "cause"), [(0, "is empty"), (159, "is too short")])
def test_too_few_samples(entry, length, cause):
    call, name = ENTRIES[entry]
    with pytest.raises(ValueError, match=f"^{name} {cause}"):
        call(WORD[:length])


@pytest.mark.parametrize("entry", ["classifier fit", "recognizer fit", "recognizer add"])
def test_a_silent_example(entry):
    call, name = ENTRIES[entry]
    with pytest.raises(ValueError, match=f"^{name} is silent"):
        call(np.zeros(4000))


@pytest.mark.parametrize(
    "signal",
    [np.full(4000, 0.3), np.full(4000, 128, np.uint8), np.random.default_rng(0).integers(-2, 3, 16000, np.int16)],
    ids=["offset", "8-bit", "dither"],
)
def test_a_muted_microphone_is_a_silent_example(signal):
    with pytest.raises(ValueError, match="signal is silent"):
        vs.Recognizer(8000).add(signal, 0)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"max_angle": 45}, ValueError, "max_angle must be above 0 and below 45"),
        ({"max_angle": 0}, ValueError, "max_angle"),
        ({"max_angle": np.nan}, ValueError, "max_angle"),
        ({"max_angle": "25"}, TypeError, "max_angle"),
        ({"energy": 0}, ValueError, "energy"),
        ({"energy": 90}, ValueError, "energy"),
        ({"dimension": 81}, ValueError, "dimension 81 is too large for frame_length 160: it may be at most 80"),
        ({"dimension": 0}, ValueError, "dimension"),
        ({"dimension": 10**9}, ValueError, "dimension must be from 1 to 512"),
        ({"dimension": 20.0}, TypeError, "dimension"),
        ({"hop_length": -1}, ValueError, "hop_length"),
        ({"frame_length": 10**30}, ValueError, "frame_length"),
        ({"solver": "svd"}, ValueError, "solver"),
    ],
)
def test_a_bad_option_is_named(options, error, message):
    with pytest.raises(error, match=message):
        vs.trajectories(WORD, **options)
    with pytest.raises(error, match=message):
        vs.TrajectoryClassifier(**options).fit([WORD, WORD], [0, 1])


@pytest.mark.parametrize(
    "make", [vs.TrajectoryClassifier, lambda: vs.Recognizer(8000)], ids=["classifier", "recognizer"]
)
@pytest.mark.parametrize(
    ("use", "error", "message"),
    [
        (lambda model: model.predict([WORD]), ValueError, "not fitted"),
        (lambda model: model.fit([], []), ValueError, "signals is empty"),
        (lambda model: model.fit([WORD], ["a", "b"]), ValueError, "1 signals but 2 labels"),
        (lambda model: model.fit([WORD, WORD], "ab"), TypeError, "labels must be a list"),
        (lambda model: model.fit([WORD], [None]), TypeError, r"labels\[0\] must be a string or an integer"),
        (lambda model: model.fit([WORD], [2**63]), ValueError, r"labels\[0\] does not fit"),
        (lambda model: model.fit([WORD], ["\udcff"]), ValueError, r"labels\[0\] is not valid Unicode"),
        (lambda model: model.fit([WORD], [0], threads=0), ValueError, "threads"),
        (lambda model: model.fit([WORD], [0]).predict(WORD), ValueError, r"not one signal; write \[x\]"),
        (lambda model: model.fit([WORD], [0]).predict(np.ones((900, 2))), ValueError, "looks like channels"),
        (lambda model: model.fit([WORD], [0]).predict(b"RIFF"), TypeError, "raw bytes"),
    ],
)
def test_a_model_that_is_misused_says_how(make, use, error, message):
    with pytest.raises(error, match=message):
        use(make())


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: vs.Recognizer(7999), ValueError, "sample_rate must be from 8000 to 192000"),
        (lambda: vs.Recognizer(192001), ValueError, "sample_rate must be from 8000 to 192000"),
        (lambda: vs.Recognizer(44.1), ValueError, "sample_rate must be a whole number of Hz"),
        (lambda: vs.Recognizer("16000"), TypeError, "sample_rate"),
        (lambda: vs.Recognizer(8000).remove("up"), ValueError, "text label 'up' is not in the vocabulary"),
        (lambda: vs.Recognizer(8000).add(np.tile(WORD, 40), 0), ValueError, "too long for one word"),
        (lambda: vs.Recognizer(8000).add(np.zeros(8000 * 601), 0), ValueError, "the limit is 600 s"),
        (lambda: vs.Recognizer(8000, sensitivity=1.5), ValueError, "sensitivity must be from 0 to 1"),
        (lambda: vs.Recognizer(8000).set_sensitivity(0.5, 7), ValueError, "integer label 7 is not in"),
        (lambda: vs.Recognizer(8000).add_counterexample(WORD).spotter(), ValueError, "not fitted"),
        (lambda: vs.Recognizer(8000).add(WORD, 0).spotter(4000), ValueError, "sample_rate must be from"),
        (lambda: vs.Recognizer(8000).save(None), TypeError, "path"),
        (lambda: vs.resample(WORD, 8000, 10**9), ValueError, "sample rate must be from"),
        (lambda: vs.load(b"RIFF"), TypeError, "io.BytesIO"),
        (lambda: vs.load(io.StringIO()), TypeError, "binary mode"),
        (lambda: vs.load("a.wav", channel=-1), ValueError, "channel"),
    ],
)
def test_other_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_first_bad_signal_is_reported_whatever_the_threads():
    recognizer = vs.Recognizer(8000).add(WORD, 0)
    for threads in (1, 2, 8):
        with pytest.raises(ValueError, match=r"signals\[5\]"):
            recognizer.predict([WORD] * 5 + [np.append(np.zeros(10**6), np.nan)] + [[]] * 9, threads=threads)
