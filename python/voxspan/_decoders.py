"""Audio bytes to blocks of shape (samples, channels), through libsndfile or FFmpeg."""

import io
import itertools
import os
from collections.abc import Iterator
from typing import BinaryIO

import soundfile

from ._checks import Floats
from ._extras import import_extra

_MEDIA_SUFFIXES = (".3gp", ".aac", ".caf", ".m4a", ".m4b", ".mka", ".mkv", ".mov", ".mp4", ".webm")
# The first bytes of WebM, CAF and bare AAC. MP4 and its kin have "ftyp" after four bytes.
_MEDIA_SIGNATURES = (b"\x1a\x45\xdf\xa3", b"caff", b"\xff\xf1", b"\xff\xf9")
SUFFIXES = (
    *_MEDIA_SUFFIXES,
    *(".aif", ".aifc", ".aiff", ".au", ".flac", ".mp3", ".oga", ".ogg", ".opus", ".rf64", ".sph", ".w64", ".wav"),
)

# Headers may state any length, or none, so memory is claimed only as samples arrive.
_BLOCK_SAMPLES = 2**20
_MEDIA_BLOCK_FRAMES = 2**18


def decode(file: BinaryIO, name: str) -> Iterator[tuple[Floats, int]]:
    """Each block of samples, none of them empty, with their rate. The file is seekable and positioned at its start."""
    head = file.read(64)
    file.seek(0)
    if not head:
        raise ValueError("the file is empty")
    if head.startswith(b"OggS") and b"\x7fFLAC" in head:
        raise ValueError("FLAC inside Ogg is not supported; convert it to plain FLAC")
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


def _decode_sound(file: BinaryIO, name: str) -> Iterator[tuple[Floats, int]]:
    given = 0
    # Given a name, libsndfile reads any bytes called *.au or *.vox as headerless audio; so it gets a descriptor.
    try:
        with _SequentialFile(file if isinstance(file, io.BytesIO) else os.dup(file.fileno())) as sound:
            size = min(sound.frames, _BLOCK_SAMPLES // sound.channels) + 1
            while len(block := sound.read(size, always_2d=True)):
                given += len(block)
                yield block, sound.samplerate
    except soundfile.LibsndfileError as error:
        raise _unreadable(error.error_string.removeprefix("Error : ").rstrip(". ")) from None
    # Without a length tag, libsndfile guesses an MP3's length from its first frame and stops there.
    if sound.format == "MP3" and file.tell() < 0.98 * file.seek(0, os.SEEK_END) - 128:
        file.seek(0)
        for block, rate in _decode_media(file, name):
            if given < len(block):
                yield block[given:], rate
            given = max(given - len(block), 0)


def _decode_media(file: BinaryIO, name: str) -> Iterator[tuple[Floats, int]]:
    av = import_extra("av", "media", f"reading {name}")
    # FFmpeg also knows playlists, which would make it open other files and addresses.
    containers = {"format_whitelist": "aac,caf,matroska,mov,mp3,ogg,wav"}
    # Before version 19, which has no such option, PyAV refuses a file whose tags are not UTF-8.
    tags = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
    try:
        with av.open(file, "r", container_options=containers, **tags) as container:
            if not container.streams.audio:
                raise ValueError("it has no audio track")
            to_doubles = av.AudioResampler("dbl", frame_size=_MEDIA_BLOCK_FRAMES)
            for frame in itertools.chain(container.decode(audio=0), [None]):  # None flushes
                for block in to_doubles.resample(frame):
                    yield block.to_ndarray().reshape(-1, len(block.layout.channels)), block.sample_rate
    except av.FFmpegError as error:
        raise _unreadable(error.strerror) from None


def _unreadable(reason: str) -> ValueError:
    return ValueError(f"it is not audio in a supported format, or it is damaged ({reason})")
