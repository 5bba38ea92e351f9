"""What audio files are called, and how one holds its samples."""

from dataclasses import dataclass

SUFFIXES = tuple(
    f".{name}"
    for names in (
        "aif aifc aiff au bwf caf flac nist rf64 snd sph w64 wav wave",
        "3ga aac ac3 amr ape awb dss eac3 g722 gsm m4a m4b m4r mka mp2 mp3 mpga oga ogg opus spx weba wma wv",
        "3g2 3gp 3gpp asf avi flv m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv qt ts vob webm wmv",
    )
    for name in names.split()
)

# Headers may state any length, or none, so memory is claimed only as samples arrive: this many at a time.
BLOCK_SAMPLES = 2**20


@dataclass(frozen=True)
class Encoding:
    """How a file holds its samples, in libsndfile's terms. Of FFmpeg's formats, `format` is not told."""

    rate: int
    subtype: str
    format: str | None = None
    endian: str = "FILE"
