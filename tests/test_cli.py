import csv
import io
import json
import os
import pty
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import soundfile

import voxspan as vs
from signals import WORD_NAMES, spoken
from voxspan import reference
from voxspan.demo import WORDS

COMMAND = Path(sys.executable).with_name("voxspan")
LEFT = WORDS / "takes" / "left" / "us-slow.flac"
PNG = b"\x89PNG"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def vocabulary():
    vs.Recognizer(8000).fit(map(spoken, WORD_NAMES), WORD_NAMES).save("words.vox")
    return Path("words.vox")


def voxspan(*arguments, status=0):
    result = subprocess.run([COMMAND, *arguments], capture_output=True, encoding="utf-8")
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def rows(*arguments, status=0):
    return json.loads(voxspan(*arguments, "--format", "json", status=status).stdout)


def record(path, word, style=None, rate=8000, gains=(1,)):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.outer(spoken(word, style, rate=rate), gains), rate)


def test_the_demo_recognises_its_words_and_says_that_they_are_synthetic():
    result = voxspan("demo", "--format", "json")
    assert [row["right"] >= 0.9 * row["takes"] > 0 for row in json.loads(result.stdout)] == [True] * 3
    assert "Synthetic" in result.stderr
    assert [float(error) < 5 for error in re.findall(r"([\d.]+) %", result.stderr)] == [True] * 3
    assert Path("voxspan-demo.png").read_bytes().startswith(PNG)
    assert sum(path.stat().st_size for path in WORDS.glob("*/*/*.flac")) < 500_000


def test_folders_of_mixed_rates_and_channels_with_stray_files():
    record("my words/左/1.WAV", "left", rate=44100, gains=(1, 0.5))
    record("my words/right/old/1.flac", "right", rate=8000)
    record("my words/stop/1.ogg", "stop", rate=48000, gains=(0, 1))
    for stray in (".DS_Store", "stop/._1.wav", "stop/notes.txt"):
        Path("my words", stray).write_text("not audio")
    assert "Added 3 examples" in voxspan("enroll", "words.vox", "my words").stderr

    record("takes/a.wav", "stop", "slow", rate=22050)
    record("takes/b/b.wav", "left", "fast", rate=96000, gains=(1, 1, 1))
    record("c.flac", "right", "slow", rate=16000)
    assert rows("recognize", "words.vox", "c.flac", "takes") == [
        {"file": "c.flac", "word": "right"},
        {"file": "takes/a.wav", "word": "stop"},
        {"file": "takes/b/b.wav", "word": "左"},
    ]


def test_enrolling_adds_to_the_words_that_are_there():
    vs.Recognizer(8000).fit([spoken("left"), spoken("stop")], [7, "caf\u00e9"]).save("words.vox")
    record("more/7/a.wav", "left", "fast", rate=16000)
    record("more/cafe\u0301/a.wav", "stop", "fast")
    voxspan("enroll", "words.vox", "more")
    voxspan("enroll", "words.vox", WORDS / "examples" / "right", "--label", "go right")
    assert vs.Recognizer.load("words.vox").words == {7: 2, "caf\u00e9": 2, "go right": 3}


def test_enrolments_at_the_same_time_all_count():
    runs = [subprocess.Popen([COMMAND, "enroll", "words.vox", WORDS / "takes", "--label", name]) for name in "abcd"]
    assert [run.wait() for run in runs] == [0] * 4
    assert vs.Recognizer.load("words.vox").words == dict.fromkeys("abcd", 36)


def test_a_bad_file_is_named_and_does_not_stop_the_rest():
    record("in/left/good.wav", "left")
    record("in/left/cancelling.wav", "left", gains=(1, -1))
    record("in/left/silent.wav", "left", gains=(0,))
    record("in/loose.wav", "left")
    soundfile.write("in/left/short.wav", [0.1, 0.2], 8000)
    Path("in/left/text.wav").write_text("words")
    messages = voxspan("enroll", "words.vox", "in", status=1).stderr
    for expected in (
        "cancelling.wav: its channels",
        "silent.wav is silent",
        "short.wav is too short",
        "text.wav: it is not",
    ):
        assert f"in/left/{expected}" in messages
    assert "in/loose.wav: its word is not known" in messages
    assert vs.Recognizer.load("words.vox").words == {"left": 1}

    found = rows("recognize", "words.vox", "absent.wav", "in/left/short.wav", "in/left/good.wav", status=1)
    assert found == [{"file": "in/left/good.wav", "word": "left"}]
    assert rows("recognize", "words.vox", "in/left/cancelling.wav", "--channel", "1")[0]["word"] == "left"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["recognize", "absent.vox", LEFT], 1, "absent.vox: No such file"),
        (["recognize", LEFT, "words.vox"], 1, "us-slow.flac: it is not a voxspan vocabulary"),
        (["recognize", "words.vox", "words.vox"], 1, "words.vox: it is not audio"),
        (["recognize", "words.vox", "."], 1, "no audio files"),
        (["recognize", "words.vox", LEFT, "--format", "xml"], 2, "--format"),
        (["recognize"], 2, "WORDS.vox"),
        (["enroll", "words.vox", LEFT], 1, "give --label"),
        (["enroll", "words.vox", LEFT, "--label", " "], 1, "--label is empty"),
        (["enroll", "words.vox", LEFT, "absent", "--label", "a"], 1, "absent: No such file"),
        (["enroll", "absent/words.vox", LEFT, "--label", "a"], 1, "absent: No such file"),
        (["trajectories", LEFT, "--max-angle", "45"], 1, "max_angle must be above 0 and below 45"),
        (["trajectories", LEFT, "--frame-length", "9000"], 1, "us-slow.flac is too short"),
        (["trajectories", LEFT, "--plot", "absent/a.png"], 1, "absent/a.png: No such file"),
        (["transcribe"], 2, "No such command"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(vocabulary, arguments, status, message):
    before = vocabulary.read_bytes()
    (line,) = voxspan(*arguments, status=status).stderr.splitlines()
    assert message in line
    assert vocabulary.read_bytes() == before


def test_enroll_does_not_overwrite_another_kind_of_file():
    shutil.copy(LEFT, "take.flac")
    voxspan("enroll", "take.flac", LEFT, "--label", "left", status=1)
    assert Path("take.flac").read_bytes() == LEFT.read_bytes()


def test_labels_stay_text_in_a_spreadsheet_and_on_a_terminal():
    label = '=SUM(1,2) "[red]" \x1b[2J'
    voxspan("enroll", "words.vox", LEFT, "--label", label)
    table = list(csv.reader(io.StringIO(voxspan("recognize", "words.vox", LEFT, "--format", "csv").stdout)))
    assert table == [["file", "word"], [str(LEFT), f"'{label}"]]
    assert voxspan("recognize", "words.vox", LEFT).stdout.endswith('=SUM(1,2) "[red]" \\x1b[2J\n')
    assert rows("recognize", "words.vox", LEFT)[0]["word"] == label


def test_a_long_run_shows_progress_on_a_terminal(vocabulary):
    ours, theirs = pty.openpty()
    script = "import voxspan.cli; voxspan.cli.batch._PATIENCE = 0; voxspan.cli.main()"
    command = [sys.executable, "-c", script, "recognize", vocabulary, WORDS / "takes"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env={**os.environ, "TERM": "xterm"}) as run:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error
            while part := os.read(ours, 4096):
                shown += part
        assert len(run.stdout.readlines()) == 1 + 36
    os.close(ours)
    assert b"Recognising" in shown
    assert b"36/36" in shown


def test_a_closed_pipe_ends_the_command_quietly():
    with subprocess.Popen([COMMAND, "trajectories", LEFT], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert run.stderr.read() == b""


def test_trajectories_are_listed_and_drawn():
    found = rows("trajectories", LEFT, "--dimension", "16", "--energy", "0.8", "--plot", "figure.png")
    expected = reference.trajectories(soundfile.read(LEFT)[0], dimension=16, energy=0.8)
    assert [(row["first"], row["last"]) for row in found] == [(psi.start + 1, psi.stop) for psi in expected]
    assert found[0]["start_time"] == expected[0].start * 40 / 8000
    assert Path("figure.png").read_bytes().startswith(PNG)
