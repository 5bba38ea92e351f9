"""Reading a folder of spoken words, by speaker and word."""

import os
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..._base.checks import Floats, as_count, as_path
from ..._base.errors import naming
from ...io.audio import read_blocks, resample
from ...phonetics.recordings import Failure, find_recordings
from ...words.recognizer import Recognizer
from ..running import Progress, quietly, results_of
from .layout import LAYOUTS, group, natural
from .paper import RATE, TAKES

MAX_SECONDS = 5
"""Of a take. Time warping costs the square of it."""


class Speaker(NamedTuple):
    """One speaker's takes of each word, at 10 kHz."""

    name: str
    words: dict[str, list[Floats]]


@dataclass(frozen=True, repr=False)
class Takes:
    """The recordings of an experiment.

    Attributes:
        source: Where they come from, for the report.
        failures: The files that could not be used.
        notes: What else was left out, and why.
    """

    speakers: list[Speaker]
    source: str = "the given recordings"
    failures: tuple[Failure, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def words(self) -> list[str]:
        """Every word that any speaker says, sorted."""
        return sorted({word for speaker in self.speakers for word in speaker.words}, key=natural)

    @property
    def count(self) -> int:
        """The number of takes."""
        return sum(len(takes) for speaker in self.speakers for takes in speaker.words.values())

    def __repr__(self) -> str:
        return f"<Takes: {len(self.speakers)} speakers, {len(self.words)} words, {self.count} takes>"


def load_takes(
    folder: str | os.PathLike[str],
    takes: int = TAKES,
    *,
    channel: int | None = None,
    track: int | None = None,
    threads: int | None = None,
    progress: Progress = quietly,
) -> Takes:
    """Read the first `takes` usable takes of each speaker's words, in the order of their names and numbers.

    Args:
        folder: Holds DIGIT_SPEAKER_TAKE.wav or SPEAKER/WORD/take.wav, or WORD/take.wav for one speaker.
        takes: The most of each word; at least 2.
        channel, track: As for `voxspan.load`.
        threads: The most threads to use.
        progress: Shows how far it has got.

    Raises:
        OSError: The folder cannot be read.
        ValueError: It has no speaker with two words and a second take of one of them.
    """
    root, most = Path(as_path(folder)), as_count(takes, "takes", least=2)
    if root.is_file():
        raise ValueError(f"{root} is a file, but the experiment needs a folder; {LAYOUTS}")
    recordings, failures = find_recordings([root], pair=False)
    if not recordings:
        raise failures[0].error
    groups, notes = group(root, [recording.audio for recording in recordings])
    jobs = [partial(_read_word, paths, most, channel, track) for paths in groups.values()]
    by_speaker: dict[str, dict[str, list[Floats]]] = defaultdict(dict)
    for (speaker, word), read in zip(groups, results_of(jobs, "Reading", threads, progress), strict=True):
        failures += read.failures
        notes += read.notes
        if read.signals:
            by_speaker[speaker][word] = read.signals

    speakers = []
    for name, words in by_speaker.items():
        if not can_be_tested(words):
            notes.append(f"speaker “{name}” was left out: a test needs two words, and a second take of one of them")
            continue
        speakers.append(Speaker(name, words))
        lone = (word for word, signals in words.items() if len(signals) == 1)
        notes += [f"speaker “{name}” has one take of “{word}”, so it is an example but never a test" for word in lone]
    if not speakers:
        advice = f"some files could not be used, such as {failures[0].error}" if failures else LAYOUTS
        raise ValueError(f"{root} has no speaker with two words and a second take of one of them; {advice}")
    return Takes(speakers, f"the folder “{root.resolve().name}”", tuple(failures), tuple(notes))


def can_be_tested(words: dict[str, list[Floats]]) -> bool:
    """Whether there is a choice to make, and a take left over to make it on."""
    return len(words) > 1 and all(words.values()) and max(map(len, words.values())) > 1


class _Word(NamedTuple):
    signals: list[Floats]
    failures: list[Failure]
    notes: list[str]


def _read_word(paths: list[Path], most: int, channel: int | None, track: int | None) -> _Word:
    """A copy of a take is passed over, since it would be tested against itself."""
    kept: dict[Path, Floats] = {}
    failures, notes = [], []
    for path in paths:
        if len(kept) == most:
            break
        try:
            x = _read_take(path, channel, track)
        except (ValueError, OSError, ModuleNotFoundError) as error:
            failures.append(Failure(path, error))
            continue
        twins = (p for p, y in kept.items() if p.with_suffix("") == path.with_suffix("") or np.array_equal(x, y))
        if twin := next(twins, None):
            notes.append(f"{path} was passed over as a copy of {twin.name}")
        else:
            kept[path] = x
    return _Word(list(kept.values()), failures, notes)


def _read_take(path: Path, channel: int | None, track: int | None) -> Floats:
    blocks, seconds = [], 0.0
    for block, rate in read_blocks(path, channel, track=track):
        blocks.append(block)
        seconds += len(block) / rate
        if seconds > MAX_SECONDS:
            raise ValueError(f"{path}: a take must be one word, of at most {MAX_SECONDS} s")
    with naming(path):
        x = resample(np.concatenate(blocks), rate, RATE)
        Recognizer(RATE).add(x, 0)  # no method asks more of an example: it must not be silent or too short
    return x
