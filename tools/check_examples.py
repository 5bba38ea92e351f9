"""Fail unless the programs of cpp/examples print what Python finds in the same files.

python tools/check_examples.py FOLDER_OF_PROGRAMS
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from numpy.testing import assert_allclose, assert_equal

import voxspan as vs
from voxspan.demo import WORDS


def lines_of(*command: str | Path) -> list[str]:
    """What a command prints."""
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.splitlines()


def check_spotting(programs: Path, vocabulary: Path, audio: Path, words: set[str | int]) -> None:
    """Both spotters print the events of `voxspan listen`, to the last digit."""
    for program, options in {"spot": (), "spot_in_c": ("--channel", "0")}.items():
        printed = lines_of(sys.executable, "-m", "voxspan", "listen", vocabulary, audio, *options)
        events = [json.loads(line) for line in printed]
        assert_equal({event["word"] for event in events}, words)
        expected = ["{start:.3f}\t{end:.3f}\t{confidence:.3f}\t{word}".format(**event) for event in events]
        assert_equal(lines_of(programs / program, vocabulary, audio), expected)


def check_formants(programs: Path, audio: Path) -> None:
    """Every frame agrees to the printed digits."""
    track = vs.formants(*vs.load(audio))
    assert track.voiced.any()
    printed = np.loadtxt(lines_of(programs / "formants", audio)[1:], delimiter=",")
    assert_allclose(printed[:, 0], track.times, rtol=0, atol=5.1e-5)
    assert_allclose(printed[:, 1:], np.column_stack([track.voiced, track.frequencies]), rtol=0, atol=0.0051)


def check_fit(programs: Path, audio: Path) -> None:
    """The modes agree to the printed digits, though another LAPACK found them."""
    y, rate = vs.load(audio)
    modes = vs.fit_model(y, 4).model.modes(rate)
    printed = np.loadtxt(lines_of(programs / "fit", audio, "4")[1:], delimiter=",", ndmin=2)
    assert_allclose(printed[:, :2], np.column_stack([modes.frequencies, modes.bandwidths]), rtol=0, atol=0.01)


def check_denoising(programs: Path, audio: Path) -> None:
    """The samples agree in single precision."""
    x, rate = soundfile.read(audio)
    lines_of(programs / "denoise", audio, audio.with_name("denoised.wav"))
    assert_allclose(soundfile.read(audio.with_name("denoised.wav"))[0], vs.denoise(x, rate), rtol=0, atol=1e-5)
    audio.with_name("denoised.wav").unlink()


def check_mistakes(programs: Path, audio: Path) -> None:
    """Wrong arguments get one line and the status 1."""
    for program, *arguments in [
        ("spot", audio, audio),
        ("spot_in_c", audio, audio),
        ("formants", audio.with_name("missing.wav")),
        ("fit", audio, "many"),
        ("denoise", audio, audio),
    ]:
        result = subprocess.run([programs / program, *arguments], capture_output=True, text=True)
        assert_equal((result.returncode, result.stdout, result.stderr.count("\n")), (1, "", 1))


def main(programs: Path, folder: Path) -> None:
    """Enrol text and integer labels from Python, and compare on a mono file and a stereo one at another rate."""
    vocabulary, audio = folder / "words.vox", folder / "said.wav"
    labels: dict[str, str | int] = {"left": "vänster", "right": "right", "stop": 0}
    examples = [vs.load(WORDS / "examples" / word / "us.flac", 16000)[0] for word in labels]
    vs.Recognizer(16000).fit(examples, labels.values()).save(vocabulary)

    said = ["right", "faster", "stop", "left"]
    for rate, gains in [(16000, [0.8]), (44100, [0.8, 0.4])]:
        takes = [np.pad(vs.load(WORDS / "takes" / word / "us-slow.flac", rate)[0], rate // 4) for word in said]
        x = np.concatenate(takes)
        soundfile.write(audio, np.outer(x + 0.002 * np.random.default_rng(0).standard_normal(len(x)), gains), rate)
        check_spotting(programs, vocabulary, audio, set(labels.values()))
        check_formants(programs, audio)
        check_denoising(programs, audio)
    check_fit(programs, WORDS / "examples" / "stop" / "us.flac")
    check_mistakes(programs, audio)
    print("The examples agree with Python")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
