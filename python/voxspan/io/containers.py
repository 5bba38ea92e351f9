"""Opening a file with FFmpeg, and choosing its track."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, BinaryIO

import av

from .._base.errors import counted
from .formats import SUFFIXES
from .tag_blocks import id3_size

# FFmpeg also knows playlists, which would make it open other files and addresses.
_ALLOWED = (
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dss,eac3,flac,flv,g722,gsm,matroska,mov,mp3,mpeg,mpegts,mxf,nistsphere,ogg,"
    "w64,wav,wv"
)
_MOST_PADDING = 2**16


@contextmanager
def open_container(file: BinaryIO, suffix: str = "", skip: int = 0) -> Iterator[Any]:
    """The file after `skip` bytes. Only formats with no header, such as G.722, are told by their suffix.

    Raises:
        ValueError: FFmpeg cannot read it.
    """
    file.seek(0)
    name = f"audio{suffix.lower()}" if suffix.lower() in SUFFIXES else "audio"
    source = SimpleNamespace(read=file.read, seek=file.seek, tell=file.tell, name=name)
    options: dict[str, Any] = {"container_options": {"format_whitelist": _ALLOWED, "skip_initial_bytes": str(skip)}}
    if int(av.__version__.partition(".")[0]) < 19:  # which would refuse a file whose tags are not UTF-8
        options["metadata_errors"] = "surrogateescape"
    try:
        with av.open(source, "r", **options) as container:
            yield container
    except av.FFmpegError as error:
        file.seek(4)
        index = "; an MP4 file that was cut off before its index cannot be read" if file.read(4) == b"ftyp" else ""
        raise ValueError(f"it is not audio in a supported format, or it is damaged ({error.strerror}){index}") from None


def padding_before_mp3(file: BinaryIO) -> int:
    """Where its first frame starts if zeros lie before that, and else 0. FFmpeg would overlook its length tag there."""
    start = file.seek(id3_size(file))
    rest = (ahead := file.read(_MOST_PADDING)).lstrip(b"\0")
    return start + len(ahead) - len(rest) if ahead.startswith(b"\0") and rest[:2] >= b"\xff\xe2" else 0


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
