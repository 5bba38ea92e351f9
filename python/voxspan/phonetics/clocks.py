"""Whose clock a TextGrid is on.

Praat decodes an MP3 file in its own way: it plays the frame that holds the length tag, keeps the encoder's delay, and
leaves out the first 625 samples. So its sound starts and ends elsewhere than a player's, and a TextGrid's length shows
which of the two it was made from.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .._base.notices import warn
from .textgrid import TextGrid

_PRAAT_SKIPS = 625  # samples
_PRAAT_LOOKS_AHEAD = 8  # bytes; it misses a last frame that fewer follow
# In seconds. Aligners round a recording's length to their frames, and lossy formats pad it.
_EXACT, _ROUNDED, _PADDED = 0.0005, 0.0101, 0.05


@dataclass(frozen=True)
class Clock:
    """The TextGrid's time at the start of the audio, and whether the two fail to match in length."""

    origin: float
    mismatch: bool


def clock_of(grid: TextGrid, audio: Path, duration: float) -> Clock:
    """How a TextGrid lies on audio that we find to last so many seconds."""
    # A part that Praat extracts with its times preserved keeps them in the TextGrid, while its audio starts at 0.
    origin = min((0.0, grid.start), key=lambda time: abs(grid.end - time - duration))
    miss = abs(grid.end - origin - duration)
    ours = Clock(origin, False) if miss <= _PADDED else Clock(0.0, True)
    if audio.suffix.lower() != ".mp3" or (praat := _in_praat(audio)) is None:
        return ours
    advice = "save the sound from Praat as WAV and measure that"
    for tolerance in (_EXACT, _ROUNDED):
        if (fits_praat := abs(grid.end - praat.length) <= tolerance) != (miss <= tolerance):
            if fits_praat and not praat.is_sure:
                warn(f"{audio} was cut from a longer MP3 file, so Praat's times in it may be 0.1 s off; {advice}")
            return Clock(praat.delay, False) if fits_praat else ours
    warn(
        f"{audio}: its TextGrid's length does not show whether it was made in Praat, whose times in this MP3 file are "
        f"{1000 * abs(praat.delay):.0f} ms {'later' if praat.delay > 0 else 'earlier'} than a player's. A player's "
        f"were used; if it was, {advice}"
    )
    return ours


class _PraatsView(NamedTuple):
    """How many seconds later Praat has the same sound, the length that it finds, and whether the first is sure."""

    delay: float
    length: float
    is_sure: bool


def _in_praat(audio: Path) -> _PraatsView | None:
    """None unless it is MP3."""
    from ..io.containers import open_container
    from ..io.wrapping import id3_size, unwrapped

    with audio.open("rb") as whole, open_container(file := unwrapped(whole), audio.suffix) as container:
        if container.format.name != "mp3":
            return None
        stream = container.streams.audio[0]
        packets = (packet for packet in container.demux(stream) if packet.size)
        first = last = next(packets)
        frames = 1
        for last in packets:  # noqa: B007
            frames += 1
        frame, skipped = float(first.duration * stream.time_base), _PRAAT_SKIPS / stream.codec_context.sample_rate
        left_out = float((stream.start_time or 0) * stream.time_base)
        has_length_tag = re.search(b"Xing|Info", file.read(max(first.pos - file.seek(id3_size(file)), 0)))
        whole.seek(-_PRAAT_LOOKS_AHEAD, os.SEEK_END)
        frames -= whole.read() == bytes(last)[-_PRAAT_LOOKS_AHEAD:]
    # A frame's data may begin in the frames before it. Praat drops some of those whose beginning was cut away.
    header = bytes(first)
    reaches_back = header[4 if header[1] & 1 else 6] != 0
    if has_length_tag:
        return _PraatsView(frame + left_out - skipped, (frames + 1) * frame - skipped, not reaches_back)
    return _PraatsView(-skipped, frames * frame - skipped, not reaches_back)
