"""Reading a folder of spoken words, by speaker and word."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..._checks import Floats, as_count, as_path
from ..._files import naming
from ...audio import read_blocks, resample
from ...recognizer import Recognizer
from ...recordings import Failure, find_recordings
from ..running import Progress, quietly, results_of
from .paper import RATE, TAKES

MAX_SECONDS = 5
"""Of a take. Time warping costs the square of it."""

_NAMED = re.compile(r"(?P<word>[^_]+)_(?P<speaker>.+)_\d+")
_ONLY_SPEAKER = "unnamed"  # not the folder's name, since a speaker's name seeds the draws
_LAYOUTS = "name the files DIGIT_SPEAKER_TAKE.wav, or lay them out as SPEAKER/WORD/take.wav"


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
        return sorted({word for speaker in self.speakers for word in speaker.words}, key=_natural)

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
    threads: int | None = None,
    progress: Progress = quietly,
) -> Takes:
    """Read the first `takes` usable takes of each speaker's words, in the order of their names and numbers.

    Args:
        folder: Holds DIGIT_SPEAKER_TAKE.wav or SPEAKER/WORD/take.wav, or WORD/take.wav for one speaker.
        takes: The most of each word; at least 2.
        channel: As for `voxspan.load`.
        threads: The most threads to use.
        progress: Shows how far it has got.

    Raises:
        OSError: The folder cannot be read.
        ValueError: It has no speaker with two words and a second take of one of them.
    """
    root, most = Path(as_path(folder)), as_count(takes, "takes", least=2)
    if root.is_file():
        raise ValueError(f"{root} is a file, but the experiment needs a folder; {_LAYOUTS}")
    recordings, failures = find_recordings([root], pair=False)
    if not recordings:
        raise failures[0].error
    groups, notes = _group(root, [recording.audio for recording in recordings])
    jobs = [partial(_read_word, paths, most, channel) for paths in groups.values()]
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
        advice = f"some files could not be used, such as {failures[0].error}" if failures else _LAYOUTS
        raise ValueError(f"{root} has no speaker with two words and a second take of one of them; {advice}")
    return Takes(speakers, f"the folder “{root.resolve().name}”", tuple(failures), tuple(notes))


def can_be_tested(words: dict[str, list[Floats]]) -> bool:
    """Whether there is a choice to make, and a take left over to make it on."""
    return len(words) > 1 and all(words.values()) and max(map(len, words.values())) > 1


def _natural(text: str) -> tuple[list[str | int], str]:
    """Sorts take 2 before take 10."""
    return [int(part) if k % 2 else part for k, part in enumerate(re.split(r"([0-9]+)", text))], text


def _group(root: Path, paths: list[Path]) -> tuple[dict[tuple[str, str], list[Path]], list[str]]:
    """The files of each speaker and word. Files that are not laid out as most of them are get a note instead."""
    parts = {
        path: [unicodedata.normalize("NFC", part) for part in path.relative_to(root).with_suffix("").parts]
        for path in paths
    }
    first_fields = defaultdict(set)
    for path in paths:
        if match := _NAMED.fullmatch(parts[path][-1]):
            first_fields[path.parent].add(match["word"])

    places: dict[Path, tuple[int, str, str]] = {}  # the depth of folders, or 0 for a name; the speaker; the word
    for path, (*folders, stem) in parts.items():
        match = _NAMED.fullmatch(stem)
        if match and _tells_the_word(match, folders, len(first_fields[path.parent]) > 1):
            places[path] = 0, match["speaker"], match["word"]
        elif folders:
            places[path] = len(folders), "/".join(folders[:-1]) or _ONLY_SPEAKER, folders[-1]
    if not places:
        raise ValueError(f"{root}: the words and speakers cannot be told from these files; {_LAYOUTS}")

    usual = Counter(layout for layout, _, _ in places.values()).most_common(1)[0][0]
    groups, notes = defaultdict(list), []
    for path in sorted(paths, key=lambda path: _natural(str(path))):
        if path in places and places[path][0] == usual:
            groups[places[path][1:]].append(path)
        else:
            notes.append(f"{path} was passed over: it is not named or placed as the other takes are")
    return {key: groups[key] for key in sorted(groups, key=lambda key: [*map(_natural, key)])}, notes


def _tells_the_word(name: re.Match[str], folders: list[str], neighbours_differ: bool) -> bool:
    """Inside a word's folder, a name such as REC_20240131_0912 is only a name."""
    if not folders or folders[-1] == name["speaker"]:
        return True
    return name["word"] in list("0123456789") and (neighbours_differ or folders == [name["word"]])


class _Word(NamedTuple):
    signals: list[Floats]
    failures: list[Failure]
    notes: list[str]


def _read_word(paths: list[Path], most: int, channel: int | None) -> _Word:
    """A copy of a take is passed over, since it would be tested against itself."""
    kept: dict[Path, Floats] = {}
    failures, notes = [], []
    for path in paths:
        if len(kept) == most:
            break
        try:
            x = _read_take(path, channel)
        except (ValueError, OSError, ModuleNotFoundError) as error:
            failures.append(Failure(path, error))
            continue
        twins = (p for p, y in kept.items() if p.with_suffix("") == path.with_suffix("") or np.array_equal(x, y))
        if twin := next(twins, None):
            notes.append(f"{path} was passed over as a copy of {twin.name}")
        else:
            kept[path] = x
    return _Word(list(kept.values()), failures, notes)


def _read_take(path: Path, channel: int | None) -> Floats:
    blocks, seconds = [], 0.0
    for block, rate in read_blocks(path, channel):
        blocks.append(block)
        seconds += len(block) / rate
        if seconds > MAX_SECONDS:
            raise ValueError(f"{path}: a take must be one word, of at most {MAX_SECONDS} s")
    with naming(path):
        x = resample(np.concatenate(blocks), rate, RATE)
        Recognizer(RATE).add(x, 0)  # no method asks more of an example: it must not be silent or too short
    return x
