"""Removing background noise from audio files."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .._base.checks import Floats, as_flag, as_index, as_path, check_finite
from .._base.errors import naming
from .._base.notices import warn
from ..io.audio import resample
from ..io.damage import Damage
from ..io.replacing import check_writable, drafting
from .denoiser import Denoiser

# More of a noise sample than this tells nothing new.
_NOISE_SECONDS = 60


def denoise_file(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    *,
    noise: str | os.PathLike[str] | None = None,
    strength: float = 1.0,
    overwrite: bool = False,
    track: int | None = None,
    threads: int | None = None,
) -> int:
    """Write a denoised copy of an audio file, in constant memory. `target` appears only once it is complete.

    The copy keeps the rate, the channels, the length and, as far as its format allows, the bit depth and the tags.
    A `UserWarning` names the tags that it could not keep, and any damage in `source`.

    Args:
        source: Any file that `load` reads.
        target: Its suffix names the format: WAV, FLAC, Ogg, Opus, MP3, AIFF, AU, CAF, RF64, SPHERE or W64.
        noise: A file of the noise alone, at any rate.
        overwrite: Whether to replace a `target` that exists.
        track: As for `load`.
        strength, threads: As for `denoise`.

    Returns:
        How many samples went beyond full scale, and were clipped.

    Raises:
        FileExistsError: `target` exists, and `overwrite` is not set.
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
    from ..io.encoders import check_suffix, encode, encoding_for
    from ..io.headers import mended
    from ..io.tags import carry_over, speakers_of

    old, new = Path(as_path(source)), Path(as_path(target))
    sample = None if noise is None else Path(as_path(noise))
    track = as_index(track, "track")
    check_suffix(new)
    check_writable(new, [old, sample] if sample else [old], overwrite=as_flag(overwrite, "overwrite"))

    with open_audio(old) as file:
        blocks = decode(file, str(old), track)
        with naming(old):
            first, encoding = next(blocks)
        channels = first.shape[1]
        noise_alone = None if sample is None else read_start(sample, _NOISE_SECONDS, encoding.rate)[0]
        with naming(old):
            denoiser = Denoiser(encoding.rate, channels=channels, noise=noise_alone, strength=strength)

            def denoised() -> Iterator[Floats]:
                for block in itertools.chain([first], (block for block, _ in blocks)):
                    check_finite(block)
                    yield denoiser.push(block, threads=threads)
                yield denoiser.flush()

            here = file.tell()
            speakers = speakers_of(file, track) if channels > 2 else []
            file.seek(here)
            with drafting(new, overwrite=overwrite) as draft:
                clipped = encode(
                    draft, denoised(), channels, encoding_for(new.suffix.lower(), encoding, bool(speakers))
                )
                lacking = carry_over(mended(file, Damage(str(old))), track, speakers, draft)
    if lacking:
        warn(f"{new} could not be given these tags of {old}: {', '.join(lacking)}")
    return clipped


def read_start(
    path: Path, seconds: float, sample_rate: int | None = None, track: int | None = None
) -> tuple[Floats, int]:
    """The first seconds of a file, as (L, channels), and their rate: by default the file's own."""
    from ..io.decoders import decode, open_audio

    parts: list[Floats] = []
    with open_audio(path) as file, naming(path):
        for block, encoding in decode(file, str(path), track):
            parts.append(block)
            if sum(map(len, parts)) >= seconds * encoding.rate:
                break
        start, rate = np.concatenate(parts)[: round(seconds * encoding.rate)], sample_rate or encoding.rate
        check_finite(start)
        return np.stack([resample(channel, encoding.rate, rate) for channel in start.T], axis=1), rate
