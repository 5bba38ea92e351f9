"""Audio bytes to blocks of shape (samples, channels): by libsndfile if they are plain or FLAC, and else by FFmpeg."""

import errno
import io
import os
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import BinaryIO

import soundfile

from .._base.checks import Floats, as_path
from .damage import Damage
from .formats import BLOCK_SAMPLES, Encoding
from .headers import mended
from .wrapping import unwrapped

# libsndfile knows these, but misreads or refuses too many of them.
_COMPRESSED_STARTS = (b"OggS", b"ID3", b"\xff")
_COMPRESSED_SUBTYPES = ("MPEG", "ALAC")
# With these, it knows the number of frames from the size of the file.
_PLAIN_SUBTYPES = ("PCM", "FLOAT", "DOUBLE", "ULAW", "ALAW")
_UNSTATED_FRAMES = 2**40
_PADDING = 128  # so many zeros after the last frame of FLAC are no frame


def open_audio(source: str | os.PathLike[str] | BinaryIO) -> BinaryIO:
    """A seekable file of our own."""
    if isinstance(source, str | os.PathLike):
        path = Path(as_path(source))
        return path.open("rb", buffering=0) if path.is_file() else io.BytesIO(path.read_bytes())
    if isinstance(source, bytes | bytearray | memoryview):
        raise TypeError("path is raw bytes; wrap a file's contents in io.BytesIO")
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise TypeError(f"path must be a path or a file opened in binary mode, not {type(source).__name__}")
    return io.BytesIO(source.read())


def decode(file: BinaryIO, name: str, track: int | None = None) -> Iterator[tuple[Floats, Encoding]]:
    """At least one block of samples, none empty, with their encoding. Damage gives a warning.

    Args:
        file: Seekable.
        name: What to call it in warnings.
        track: Which of a container's audio tracks; by default the one that a player would play.
    """
    length, damage = 0, Damage(name)
    for block, encoding in _decode_any(mended(unwrapped(file), damage), name, track, damage):
        length += len(block)
        damage.reached(length / encoding.rate)
        yield block, encoding
    if not length:
        raise ValueError("it holds no samples")
    damage.end(length / encoding.rate)


def _decode_any(file: BinaryIO, name: str, track: int | None, damage: Damage) -> Iterator[tuple[Floats, Encoding]]:
    given = 0
    if not track and (sound := _open_plain(file)) is not None:
        with sound:
            given, whole = yield from _read_plain(sound, file, name)
        if whole:
            return
    from . import ogg
    from .media import decode_media  # FFmpeg loads only when it is needed

    file.seek(0)
    end = None
    if file.read(4) == b"OggS":
        file = ogg.with_one_header(file)
        end = ogg.length_of_one_page(file)
    # It reads on past damage in a FLAC file, from where libsndfile gave up.
    first = 0
    for block, encoding in decode_media(file, Path(name).suffix, track, damage):
        if len(part := block[max(given - first, 0) : None if end is None else max(end - first, 0)]):
            yield part, encoding
        first += len(block)


class _SequentialFile(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Stop soundfile from seeking after each read, which fails at the end of a FLAC stream of unstated length."""
        return False


def _open_plain(file: BinaryIO) -> soundfile.SoundFile | None:
    """None if it is a file for FFmpeg."""
    file.seek(0)
    if file.read(4).startswith(_COMPRESSED_STARTS):
        return None
    file.seek(0)
    try:
        # Given a name, libsndfile reads any bytes called *.au or *.vox as headerless audio; so it gets a descriptor.
        sound = _SequentialFile(os.dup(file.fileno()) if isinstance(file, io.FileIO) else file)
    except soundfile.LibsndfileError:
        return None
    # In W64's extensible form, it takes floats for integers.
    if sound.subtype.startswith(_COMPRESSED_SUBTYPES) or (sound.format, sound.subtype) == ("W64", "PCM_32"):
        sound.close()
        return None
    return sound


def _read_plain(
    sound: soundfile.SoundFile, file: BinaryIO, name: str
) -> Generator[tuple[Floats, Encoding], None, tuple[int, bool]]:
    """Returns the number of frames that it gave, and whether those are all."""
    given, encoding = 0, Encoding(sound.samplerate, sound.subtype, sound.format, sound.endian)
    try:
        # It never asks for more than is stated, so a tag after the last frame is not looked at.
        while len(block := sound.read(min(sound.frames - given, BLOCK_SAMPLES // sound.channels), always_2d=True)):
            given += len(block)
            yield block, encoding
    except soundfile.LibsndfileError:
        return given, False
    if sound.format == "FLAC":
        read_to_the_end = not any(file.read(_PADDING))
        return given, read_to_the_end and not given < sound.frames < _UNSTATED_FRAMES
    # A read that fails, or is interrupted inside a callback, looks to libsndfile like the end of the file.
    if given < sound.frames and sound.subtype.startswith(_PLAIN_SUBTYPES):
        raise OSError(errno.EIO, f"reading stopped after {given} of {sound.frames} samples", name)
    return given, True
