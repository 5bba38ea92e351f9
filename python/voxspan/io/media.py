"""Compressed audio and the sound of videos, through FFmpeg."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import av
import numpy as np

from .._base.checks import Floats
from .containers import audio_track, is_cover, open_container
from .damage import Damage
from .formats import BLOCK_SAMPLES, Encoding
from .packets import decode_packets, with_pages_in_step
from .timeline import place

# Lossy codecs give floats, but 16 bits are enough for them.
_SUBTYPES = {"pcm_s32": "PCM_32", "pcm_f32": "FLOAT", "pcm_f64": "DOUBLE", "opus": "OPUS", "libopus": "OPUS"}
_OPUS_RATES = (8000, 12000, 16000, 24000, 48000)


def decode_media(file: BinaryIO, suffix: str, track: int | None, damage: Damage) -> Iterator[tuple[Floats, Encoding]]:
    """Blocks (samples, channels) on the player's clock, with the rate and the channels of the track's first frame."""
    with open_container(file, suffix) as container:
        stream, converter = audio_track(container, track), None
        others = [
            s for s in (*container.streams.audio, *container.streams.video) if s is not stream and not is_cover(s)
        ]
        starts = [start for other in others if (start := _start_of(other)) is not None]
        frames = decode_packets(container, stream, file, damage)
        if container.format.name == "ogg":
            frames = with_pages_in_step(frames)
        for gap, frame in place(frames, _start_of(stream), starts, container.format.name.startswith("mpeg"), damage):
            if converter is None:
                encoding = Encoding(_own_rate(container, stream, frame), _subtype_of(stream.codec_context))
                converter = _Converter(encoding, frame.layout)
            if gap:
                yield from converter.pause(gap)
            yield from converter.add(frame)
        if converter:
            yield from converter.flush()


def _start_of(stream: Any) -> float | None:
    return None if stream.start_time is None else float(stream.start_time * stream.time_base)


def _own_rate(container: Any, stream: Any, frame: Any) -> int:
    """FFmpeg decodes all Opus at 48 kHz. An Ogg file of it states the rate that it was made from."""
    head = bytes(stream.codec_context.extradata or b"")
    if (
        container.format.name == "ogg"
        and head.startswith(b"OpusHead")
        and (made := int.from_bytes(head[12:16], "little"))
    ):
        return next((rate for rate in _OPUS_RATES if rate >= made), _OPUS_RATES[-1])
    return int(frame.sample_rate)


def _subtype_of(decoder: Any) -> str:
    """The least that holds what a decoder gives."""
    deep = decoder.format and decoder.format.name.startswith("s32")
    return _SUBTYPES.get(decoder.name[:7], "PCM_24" if deep else "PCM_16")


class _Converter:
    """Gathers frames into blocks of doubles. Frames of another rate or layout are converted, as a player does."""

    def __init__(self, encoding: Encoding, layout: Any) -> None:
        self._encoding, self._layout, self._channels = encoding, layout, len(layout.channels)
        self._block = BLOCK_SAMPLES // max(self._channels, 4)
        self._resampler: Any = None
        self._unwanted = 0

    def add(self, frame: Any) -> list[tuple[Floats, Encoding]]:
        frame.pts = None
        if self._resampler is None:
            self._resampler = av.AudioResampler("dbl", self._layout, self._encoding.rate, self._block)
            return self._blocks(self._resampler.resample(frame))
        try:
            return self._blocks(self._resampler.resample(frame))
        except ValueError:  # it takes only frames like its first
            return self.flush() + self.add(frame)

    def pause(self, seconds: float) -> Iterator[tuple[Floats, Encoding]]:
        """Silence or, for a negative time, that much less of what follows."""
        yield from self.flush()
        length = round(seconds * self._encoding.rate)
        self._unwanted += max(-length, 0)
        for first in range(0, length, self._block):
            yield np.zeros((min(self._block, length - first), self._channels)), self._encoding

    def flush(self) -> list[tuple[Floats, Encoding]]:
        resampler, self._resampler = self._resampler, None
        return self._blocks(resampler.resample(None)) if resampler else []

    def _blocks(self, frames: list[Any]) -> list[tuple[Floats, Encoding]]:
        blocks = []
        for frame in frames:
            samples = frame.to_ndarray().reshape(-1, self._channels)
            if self._unwanted < len(samples):
                blocks.append((samples[self._unwanted :], self._encoding))
            self._unwanted = max(self._unwanted - len(samples), 0)
        return blocks
