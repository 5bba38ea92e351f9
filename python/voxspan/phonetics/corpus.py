"""Formants and vowels of many recordings, on every core or on any executor."""

import dataclasses
import functools
import itertools
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from .. import _core
from .._base.checks import as_threads
from .._base.jobs import in_order
from .file_tracking import TrackOptions, track_and_time
from .formants import FormantTrack
from .recordings import Failure, Recording, find_recordings
from .spooling import SpooledTrack
from .vowels.measure import measure_recording
from .vowels.options import VowelOptions
from .vowels.table import VowelTable

Sources = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Progress = Callable[[int, int], object]

# An executor does not say how many workers it has.
_ASSUMED_WORKERS = 64


def measure_corpus(
    sources: Sources,
    textgrid: str | os.PathLike[str] | None = None,
    *,
    executor: Executor | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> VowelTable:
    """Measure every vowel in some files and folders. A bad file does not stop the rest.

    Args:
        sources: Audio files, or folders that are searched at any depth.
        textgrid: A folder of TextGrids that is laid out as the source is; by default they lie beside the audio.
        executor: Where each recording is measured, on one thread; by default on this machine's cores. Its workers
            must see the files under the same paths. It is left open.
        threads: The most threads to use without an executor, or the number of workers with one.
        progress: Called after each recording with the number done and the total.
        **options: The fields of `VowelOptions`.

    Returns:
        The rows in order of path, the same for any executor. Its `failures` lists the files that gave none.

    Raises:
        OSError, ValueError: No file at all could be measured; this is the first one's error.
    """
    checked = VowelOptions(**options)
    recordings, failures = find_recordings(_listed(sources), textgrid)
    tables = []
    for recording, outcome in _run(measure_recording, recordings, checked, executor, threads, progress):
        if isinstance(outcome, Exception):
            failures.append(Failure(Path(recording.name), outcome))
        else:
            tables.append(outcome)
    if not tables:
        raise failures[0].error if failures else ValueError("sources is empty")
    return dataclasses.replace(VowelTable.concatenate(tables), failures=tuple(failures))


def track_corpus(
    sources: Sources,
    *,
    executor: Executor | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Iterator[tuple[Path, FormantTrack | Exception]]:
    """Track the formants of each recording in some files and folders, holding only a few tracks at a time.

    The arguments are those of `measure_corpus`, with the options of `track_file`.

    Returns:
        An iterator over each path with its track, or with the error that says why it has none.
    """
    checked = TrackOptions(**options)
    recordings, failures = find_recordings(_listed(sources), pair=False)
    outcomes = _run(track_recording, recordings, checked, executor, threads, progress)
    tracks = ((Path(item.name), got) for item, got in outcomes)
    return itertools.chain(failures, tracks)


def track_recording(recording: Recording, options: TrackOptions, threads: int | None) -> FormantTrack:
    """A recording's track."""
    return track_and_time(str(recording.audio), options, threads)[0]


def spool_recording(recording: Recording, options: TrackOptions, threads: int | None) -> SpooledTrack:
    """A recording's track, to be written out."""
    return SpooledTrack(str(recording.audio), options, threads)


def plan[Options: TrackOptions, Result](
    work: Callable[[Recording, Options, int], Result],
    recordings: Sequence[Recording],
    options: Options,
    executor: Executor | None,
    threads: int | None,
) -> tuple[Callable[[Recording], Result], Sequence[Recording]]:
    """A job that pickles, and what to run it on. Recordings share out the cores when there are fewer of them."""
    if executor is not None:
        recordings = [recording.absolute() for recording in recordings]
    each = 1 if executor else math.ceil((as_threads(threads) or _core.usable_cores()) / max(len(recordings), 1))
    return functools.partial(_call, work, options, each), recordings


def _call[Options: TrackOptions, Result](
    work: Callable[[Recording, Options, int], Result], options: Options, threads: int, item: Recording
) -> Result:
    return work(item, options, threads)


def _run[Options: TrackOptions, Result](
    work: Callable[[Recording, Options, int], Result],
    recordings: Sequence[Recording],
    options: Options,
    executor: Executor | None,
    threads: int | None,
    progress: Progress | None,
) -> Iterator[tuple[Recording, Result | Exception]]:
    if not isinstance(executor, Executor | None):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}")
    workers = as_threads(threads) or (_ASSUMED_WORKERS if executor else _core.usable_cores())
    job, items = plan(work, recordings, options, executor, threads)
    for done, outcome in enumerate(in_order(job, items, executor, workers), start=1):
        if progress:
            progress(done, len(items))
        yield outcome


def _listed(sources: Sources) -> Iterable[str | os.PathLike[str]]:
    return [sources] if isinstance(sources, str | os.PathLike) else sources
