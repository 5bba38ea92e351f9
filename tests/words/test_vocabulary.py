import os
import resource
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import voxspan as vs
from support.signals import spoken, with_noise


def sealed(body):
    return body + struct.pack("<I", zlib.crc32(body))


def packed(label):
    if label is None:
        return b"\2"
    if isinstance(label, int):
        return struct.pack("<Bq", 0, label)
    return struct.pack("<BI", 1, len(label.encode())) + label.encode()


def version_1(examples, rate=8000, version=1, sensitivity=0.5, by_word=()):
    """A file as docs/vocabulary-format.md describes it, written without voxspan. Every release must read these."""
    body = b"VOXSPAN\0" + struct.pack("<III", version, rate, len(examples))
    for label, x in examples:
        body += packed(label)
        exponent = int(np.frexp(np.abs(x).max())[1]) - 1
        body += struct.pack("<iI", exponent, len(x)) + np.ldexp(x, -exponent).astype("<f4").tobytes()
    body += struct.pack("<dI", sensitivity, len(by_word))
    return sealed(body + b"".join(packed(label) + struct.pack("<d", value) for label, value in by_word))


EXAMPLES = [("左", spoken("left")), (-5, 1e-60 * spoken("right")), ("左", spoken("left", "fast"))]
FILE = version_1(EXAMPLES)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("vocabulary") / "words.vox"

    def from_bytes(contents):
        path.write_bytes(contents)
        return vs.Recognizer.load(path)

    return from_bytes


@pytest.fixture
def recognizer():
    return vs.Recognizer(8000).fit([x for _, x in EXAMPLES], [label for label, _ in EXAMPLES])


def test_version_1_opens_whole(load):
    loaded = load(FILE)
    assert (loaded.sample_rate, loaded.words) == (8000, {"左": 2, -5: 1})
    assert loaded.predict([spoken("right", "slow"), spoken("left", "slow")]) == [-5, "左"]


def test_examples_that_would_not_be_enrolled_today_still_open(load):
    examples = [("silent", np.full(4000, 0.5)), ("short", np.ones(1)), ("long", np.tile(spoken("back"), 40)), *EXAMPLES]
    loaded = load(version_1(examples))
    assert sum(loaded.words.values()) == 6
    assert loaded.predict([spoken("right", "slow")]) == [-5]


def test_counterexamples_and_sensitivities_are_stored(recognizer, load, tmp_path):
    contents = version_1([*EXAMPLES, (None, spoken("stop"))], sensitivity=0.7, by_word=[(-5, 0.2)])
    loaded = load(contents)
    assert (loaded.counterexamples, loaded.sensitivity, loaded.word_sensitivities) == (1, 0.7, {-5: 0.2})
    recognizer.add_counterexample(spoken("stop")).set_sensitivity(0.7).set_sensitivity(0.2, -5).save(tmp_path / "a.vox")
    assert (tmp_path / "a.vox").read_bytes() == contents


def test_save_writes_the_documented_bytes(recognizer, tmp_path):
    recognizer.save(tmp_path / "слова 1.vox")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"слова 1.vox": FILE}


def test_a_loaded_vocabulary_answers_as_the_saved_one(recognizer, load):
    noises = [with_noise(spoken("stop"), -10, seed) for seed in range(50)]
    assert load(FILE).predict(noises) == recognizer.predict(noises)


def test_an_empty_vocabulary_can_be_saved(tmp_path):
    vs.Recognizer(44100).save(tmp_path / "words.vox")
    assert repr(vs.Recognizer.load(tmp_path / "words.vox")) == "<Recognizer at 44100 Hz: 0 words, 0 examples>"


@given(place=st.integers(12, len(FILE) - 1), bit=st.integers(0, 7), cut=st.booleans())
def test_any_damage_is_noticed(load, place, bit, cut):
    damaged = FILE[:place] if cut else FILE[:place] + bytes([FILE[place] ^ 1 << bit]) + FILE[place + 1 :]
    with pytest.raises(ValueError, match=r"words\.vox: the vocabulary is damaged"):
        load(damaged)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "not a voxspan vocabulary"),
        (b"RIFF" + bytes(100), "not a voxspan vocabulary"),
        (FILE[:10], "damaged"),
        (version_1(EXAMPLES, version=2), "format version 2, from a later version of voxspan"),
        (version_1(EXAMPLES, rate=0), "sample_rate must be"),
        (version_1([("a", np.full(999, np.nan))]), r"examples\[0\] has a NaN"),
        (sealed(FILE[:25] + b"\xff" + FILE[26:-4]), r"label of examples\[0\] is not UTF-8"),
        (version_1([("a", np.resize(spoken("back"), 8000 * 70))]), r"examples\[0\] is too long .* limit is 60 s"),
        (sealed(FILE[:16] + b"\xff" * 4 + FILE[20:-4]), "ends too early"),
        (sealed(FILE[:20] + b"\x09" + FILE[21:-4]), "neither an integer nor text"),
        (sealed(FILE[:21] + b"\xff" * 4 + FILE[25:-4]), "ends too early"),
        (sealed(FILE[:-4] + b"x"), "bytes follow"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_is_named_with_its_cause(load, contents, cause):
    with pytest.raises(ValueError, match=rf"words\.vox: .*{cause}"):
        load(contents)


def test_file_errors_are_pythons_own(recognizer, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.vox"):
        vs.Recognizer.load(tmp_path / "absent.vox")
    with pytest.raises(FileNotFoundError, match=r"absent/words\.vox"):
        recognizer.save(tmp_path / "absent" / "words.vox")
    for use in (recognizer.save, vs.Recognizer.load):
        with pytest.raises(IsADirectoryError):
            use(tmp_path)


@pytest.mark.parametrize("killed", [False, True], ids=["disk full", "killed while writing"])
def test_an_interrupted_save_leaves_the_old_file_whole(tmp_path, killed):
    path = tmp_path / "words.vox"
    path.write_bytes(FILE)
    # Past the limit on file size a write fails or, with the signal's default action, ends the process.
    script = f"""
import resource, signal, sys, voxspan
recognizer = voxspan.Recognizer.load(sys.argv[1]).remove(-5)
signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if killed else "SIG_IGN"})
resource.setrlimit({resource.RLIMIT_CORE}, (0, 0))
resource.setrlimit({resource.RLIMIT_FSIZE}, (5000, 5000))
recognizer.save(sys.argv[1])
"""
    result = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert path.read_bytes() == FILE
    if killed:
        assert result.returncode < 0
    else:
        assert "OSError" in result.stderr
        assert list(tmp_path.iterdir()) == [path]


def test_saving_keeps_links_and_permissions(recognizer, tmp_path):
    private, link = tmp_path / "private.vox", tmp_path / "link.vox"
    private.touch(0o600)
    link.symlink_to(private)
    recognizer.save(link)
    assert link.is_symlink()
    assert (private.read_bytes(), private.stat().st_mode & 0o777) == (FILE, 0o600)


def test_saving_does_not_replace_a_special_file(recognizer, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="pipe"):
        recognizer.save(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()
