"""Opening a file with FFmpeg, and choosing its track."""

import functools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, BinaryIO

import av

from .._base.errors import counted
from .formats import SUFFIXES

# FFmpeg also knows playlists, which would make it open other files and addresses.
_ALLOWED = (
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dss,dts,eac3,flac,flv,g722,gsm,loas,matroska,mov,mp3,mpeg,mpegts,mxf,"
    "nistsphere,ogg,rm,tta,w64,wav,wv"
)
_TRANSPORT_STREAM = re.compile(rb"(?s)(G.{187}){4}|(....G.{187}){4}")


@contextmanager
def open_container(file: BinaryIO, suffix: str = "") -> Iterator[Any]:
    """The file from its start. Only formats with no header, such as G.722, are told by their suffix.

    Raises:
        ValueError: FFmpeg cannot read it.
    """
    file.seek(0)
    # It would give up at a hole of more than 64 kB.
    patience = {"resync_size": str(2**31 - 1)} if _TRANSPORT_STREAM.match(file.read(1024)) else {}
    file.seek(0)
    name = f"audio{suffix.lower()}" if suffix.lower() in SUFFIXES else "audio"
    source = SimpleNamespace(read=file.read, seek=functools.partial(_seek, file), tell=file.tell, name=name)
    try:
        with av.open(source, "r", container_options={"format_whitelist": _ALLOWED, **patience}) as container:
            yield container
    except av.FFmpegError as error:
        if suffix.lower() == ".g726":
            raise ValueError("bare G.726 states neither its bit rate nor its bit order; save it as WAV") from None
        file.seek(4)
        index = "; an MP4 file that was cut off before its index cannot be read" if file.read(4) == b"ftyp" else ""
        raise ValueError(f"it is not audio in a supported format, or it is damaged ({error.strerror}){index}") from None


def _seek(file: BinaryIO, offset: int, whence: int) -> int:
    """A damaged index may point anywhere. FFmpeg goes on after a failure, but not after an exception."""
    try:
        return file.seek(offset, whence)
    except OSError, ValueError, OverflowError:
        return -1


def audio_track(container: Any, track: int | None) -> Any:
    """The stream of that audio track or, by default, the one that a player would play."""
    if not (tracks := container.streams.audio):
        raise ValueError("it has no audio track")
    if track is None:
        return next((stream for stream in tracks if stream.disposition & av.stream.Disposition.default), tracks[0])
    if track >= len(tracks):
        raise ValueError(f"it has {counted(len(tracks), 'audio track')}, counted from 0, so no track {track}")
    return tracks[track]


def is_cover(stream: Any) -> bool:
    """Whether it is a still picture among the tags."""
    return bool(stream.disposition & av.stream.Disposition.attached_pic)
