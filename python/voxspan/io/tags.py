"""Carrying a recording's tags and its layout of speakers over to a copy.

Within a family of formats the bytes of the tags are copied. For another, FFmpeg translates what it can.
"""

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from .replacing import drafting
from .tag_blocks import Block, family_of, id3_frames, read_blocks, set_speaker_mask, write_with_blocks

# FFmpeg's format, codec and options for an empty file that has tags of each family.
_MODELS: dict[str | None, tuple[str, str, dict[str, str]]] = {
    "wav": ("wav", "pcm_s16le", {}),
    "aiff": ("aiff", "pcm_s16be", {"write_id3v2": "1"}),
    "caf": ("caf", "pcm_s16be", {}),
    "flac": ("flac", "flac", {}),
    "ogg": ("flac", "flac", {}),
    "mp3": ("mp3", "libmp3lame", {}),
}
# FFmpeg reads these fields of Broadcast WAV under one name, and writes them from another.
_BROADCAST = {
    "description": "comment",
    "originator": "encoded_by",
    "origination_date": "date",
    "origination_time": "creation_time",
}
# These tell how the old file was made.
_TECHNICAL = (
    "encoder",
    "duration",
    "major_brand",
    "minor_version",
    "compatible_brands",
    "handler_name",
    "vendor_id",
    "itunsmpb",
)
# The blocks whose contents FFmpeg tells of.
_UNDERSTOOD = b"LIST|bext|id3 |ID3 |NAME|AUTH|(c) |ANNO|CHAN|info|chan|comments|picture|ID3|trailer".split(b"|")
# In the order of the bits of WAV's mask.
_SPEAKERS = "FL FR FC LFE BL BR FLC FRC BC SL SR TC TFL TFC TFR TBL TBC TBR".split(" ")  # noqa: SIM905


@dataclass(frozen=True)
class _Described:
    """What FFmpeg finds in a file: its tags, what else it has that is not sound, and its speakers if it names them."""

    tags: dict[str, str]
    others: set[str]
    speakers: list[str]


def speakers_of(file: BinaryIO, track: int | None) -> list[str]:
    """FFmpeg's name for each channel; none if the file does not tell."""
    return _describe(file, track).speakers


def carry_over(source: BinaryIO, track: int | None, speakers: list[str], copy: Path) -> list[str]:
    """Give a copy that libsndfile wrote the tags of its source, and return the names of those that it still lacks."""
    family, blocks = family_of(source), read_blocks(source)
    if not blocks and not speakers and family in ("wav", "rifx", "aiff", "caf", "flac"):
        return []
    if not copy.is_file():  # a pipe
        return _lacking(_describe(source, track), _Described({}, set(), []))
    with copy.open("r+b") as file:
        target = family_of(file)
        if speakers:
            set_speaker_mask(file, sum(1 << _SPEAKERS.index(name) for name in speakers))

    if target and (family == target or {family, target} == {"flac", "ogg"}):
        kept = [(name, body) for name, body in blocks if body and (target != "ogg" or name == b"comments")]
        exact = family == target and family not in ("mp3", "ogg") and not speakers
        wanted = None if exact else _describe(source, track)
    else:
        wanted = _describe(source, track)
        kept = _translated(wanted.tags, target)
    if kept:
        with copy.open("rb") as file, drafting(copy, overwrite=True) as draft, draft.open("wb") as out:
            write_with_blocks(file, kept, out)

    names = [name for name, body in blocks if (name, body) not in kept and (not body or name not in _UNDERSTOOD)]
    lacking = [f"the '{name.decode('latin-1').strip()}' block" for name in dict.fromkeys(names)]
    for name, body in blocks:
        if name.strip().upper() == b"ID3" and (name, body) not in kept:
            lacking += dict.fromkeys(_untranslated(body))
    with copy.open("rb") as file:
        return lacking if wanted is None else _lacking(wanted, _describe(file, None)) + lacking


def _untranslated(tag: bytes) -> Iterator[str]:
    """The parts of an ID3v2 tag that FFmpeg does not tell of."""
    for name, body in id3_frames(tag):
        if not name.startswith((b"T", b"COMM", b"USLT", b"APIC", b"CHAP", b"CTOC", b"PRIV")):
            yield f"'{name.decode()}'"
        elif name.startswith(b"T"):
            text = body[1:].decode("utf-16-le" if body[:1] in (b"\1", b"\2") else "latin-1", "replace")
            if text.rstrip("\0").count("\0") > (name == b"TXXX"):
                yield f"the further values of '{name.decode()}'"


def _lacking(wanted: _Described, found: _Described) -> list[str]:
    """A tag may have another name in another format, and side speakers may have become back ones."""
    ours, theirs = ({(name.lower(), text) for name, text in each.tags.items()} for each in (wanted, found))
    renamed, names = Counter(text for _, text in theirs - ours), []
    for name, text in wanted.tags.items():
        if (name.lower(), text) not in theirs:
            renamed[text] -= 1
            names += [f"'{name}'"] if renamed[text] < 0 else []
    old, new = ([name.replace("S", "B") for name in described.speakers] for described in (wanted, found))
    return [
        *names,
        *sorted(wanted.others - found.others),
        *(["the layout of the speakers"] if old and old != new else []),
    ]


def _describe(file: BinaryIO, track: int | None) -> _Described:
    from .containers import audio_track, is_cover, open_container

    try:
        with open_container(file) as container:
            stream = audio_track(container, track)
            found = {**stream.metadata, **container.metadata}
            others = {"the cover picture"} if any(map(is_cover, container.streams.video)) else set()
            others |= {"the chapters or markers"} if container.chapters() else set()
            speakers = _speakers(stream.codec_context)
    except ValueError:  # only libsndfile reads it
        return _Described({}, set(), [])
    tags = {name: text for name, text in found.items() if name.lower() not in _TECHNICAL and text not in ("", "und")}
    return _Described(tags, others, speakers)


def _speakers(decoder: Any) -> list[str]:
    """Only an order that WAV's mask can state counts."""
    if not decoder or decoder.channels <= 2:
        return []
    names = [channel.name for channel in decoder.layout.channels]
    return names if names == [name for name in _SPEAKERS if name in names] else []


def _translated(tags: dict[str, str], family: str | None) -> list[Block]:
    """Text that is not UTF-8 is left out, since its encoding is not known."""
    import av

    tags = {
        name: text
        for name, text in tags.items()
        if not any("\ud800" <= c <= "\udfff" or c == "\ufffd" for c in name + text)
    }
    if family not in _MODELS or not tags:
        return []
    form, codec, options = _MODELS[family]
    if family == "wav" and "time_reference" in (lowered := {name.lower(): text for name, text in tags.items()}):
        tags = {field: lowered[name] for field, name in _BROADCAST.items() if name in lowered} | lowered
        options = {"write_bext": "1"}
    with av.open(model := io.BytesIO(), "w", form, container_options={**options, "fflags": "+bitexact"}) as container:
        container.metadata.update(tags)
        container.add_stream(codec, 44100)
        container.start_encoding()
    return [(name, body) for name, body in read_blocks(model) if name.lower() != b"chan"]
