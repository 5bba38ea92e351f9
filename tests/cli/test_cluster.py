"""`voxspan formants --scheduler`, on a Dask scheduler and a worker of the test's own."""

import csv
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile
from parselmouth.praat import call

import voxspan as vs
from support.commands import running, speech, voxspan

FILES = 40
LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "dask.json")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
IMPATIENT = "from voxspan.cli import cluster, main; cluster._SILENT_SECONDS = 5; main()"


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def cluster(in_a_folder_of_its_own):
    """The scheduler's process and its address."""
    Path("in").mkdir()
    for number in range(FILES):
        soundfile.write(f"in/{number:02}.wav", np.resize(speech(8000)[0], 160_000), 8000)
    dask = (sys.executable, "-m", "dask")
    with (
        running(*dask, "scheduler", "--port", "0", *LOCAL, **QUIET) as scheduler,
        running(*dask, "worker", "--nthreads", "1", "--no-nanny", *LOCAL, **QUIET),
    ):
        wait_for(lambda: Path("dask.json").exists() and Path("dask.json").read_text().endswith("}"))
        yield scheduler, json.loads(Path("dask.json").read_text())["address"]


def test_rows_failures_and_warnings_are_those_of_a_run_here(cluster):
    Path("in/bad.wav").write_text("words")
    Path("in/cut.wav").write_bytes(Path("in/00.wav").read_bytes()[:9000])
    grid = call("Create TextGrid", 0, 20, "phones", "")
    call(grid, "Set interval text", 1, 1, "a")
    grid.save("in/00.TextGrid")
    for arguments in (["in/00.wav", "in/bad.wav"], ["in/01.wav", "in/bad.wav", "in/cut.wav"]):
        here, there = (voxspan("formants", *arguments, *more, status=1) for more in ((), ("--scheduler", cluster[1])))
        assert (here.stdout.count("\n") > 1, there.stdout) == (True, here.stdout)
        assert there.stderr.replace(f"{Path.cwd()}/", "").endswith(here.stderr)
    assert "warning: in/cut.wav is cut off" in here.stderr


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP], ids=lambda number: number.name)
def test_a_scheduler_that_dies_ends_the_run_and_the_finished_rows_are_kept(cluster, death):
    scheduler, address = cluster
    with running(sys.executable, "-c", IMPATIENT, "formants", "in", "-o", "a.csv", "--scheduler", address) as run:
        wait_for(lambda: any(draft.stat().st_size for draft in Path().glob(".*")))
        scheduler.send_signal(death)
        *notes, last = run.communicate(timeout=60)[1].decode().splitlines()
    with Path("a.csv").open(encoding="utf-8-sig") as file:
        names, frames = np.unique([row["file"] for row in csv.DictReader(file)], return_counts=True)
    assert run.returncode == 1
    assert last.startswith(f"voxspan: the Dask scheduler at {address} was lost, with {FILES - len(names)} files to go")
    assert all(note.startswith(("Waiting for a worker", "Saved")) for note in notes), notes
    assert set(frames) == {len(vs.track_file("in/00.wav").times)}
