"""Saving the audio of each event in a stream."""

import io
import itertools
import unicodedata
from collections import deque
from pathlib import Path

import numpy as np

from .._base.checks import Floats, Label

# In seconds. The memory covers the longest word, the spotter's delay and the margin, with some to spare.
_MARGIN = 0.25
_MEMORY = 12.0
_LONGEST_NAME = 40  # characters of up to four bytes each, where file systems allow 255 bytes


class Clips:
    """Remembers the last few seconds of a stream, and writes parts of them to new files in a folder."""

    def __init__(self, folder: Path, rate: int) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._rate = folder, rate
        self._recent: deque[Floats] = deque()
        self._first = self._stop = 0  # the samples [first, stop) of the stream are held

    def hear(self, block: Floats) -> None:
        """Take the next samples. What led up to them is kept, however many they are."""
        while self._recent and self._stop - self._first - len(self._recent[0]) >= _MEMORY * self._rate:
            self._first += len(self._recent.popleft())
        self._recent.append(block)
        self._stop += len(block)

    def save(self, label: Label, start: float, end: float) -> Path:
        """Write the audio between two times, with as much of a margin as has been heard, and return its path."""
        import soundfile

        first, stop = (max(round(time * self._rate) - self._first, 0) for time in (start - _MARGIN, end + _MARGIN))
        wav = io.BytesIO()
        soundfile.write(wav, np.concatenate(self._recent)[first:stop].clip(-1, 1), self._rate, "PCM_16", format="WAV")
        path = _claim(self._folder, f"{start:09.2f}-{_as_name(label)}")
        try:
            path.write_bytes(wav.getvalue())
        except OSError as error:
            path.unlink()
            raise OSError(error.errno, error.strerror, str(path)) from None
        return path


def _as_name(label: Label) -> str:
    """A label's letters, accents and digits, in any script. Nothing else is safe in every file system and shell."""
    return "".join(c if unicodedata.category(c)[0] in "LMN" else "_" for c in str(label)[:_LONGEST_NAME])


def _claim(folder: Path, stem: str) -> Path:
    """Create an empty file under a name that nothing has, not even a link or another listener's clip."""
    attempts = itertools.count(2)
    path = folder / f"{stem}.wav"
    while True:
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            path = folder / f"{stem}-{next(attempts)}.wav"
        else:
            return path
