"""Headers that promise less audio than their file holds.

A recorder that crashes or writes to a pipe cannot go back and state the length. libsndfile copes with a length that is
too great, but stops quietly at one that is too small.
"""

import io
import itertools
import os
import struct
from dataclasses import dataclass
from typing import Any, BinaryIO

from .chunks import may_follow_samples, walk

_FILE_STARTS = (b"RIFF", b"RIFX", b"RF64", b"FORM", b".snd", b"caff")
_JOINED = "it is several audio files joined byte by byte; join them with an audio editor, or with sox"
_MOST_PADDING = 4096  # zeros that fill a disk's last block
_MOST_CHUNKS = 1000
_OGG_FIRST_PAGE = b"OggS\0\2"


@dataclass(frozen=True)
class _Length:
    """A field at `place`, in the `struct` format `form`, that counts the bytes from `origin` to the audio's end."""

    place: int
    form: str
    origin: int


def mended(file: BinaryIO) -> BinaryIO:
    """The file itself or, if audio follows the end that its header states, a view of it with the true length.

    Raises:
        ValueError: Other files follow the first, or there is more audio than the header can state.
    """
    size = file.seek(0, os.SEEK_END)
    head = _read(file, 0, 16)
    if head.startswith(b"OggS"):
        _refuse_chained_ogg(file, size)
    length = _find_length(file, head)
    whole = length is None or not _audio_follows(file, length, size)
    file.seek(0)
    if length is None or whole:
        return file
    try:
        field = struct.pack(length.form, size - length.origin)
    except struct.error:
        raise ValueError("it holds more than the 4 GiB that its header can state; convert it to RF64 or FLAC") from None
    return io.BufferedReader(_Patched(file, length.place, field))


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


def _audio_follows(file: BinaryIO, length: _Length, size: int) -> bool:
    (stated,) = struct.unpack(length.form, _read(file, length.place, struct.calcsize(length.form)))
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


def _refuse_chained_ogg(file: BinaryIO, size: int) -> None:
    """libsndfile reads only the first link. The first pages of streams that run side by side all come at the start."""
    step = 2**20
    for place in range(512, size, step):
        if _OGG_FIRST_PAGE in _read(file, place, step + len(_OGG_FIRST_PAGE)):
            raise ValueError(_JOINED)


class _Patched(io.RawIOBase):
    """A file that reads as if `field` stood at `place`."""

    def __init__(self, file: BinaryIO, place: int, field: bytes) -> None:
        self._file, self._place, self._field = file, place, field

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        start = self._file.tell()
        data = bytearray(self._file.read(len(buffer)))
        for place, byte in enumerate(self._field, self._place - start):
            if 0 <= place < len(data):
                data[place] = byte
        buffer[: len(data)] = data
        return len(data)
