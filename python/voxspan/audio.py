"""Reading audio files and changing sample rates."""

import io
import os
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._checks import Floats, as_count, as_rate, as_signal


def load(
    path: str | os.PathLike[str] | BinaryIO, sample_rate: int | None = None, channel: int | None = None
) -> tuple[Floats, int]:
    """Read an audio file as one channel of float64 samples, with full scale at 1.

    WAV, AIFF, AU, SPHERE, FLAC, Ogg and MP3 need nothing more. M4A, MP4, AAC, CAF and WebM need the `media` extra.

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
    index = None if channel is None else as_count(channel, "channel", least=0)
    from ._decoders import decode  # libsndfile loads only when a file is read

    file, name = _open(path)
    try:
        with file:
            channels, rate = decode(file, name)
        x = _one_channel(channels, index)
        return (x, rate) if wanted_rate in (None, rate) else (_core.resample(x, rate, wanted_rate), wanted_rate)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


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


def _open(source: str | os.PathLike[str] | BinaryIO) -> tuple[BinaryIO, str]:
    """A seekable file of our own, and what to call it in messages."""
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        return path.open("rb", buffering=0) if path.is_file() else io.BytesIO(path.read_bytes()), str(path)
    if isinstance(source, bytes | bytearray | memoryview):
        raise TypeError("path is raw bytes; wrap a file's contents in io.BytesIO")
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise TypeError(f"path must be a path or a file opened in binary mode, not {type(source).__name__}")
    name = getattr(source, "name", None)
    return io.BytesIO(source.read()), name if isinstance(name, str) else "the file object"


def _one_channel(channels: Floats, index: int | None) -> Floats:
    length, count = channels.shape
    if length == 0:
        raise ValueError("it holds no samples")
    if index is not None and index >= count:
        raise ValueError(f"channel must be below {count}, the number of channels, not {index}")
    if index is not None:
        channels = channels[:, index : index + 1]
    if not np.isfinite(channels).all():
        raise ValueError("it holds NaN or infinite samples")
    if channels.shape[1] == 1:
        return np.ascontiguousarray(channels[:, 0])

    average: Floats = np.einsum("tc->t", channels) / count
    # Unrelated channels keep 1 / count of their mean power when averaged; far less means that they cancel.
    # A handful of samples can do that by chance.
    if length >= 32 and average.var() < 0.1 / count * np.mean([channels[:, k].var() for k in range(count)]):
        raise ValueError("its channels cancel when averaged; choose one with channel=, such as channel=0")
    return average
