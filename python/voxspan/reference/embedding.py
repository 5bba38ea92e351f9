"""The recognizer's network, for a whole signal at 16 kHz."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Numbers = NDArray[np.floating[Any]]

RATE, FRAME, HOP, LEAD, BANDS = 16000, 512, 160, 64, 64
STEP_FRAMES, LEVEL_STEPS, RUMBLE_BANDS = 4, 25, 3
RECENT_STEPS, GREATEST_FALL = 6, 500  # so that a bang does not hide the next word; training leaves this out
PATCHES, PATCH_BANDS, PATCH_STRIDE = 7, 16, 8
INPUTS, FEATURES, WIDTH, DIMENSIONS = STEP_FRAMES * PATCH_BANDS + 1, 64, 128, 61
BLOCKS = ((1, 1), (1, 1), (2, 2), (3, 0), (5, 0))  # the dilation of each, and how far it looks ahead
LOOKAHEAD = sum(ahead for _, ahead in BLOCKS)
SOFTNESS, PITCH_GAIN = 1e-3, 1 / 0.3
PANEL = 64
SHAPES = [
    (INPUTS, FEATURES),
    (PATCHES * FEATURES, WIDTH),
    *len(BLOCKS) * [(3 * WIDTH, WIDTH), (WIDTH, WIDTH)],
    (WIDTH, DIMENSIONS + 3),
]

_EDGES = np.geomspace(700 + 60, 700 + 7600, BANDS + 2) - 700
TRIANGLES = np.column_stack(
    [np.interp(np.fft.rfftfreq(FRAME, 1 / RATE), _EDGES[b : b + 3], [0, 1, 0]) for b in range(BANDS)]
)
_WINDOW = np.sin(np.pi * np.arange(FRAME) / FRAME) ** 2


def band_powers(x: Numbers, lead: int = LEAD) -> Numbers:
    """(frames, BANDS), a frame for each hop. The first starts `lead` samples before the signal."""
    padded = np.pad(x, (lead, -len(x) % HOP + FRAME - HOP - lead))
    spectra = scipy.fft.rfft(sliding_window_view(padded, FRAME)[::HOP] * _WINDOW.astype(x.dtype))
    return np.asarray((spectra.real**2 + spectra.imag**2) @ TRIANGLES.astype(x.dtype))


def inputs(powers: Numbers) -> Numbers:
    """(steps, PATCHES, INPUTS): log powers relative to the last second's loudest frame, and that level's change."""
    steps = powers.reshape(-1, STEP_FRAMES, BANDS)
    levels = steps[..., RUMBLE_BANDS:].sum(axis=2).max(axis=1) + 1e-300
    level = sliding_window_view(np.pad(levels, (LEVEL_STEPS - 1, 0)), LEVEL_STEPS).max(axis=1)
    recent = sliding_window_view(np.pad(levels, (RECENT_STEPS - 1, 0)), RECENT_STEPS).max(axis=1)
    level = np.minimum(level, GREATEST_FALL * recent)
    change = np.diff(np.log(level), prepend=np.log(level[0])).clip(-8, 8)
    logs = np.log(steps / level[:, None, None] + 1e-7) / 4 + 2
    patches = [logs[..., p * PATCH_STRIDE :][..., :PATCH_BANDS].reshape(len(steps), -1) for p in range(PATCHES)]
    return np.stack([np.column_stack([patch, change / 2]) for patch in patches], axis=1)


def layers(weights: bytes) -> Iterator[Numbers]:
    """Each as (inputs + 1, outputs), with the bias last. kernels/network/network.hpp gives the layout."""
    numbers = (np.frombuffer(weights, "<u2").astype(np.uint32) << 16).view(np.float32)
    for rows, columns in SHAPES:
        layer, numbers = np.split(numbers, [(rows + 1) * columns])
        yield layer.reshape(-1, rows + 1, PANEL // 2, 2)[..., ::-1].transpose(1, 0, 3, 2).reshape(rows + 1, columns)


def embed(x: Numbers, weights: bytes) -> Numbers:
    """A row for each 40 ms: a direction, and then its certainty, the log pitch, the voicing and the loudness."""
    remaining = layers(weights)

    def affine(h: Numbers) -> Numbers:
        layer = next(remaining)
        return np.asarray(h @ layer[:-1] + layer[-1])

    def normalised(h: Numbers) -> Numbers:
        return np.asarray(h / np.sqrt((h**2).mean(axis=1, keepdims=True) + SOFTNESS))

    def delayed(h: Numbers, steps: int) -> Numbers:
        return np.pad(h, [(steps, 0), (0, 0)])[: len(h)]

    step = STEP_FRAMES * HOP
    features = np.maximum(affine(inputs(band_powers(np.pad(x, (0, -len(x) % step + LOOKAHEAD * step))))), 0)
    h = affine(features.reshape(len(features), -1))
    for dilation, ahead in BLOCKS:
        taps = np.hstack([delayed(normalised(h), k * dilation) for k in range(3)])
        h = delayed(h, ahead) + affine(np.maximum(affine(taps), 0))
    direction, pitch, shares = np.split(affine(normalised(h))[LOOKAHEAD:], [DIMENSIONS, DIMENSIONS + 1], axis=1)
    length = np.linalg.norm(direction, axis=1, keepdims=True)
    return np.hstack([direction / length, length, pitch / PITCH_GAIN, shares.clip(0, 1)])
