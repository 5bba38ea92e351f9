"""The chunks of WAV, AIFF and CAF: a name, a length, and that many bytes. They may come from a file or a pipe."""

import os
import re
import struct
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

TAGS = (b"ID3", b"TAG", b"APETAGEX")  # which taggers append to any kind of file

_MOST_BYTES = 2**16
_LONGEST_SEEK = 2**40


@dataclass
class Chunk:
    """A chunk whose header has just been read.

    Attributes:
        length: Of its body. A reader who knows better than the header may change it, and `left` with it.
        left: The bytes of its body that have not been read.
        header: Its name and length as they were read.
        padding: What lay between it and the body of the chunk before.
    """

    stream: BinaryIO
    name: bytes
    length: int
    left: int
    header: bytes
    padding: bytes

    def pieces(self) -> Iterator[bytes]:
        """The rest of its body, as it arrives."""
        for piece in as_it_arrives(self.stream, self.left):
            self.left -= len(piece)
            yield piece


def as_it_arrives(stream: BinaryIO, length: int = sys.maxsize) -> Iterator[bytes]:
    """Up to `length` bytes, without waiting for more than there are."""
    read = getattr(stream, "read1", stream.read)
    while length and (piece := read(min(length, _MOST_BYTES))):
        length -= len(piece)
        yield piece


def walk(stream: BinaryIO, form: str = "<I", align: int = 2) -> Iterator[Chunk]:
    """Each chunk from here on. What the caller does not read of one is passed over.

    Args:
        stream: It need not be seekable.
        form: Of a length, as `struct` writes it.
        align: Chunks are padded to a multiple of this.
    """
    size, padding = 4 + struct.calcsize(form), b""
    while len(header := stream.read(size)) == size:
        (length,) = struct.unpack_from(form, header, 4)
        chunk = Chunk(stream, header[:4], length, length, header, padding)
        yield chunk
        if stream.seekable():
            stream.seek(min(chunk.left, _LONGEST_SEEK), os.SEEK_CUR)
        else:
            for _ in chunk.pieces():
                pass
        padding = stream.read(chunk.length % align)


def is_made_up(length: int) -> bool:
    """Whether it is what programs state when they cannot know the length: about 2 or 4 GiB, or the most in 64 bits."""
    return 0x7F000000 <= length <= 0x80001000 or 0xFFFF0000 <= length <= 0xFFFFFFFF or length >= 2**62


def may_follow_samples(data: bytes, form: str = "<I", room: int = 2**28) -> bool:
    """Whether these bytes start a tag, or a chunk with a length of at most `room`, as samples hardly ever do."""
    if data.startswith(TAGS):
        return True
    if len(data) < 4 + struct.calcsize(form) or not re.fullmatch(rb"[ -~\xa9]{4}", data[:4]):
        return False
    return data[:4] == b"LIST" or struct.unpack_from(form, data, 4)[0] <= room
