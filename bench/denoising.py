"""The denoiser beside noisereduce."""

from collections.abc import Iterator
from pathlib import Path

import noisereduce
import numpy as np

import speech
import voxspan as vs
from timing import Case


def _noisy(data: Path | None, seconds: int, rate: int) -> np.ndarray:
    x = speech.sentences(data, seconds, rate)
    return x + x.std() * 10 ** (-5 / 20) * np.random.default_rng(0).standard_normal(len(x))


def _streamed(x: np.ndarray, rate: int, seconds: float) -> None:
    denoiser = vs.Denoiser(rate)
    for chunk in x.reshape(-1, round(seconds * rate)):
        denoiser.push(chunk, threads=1)


def cases(data: Path | None) -> Iterator[Case]:
    """Speech in white noise at 5 dB. noisereduce pads each call, so it is at its best on a long recording."""
    for rate in (16000, 48000):
        x = _noisy(data, 30, rate)
        for name, stationary in (("noisereduce", False), ("the same, `stationary=True`", True)):
            yield Case(
                f"`denoise`, 30 s at {rate // 1000} kHz",
                name,
                lambda x=x, rate=rate: vs.denoise(x, rate, threads=1),
                lambda x=x, rate=rate, stationary=stationary: noisereduce.reduce_noise(x, rate, stationary=stationary),
                "second",
                30,
            )
    x = _noisy(data, 30, 16000)
    for seconds in (0.1, 0.01):
        yield Case(
            f"`Denoiser`, 16 kHz, {seconds * 1000:.0f} ms chunks",
            "noisereduce, on the whole",
            lambda seconds=seconds: _streamed(x, 16000, seconds),
            lambda: noisereduce.reduce_noise(x, 16000),
            "second",
            30,
        )
