"""Where a container's own framing is broken. FFmpeg reads on past such places, and tells only its log."""

import os
import re
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from . import ogg
from .chunks import TAGS, is_made_up

_SEARCH_BYTES = 2**16
_CLUSTER = b"\x1fC\xb6u"
# Matroska's segment and cluster, whose parts are walked, and the other elements that stand at those levels.
_EBML_PARENTS = (b"\x18S\x80g", _CLUSTER)
_EBML_NAME = re.compile(
    b"|".join(
        re.escape(bytes.fromhex(name))
        for names in (
            "a3 a0 e7 a7 ab af ec bf 5854",
            "18538067 1f43b675 1a45dfa3 114d9b74 1549a966 1654ae6b 1c53bb6b 1941a469 1043a770 1254c367",
        )
        for name in names.split()
    )
)
_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_PACK = b"\0\0\1\xba"
_TS_PACKETS = (188, 204)  # the bytes from a packet's sync byte to its end


class Breaks(NamedTuple):
    """The places in a file after which bytes are lost, in order, and whether its end is missing."""

    places: list[int]
    cut_off: bool


class _Part(NamedTuple):
    """The bytes from a header to the next, and to the end of what it holds; the latter are 0 if it does not tell."""

    step: int
    extent: int


def breaks_in(file: BinaryIO, kind: str) -> Breaks:
    """Those of a file in the format that FFmpeg calls `kind`; none if there is no telling."""
    size = file.seek(0, os.SEEK_END)
    if kind == "ogg":
        return Breaks(*ogg.losses(file))
    if kind == "matroska":
        return _follow(file, 0, _ebml_part, re.escape(_CLUSTER))
    if kind == "avi":
        return _follow(file, 0, _riff_part, rb"0\d(wb|d[bc])")
    if kind == "mov":
        return _follow(file, 0, _mp4_part, rb"(?s)\0...moof")
    # In the rest, time stamps show what is lost before the end.
    if kind == "mpeg":
        return _follow(file, _search(file, _PACK, max(size - _SEARCH_BYTES, 0), size), _mpeg_part, _PACK)
    if kind == "mpegts":
        file.seek(max(size - max(_TS_PACKETS), 0))
        tail = file.read()
        return Breaks([], any(tail) and not any(tail[-length:].startswith(b"G") for length in _TS_PACKETS))
    if kind == "asf":
        file.seek(0)
        properties = file.read(_SEARCH_BYTES).partition(_ASF_PROPERTIES)[2].ljust(73, b"\0")
        is_live = properties[72] & 1
        return Breaks([], not is_live and int.from_bytes(properties[24:32], "little") > size)
    return Breaks([], False)


def _follow(file: BinaryIO, place: int, part_at: Callable[[bytes], _Part | None], restart: bytes) -> Breaks:
    """Go from header to header. Where there is none, go on from the next match of `restart`."""
    places, size, stated_end, open_ended = list[int](), file.seek(0, os.SEEK_END), 0, False
    while place < size:
        file.seek(place)
        part = None if (head := file.read(16)).startswith(TAGS) else part_at(head)
        if part and place + min(part.step, part.extent or part.step) <= size:
            stated_end, open_ended = max(stated_end, place + part.extent), open_ended or not part.extent
            place += part.step
        elif (following := _search(file, restart, place + 1, size)) < size:
            places.append(place)
            place = following
        else:  # past the stated end, this is a tag or padding
            return Breaks(places, bool(part) or place < stated_end or open_ended)
    return Breaks(places, not places and stated_end > size)


def _search(file: BinaryIO, pattern: bytes, start: int, size: int) -> int:
    for place in range(start, size, _SEARCH_BYTES):
        file.seek(place)
        if found := re.search(pattern, file.read(_SEARCH_BYTES + 7)):
            return place + found.start()
    return size


def _ebml_part(head: bytes) -> _Part | None:
    """A name, and a length whose leading zeros count its further bytes. One of all ones is unknown."""
    if not (name := _EBML_NAME.match(head)) or not any(head[name.end() :][:1]):
        return None
    width = 9 - head[name.end()].bit_length()
    header, ones = name.end() + width, 2 ** (7 * width) - 1
    length = int.from_bytes(head[name.end() : header], "big") & ones
    if name[0] in _EBML_PARENTS:
        return _Part(header, 0 if length == ones else header + length)
    return _Part(header + length, header + length)


def _riff_part(head: bytes) -> _Part | None:
    if len(head) < 8 or not re.match(rb"[ -~]{4}", head):
        return None
    length = int.from_bytes(head[4:8], "little")
    if head.startswith((b"RIFF", b"LIST")):
        return _Part(12, 0 if is_made_up(length) or not length else 8 + length)
    return _Part(8 + length + length % 2, 8 + length)


def _mp4_part(head: bytes) -> _Part | None:
    length = int.from_bytes(head[8:16] if head.startswith(b"\0\0\0\1") else head[:4], "big")
    return _Part(length, length) if length >= 8 and re.fullmatch(rb"[ -~]{4}", head[4:8]) else None


def _mpeg_part(head: bytes) -> _Part | None:
    """Zeros for padding, the end code, a pack's header in MPEG-2 or MPEG-1, or a packet that states its length."""
    if not (found := re.match(rb"\0(?=\0\0)|\0\0\x01[\xb9-\xff]", head)):
        return None
    if len(found[0]) == 1 or head[3] == 0xB9:
        length = len(found[0])
    elif head[3] == 0xBA:
        length = 14 + (head[13] & 7) if head[4:5] >= b"\x40" and len(head) > 13 else 12
    else:
        length = 6 + int.from_bytes(head[4:6], "big")
    return _Part(length, length)
