"""Reading audio files and changing sample rates."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import Floats, as_index, as_path, as_rate, as_signal
from .._base.errors import naming
from .channels import one_channel


def load(
    path: str | os.PathLike[str] | BinaryIO,
    sample_rate: int | None = None,
    channel: int | None = None,
    *,
    track: int | None = None,
) -> tuple[Floats, int]:
    """Read an audio file as one channel of float64 samples, with full scale at 1.

    It reads what players do, the sound of videos included, and its times are theirs; docs/audio.md has the list.
    A file that is damaged or cut off gives its good parts, with a `UserWarning` that names the file and the time.

    Args:
        path: A path, or a binary file object, which is read from its current position and left open.
        sample_rate: The rate to resample to, in Hz; by default the file's own.
        channel: The channel to take, counted from 0; by default a mix of all: their average or, where
            microphones stand apart and that would colour the sound, the loudest of them.
        track: The audio track to take, counted from 0; by default the one that the file marks for playing.

    Returns:
        The samples (L,) and their rate in Hz.

    Raises:
        OSError: The file cannot be opened.
        ValueError: It is not audio, has no samples or ones that are not finite, or lacks that channel or track.

    Example:
        >>> from voxspan.demo import WORDS
        >>> x, rate = load(WORDS / "examples" / "left" / "us.flac", sample_rate=8000)
        >>> x.ndim, rate
        (1, 8000)
    """
    wanted_rate = None if sample_rate is None else as_rate(sample_rate, "sample_rate")
    return joined(read_blocks(path, channel, track=track), _name_of(path), wanted_rate)


def read_blocks(
    path: str | os.PathLike[str] | BinaryIO, channel: int | None = None, *, track: int | None = None
) -> Iterator[tuple[Floats, int]]:
    """Read an audio file as `load` does, but a few megabytes at a time.

    The errors and warnings are those of `load`, and come as the blocks are taken.

    Yields:
        The next samples (L,), at least one, and the file's rate in Hz.

    Example:
        >>> from voxspan.demo import WORDS
        >>> path = WORDS / "examples" / "left" / "us.flac"
        >>> sum(len(block) for block, rate in read_blocks(path)) == len(load(path)[0])
        True
    """
    index, track = as_index(channel, "channel"), as_index(track, "track")
    from .decoders import decode, open_audio  # libsndfile loads only when a file is read

    name = _name_of(path)
    with open_audio(path) as file, naming(name):
        yield from one_channel(((block, encoding.rate) for block, encoding in decode(file, name, track)), index)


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


def joined(parts: Iterator[tuple[Floats, int]], name: str, wanted_rate: int | None) -> tuple[Floats, int]:
    """The blocks of `read_blocks` as one signal, at this rate or their own, with that rate."""
    blocks, rates = zip(*parts, strict=True)
    x, rate = blocks[0] if len(blocks) == 1 else np.concatenate(blocks), rates[0]
    del blocks
    if wanted_rate is None or wanted_rate == rate:
        return x, rate
    with naming(name):
        return _core.resample(x, rate, wanted_rate), wanted_rate
