"""Removing background noise from signals and streams."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._base.checks import Floats, as_audio, as_count, as_rate, as_real, as_scaled, as_threads
from .._base.sharing import independent_copy

# Up to 7.1 surround, an array may have more channels than samples. Beyond that it has surely been transposed.
_USUAL_CHANNELS = 8


def denoise(
    x: ArrayLike, sample_rate: int, *, noise: ArrayLike | None = None, strength: float = 1.0, threads: int | None = None
) -> Floats:
    """Remove background noise from speech. It finds the noise by itself, and follows it as it changes.

    This is a classical method with no trained model. It is weak on competing speech, and leaves sudden sounds in.
    A DC offset passes through unchanged.

    Args:
        x: The signal (L,), or (L, channels). Each channel is denoised on its own.
        sample_rate: From 8 kHz up. The whole band is kept.
        noise: At least 50 ms of the noise alone, if there is such a sample: one channel for all, or as many as `x` has.
            It helps where the signal begins with speech.
        strength: Multiplies every attenuation in dB. 0 returns the input, 0.5 is gentle, and 2 is harsh; at most 10.
        threads: The most threads to use; by default one for each core.

    Returns:
        Float64 samples with the shape, alignment and level of `x`. PCM input comes back with full scale at 1.

    Raises:
        ValueError: `x` or `noise` is not finite, or looks like (channels, L); or a setting is out of range.

    Example:
        >>> hiss = np.random.default_rng(0).standard_normal(16000)
        >>> bool(denoise(hiss, 16000)[2000:].std() < 0.1 * hiss.std())
        True
    """
    audio = _as_channels(x, "x")
    settings = _settings(sample_rate, 1 if audio.ndim == 1 else audio.shape[1], noise, strength)
    return _core.denoise(as_scaled(audio), *settings, as_threads(threads)).reshape(audio.shape)


class Denoiser:
    """`denoise` for a signal that arrives in pieces, in constant memory.

    Any chunk sizes give the same samples as `denoise`, bit for bit. They come up to `latency` late, but are not
    shifted: all that `push` and `flush` return, put together, lines up with all that was pushed.

    Args:
        sample_rate, noise, strength: As for `denoise`.
        channels: With a number, chunks and results are (L, channels); by default they are (L,).

    Example:
        >>> denoiser = Denoiser(16000)
        >>> len(denoiser.push(np.zeros(16000))), len(denoiser.flush()), round(denoiser.latency, 3)
        (14720, 1280, 0.088)
    """

    def __init__(
        self, sample_rate: int, *, channels: int | None = None, noise: ArrayLike | None = None, strength: float = 1.0
    ) -> None:
        count = 1 if channels is None else as_count(channels, "channels")
        settings = _settings(sample_rate, count, noise, strength)
        self._core = _core.Denoiser(*settings)
        self._rate = settings[0]
        self._width = () if channels is None else (count,)

    __copy__ = independent_copy

    @property
    def latency(self) -> float:
        """The longest that a sample is held back, in seconds: about 0.088."""
        return self._core.latency() / self._rate

    def push(self, chunk: ArrayLike, *, threads: int | None = None) -> Floats:
        """Take more samples, and return those that are finished.

        Raises:
            ValueError: The chunk has another shape, or is not finite. The denoiser is then as it was.
        """
        audio = as_audio(chunk, "chunk")
        if audio.ndim == 0 or audio.shape[1:] != self._width:
            wanted = f"(samples, {self._width[0]})" if self._width else "(samples,), or set channels="
            raise ValueError(f"chunk has the shape {audio.shape}; make it {wanted}")
        return self._core.push(as_scaled(audio), as_threads(threads)).reshape(-1, *self._width)

    def flush(self) -> Floats:
        """End the signal: return the samples that were held back, and get ready for a new signal."""
        return self._core.flush().reshape(-1, *self._width)


def _as_channels(x: ArrayLike, name: str) -> NDArray[Any]:
    audio = as_audio(x, name)
    if audio.ndim not in (1, 2) or audio.shape[1:] == (0,):
        raise ValueError(f"{name} must have the shape (samples,) or (samples, channels), not {audio.shape}")
    if audio.ndim == 2 and audio.shape[1] > max(len(audio), _USUAL_CHANNELS):
        raise ValueError(
            f"{name} must have the shape (samples, channels), but {audio.shape} looks transposed; pass {name}.T"
        )
    return audio


def _settings(
    sample_rate: int, channels: int, noise: ArrayLike | None, strength: float
) -> tuple[int, float, int, Floats]:
    sample = np.empty(0) if noise is None else _noise_for(channels, _as_channels(noise, "noise"))
    return as_rate(sample_rate, "sample_rate"), as_real(strength, "strength"), channels, as_scaled(sample)


def _noise_for(channels: int, noise: NDArray[Any]) -> NDArray[Any]:
    if len(noise) == 0:
        raise ValueError("noise holds no samples")
    columns = noise.reshape(len(noise), -1)
    if columns.shape[1] not in (1, channels):
        raise ValueError(f"noise must have one channel or as many as the signal, {channels}, not {columns.shape[1]}")
    return np.broadcast_to(columns, (len(noise), channels))
