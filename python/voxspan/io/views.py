"""Files that read otherwise than they are stored, without a copy."""

import io
import os
from typing import Any, BinaryIO


def view(file: BinaryIO, start: int, stop: int, patch: tuple[int, bytes] = (0, b"")) -> BinaryIO:
    """The bytes from `start` to `stop`, which read as if the patch's bytes stood at its place among them."""
    return io.BufferedReader(_View(file, start, stop - start, *patch))


class _View(io.RawIOBase):
    def __init__(self, file: BinaryIO, start: int, size: int, place: int, patch: bytes) -> None:
        self._file, self._start, self._size, self._place, self._patch, self._at = file, start, size, place, patch, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._at = max(offset + (0, self._at, self._size)[whence], 0)
        return self._at

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._start + min(self._at, self._size))
        data = bytearray(self._file.read(max(min(len(buffer), self._size - self._at), 0)))
        for place, byte in enumerate(self._patch, self._place - self._at):
            if 0 <= place < len(data):
                data[place] = byte
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)
