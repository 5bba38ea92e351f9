"""Time every call and command on sizes that nothing was tuned to.

    python bench/sweep.py [PART ...] [--data FOLDER] [--only REGEX] [--longest SECONDS]

Times are processor time on one core, the least of a few turns, except in `threads`, which reads the clock.
The last column compares a row with the first of its group. `sweep.cpp` does the same from C++. Linux only.
"""

import argparse
import itertools
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read when NumPy loads

import numpy as np
import soundfile

import sweep_calls as calls
import voxspan as vs
from speech import commands, sentences
from sweep_calls import RATE, Row

PARTS = ("calls", "commands", "start", "threads", "memory")
# ru_maxrss would count what this process held when it forked.
_PEAK = """import atexit, sys, voxspan.cli
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
voxspan.cli.main()"""


def processor_time() -> float:
    """Of this process and its finished children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def least(work: Callable[[], object], clock: Callable[[], float] = processor_time) -> float:
    """The least seconds of up to seven turns. Slow work gets fewer."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < 1.0:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def report(rows: Iterable[Row], only: str) -> None:
    """Print the time of each unit of work, by group."""
    groups: dict[str, list[tuple[str, float]]] = {}
    for row in rows:
        if re.search(only, row.group):
            groups.setdefault(row.group, []).append((row.case, least(row.work) / row.units))
    for group, times in groups.items():
        for case, seconds in times:
            print(f"| {group} | {case} | {1e3 * seconds:.4g} ms | {seconds / times[0][1]:.2f} |", flush=True)


def python(*arguments: object) -> str:
    """Run Python, and return what it wrote to standard error."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True).stderr


def voxspan(*arguments: object) -> Callable[[], object]:
    """A command, ready to run."""
    return partial(python, "-m", "voxspan", *arguments)


class Files:
    """Recordings and a vocabulary for the commands."""

    def __init__(self, data: Path | None, folder: Path) -> None:
        self.data, self.folder, self.task = data, folder, commands(data)[0]
        self.words = folder / "words.vox"
        vs.Recognizer(RATE).fit(self.task.examples, range(len(self.task.examples))).save(self.words)

    def short(self, count: int, seconds: float = 0.5) -> Path:
        """A folder of short recordings, five to a subfolder."""
        top, x = self.folder / f"{count} of {seconds} s", sentences(self.data, 60)
        for k in range(0 if top.exists() else count):
            (top / f"word{k // 5}").mkdir(parents=True, exist_ok=True)
            at = 8000 + 1601 * k % (len(x) // 2)
            soundfile.write(top / f"word{k // 5}" / f"{k}.wav", x[at : at + int(seconds * RATE)], RATE)
        return top

    def long(self, seconds: int, rate: int = RATE, channels: int = 1, spoken: int = 60, kind: str = "wav") -> Path:
        """A recording with `spoken` seconds of speech in each minute."""
        path = self.folder / f"{seconds}-{rate}-{channels}.{kind}"
        minute = np.column_stack([np.pad(sentences(self.data, spoken, rate), (0, (60 - spoken) * rate))] * channels)
        if not path.exists():
            with soundfile.SoundFile(path, "w", rate, channels) as file:
                for done in range(0, seconds, 60):
                    file.write(minute[: (seconds - done) * rate])
        return path

    def on_a_recording(self, path: Path) -> dict[str, tuple[object, ...]]:
        """The arguments of each command that streams a file."""
        return {
            "formants -o CSV": ("formants", path, "-o", self.folder / "out.csv"),
            "listen": ("listen", self.words, path),
            "denoise": ("denoise", path, self.folder / f"out{path.suffix}"),
        }

    def on_a_folder(self, path: Path) -> dict[str, tuple[object, ...]]:
        """The arguments of each command that takes many files."""
        return {
            "recognize": ("recognize", self.words, path),
            "formants -o CSV": ("formants", path, "-o", self.folder / "out.csv"),
            "denoise": ("denoise", path, self.folder / "out"),
        }


def command_rows(files: Files, longest: int) -> Iterator[Row]:
    """Each command, start-up included."""
    for seconds, rate, channels in ((longest, RATE, 1), (longest // 10, RATE, 1), (longest // 10, 48000, 2)):
        path, case = files.long(seconds, rate, channels), f"{seconds} s, {channels} × {rate} Hz"
        for name, arguments in files.on_a_recording(path).items():
            yield Row(f"voxspan {name}, a second", case, seconds, voxspan(*arguments))
    path = files.long(longest // 10)
    for style in ("csv", "json", "table"):
        for name in ("formants", "trajectories"):
            yield Row(
                f"voxspan {name} --format, a second", style, longest // 10, voxspan(name, path, "--format", style)
            )
    for count in (5000, 500):
        for name, arguments in files.on_a_folder(files.short(count)).items():
            yield Row(f"voxspan {name}, a file", f"{count} files", count, voxspan(*arguments))

    def enroll(source: Path) -> None:
        voxspan("enroll", files.folder / "new.vox", source)()
        (files.folder / "new.vox").unlink()

    for count in (500, 50):
        yield Row("voxspan enroll, a file", f"{count} files", count, partial(enroll, files.short(count)))


def start_rows(files: Files) -> Iterator[Row]:
    """Imports, and commands with next to nothing to do."""
    for code in ("import numpy", "import voxspan", "from voxspan import Recognizer", "from voxspan import *"):
        yield Row("start-up", code, 1, partial(python, "-c", code))
    path = files.long(1)
    for name, arguments in (files.on_a_recording(path) | {"recognize": ("recognize", files.words, path)}).items():
        yield Row("start-up", f"voxspan {name}", 1, voxspan(*arguments))


def report_threads(files: Files, only: str) -> None:
    """Print the time on two threads, and how many times faster that is than one."""

    def command(arguments: tuple[object, ...], threads: int) -> None:
        # With --threads 1, rows would still be written on a second core.
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, sorted(cores)[:threads])
        voxspan(*arguments)()
        os.sched_setaffinity(0, cores)

    batches = calls.batches(files.data)
    batches["track_corpus"] = lambda threads: list(vs.track_corpus(files.short(40, 5), threads=threads))
    batches["track_file"] = partial(vs.track_file, files.long(180))
    batches["track_file, 2 × 48 kHz"] = partial(vs.track_file, files.long(180, 48000, 2))
    for count, seconds in ((2000, 0.5), (400, 5)):
        for name, arguments in files.on_a_folder(files.short(count, seconds)).items():
            batches[f"voxspan {name}, {count} files of {seconds} s"] = partial(command, arguments)
    for name, work in batches.items():
        if re.search(only, name):
            one, two = (least(partial(work, threads=threads), time.perf_counter) for threads in (1, 2))
            print(f"| two threads | {name} | {1e3 * two:.4g} ms | {one / two:.2f} |", flush=True)


def report_memory(files: Files, longest: int, only: str) -> None:
    """Print each command's peak memory on a long recording, and on one ten times as long. They are mostly silent."""
    peaks: dict[str, int] = {}
    for seconds in (longest, 10 * longest):
        for name, arguments in files.on_a_recording(files.long(seconds, 8000, spoken=2, kind="flac")).items():
            if re.search(only, name):
                peak = int(python("-c", _PEAK, *arguments).partition("VmHWM:")[2].split()[0])
                growth = peak / peaks.setdefault(name, peak)
                print(
                    f"| peak memory | voxspan {name}, {seconds} s | {peak / 1024:.0f} MB | {growth:.2f} |", flush=True
                )


def main() -> None:
    """Print one Markdown table of the chosen parts."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--data", type=Path, help="recordings, as docs/performance.md lists")
    parser.add_argument("--only", default="", metavar="REGEX", help="time only the groups that this matches")
    parser.add_argument("--longest", type=int, default=3600, metavar="SECONDS", help="of the long recordings")
    arguments = parser.parse_args()
    parts, data, only, longest = arguments.parts or PARTS, arguments.data, arguments.only, arguments.longest
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")

    print("| Work | Case | Cost | Ratio |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        files = Files(data, folder := Path(name))
        if "threads" in parts:
            report_threads(files, only)
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
        if "calls" in parts:
            sizes = calls.streams(data), calls.subspaces(data), calls.vocabularies(data, folder)
            others = calls.state_spaces(data), calls.files(data, folder), calls.vowels(data, folder, longest)
            report(
                itertools.chain(calls.audio_calls(data, longest), *sizes, *others, calls.aids(data, folder, longest)),
                only,
            )
        if "commands" in parts:
            report(command_rows(files, longest), only)
        if "start" in parts:
            report(start_rows(files), only)
        if "memory" in parts:
            report_memory(files, longest, only)


if __name__ == "__main__":
    main()
