"""PCM audio from a pipe, bare or under a WAV header, decoded as soon as it arrives.

libsndfile cannot serve here: it waits for whole blocks, and stops at the length that a recorder had to make up.
"""

import itertools
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import BinaryIO

import numpy as np

from .._base.checks import Floats, as_signal
from .._base.errors import counted
from .chunks import as_it_arrives, is_made_up, may_follow_samples, walk
from .damage import Damage
from .formats import SIGNATURE


class Encoding(StrEnum):
    """How a sample is stored. All are little-endian."""

    u8 = "u8"
    s16 = "s16"
    s24 = "s24"
    s24in32 = "s24in32"
    s32 = "s32"
    f32 = "f32"
    f64 = "f64"


_INTEGER, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE  # WAV's format tags

# Each encoding's format tag, bits of a sample and bytes that it takes up.
_FORMATS = {
    Encoding.u8: (_INTEGER, 8, 1),
    Encoding.s16: (_INTEGER, 16, 2),
    Encoding.s24: (_INTEGER, 24, 3),
    Encoding.s24in32: (_INTEGER, 24, 4),
    Encoding.s32: (_INTEGER, 32, 4),
    Encoding.f32: (_FLOAT, 32, 4),
    Encoding.f64: (_FLOAT, 64, 8),
}

_WAV_MAGIC = (b"RIFF", b"RF64")
_LONGEST_FORMAT = 2**16


@dataclass(frozen=True)
class Layout:
    """What it takes to read interleaved samples."""

    rate: int
    encoding: Encoding
    channels: int

    def __str__(self) -> str:
        return f"{self.rate} Hz, {self.encoding.value}, {counted(self.channels, 'channel')}"


@dataclass(frozen=True, eq=False)
class Pipe:
    """A stream that has begun.

    Attributes:
        has_header: Whether the layout is the stream's own.
        blocks: Whole frames, (L, channels), as soon as they arrive.
    """

    layout: Layout
    has_header: bool
    blocks: Iterator[Floats]


def open_pipe(stream: BinaryIO, name: str, bare: Layout) -> Pipe:
    """Wait for a stream to begin, and work out how to read it.

    Args:
        stream: WAV or bare samples. It need not be seekable.
        name: What to call it in messages.
        bare: The layout, if there is no header.
    """
    head = stream.read(12)
    if not head:
        raise ValueError(f"{name} is empty")
    if head[:4] not in _WAV_MAGIC and SIGNATURE.match(head):
        raise ValueError(f"{name} must be WAV or bare PCM; give audio in any other format as a file")
    damage = Damage(name)
    if head[:4] not in _WAV_MAGIC:
        return Pipe(bare, False, _frames(itertools.chain([head], as_it_arrives(stream)), bare, damage))
    sections = _wav_sections(stream, name, damage)
    layout, first = next(sections)
    return Pipe(layout, True, _frames(_wav_pieces(layout, first, sections), layout, damage))


def _wav_sections(stream: BinaryIO, name: str, damage: Damage) -> Iterator[tuple[Layout, Iterator[bytes]]]:
    """The layout and the bytes of each run of samples, which the caller reads before it asks for the next."""
    layout, found, after_samples = None, False, False
    for chunk in walk(stream):
        if layout and after_samples and not (chunk.name in _WAV_MAGIC or may_follow_samples(chunk.header)):
            # The header understated the length.
            yield layout, itertools.chain([chunk.padding + chunk.header], as_it_arrives(stream))
            return
        after_samples = chunk.name == b"data"
        if after_samples and layout:
            found = True
            stated = chunk.length and not is_made_up(chunk.length)
            yield layout, chunk.pieces() if stated else as_it_arrives(stream)
            if stated and chunk.left:
                damage.cut_off()
        elif chunk.name == b"fmt " and 16 <= chunk.length <= _LONGEST_FORMAT:
            layout = _wav_layout(b"".join(chunk.pieces()), name)
        elif chunk.name in _WAV_MAGIC:  # the next file of `cat *.wav`, whose chunks follow its "WAVE"
            chunk.length = chunk.left = 4
    if not found:
        raise ValueError(f"{name} has a WAV header that is damaged or cut short")


def _wav_layout(chunk: bytes, name: str) -> Layout:
    tag, channels, rate, _, frame_bytes, bits, subformat = struct.unpack_from("<HHIIHH8xH", chunk.ljust(26, b"\0"))
    if not channels or not bits:
        raise ValueError(f"{name} has a WAV header that is damaged or cut short")
    for encoding, known in _FORMATS.items():
        if known == (subformat if tag == _EXTENSIBLE else tag, bits, frame_bytes / channels):
            return Layout(rate, encoding, channels)
    raise ValueError(f"{name} is WAV, but not integer or floating-point PCM; give it as a file")


def _wav_pieces(
    layout: Layout, first: Iterator[bytes], later: Iterator[tuple[Layout, Iterator[bytes]]]
) -> Iterator[bytes]:
    yield from first
    for other, pieces in later:
        if other != layout:
            raise ValueError(f"it changes from {layout} to {other}")
        yield from pieces


def _frames(pieces: Iterator[bytes], layout: Layout, damage: Damage) -> Iterator[Floats]:
    """Every whole frame. A piece may end in the middle of a frame, or of a sample."""
    frame_bytes = layout.channels * _FORMATS[layout.encoding][2]
    held, length = b"", 0
    for piece in pieces:
        held += piece
        if whole := len(held) - len(held) % frame_bytes:
            yield _decode(held[:whole], layout.encoding).reshape(-1, layout.channels)
            held, length = held[whole:], length + whole // frame_bytes
    if length:
        damage.end(length / layout.rate)


def _decode(data: bytes, encoding: Encoding) -> Floats:
    tag, bits, width = _FORMATS[encoding]
    if bits == 24:  # NumPy has no such type, so the three bytes become the top of an int32
        wide = np.zeros((len(data) // width, 4), np.uint8)
        wide[:, 1:] = np.frombuffer(data, np.uint8).reshape(-1, width)[:, :3]
        return as_signal(wide.view("<i4")[:, 0], "samples")
    samples = np.frombuffer(data, f"<{'f' if tag == _FLOAT else 'u' if bits == 8 else 'i'}{width}")
    if not np.isfinite(samples).all():
        raise ValueError(f"it holds NaN or infinite samples; is it really {encoding.value}?")
    return as_signal(samples, "samples")
