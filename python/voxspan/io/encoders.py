"""Blocks of shape (samples, channels) to an audio file, as like the one that they came from as its suffix allows."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from .._base.checks import Floats
from .formats import Encoding
from .replacing import drafting

# The formats that each suffix stands for. The first is used unless the source has another of them.
FORMATS = {
    ".wav": ("WAV", "WAVEX", "RF64", "NIST"),
    ".bwf": ("WAV", "WAVEX", "RF64"),
    ".wave": ("WAV", "WAVEX", "RF64"),
    ".flac": ("FLAC",),
    ".ogg": ("OGG",),
    ".oga": ("OGG",),
    ".opus": ("OGG",),
    ".mp3": ("MP3",),
    ".aif": ("AIFF",),
    ".aifc": ("AIFF",),
    ".aiff": ("AIFF",),
    ".au": ("AU",),
    ".caf": ("CAF",),
    ".rf64": ("RF64",),
    ".sph": ("NIST",),
    ".w64": ("W64",),
}
# These formats state sizes in 32 bits; some room is left for the header and the tags.
_SMALL_FORMATS = ("WAV", "WAVEX", "AIFF", "AU")
_SMALL_BYTES = 2**32 - 2**25

_BITS = {"PCM_S8": 8, "PCM_U8": 8, "PCM_24": 24, "PCM_32": 32}  # other whole-number codings take 16
_FLOATS = ("FLOAT", "DOUBLE")
_LOSSY = ("VORBIS", "OPUS", "MPEG_LAYER_III")
# What to try for each subtype, in order. The rest, such as ADPCM, pad the length and add noise, so they become 16-bit.
_SUBTYPES = {
    "PCM_S8": ("PCM_S8", "PCM_U8"),
    "PCM_U8": ("PCM_U8", "PCM_S8"),
    "PCM_24": ("PCM_24",),
    "PCM_32": ("PCM_32", "PCM_24"),
    "FLOAT": ("FLOAT", "PCM_32", "PCM_24"),
    "DOUBLE": ("DOUBLE", "PCM_32", "PCM_24"),
    "ULAW": ("ULAW",),
    "ALAW": ("ALAW",),
}
# Vorbis and Opus have the centre second and the low frequencies last, and libsndfile does not move them.
_OGG_ORDERS = {
    3: [0, 2, 1],
    5: [0, 2, 1, 3, 4],
    6: [0, 2, 1, 4, 5, 3],
    7: [0, 2, 1, 5, 6, 4, 3],
    8: [0, 2, 1, 6, 7, 4, 5, 3],
}
_BLOCK_FRAMES = 2**13  # libvorbis keeps a whole write on the stack


def check_suffix(path: Path) -> None:
    """Raise ValueError unless `encode` can write a file of this name."""
    if path.suffix.lower() not in FORMATS:
        raise ValueError(f"{path}: the name of an audio file to write must end in one of {', '.join(FORMATS)}")


def encode(path: Path, blocks: Iterable[Floats], channels: int, encoding: Encoding) -> int:
    """Write the blocks, with no tags.

    Args:
        path: A draft, or a pipe.
        blocks: With their channels in the order of WAV.
        channels: Of each block.
        encoding: As `encoding_for` gives it.

    Returns:
        How many samples were beyond full scale, and were clipped.
    """
    order, clipped = _OGG_ORDERS.get(channels) if encoding.format == "OGG" else None, 0
    with _Writer(path, channels, encoding) as writer:
        for block in blocks:
            samples, beyond = _quantised(block if order is None else block[:, order], encoding.subtype)
            clipped += beyond
            writer.write(samples)
    return clipped


def encoding_for(suffix: str, source: Encoding, has_speakers: bool) -> Encoding:
    """The nearest to `source` that a file with this suffix can have. Only WAV's extensible form names speakers."""
    container = source.format if source.format in FORMATS[suffix] else FORMATS[suffix][0]
    if container == "WAV" and has_speakers:
        container = "WAVEX"
    if container == "OGG":
        subtype = "OPUS" if suffix == ".opus" or source.subtype == "OPUS" else "VORBIS"
    elif container == "MP3":
        subtype = "MPEG_LAYER_III"
    else:
        choices = (*_SUBTYPES.get(source.subtype, ()), "PCM_16")
        subtype = next(name for name in choices if soundfile.check_format(container, name))
    if (container, subtype) == ("AIFF", "PCM_U8"):  # which would be a kind of AIFC that Praat does not know
        subtype = "PCM_S8"
    same = (container, subtype) == (source.format, source.subtype)
    # libsndfile reads some byte orders that it does not write, such as big-endian WAVEX.
    endian = source.endian if same and soundfile.check_format(container, subtype, source.endian) else "FILE"
    return Encoding(source.rate, subtype, container, endian)


def _quantised(block: Floats, subtype: str) -> tuple[NDArray[Any], int]:
    """What to hand to libsndfile, which itself would round down and, in some codings, wrap; and how many clipped."""
    if subtype in _FLOATS:
        return block, 0
    if subtype in _LOSSY:
        return block.clip(-1, 1), int(np.count_nonzero(np.abs(block) > 1))
    bits = _BITS.get(subtype, 16)
    full_scale = 2.0 ** (bits - 1)
    steps = np.rint(block * full_scale)
    # libsndfile's A-law and µ-law coders negate a sample, which the most negative one does not survive.
    lowest = 1 - full_scale if subtype in ("ULAW", "ALAW") else -full_scale
    kept = steps.clip(lowest, full_scale - 1)
    return kept.astype(np.int32) << (32 - bits), int(np.count_nonzero(kept != steps))


class _Writer:
    """An open file. A WAV file that outgrows its header is carried over into RF64."""

    def __init__(self, path: Path, channels: int, encoding: Encoding) -> None:
        self._path, self._channels, self._encoding = path, channels, encoding
        self._sound = self._open(path, encoding.format, encoding.endian)

    def __enter__(self) -> _Writer:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        with suppress(soundfile.LibsndfileError) if failure else self._explaining():
            self._sound.close()
        if not failure:
            self._check_room()  # libsndfile does not report what it fails to write as it closes

    def write(self, samples: NDArray[Any]) -> None:
        with self._explaining():
            for first in range(0, len(samples), _BLOCK_FRAMES):
                self._sound.write(samples[first : first + _BLOCK_FRAMES])
            if self._sound.format in _SMALL_FORMATS and self._path.stat().st_size > _SMALL_BYTES:
                self._grow(samples.dtype.name)

    def _open(self, path: Path, container: str | None, endian: str) -> soundfile.SoundFile:
        rate, subtype = self._encoding.rate, self._encoding.subtype
        try:
            return soundfile.SoundFile(os.fsencode(path), "w", rate, self._channels, subtype, endian, container)
        except soundfile.LibsndfileError:
            self._check_room()
            kind = subtype if container == "OGG" else container
            raise ValueError(
                f"{kind} cannot hold {self._channels} channel(s) at {rate} Hz; write a .wav file instead"
            ) from None

    def _grow(self, dtype: str) -> None:
        if not self._sound.format.startswith("WAV"):
            raise ValueError(f"{self._sound.format} cannot hold more than 4 GiB; write a .wav file instead")
        self._sound.close()
        with drafting(self._path, overwrite=True) as larger:
            self._sound = self._open(larger, "RF64", "FILE")
            for block in soundfile.blocks(os.fsencode(self._path), _BLOCK_FRAMES, dtype=dtype):
                self._sound.write(block)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """Give the system's reason for a failure, which libsndfile does not pass on. A short write is an assertion."""
        try:
            yield
        except (soundfile.LibsndfileError, AssertionError) as error:
            self._check_room()
            raise OSError(0, f"it could not be written ({error})") from None

    def _check_room(self) -> None:
        if not self._path.is_file():  # a pipe would pass the trial bytes on
            return
        with self._path.open("ab") as file:
            size = file.tell()
            file.write(bytes(8192))
            file.truncate(size)
