"""Audio bytes to blocks of shape (samples, channels), through libsndfile or FFmpeg."""

import errno
import io
import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import soundfile

from .._base.checks import Floats, as_path
from .._base.extras import import_extra
from .chunks import TAGS
from .headers import mended

_MEDIA_SUFFIXES = (".3gp", ".aac", ".caf", ".m4a", ".m4b", ".mka", ".mkv", ".mov", ".mp4", ".webm")
# The first bytes of WebM, CAF and bare AAC. MP4 and its kin have "ftyp" after four bytes.
_MEDIA_SIGNATURES = (b"\x1a\x45\xdf\xa3", b"caff", b"\xff\xf1", b"\xff\xf9")
SUFFIXES = (
    *_MEDIA_SUFFIXES,
    *(".aif", ".aifc", ".aiff", ".au", ".flac", ".mp3", ".oga", ".ogg", ".opus", ".rf64", ".sph", ".w64", ".wav"),
)
_PCM_CODECS = {"pcm_s32": "PCM_32", "pcm_f32": "FLOAT", "pcm_f64": "DOUBLE"}

# Headers may state any length, or none, so memory is claimed only as samples arrive.
_BLOCK_SAMPLES = 2**20
_MEDIA_BLOCK_FRAMES = 2**18
# With these, libsndfile knows the number of frames from the size of the file.
_PLAIN_SUBTYPES = ("PCM", "FLOAT", "DOUBLE", "ULAW", "ALAW")


@dataclass(frozen=True)
class Encoding:
    """How a file holds its samples, in libsndfile's terms. Of FFmpeg's formats only the rate and the depth are told."""

    rate: int
    subtype: str
    format: str | None = None
    endian: str = "FILE"
    tags: dict[str, str] = field(default_factory=dict)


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


def decode(file: BinaryIO, name: str) -> Iterator[tuple[Floats, Encoding]]:
    """At least one block of samples, none empty, with their encoding. The file is seekable and at its start."""
    empty = True
    for block in _decode_any(file, name):
        empty = False
        yield block
    if empty:
        raise ValueError("it holds no samples")


def _decode_any(file: BinaryIO, name: str) -> Iterator[tuple[Floats, Encoding]]:
    head = file.read(64)
    file.seek(0)
    if not head:
        raise ValueError("the file is empty")
    if head.startswith(b"OggS") and b"\x7fFLAC" in head:
        return _decode_media(file, name)
    if head.startswith(b"caff") and head[28:32] == b"lpcm":
        return _decode_sound(file, name)
    # An upload in memory has no suffix, and browsers save WebM and MP4 under whatever name a page gives them.
    if name.lower().endswith(_MEDIA_SUFFIXES) or head[4:8] == b"ftyp" or head.startswith(_MEDIA_SIGNATURES):
        return _decode_media(file, name)
    return _decode_sound(file, name)


class _SequentialFile(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Stop soundfile from seeking after each read, which fails at the end of a FLAC stream of unstated length."""
        return False


def _decode_sound(file: BinaryIO, name: str) -> Iterator[tuple[Floats, Encoding]]:
    given, source = 0, mended(file)
    # Given a name, libsndfile reads any bytes called *.au or *.vox as headerless audio; so it gets a descriptor.
    try:
        with _SequentialFile(os.dup(source.fileno()) if isinstance(source, io.FileIO) else source) as sound:
            size = min(sound.frames, _BLOCK_SAMPLES // sound.channels) + 1
            encoding = Encoding(sound.samplerate, sound.subtype, sound.format, sound.endian, sound.copy_metadata())
            while len(block := sound.read(size, always_2d=True)):
                given += len(block)
                yield block, encoding
    except soundfile.LibsndfileError as error:
        raise _unreadable(error.error_string.removeprefix("Error : ").rstrip(". ")) from None
    # A read that fails, or is interrupted inside a callback, looks to libsndfile like the end of the file.
    if given < sound.frames and sound.format != "FLAC" and sound.subtype.startswith(_PLAIN_SUBTYPES):
        raise OSError(errno.EIO, f"reading stopped after {given} of {sound.frames} samples", name)
    if sound.format == "MP3" and _is_partly_read(file):
        file.seek(0)
        for block, _ in _decode_media(file, name):
            if given < len(block):
                yield block[given:], encoding
            given = max(given - len(block), 0)


def _is_partly_read(mp3: BinaryIO) -> bool:
    """libsndfile stops at the length in the first part's tag or, without one, at a guess from the first frame."""
    place, size = mp3.tell(), mp3.seek(0, os.SEEK_END)
    return size - place > 128 + min(size // 50, 4096)  # more than a closing tag


def _decode_media(file: BinaryIO, name: str) -> Iterator[tuple[Floats, Encoding]]:
    av = import_extra("av", "media", f"reading {name}")
    # FFmpeg also knows playlists, which would make it open other files and addresses.
    containers = {"format_whitelist": "aac,caf,matroska,mov,mp3,ogg,wav"}
    # Before version 19, which has no such option, PyAV refuses a file whose tags are not UTF-8.
    tags = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
    try:
        with av.open(file, "r", container_options=containers, **tags) as container:
            if not container.streams.audio:
                raise ValueError("it has no audio track")
            subtype = _subtype_of(container.streams.audio[0].codec_context)
            to_doubles = av.AudioResampler("dbl", frame_size=_MEDIA_BLOCK_FRAMES)
            for frame in itertools.chain(_frames(av, container), [None]):  # None flushes
                for block in to_doubles.resample(frame):
                    samples = block.to_ndarray().reshape(-1, len(block.layout.channels))
                    yield samples, Encoding(block.sample_rate, subtype)
    except av.FFmpegError as error:
        raise _unreadable(error.strerror) from None


def _subtype_of(decoder: Any) -> str:
    """The least that holds what a decoder gives. Lossy codecs give floats too, but 16 bits are enough for them."""
    if decoder is None:
        return "PCM_16"
    deep = decoder.format and decoder.format.name.startswith("s32")
    return _PCM_CODECS.get(decoder.name[:7], "PCM_24" if deep else "PCM_16")


def _frames(av: Any, container: Any) -> Iterator[Any]:
    """The first track's frames, all of one rate and number of channels."""
    first, decoder = None, container.streams.audio[0].codec_context
    # PyAV 17 frees a custom order of channels each time that it is looked at. So look once, and put a plain one there.
    if av.__version__.startswith("17.") and decoder and (count := decoder.channels):
        decoder.layout = f"{count} channels"
    for packet in container.demux(audio=0):
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            # Where MP3 files were joined, their tags stand between the frames.
            if container.format.name == "mp3" and bytes(packet).startswith(TAGS):
                continue
            raise
        for frame in frames:
            layout = f"{len(frame.layout.channels)} channel(s) at {frame.sample_rate} Hz"
            if layout != (first := first or layout):
                raise ValueError(f"it changes from {first} to {layout}")
            yield frame


def _unreadable(reason: str) -> ValueError:
    return ValueError(f"it is not audio in a supported format, or it is damaged ({reason})")
