"""Compressed recordings and videos, of a noise in which every moment can be found again."""

import functools
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import soundfile
from scipy.signal import butter, correlate, resample_poly, sosfilt

SECONDS = 6


@functools.cache
def noise(rate, seed=0):
    band = butter(4, [300, 1700], "bandpass", fs=8000, output="sos")
    return resample_poly(0.2 * sosfilt(band, np.random.default_rng(seed).standard_normal(SECONDS * 8000)), rate, 8000)


def time_of(moment, y, rate, seed=0):
    """Where the noise of that moment is in `y`; None if it is nowhere."""
    sought = noise(rate, seed)[round(moment * rate) :][: rate // 5]
    likeness = correlate(y, sought, "valid") / (sought @ sought)
    return likeness.argmax() / rate if likeness.max() > 0.6 else None


@dataclass
class Track:
    codec: str
    rate: int = 48000
    seed: int = 0
    start: float = 0.0
    dropout: tuple = (0, 0)
    default: bool = False
    layout: str = "mono"
    samples: np.ndarray | None = None


def write(target, *tracks, container=None, video=None, tags=None, options=None):
    """`video` names the codec of a picture that starts at 0. A dropout's packets are left out."""
    with av.open(target, "w", container, container_options={"fflags": "+bitexact", **(options or {})}) as file:
        file.metadata.update(tags or {})
        packets = _pictures(file, video) if video else []
        for track in tracks:
            packets += _sound(file, track)
        file.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return target


def recording(name, codec=None, rate=48000, container=None, **options):
    """One track. With no codec, libsndfile writes it."""
    if codec:
        write(name, Track(codec, rate), container=container, options=options)
    else:
        soundfile.write(name, noise(rate), rate, format=container)
    return Path(name)


def _sound(file, track):
    stream = file.add_stream(track.codec, track.rate, layout=track.layout)
    stream.disposition = av.stream.Disposition.default.value if track.default else 0
    if track.codec.startswith("wma"):
        stream.codec_context.bit_rate = 96000
    x = noise(track.rate, track.seed)[None] if track.samples is None else track.samples
    packets = []
    for first in range(0, x.shape[1], 1000):
        frame = av.AudioFrame.from_ndarray(x[:, first : first + 1000].astype(np.float32), "fltp", track.layout)
        frame.sample_rate, frame.time_base, frame.pts = track.rate, Fraction(1, track.rate), first
        packets += stream.encode(frame)
    packets += stream.encode(None)
    packets = [p for p in packets if p.size and not track.dropout[0] <= p.pts * p.time_base < track.dropout[1]]
    for packet in packets:
        packet.pts = packet.dts = packet.pts + round(track.start / packet.time_base)
    return packets


def _pictures(file, codec):
    stream = file.add_stream(codec, 25, width=32, height=32)
    packets = []
    for number in range(25 * SECONDS):
        frame = av.VideoFrame.from_ndarray(np.full((32, 32, 3), number, np.uint8), "rgb24")
        frame.pts = number
        packets += stream.encode(frame)
    return packets + stream.encode(None)
