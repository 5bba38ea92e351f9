import csv
import io
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import soundfile

import voxspan as vs
from support.commands import COMMAND, PNG, record, rows, voxspan
from support.signals import spoken
from voxspan import reference
from voxspan.demo import WORDS

LEFT = WORDS / "takes" / "left" / "us-slow.flac"


pytestmark = pytest.mark.usefixtures("in_a_folder_of_its_own")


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
    assert [(row["file"], row["word"]) for row in rows("recognize", "words.vox", "c.flac", "takes")] == [
        ("c.flac", "right"),
        ("takes/a.wav", "stop"),
        ("takes/b/b.wav", "左"),
    ]


def test_enrolling_adds_to_the_words_that_are_there():
    vs.Recognizer(8000).fit([spoken("left"), spoken("stop")], [7, "caf\u00e9"]).save("words.vox")
    record("more/7/a.wav", "left", "fast", rate=16000)
    record("more/cafe\u0301/a.wav", "stop", "fast")
    voxspan("enroll", "words.vox", "more")
    voxspan("enroll", "words.vox", WORDS / "examples" / "right", "--label", "go right")
    assert vs.Recognizer.load("words.vox").words == {7: 2, "caf\u00e9": 2, "go right": 3}


@pytest.mark.parametrize("level", [0.1, 0], ids=["noise", "silence"])
def test_what_is_no_word_is_unknown_in_every_format(vocabulary, level):
    soundfile.write("noise.wav", level * np.random.default_rng(0).standard_normal(8000), 8000)
    soundfile.write("late.wav", np.pad(spoken("stop"), 8000), 8000)
    noise, word = rows("recognize", vocabulary, "noise.wav", "late.wav")
    assert (noise["word"], word["word"]) == (None, "stop")
    assert noise["confidence"] < 0.5 < word["confidence"]
    assert [word["start"], word["end"]] == pytest.approx([1, 1 + len(spoken("stop")) / 8000], abs=0.25)
    lines = voxspan("recognize", vocabulary, "noise.wav", "--format", "csv").stdout.splitlines()
    assert lines[0] == "file,word,confidence,start,end"
    assert lines[1].startswith("noise.wav,,")
    assert "noise.wav  (unknown)" in voxspan("recognize", vocabulary, "noise.wav").stdout


def test_sensitivity_is_stored_by_enroll_and_overridden_for_a_run(vocabulary):
    record("in/left.wav", "left")
    record("in/stop.wav", "stop")
    voxspan("enroll", vocabulary, "in/stop.wav", "--label", "stop", "--sensitivity", "0.6")
    voxspan("enroll", vocabulary, "--sensitivity", "0")
    assert [row["word"] for row in rows("recognize", vocabulary, "in")] == [None, "stop"]
    assert [row["word"] for row in rows("recognize", vocabulary, "in", "--sensitivity", "0.5")] == ["left", "stop"]


def test_a_counter_example_stops_a_sound_from_counting(vocabulary):
    recognizer = vs.Recognizer.load(vocabulary)
    assert recognizer.recognize(vs.load(LEFT)[0]).label == "left"
    assert "Added 1 counter-example" in voxspan("enroll", vocabulary, LEFT, "--counter-example").stderr
    assert rows("recognize", vocabulary, LEFT)[0]["word"] is None
    assert vs.Recognizer.load(vocabulary).words == recognizer.words


def test_advice_names_the_new_files_that_it_concerns():
    clipped = np.pad(20 * spoken("left"), 2000).clip(-1, 1)
    vs.Recognizer(8000).add(clipped, "left").add_counterexample(spoken("back")).save("words.vox")
    record("in/left/a-silent.wav", "left", gains=(0,))
    soundfile.write("in/left/b-fine.wav", np.pad(spoken("left"), 2000), 8000)
    soundfile.write("in/left/c-loud.wav", clipped, 8000)
    messages = voxspan("enroll", "words.vox", "in", status=1).stderr.splitlines()
    assert [line.partition(":")[0] for line in messages if "clipped" in line] == ["in/left/c-loud.wav"]


def test_enrolments_at_the_same_time_all_count():
    runs = [subprocess.Popen([COMMAND, "enroll", "words.vox", WORDS / "takes", "--label", name]) for name in "abcd"]
    assert [run.wait() for run in runs] == [0] * 4
    assert vs.Recognizer.load("words.vox").words == dict.fromkeys("abcd", 36)


def test_a_bad_file_is_named_and_does_not_stop_the_rest():
    record("in/left/good.wav", "left")
    record("in/left/silent.wav", "left", gains=(0,))
    record("in/loose.wav", "left")
    soundfile.write("in/left/short.wav", [0.1, 0.2], 8000)
    Path("in/left/text.wav").write_text("words")
    messages = voxspan("enroll", "words.vox", "in", status=1).stderr
    for expected in (
        "silent.wav is silent",
        "short.wav is too short",
        "text.wav: it is not",
    ):
        assert f"in/left/{expected}" in messages
    assert "in/loose.wav: its word is not known" in messages
    assert vs.Recognizer.load("words.vox").words == {"left": 1}

    found = rows("recognize", "words.vox", "absent.wav", "in/left/short.wav", "in/left/good.wav", status=1)
    assert [(row["file"], row["word"]) for row in found] == [("in/left/good.wav", "left")]


def test_a_channel_can_be_chosen(vocabulary):
    record("a.wav", "left", gains=(0, 1))
    assert [rows("recognize", "words.vox", "a.wav", "--channel", k)[0]["word"] for k in "01"] == [None, "left"]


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
        (["enroll", "words.vox"], 2, "give FILE_OR_FOLDER... or --microphone"),
        (["enroll", "words.vox", LEFT, "--label", "a", "--counter-example"], 2, "takes no --label"),
        (["enroll", "words.vox", LEFT, "--label", "a", "--sensitivity", "nan"], 2, "not from 0 to 1"),
        (["enroll", "words.vox", "--label", "a", "--sensitivity", "1"], 1, "has no word 'a'"),
        (["enroll", "words.vox", "--microphone"], 2, "needs --label"),
        (["enroll", "words.vox", LEFT, "--label", "a", "--takes", "2"], 2, "go with --microphone"),
        (["enroll", "words.vox", LEFT, "--label", "a", "--seconds", "2"], 2, "go with --microphone"),
        (["enroll", "words.vox", "", "--label", "a"], 2, "an argument is empty"),
        (["listen", "words.vox"], 2, "give one of"),
        (["listen", "words.vox", LEFT, "--rate", "8000"], 2, "describe bare PCM"),
        (["listen", "words.vox", LEFT, "--save", "words.vox"], 1, "words.vox: File exists"),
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


def test_a_word_with_no_usable_file_is_reported():
    record("in/left/a.wav", "left")
    Path("in/right").mkdir()
    Path("in/right/a.txt").touch()
    assert "in/right: this word has no audio file" in voxspan("enroll", "words.vox", "in", status=1).stderr


def test_enroll_does_not_overwrite_another_kind_of_file():
    shutil.copy(LEFT, "take.flac")
    voxspan("enroll", "take.flac", LEFT, "--label", "left", status=1)
    assert Path("take.flac").read_bytes() == LEFT.read_bytes()


def test_labels_stay_text_in_a_spreadsheet_and_on_a_terminal():
    label = '=SUM(1,2) "[red]" \x1b[2J'
    voxspan("enroll", "words.vox", LEFT, "--label", label)
    table = list(csv.reader(io.StringIO(voxspan("recognize", "words.vox", LEFT, "--format", "csv").stdout)))
    assert [row[:2] for row in table] == [["file", "word"], [str(LEFT), f"'{label}"]]
    assert '=SUM(1,2) "[red]" \\x1b[2J ' in voxspan("recognize", "words.vox", LEFT).stdout
    assert rows("recognize", "words.vox", LEFT)[0]["word"] == label


def test_a_long_run_shows_progress_on_a_terminal(vocabulary):
    ours, theirs = pty.openpty()
    script = "import voxspan.cli.batch; voxspan.cli.batch._PATIENCE = 0; voxspan.cli.main()"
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
        assert (run.stderr.read(), run.wait()) == (b"", -signal.SIGPIPE)


def test_trajectories_are_listed_and_drawn():
    found = rows("trajectories", LEFT, "--dimension", "16", "--energy", "0.8", "--plot", "figure.png")
    expected = reference.trajectories(soundfile.read(LEFT)[0], dimension=16, energy=0.8)
    assert [(row["first"], row["last"]) for row in found] == [(psi.start + 1, psi.stop) for psi in expected]
    assert found[0]["start_time"] == expected[0].start * 40 / 8000
    assert Path("figure.png").read_bytes().startswith(PNG)
