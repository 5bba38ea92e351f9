"""Time and memory of calls at the limits in docs/limits.md. Each runs once, in a process of its own."""

import multiprocessing
import os
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

import voxspan as vs
from voxspan.demo import WORDS
from voxspan.phonetics.textgrid import read_textgrid


def noise(*shape: int) -> np.ndarray:
    """Seeded white noise."""
    return np.random.default_rng(0).standard_normal(shape)


def words(count: int) -> vs.Recognizer:
    """A recognizer with this many of the bundled takes, each a word of its own."""
    takes = [vs.load(path, 16000)[0] for path in sorted(WORDS.glob("*/*/*.flac"))]
    return vs.Recognizer(16000).fit([takes[k % len(takes)] for k in range(count)], range(count), threads=1)


def full_vocabulary() -> None:
    """Enrol, save and load just under 1 GiB."""
    with tempfile.TemporaryDirectory() as folder:
        vs.Recognizer(16000).fit([noise(150_000)] * 1780, range(1780), threads=1).save(Path(folder, "a.vox"))
        vs.Recognizer.load(Path(folder, "a.vox"))


def textgrid(count: int) -> None:
    """Write and read a short-form TextGrid with this many intervals."""
    head = f'File type = "ooTextFile"\n"TextGrid"\n0\n{count}\n<exists>\n1\n"IntervalTier"\n"a"\n0\n{count}\n{count}\n'
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a.TextGrid")).write_text(head + "".join(f'{k}\n{k + 1}\n"a"\n' for k in range(count)))
        read_textgrid(path)


CASES: dict[str, Callable[[], object]] = {
    "600 s against a word of 10 s": lambda: vs.Recognizer(8000).add(noise(79_000), 0).recognize(noise(4_800_000)),
    "fit 10,000 examples": lambda: words(10_000),
    "advice on 1,000 examples": lambda: words(1000).advice(threads=1),
    "fit, save and load 1 GiB": full_vocabulary,
    "a TextGrid of 8 MiB": lambda: textgrid(480_000),
    "a frame of 32,768 at dimension 512": lambda: vs.trajectories(noise(32768), 32768, 32768, 512, threads=1),
    "smooth 100 steps at order 512": lambda: vs.StateSpaceModel(noise(512, 512) / 25, noise(512), 1, 1).smooth(
        noise(100)
    ),
    "smooth 100 steps of 2,048 outputs": lambda: vs.StateSpaceModel(0.5, noise(2048, 1), 1, np.eye(2048) + 1).smooth(
        noise(100, 2048)
    ),
    "identify, 2,048 rows": lambda: vs.identify(noise(20_000, 64), 20, 32),
    "a frame of 65,536 at order 32": lambda: vs.fit_frames(noise(1, 65536), 32, threads=1),
}


def measure(name: str) -> None:
    """Print the processor time and peak memory of one case."""
    start = time.process_time()
    CASES[name]()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{name:40}{time.process_time() - start:7.1f} s{peak:7.0f} MB", flush=True)


if __name__ == "__main__":
    for case in CASES:
        (process := multiprocessing.Process(target=measure, args=[case])).start()
        process.join()
