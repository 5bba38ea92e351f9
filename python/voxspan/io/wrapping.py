"""The tags that programs put before and after a file of any format, and that its own readers stumble over."""

import itertools
import os
import re
import sys
from typing import BinaryIO

from .views import view

_MOST_PADDING = 2**20
# These state where their samples end, and may hold such tags as chunks.
_CHUNKED = (b"RIFF", b"RIFX", b"RF64", b"riff", b"FORM", b"caff", b".snd", b"NIST")


def unwrapped(file: BinaryIO) -> BinaryIO:
    """The file itself, or a view of it without them. MP3 keeps an ID3v2 tag that its first frame follows at once."""
    file.seek(0)
    if (head := file.read(4)).startswith(_CHUNKED):
        return file
    start = 0
    if head.startswith((b"ID3", bytes(4))):
        start = file.seek(id3_size(file))
        rest = (ahead := file.read(_MOST_PADDING)).lstrip(b"\0")
        # After zeros, FFmpeg would overlook an MP3 file's length tag.
        skips = rest.startswith((*_CHUNKED, b"fLaC")) or (
            len(rest) < len(ahead) and (rest[:2] >= b"\xff\xe2" or rest[:3] == b"ID3")
        )
        start = start + len(ahead) - len(rest) if skips else 0
    size = file.seek(0, os.SEEK_END)
    stop = max(size - trailer_size(file), start)
    if head != b"fLaC" and stop - _MOST_PADDING < (end := _stated_mp3_end(file, max(start, id3_size(file)))) < stop:
        file.seek(end)
        stop = stop if any(file.read(stop - end)) else end  # FFmpeg would take the zeros for a second file
    return file if (start, stop) == (0, size) else view(file, start, stop)


def _stated_mp3_end(file: BinaryIO, start: int) -> int:
    """By the length tag of an MP3 file whose first frame is at `start`; far too much if there is none."""
    file.seek(start)
    found = re.match(rb"(?s)\xff.{12,37}(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f]....(....)", file.read(64))
    return start + int.from_bytes(found[1], "big") if found else sys.maxsize


def id3_size(file: BinaryIO) -> int:
    """The bytes of the ID3v2 tag that it starts with, if any."""
    file.seek(0)
    if len(head := file.read(10)) < 10 or not head.startswith(b"ID3"):
        return 0
    return seven_bit_number(head[6:]) + (20 if head[5] & 0x10 else 10)


def seven_bit_number(field: bytes) -> int:
    """As ID3v2 writes a length."""
    return sum(byte << shift for byte, shift in zip(field, itertools.count(21, -7), strict=False))


def trailer_size(file: BinaryIO) -> int:
    """The bytes of the APE, Lyrics3 and ID3v1 tags that it ends with."""
    size, taken = file.seek(0, os.SEEK_END), 0
    for _ in range(3):
        file.seek(max(size - taken - 128, 0))
        tail = file.read(min(size - taken, 128))
        if (footer := tail[-32:]).startswith(b"APETAGEX") and len(footer) == 32:
            length = int.from_bytes(footer[12:16], "little") + (32 if footer[23] & 0x80 else 0)
        elif tail.endswith(b"LYRICS200") and tail[-15:-9].isdigit():
            length = int(tail[-15:-9]) + 15
        else:
            length = 128 if tail.startswith(b"TAG") else 0
        if not 0 < length < size - taken:
            break
        taken += length
    return taken
