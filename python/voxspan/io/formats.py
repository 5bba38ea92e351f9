"""What audio files are called, and how one holds its samples."""

import re
from dataclasses import dataclass

SUFFIXES = tuple(
    f".{name}"
    for names in (
        "aif aifc aiff au bwf caf flac nist rf64 sf snd sph voc w64 wav wave",
        "3ga 722 aac ac3 amr ape awb dss dts eac3 g722 g726 gsm latm m4a m4b m4r mka mp2 mp3 mpga oga ogg opus",
        "ra spx tta weba wma wv",
        "3g2 3gp 3gpp asf avi flv m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv qt rm ts vob webm wmv",
    )
    for name in names.split()
)

# How files of the common formats begin.
SIGNATURE = re.compile(
    rb"(?s)RIF[FX]|RF64|riff|FORM|\.snd|caff|NIST|fLaC|OggS|ID3[\x02-\x04]|#!AMR|\x1aE\xdf\xa3|0&\xb2u|....ftyp"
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
