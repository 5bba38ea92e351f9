"""Tracks that wait to be written."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator

from .file_tracking import TrackOptions, track_in_parts
from .formants import FormantTrack

_SPOOL_BYTES = 2**21  # about four minutes of a track


class SpooledTrack:
    """A whole file's track in constant memory: a long one waits in a temporary file, and is read back in parts.

    It is complete before any of it is used, so a recording that fails near its end leaves no rows behind.
    """

    def __init__(self, path: str, options: TrackOptions, threads: int | None) -> None:
        self._open()
        self.duration = track_in_parts(path, options, threads, self._add)

    def __iter__(self) -> Iterator[FormantTrack]:
        """The parts, none of them empty. Only one iteration may be under way."""
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._parts))

    def __getstate__(self) -> tuple[list[FormantTrack], float]:
        return list(self), self.duration

    def __setstate__(self, state: tuple[list[FormantTrack], float]) -> None:
        self._open()
        parts, self.duration = state
        for part in parts:
            self._add(part)

    def _open(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_SPOOL_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._parts = self.frames = 0

    def _add(self, part: FormantTrack) -> None:
        pickle.dump(part, self._file)
        self._parts += 1
        self.frames += len(part.times)
