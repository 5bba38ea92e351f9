"""Reading audio files and changing sample rates."""

import functools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._checks import Floats, as_count, as_path, as_rate, as_signal, check_finite
from ._errors import NeedsKeywordError
from ._files import naming


def load(
    path: str | os.PathLike[str] | BinaryIO, sample_rate: int | None = None, channel: int | None = None
) -> tuple[Floats, int]:
    """Read an audio file as one channel of float64 samples, with full scale at 1.

    WAV, AIFF, AU, SPHERE, FLAC, Ogg and most MP3 files need nothing more. M4A, MP4, AAC, WebM and compressed CAF need
    the `media` extra; docs/audio.md has the whole list.

    Args:
        path: A path, or a binary file object, which is read from its current position and left open.
        sample_rate: The rate to resample to, in Hz; by default the file's own.
        channel: The channel to take, counted from 0; by default the average of all.

    Returns:
        The samples (L,) and their rate in Hz.

    Raises:
        OSError: The file cannot be opened.
        ValueError: It is not audio, has no samples or ones that are not finite, lacks that channel, or has channels
            that cancel when averaged.
        ModuleNotFoundError: Its format needs the `media` extra.

    Example:
        >>> from voxspan.demo import WORDS
        >>> x, rate = load(WORDS / "examples" / "left" / "us.flac", sample_rate=8000)
        >>> x.ndim, rate
        (1, 8000)
    """
    wanted_rate = None if sample_rate is None else as_rate(sample_rate, "sample_rate")
    return _joined(read_blocks(path, channel), _name_of(path), wanted_rate)


def load_word(path: Path, sample_rate: int, channel: int | None) -> Floats:
    """The samples that `load` gives. A file too long for a recognizer is refused without being read to its end."""

    def blocks() -> Iterator[tuple[Floats, int]]:
        length, limit = 0, _core.Recognizer.max_seconds
        for block, rate in read_blocks(path, channel):
            if (length := length + len(block)) > limit * rate:
                raise ValueError(f"{path} is too long for one word: the limit is {limit:g} s; try: voxspan listen")
            yield block, rate

    return _joined(blocks(), str(path), sample_rate)[0]


def read_blocks(path: str | os.PathLike[str] | BinaryIO, channel: int | None = None) -> Iterator[tuple[Floats, int]]:
    """Read an audio file as `load` does, but a few megabytes at a time.

    The errors are those of `load`, raised as the blocks are taken. Channels that cancel are known only at the end.

    Yields:
        The next samples (L,), at least one, and the file's rate in Hz.

    Example:
        >>> from voxspan.demo import WORDS
        >>> path = WORDS / "examples" / "left" / "us.flac"
        >>> sum(len(block) for block, rate in read_blocks(path)) == len(load(path)[0])
        True
    """
    index = None if channel is None else as_count(channel, "channel", least=0)
    from ._decoders import decode, open_audio  # libsndfile loads only when a file is read

    name = _name_of(path)
    with open_audio(path) as file, naming(name):
        yield from one_channel(((block, encoding.rate) for block, encoding in decode(file, name)), index)


def resample(x: ArrayLike, sample_rate: int, new_rate: int) -> Floats:
    """Change the sample rate of a signal, with no delay.

    The band up to 90 % of the lower Nyquist frequency is kept, and everything above 100 % is about 100 dB down.

    Returns:
        ceil(L * new_rate / sample_rate) samples.

    Raises:
        ValueError: `x` is not 1-D or not finite, or a rate is outside 1 to 768 kHz.

    Example:
        >>> resample(np.zeros(441), 44100, 16000).shape
        (160,)
    """
    return _core.resample(as_signal(x, "x"), as_rate(sample_rate, "sample_rate"), as_rate(new_rate, "new_rate"))


def _name_of(source: str | os.PathLike[str] | BinaryIO) -> str:
    """What to call a file in messages."""
    if isinstance(source, str | os.PathLike):
        return str(Path(as_path(source)))
    name = getattr(source, "name", None)
    return name if isinstance(name, str) else "the file object"


def _joined(parts: Iterator[tuple[Floats, int]], name: str, wanted_rate: int | None) -> tuple[Floats, int]:
    blocks, rates = zip(*parts, strict=True)
    x, rate = blocks[0] if len(blocks) == 1 else np.concatenate(blocks), rates[0]
    del blocks
    if wanted_rate is None or wanted_rate == rate:
        return x, rate
    with naming(name):
        return _core.resample(x, rate, wanted_rate), wanted_rate


def one_channel(blocks: Iterator[tuple[Floats, int]], index: int | None) -> Iterator[tuple[Floats, int]]:
    """One channel of each block (L, channels), or their average, with its rate."""
    length, energy, unrelated_energy = 0, 0.0, 0.0
    for channels, rate in blocks:
        if index is not None:
            if index >= channels.shape[1]:
                raise ValueError(f"channel must be below {channels.shape[1]}, the number of channels, not {index}")
            channels = channels[:, index : index + 1]
        check_finite(channels)
        size, count = channels.shape
        length += size
        if count == 1:
            yield np.ascontiguousarray(channels[:, 0]), rate
        else:
            average: Floats = functools.reduce(np.add, channels.T)  # NumPy is slow to sum along a short last axis
            average /= count
            energy += size * average.var()
            unrelated_energy += size * sum(channels[:, k].var() for k in range(count)) / count**2
            yield average, rate
    # Unrelated channels keep 1 / count of their mean power when averaged; far less means that they cancel.
    # A handful of samples can do that by chance.
    if length >= 32 and energy < 0.1 * unrelated_energy:
        raise NeedsKeywordError("its channels cancel when averaged; choose one, counted from 0,", "channel")
