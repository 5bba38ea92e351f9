"""Headers that promise less audio than their file holds, or more.

A recorder that crashes or writes to a pipe cannot go back and state the length. libsndfile stops quietly at a length
that is too small, and at the end of a file that was cut off.
"""

import itertools
import math
import os
import re
import struct
from dataclasses import dataclass
from typing import BinaryIO

from .chunks import is_made_up, may_follow_samples, walk
from .damage import Damage
from .views import view

_FILE_STARTS = (b"RIFF", b"RIFX", b"RF64", b"FORM", b".snd", b"caff")
_JOINED = "it is several audio files joined byte by byte; join them with an audio editor, or with sox"
_MOST_PADDING = 4096  # zeros that fill a disk's last block
_MOST_CHUNKS = 1000
_W64_DATA = b"data\xf3\xac\xd3\x11"  # its length counts its own name and field too


@dataclass(frozen=True)
class _Length:
    """A field at `place`, in the `struct` format `form`, that counts the bytes from `origin` to the audio's end."""

    place: int
    form: str
    origin: int


def mended(file: BinaryIO, damage: Damage) -> BinaryIO:
    """The file itself or, if audio follows the end that its header states, a view of it with the true length.

    Raises:
        ValueError: It is empty, other files follow the first, or there is more audio than the header can state.
    """
    if not (size := file.seek(0, os.SEEK_END)):
        raise ValueError("the file is empty")
    head = _read(file, 0, 1024)
    if head.startswith(b"riff") and (place := head.find(_W64_DATA)) > 0 and not place + 24 < _stated_size(head):
        return view(file, 0, size, (place + 16, struct.pack("<Q", size - place)))
    if (length := _find_length(file, head[:16])) is None:
        if size < _stated_size(head):
            damage.cut_off()
        return file
    (stated,) = struct.unpack(length.form, _read(file, length.place, struct.calcsize(length.form)))
    if length.origin + stated > size and not is_made_up(stated):
        damage.cut_off()
    if not _audio_follows(file, length, stated, size):
        return file
    try:
        field = struct.pack(length.form, size - length.origin)
    except struct.error:
        raise ValueError("it holds more than the 4 GiB that its header can state; convert it to RF64 or FLAC") from None
    return view(file, 0, size, (length.place, field))


def _stated_size(head: bytes) -> int:
    """Of a whole W64 or uncompressed SPHERE file; 0 for any other."""
    if head.startswith(b"riff") and not is_made_up(size := int.from_bytes(head[16:24], "little")):
        return size
    fields = re.findall(rb"\n(?:sample_count|channel_count|sample_n_bytes) -i (\d{1,12})", head)
    return 1024 + math.prod(map(int, fields)) if head.startswith(b"NIST") and b"embedded" not in head else 0


def _read(file: BinaryIO, place: int, count: int) -> bytes:
    file.seek(place)
    return file.read(count)


def _find_length(file: BinaryIO, head: bytes) -> _Length | None:
    if head.startswith(b".snd") and len(head) == 16:
        return _Length(8, ">I", int.from_bytes(head[4:8], "big"))
    if head.startswith(b"caff"):
        return _find_chunk(file, b"data", 8, ">Q", align=1)
    if head.startswith(b"FORM"):
        return _find_chunk(file, b"SSND", 12, ">I")
    if not head.startswith((b"RIFF", b"RIFX", b"RF64")):
        return None
    data = _find_chunk(file, b"data", 12, ">I" if head.startswith(b"RIFX") else "<I")
    return _Length(28, "<Q", data.origin) if data and head.startswith(b"RF64") and head[12:] == b"ds64" else data


def _find_chunk(file: BinaryIO, name: bytes, place: int, form: str, align: int = 2) -> _Length | None:
    file.seek(place)
    for chunk in itertools.islice(walk(file, form, align), _MOST_CHUNKS):
        if chunk.name == name:
            return _Length(file.tell() - struct.calcsize(form), form, file.tell())
    return None


def _audio_follows(file: BinaryIO, length: _Length, stated: int, size: int) -> bool:
    end = length.origin + stated
    if size - end < 8:
        return False
    rest = _read(file, end, _MOST_PADDING)
    form = "<I" if length.form == "<Q" else length.form  # only RF64's own field is that wide
    # Some writers pad a chunk to an even length, and some do not.
    for after in (rest, rest[stated % 2 :]):
        if after.startswith(_FILE_STARTS):
            raise ValueError(_JOINED)
        if may_follow_samples(after, form, size - end):
            return False
    return size - end > _MOST_PADDING or any(rest)
