"""Removing background noise from audio files."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .._base.checks import Floats, as_path, check_finite
from .._base.errors import naming
from ..io.audio import resample
from ..io.replacing import check_writable
from .denoiser import Denoiser

# More of a noise sample than this tells nothing new.
_NOISE_SECONDS = 60


def denoise_file(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    *,
    noise: str | os.PathLike[str] | None = None,
    strength: float = 1.0,
    threads: int | None = None,
) -> int:
    """Write a denoised copy of an audio file, in constant memory. `target` is replaced only once it is complete.

    The copy keeps the rate, the channels, the length and, as far as its format allows, the bit depth and the tags.

    Args:
        source: Any file that `load` reads.
        target: Its suffix names the format: WAV, FLAC, Ogg, Opus, MP3, AIFF, AU, CAF, RF64, SPHERE or W64.
        noise: A file of the noise alone, at any rate.
        strength, threads: As for `denoise`.

    Returns:
        How many samples went beyond full scale, and were clipped.

    Raises:
        OSError: A file cannot be read or written.
        ValueError: `target` is one of the inputs, or cannot hold the sound; or as for `load` and `denoise`.

    Example:
        >>> import tempfile
        >>> from voxspan.demo import WORDS
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     denoise_file(WORDS / "examples" / "left" / "us.flac", Path(folder, "left.wav"))
        0
    """
    from ..io.decoders import decode, open_audio
    from ..io.encoders import check_suffix, encode

    old, new = Path(as_path(source)), Path(as_path(target))
    sample = None if noise is None else Path(as_path(noise))
    check_suffix(new)
    check_writable(new, [old, sample] if sample else [old])

    with open_audio(old) as file:
        blocks = decode(file, str(old))
        with naming(old):
            first, encoding = next(blocks)
        noise_alone = None if sample is None else read_start(sample, _NOISE_SECONDS, encoding.rate)[0]
        with naming(old):
            denoiser = Denoiser(encoding.rate, channels=first.shape[1], noise=noise_alone, strength=strength)

            def denoised() -> Iterator[Floats]:
                for block in itertools.chain([first], (block for block, _ in blocks)):
                    check_finite(block)
                    yield denoiser.push(block, threads=threads)
                yield denoiser.flush()

            return encode(new, denoised(), first.shape[1], encoding)


def read_start(path: Path, seconds: float, sample_rate: int | None = None) -> tuple[Floats, int]:
    """The first seconds of a file, as (L, channels), and their rate: by default the file's own."""
    from ..io.decoders import decode, open_audio

    parts: list[Floats] = []
    with open_audio(path) as file, naming(path):
        for block, encoding in decode(file, str(path)):
            parts.append(block)
            if sum(map(len, parts)) >= seconds * encoding.rate:
                break
        start, rate = np.concatenate(parts)[: round(seconds * encoding.rate)], sample_rate or encoding.rate
        check_finite(start)
        return np.stack([resample(channel, encoding.rate, rate) for channel in start.T], axis=1), rate
