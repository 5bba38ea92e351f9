"""The commands among odd names, stray files, full disks, closed pipes and signals."""

import fcntl
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import voxspan as vs
from support.commands import COMMAND, record, rows, running, voxspan
from voxspan import plot

ODD = os.fsdecode(b"caf\xe9 ") + "左 $x^$" if sys.platform == "linux" else "左 $x^$"  # macOS allows only UTF-8
WRITERS = [
    (["enroll", "out/old.vox", "take.wav", "--label", "a"], "old.vox"),
    (["trajectories", "take.wav", "--count", "1", "--plot", "out/old.png"], "old.png"),
    (["formants", "take.wav", "-o", "out/old.csv"], "old.csv"),
    (["formants", "take.wav", "-o", "out/old.Formant"], "old.Formant"),
    (["denoise", "take.wav", "out/old.wav", "--force"], "old.wav"),
]


@pytest.fixture(autouse=True)
def take(vocabulary):
    record("take.wav", "left")


def test_every_command_takes_odd_names_and_passes_over_stray_files():
    Path(ODD, "left").mkdir(parents=True)
    audio = shutil.copy("take.wav", Path(ODD, "left", f"{ODD}.WAV"))
    for stray in (".DS_Store", "Thumbs.db", "left/._a.wav", "__MACOSX/left/._a.wav", "left/@eaDir/a.wav"):
        Path(ODD, stray).parent.mkdir(parents=True, exist_ok=True)
        Path(ODD, stray).write_text("not audio")
    voxspan("enroll", f"{ODD}.vox", ODD)
    assert [(row["file"], row["word"]) for row in rows("recognize", f"{ODD}.vox", ODD)] == [(str(audio), "left")]
    assert Path(json.loads(voxspan("listen", f"{ODD}.vox", audio, "--save", f"{ODD}.d").stdout)["audio"]).exists()
    assert {row["file"] for row in rows("formants", ODD, "--plot", f"{ODD}.png")} == {str(audio)}
    voxspan("denoise", ODD, f"{ODD}.out")
    assert len(vs.load(f"{ODD}.out/left/{ODD}.WAV")[0]) == len(vs.load("take.wav")[0])


def test_a_loop_of_links_does_not_stop_a_batch():
    Path("loop.wav").symlink_to("loop.wav")
    assert {row["file"] for row in rows("formants", ".", status=1)} == {"take.wav"}


@pytest.mark.parametrize(("arguments", "name"), WRITERS)
def test_a_full_disk_gets_one_line_and_leaves_the_old_file_whole(arguments, name):
    plot.new_figure(1, 1)  # matplotlib writes its list of fonts on first use
    Path("out").mkdir()
    old = shutil.copy("words.vox", Path("out", name))
    result = subprocess.run(
        [COMMAND, *arguments],
        capture_output=True,
        text=True,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
    )
    assert (result.returncode, result.stderr) == (1, f"voxspan: {old}: File too large\n")
    assert list(Path("out").iterdir()) == [old]
    assert old.read_bytes() == Path("words.vox").read_bytes()


@pytest.mark.parametrize(("arguments", "name"), WRITERS)
@pytest.mark.parametrize("locked", ["folder", "file"])
def test_what_is_read_only_is_refused_and_kept(arguments, name, locked):
    Path("out").mkdir()
    old = shutil.copy("words.vox", Path("out", name))
    Path("out").chmod(0o555 if locked == "folder" else 0o777)
    old.chmod(0o666 if locked == "folder" else 0o444)
    # Root may write anywhere, unless it gives up that right.
    unprivileged = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    if unprivileged and not shutil.which("setpriv"):
        pytest.skip("as root, it needs setpriv")
    result = subprocess.run([*unprivileged, COMMAND, *arguments], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, f"voxspan: {old}: Permission denied\n")
    assert old.read_bytes() == Path("words.vox").read_bytes()


def test_a_picture_never_replaces_its_recording():
    shutil.copy("take.wav", "take")
    assert "is one of the inputs" in voxspan("trajectories", "take", "--plot", "take", status=1).stderr
    assert Path("take").read_bytes() == Path("take.wav").read_bytes()


def test_a_picture_goes_into_a_pipe_and_does_not_replace_it():
    os.mkfifo("pipe.svg")
    with running("cat", "pipe.svg") as reader:
        plot.save(plot.new_figure(1, 1), Path("pipe.svg"))
        assert b"<svg" in reader.stdout.read()
    assert Path("pipe.svg").is_fifo()


def test_a_picture_that_needs_latex_says_so(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "picture needs xelatex" in voxspan("trajectories", "take.wav", "--plot", "a.pgf", status=1).stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["recognize", "words.vox"], ["listen", "words.vox"], ["formants"]])
@pytest.mark.parametrize(("redirection", "cause"), [(">/dev/full", "No space left"), (">&-", "output is closed")])
def test_standard_output_that_cannot_be_written_gets_one_line(arguments, redirection, cause, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    command = ["sh", "-c", f'"$@" {redirection}', "sh", COMMAND, *arguments, "take.wav"]
    result = subprocess.run(command, capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, cause in line) == (1, True)


def test_ctrl_c_keeps_the_rows_that_are_finished():
    os.mkfifo("never.wav")
    files = ["take.wav", "absent.wav", "never.wav"]
    with running(COMMAND, "recognize", "words.vox", *files, "--format", "json") as run:
        assert b"absent.wav" in run.stderr.readline()
        run.send_signal(signal.SIGINT)
        assert [row["word"] for row in json.load(run.stdout)] == ["left"]
        assert run.wait() == 130


def test_sigterm_leaves_no_draft():
    os.mkfifo("never.wav")
    with running(COMMAND, "formants", "take.wav", "never.wav", "-o", "a.csv") as run:
        while not list(Path().glob(".voxspan-*.tmp")):
            assert run.poll() is None
            time.sleep(0.02)
        run.terminate()
        assert run.wait() == -signal.SIGTERM
    assert sorted(path.name for path in Path().iterdir()) == ["never.wav", "take.wav", "words.vox"]


def test_enroll_says_that_it_waits_for_another():
    fcntl.flock(folder := os.open(".", os.O_RDONLY), fcntl.LOCK_EX)
    with running(COMMAND, "enroll", "words.vox", "take.wav", "--label", "new") as run:
        assert b"Waiting for another enrolment" in run.stderr.readline()
        os.close(folder)
        assert run.wait() == 0
    assert vs.Recognizer.load("words.vox").words["new"] == 1
