"""The manual's `voxspan` command lines, typed into a shell in a folder that has the files which they name."""

import os
import re
import shlex
import shutil
import subprocess

import numpy as np
import pytest
import soundfile
import typer

from support.commands import COMMAND, speech
from support.project import PAGES
from support.signals import spoken, with_noise
from voxspan.cli import app

LINES = [
    line
    for page in PAGES
    for block in re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    for line in re.findall(r"^(?:arecord.*\| )?voxspan [^#\n]*[^#\s]", block, re.MULTILINE)
]
# These need a microphone or the internet. Tests of their own run them on a mock device and a local server.
ONLY_PARSED = [line for line in LINES if "--microphone" in line or re.search("digits(?!.*--data)", line)]

# A stand-in for the recorder: raw samples if it is given options, and else a WAV file.
ARECORD = "arecord() { if [ $# = 0 ]; then cat take.wav; else cat stereo.raw; fi; }"
TEXTGRID = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n{end}\n<exists>\n1\n"IntervalTier"\n"phones"\n'


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    said = speech(8000)[0]
    recordings = dict.fromkeys(
        ["meeting.flac", "interview.wav", "take.wav", "field-recordings/a.wav", "corpus/a.wav"], said
    )
    recordings |= dict.fromkeys(["new.wav", "more-takes/1.wav", "my-speech/1.wav"], spoken("left", "slow"))
    recordings |= {"near-misses/1.wav": spoken("back"), "room-tone.wav": said[:4000]}
    for word, name in [("left", "left"), ("stop", "lights on")]:
        for take, style in enumerate([None, "slow", "fast"]):
            recordings[f"my-words/{name}/{take}.wav"] = with_noise(spoken(word, style), 50)
    for name, x in recordings.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(folder / name, x, 8000)
    (np.repeat(speech(48000)[0], 2) * 30000).astype("<i2").tofile(folder / "stereo.raw")

    times = np.linspace(0, len(said) / 8000, 21)
    intervals = "".join(f'{times[k]}\n{times[k + 1]}\n"{["AA1", "IY1"][k % 2]}"\n' for k in range(20))
    (folder / "aligned").mkdir()
    for name in ("corpus", "aligned"):
        (folder / name / "a.TextGrid").write_text(f"{TEXTGRID.format(end=times[-1])}0\n{times[-1]}\n20\n{intervals}")
    subprocess.run([COMMAND, "enroll", "words.vox", "my-words"], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.parametrize("line", sorted(set(LINES) - set(ONLY_PARSED)))
def test_a_command_runs_and_writes_the_files_that_it_names(line, files, tmp_path):
    folder = shutil.copytree(files, tmp_path / "manual")
    path = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    run = subprocess.run(
        ["bash", "-c", f"{ARECORD}; {line}"], cwd=folder, env={**os.environ, "PATH": path}, capture_output=True
    )
    assert run.returncode == 0, run.stderr
    named = [word for word in shlex.split(line) if re.search(r"/$|\.[a-zA-Z]+$", word)]
    assert [name for name in named if not (folder / name).exists()] == []


@pytest.mark.parametrize("line", sorted(set(ONLY_PARSED)))
def test_a_command_that_cannot_run_here_has_valid_options(line):
    command, words = typer.main.get_command(app), shlex.split(line)[1:]
    while hasattr(command, "commands"):
        command = command.get_command(None, words.pop(0))
    assert command.make_context("voxspan", words).args == []
