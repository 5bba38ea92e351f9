"""A file's tags as the bytes that hold them, so that they pass unchanged to another file of its family."""

import os
import re
import shutil
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from . import ogg
from .chunks import may_follow_samples, walk
from .wrapping import id3_size, seven_bit_number, trailer_size

Block = tuple[bytes, bytes]  # a name and a body

MOST_TAG_BYTES = 2**24 - 1


@dataclass(frozen=True)
class _Chunks:
    """Where a format's chunks start, the form of their lengths, their alignment, and the one with the samples."""

    start: int
    form: str
    align: int
    samples: bytes


_CHUNKS = {
    "wav": _Chunks(12, "<I", 2, b"data"),
    "rifx": _Chunks(12, ">I", 2, b"data"),
    "aiff": _Chunks(12, ">I", 2, b"SSND"),
    "caf": _Chunks(8, ">Q", 1, b"data"),
}
# These describe the samples as they were, or fill space.
_NO_TAGS = b"fmt |data|fact|ds64|PEAK|levl|MD5 |JUNK|junk|PAD |FLLR|COMM|SSND|FVER|desc|pakt|kuki|peak|free".split(b"|")
_FLAC_TAGS = {2: b"application", 4: b"comments", 5: b"cue sheet", 6: b"picture"}
_FAMILIES = {
    b"RIFF": "wav",
    b"RF64": "wav",
    b"RIFX": "rifx",
    b"FORM": "aiff",
    b"caff": "caf",
    b"fLaC": "flac",
    b"OggS": "ogg",
}


def family_of(file: BinaryIO) -> str | None:
    """The kind of tags that it has, if they are one that is known here."""
    file.seek(0)
    head = file.read(4)
    return "mp3" if head.startswith((b"ID3", b"\xff")) else _FAMILIES.get(head)


def read_blocks(file: BinaryIO) -> list[Block]:
    """Its tags. A block of more than MOST_TAG_BYTES comes without its body."""
    family = family_of(file)
    if family in _CHUNKS:
        return list(_tag_chunks(file, _CHUNKS[family]))
    if family == "flac":
        return [(_FLAC_TAGS[kind], body) for kind, body in _flac_blocks(file) if kind in _FLAC_TAGS]
    if family == "ogg":
        return [(b"comments", comments)] if (comments := ogg.read_comments(file)) else []
    return [block for block in _mp3_tags(file) if block[1]] if family == "mp3" else []


def id3_frames(tag: bytes) -> Iterator[Block]:
    """Those of an ID3v2.3 or 2.4 tag."""
    place = 10
    while re.fullmatch(rb"[A-Z0-9]{4}", name := tag[place : place + 4]):
        field = tag[place + 4 : place + 8]
        length = seven_bit_number(field) if tag[3] == 4 else int.from_bytes(field, "big")
        yield name, tag[place + 10 : place + 10 + length]
        place += 10 + length


def write_with_blocks(file: BinaryIO, blocks: list[Block], out: BinaryIO) -> None:
    """Copy a file that libsndfile wrote, with these tags of its family."""
    family = family_of(file)
    if family in _CHUNKS:
        _write_chunks(file, _CHUNKS[family], blocks, out)
    elif family == "flac":
        kinds = {name: kind for kind, name in _FLAC_TAGS.items()}
        parts = [
            *(part for part in _flac_blocks(file) if part[0] == 0),
            *((kinds[name], body) for name, body in blocks),
        ]
        out.write(b"fLaC")
        for number, (kind, body) in enumerate(parts, start=1):
            out.write(bytes([kind | (0x80 if number == len(parts) else 0)]) + len(body).to_bytes(3, "big") + body)
        shutil.copyfileobj(file, out)
    elif family == "ogg":
        ogg.write_with_comments(file, dict(blocks)[b"comments"], out)
    else:
        file.seek(0)
        out.write(dict(blocks).get(b"ID3", b""))
        shutil.copyfileobj(file, out)
        out.write(dict(blocks).get(b"trailer", b""))


def set_speaker_mask(file: BinaryIO, mask: int) -> None:
    """Say in a WAV file of the extensible form which speaker each channel is for."""
    layout = _CHUNKS.get(family_of(file) or "")
    if layout and layout.form[1] == "I":
        file.seek(layout.start)
        if next((chunk.length for chunk in walk(file, layout.form) if chunk.name == b"fmt "), 0) >= 40:
            file.seek(20, os.SEEK_CUR)
            file.write(struct.pack(layout.form, mask))


def _tag_chunks(file: BinaryIO, layout: _Chunks) -> Iterator[Block]:
    size = file.seek(0, os.SEEK_END)
    file.seek(layout.start)
    room, long_length = MOST_TAG_BYTES, 0
    for chunk in walk(file, layout.form, layout.align):
        if chunk.name == b"ds64":
            long_length = int.from_bytes(b"".join(chunk.pieces())[8:16], "little")
        elif chunk.name == b"data" and long_length:
            chunk.length = chunk.left = long_length
        elif chunk.length > size - file.tell() or not may_follow_samples(chunk.header, layout.form, size):
            return
        elif chunk.name not in _NO_TAGS and chunk.length:
            room -= (taken := len(chunk.header) + chunk.length + 1)
            yield chunk.name, b"".join(chunk.pieces()) if room >= 0 else b""
            if room < 0:
                room += taken


def _write_chunks(file: BinaryIO, layout: _Chunks, blocks: list[Block], out: BinaryIO) -> None:
    """The tags go before the samples, where Broadcast WAV has them."""
    file.seek(0)
    if file.read(4) == b"RF64":  # in which libsndfile cannot pass a chunk of odd length
        blocks = [(name, body + bytes(len(body) % 2)) for name, body in blocks]
    added = b"".join(
        name + struct.pack(layout.form, len(body)) + body + bytes(len(body) % layout.align) for name, body in blocks
    )
    file.seek(layout.start)
    samples = next(chunk for chunk in walk(file, layout.form, layout.align) if chunk.name == layout.samples)
    end = file.tell() - len(samples.header)
    file.seek(0)
    head = bytearray(file.read(end))
    if not head.startswith(b"caff"):  # the others state their whole size
        place, form = (20, "<Q") if head.startswith(b"RF64") else (4, layout.form)
        struct.pack_into(form, head, place, struct.unpack_from(form, head, place)[0] + len(added))
    out.write(head + added)
    shutil.copyfileobj(file, out)


def _flac_blocks(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """It leaves the file at the first frame."""
    file.seek(4)
    while len(header := file.read(4)) == 4:
        yield header[0] & 0x7F, file.read(int.from_bytes(header[1:], "big"))
        if header[0] & 0x80:
            return


def _mp3_tags(file: BinaryIO) -> Iterator[Block]:
    length = id3_size(file)
    file.seek(0)
    yield b"ID3", file.read(length)
    file.seek(-trailer_size(file), os.SEEK_END)
    yield b"trailer", file.read()
