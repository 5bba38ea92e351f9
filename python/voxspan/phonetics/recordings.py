"""Finding the recordings of a corpus, and the TextGrid of each."""

import dataclasses
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .._base.checks import as_path
from .._base.errors import NeedsKeywordError
from ..io.finding import find_files
from ..io.formats import SUFFIXES

_TEXTGRID = ".textgrid"
_LOSSLESS = (".wav", ".flac", ".aiff", ".aif")


class Failure(NamedTuple):
    """A file that gave no rows, and why."""

    path: Path
    error: Exception


@dataclass(frozen=True)
class Recording:
    """An audio file and its TextGrid, if it has one.

    Attributes:
        name: Its path as the caller wrote it.
        title: Its path inside the source that it was found in, without the suffix. No two recordings share one.
        folder: The name of the folder that it is in.
    """

    audio: Path
    textgrid: Path | None
    name: str
    title: str
    folder: str

    def __str__(self) -> str:
        return self.name

    def absolute(self) -> Recording:
        """The same recording, for a worker that has another working directory."""
        return dataclasses.replace(
            self, audio=self.audio.absolute(), textgrid=self.textgrid and self.textgrid.absolute()
        )


def find_recordings(
    sources: Iterable[str | os.PathLike[str]],
    textgrid: str | os.PathLike[str] | None = None,
    *,
    pair: bool = True,
    passed_over: list[Path] | None = None,
) -> tuple[list[Recording], list[Failure]]:
    """The recordings in some files and folders, each once, and what could not be used.

    Args:
        sources: Audio files, folders that are searched at any depth, or TextGrids that stand for the audio beside them.
        textgrid: The TextGrid of the only recording, or a folder laid out as the source is. By default TextGrids are
            looked for beside the audio.
        pair: Whether to look for TextGrids at all.
        passed_over: Gets the files in the folders that are neither recordings nor TextGrids.

    Raises:
        OSError: `textgrid` does not exist.
        ValueError: It is one file, but there are several recordings.
    """
    grids = None if textgrid is None else Path(as_path(textgrid))
    if grids:
        grids.stat()
    search = _Search()
    for source in sources:
        search.add(Path(as_path(source)), grids, pair)
    if grids and not grids.is_dir() and (count := len(search.recordings)) > 1:
        raise ValueError(f"{grids} is one TextGrid, but there are {count} recordings; give a folder of them")
    recordings = search.finish()
    if passed_over is not None:
        passed_over += [path for path in search.others if path.suffix.lower() != _TEXTGRID]
    titles = Counter(recording.title for recording in recordings)
    return [r if titles[r.title] == 1 else dataclasses.replace(r, title=r.name) for r in recordings], search.failures


class _Search:
    def __init__(self) -> None:
        self.recordings: dict[Path, Recording] = {}
        self.failures: list[Failure] = []
        self.others: list[Path] = []
        self._folders: dict[Path, dict[str, list[Path]]] = {}
        self._grids: dict[Path, Path] = {}

    def add(self, source: Path, grids: Path | None, pair: bool) -> None:
        try:
            source.stat()
            if source.is_dir():
                root, audio = source, find_files(source, SUFFIXES, self._fail_to_read, self.others)
                if not audio:
                    self._fail(source, "there are no audio files in this folder")
            elif source.suffix.lower() == _TEXTGRID:
                root, audio, grids = source.parent, self._namesakes(source, SUFFIXES)[:1], source
                if not audio:
                    self._fail_to_pair(source)
            else:
                root, audio = source.parent, [source]
            # Each speaker's folder may be a source of its own, with its TextGrids in a folder of the same name.
            if grids and (own := grids / _name_of(root)).is_dir() and any(self._partner(a, root, own) for a in audio):
                grids = own
            pairs = {path: self._partner(path, root, grids) if pair else None for path in audio}
        except OSError as error:
            self._fail_to_read(error)
            return
        for path, grid in pairs.items():
            title, folder = str(path.relative_to(root).with_suffix("")), _name_of(path.parent)
            self.recordings.setdefault(path.resolve(), Recording(path, grid, str(path), title, folder))
        if pair and source.is_dir() and (grids is None or grids.is_dir()):
            self._grids |= {_place(grid): grid for grid in find_files(grids or source, (_TEXTGRID,), lambda _: None)}

    def finish(self) -> list[Recording]:
        """The recordings of all sources. A TextGrid goes with one of them, or its tokens would count twice."""
        paired = [(recording.audio, recording.textgrid) for recording in self.recordings.values() if recording.textgrid]
        owners: dict[Path, Path] = {}
        for path, grid in sorted(paired, key=lambda pair: (pair[0].stem != pair[1].stem, _rank(pair[0]))):
            if (owner := owners.setdefault(_place(grid), path)) != path:
                self._fail(path, f"it was passed over, since {grid} goes with {owner}")
                del self.recordings[path.resolve()]
        for place, grid in self._grids.items():
            if place not in owners:
                self._fail_to_pair(grid)
        return list(self.recordings.values())

    def _partner(self, audio: Path, root: Path, grids: Path | None) -> Path | None:
        if grids and not grids.is_dir():
            return grids
        return next(iter(self._namesakes((grids or root) / audio.relative_to(root), (_TEXTGRID,))), None)

    def _namesakes(self, path: Path, suffixes: tuple[str, ...]) -> list[Path]:
        """The files beside `path` with its name and one of these suffixes, the likeliest first."""
        if path.parent not in self._folders:
            listing: dict[str, list[Path]] = {}
            for file in path.parent.iterdir() if path.parent.is_dir() else ():
                listing.setdefault(_key(file), []).append(file)
            self._folders[path.parent] = listing
        found = [file for file in self._folders[path.parent].get(_key(path), []) if file.suffix.lower() in suffixes]
        return sorted(found, key=lambda file: (file.stem != path.stem, _rank(file)))

    def _fail(self, path: Path, cause: str) -> None:
        self.failures.append(Failure(path, ValueError(f"{path}: {cause}")))

    def _fail_to_pair(self, grid: Path) -> None:
        advice = f"{grid}: there is no audio file of the same name; measure its recording"
        self.failures.append(Failure(grid, NeedsKeywordError(advice, "textgrid")))

    def _fail_to_read(self, error: OSError) -> None:
        self.failures.append(Failure(Path(error.filename), error))


def _name_of(folder: Path) -> str:
    """Also of "." and "..", and without following a link."""
    return Path(os.path.abspath(folder)).name  # noqa: PTH100


def _place(grid: Path) -> Path:
    """The same for every spelling of a path. Links to one file differ, since recordings may share it on purpose."""
    return grid.parent.resolve() / grid.name


def _key(path: Path) -> str:
    """Praat saves the TextGrid of "take 1.wav" as "take_1.TextGrid", and file systems differ on accents and case."""
    return re.sub(r"[ .]", "_", unicodedata.normalize("NFC", path.stem)).casefold()


def _rank(path: Path) -> tuple[bool, Path]:
    return path.suffix.lower() not in _LOSSLESS, path
