"""Batches of spoiled speech, as band powers, with what the network should make of it."""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import avg_pool1d, embedding, max_pool1d, pad

from bank import LONGEST, VERSIONS
from teacher import FRAMES
from voxspan.reference import embedding as shape
from voxspan.reference.embedding import BANDS, DIMENSIONS, STEP_FRAMES, TRIANGLES

STEPS = 64
LENGTH = STEPS * STEP_FRAMES
PITCH, VOICING, LOUDNESS = range(DIMENSIONS, DIMENSIONS + 3)
NOISE_SHARES = {"hiss": 0.25, "sounds": 0.13, "music": 0.22, "tunes": 0.1, "clatter": 0.1, "babble": 0.2}

_BAND = torch.arange(float(BANDS))
_ORDER = torch.arange(1, 9)[:, None]
_RIPPLES = torch.cos(_ORDER * math.pi * (_BAND + 0.5) / BANDS) / _ORDER**0.8
_WIDTHS = torch.from_numpy(TRIANGLES.sum(axis=0)).float()


class Batch(NamedTuple):
    """Each field starts with the axes (pieces, time)."""

    inputs: Tensor
    targets: Tensor
    weights: Tensor


def _uniform(low: float, high: float, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(*shape)


def _sometimes(share: float, values: Tensor, otherwise: Tensor | float) -> Tensor:
    return torch.where(torch.rand(values.shape) < share, values, otherwise)


def _colour(count: int, strength: float) -> Tensor:
    return torch.exp(strength * torch.randn(count, len(_ORDER)) @ _RIPPLES)[:, None]


@torch.compile
def _mixed(speech: Tensor, noise: Tensor, cosines: Tensor, gains: Tensor) -> Tensor:
    return gains * (speech + noise + 2 * (speech * noise).sqrt() * cosines)


class Batches:
    """Draws from the tensors that `bank` and `teacher` make."""

    def __init__(self, bank: dict[str, Tensor]) -> None:
        self._bank = bank
        # The cosine of the phase between two sounds in a band. It averages out more in wide bands.
        self._cosines = (torch.cos(_uniform(0, 2 * math.pi, 200_000, BANDS)) * 1.2 / (1 + _WIDTHS / 2.5).sqrt()).clamp(
            -0.98, 0.98
        )

    def draw(self, count: int) -> Batch:
        """A sixth each has another talker, a changing gain, or an end that comes at once."""
        powers, targets = self._voices(count)
        weights, noise, sixth = torch.ones(count, STEPS), self._noises(count), count // 6
        noise[:sixth] = 0.1 * noise[:sixth] + self._voices(sixth)[0] * 10 ** -_uniform(0.3, 1.8, sixth, 1, 1)
        weights[:sixth] = targets[:sixth, :, LOUDNESS] > 0.15  # in a pause, the other talker is the speech
        cosines = self._cosines[torch.randint(len(self._cosines) - count * LENGTH, ()) :][: count * LENGTH]
        powers = _mixed(powers, noise, cosines.view_as(powers), _passbands(count))

        end = torch.randint(20, STEPS - 4, (sixth, 1))
        powers[-sixth:] *= (torch.arange(LENGTH) < STEP_FRAMES * end)[..., None]
        weights[-sixth:] *= torch.arange(STEPS) < end
        level = avg_pool1d(powers[sixth : 2 * sixth].sum(2)[:, None], 9, 1, 4).mT
        powers[sixth : 2 * sixth] *= (level + 1e-3) ** _uniform(-0.35, 0.5, sixth, 1, 1)
        return Batch(_inputs(powers), targets, weights * (0.15 + (3 * targets[..., LOUDNESS]).clamp(max=1)))

    def _voices(self, count: int) -> tuple[Tensor, Tensor]:
        """At a level of about 1, each at its own pace and through its own microphone."""
        piece, version = (
            torch.multinomial(self._bank["weights"], count, True)[:, None],
            torch.randint(VERSIONS, (count, 1)),
        )
        speed, pace = self._bank["speeds"][piece, version], torch.exp(_uniform(-0.4, 0.15, count, 1))
        frames = (
            torch.rand(count, 1) * (2 * FRAMES / speed - LENGTH * pace - 1).clamp(min=0) + torch.arange(LENGTH) * pace
        )
        rows = (piece * VERSIONS + version) * LONGEST + frames.round().long().clamp(max=LONGEST - 1)
        powers = embedding(rows, self._bank["speech"].flatten(0, 2)).float() * _colour(count, 0.9)

        place = ((frames.view(count, STEPS, -1).mean(2) + 0.5) * speed / 2 - 0.5).clamp(0, FRAMES - 1.01)
        before, after = (
            embedding(piece * FRAMES + place.long() + k, self._bank["targets"].flatten(0, 1)).float() for k in (0, 1)
        )
        targets = before.lerp(after, place.frac()[..., None])
        targets[..., PITCH] += speed.log()
        power = powers.sum(2)
        return powers / (0.4 * power.square().sum(1) / (power.sum(1) + 1e-9) + 1e-3 * _WIDTHS.sum())[
            :, None, None
        ], targets

    def _noises(self, count: int) -> Tensor:
        chosen = torch.multinomial(torch.tensor(list(NOISE_SHARES.values())), count, True)
        sources = [self._bank[list(NOISE_SHARES)[k]] for k in chosen]
        noise = torch.stack([source[torch.randint(len(source) - LENGTH, ()) :][:LENGTH] for source in sources]).float()
        tilt = (chosen == 0)[:, None, None] * _uniform(-1, 8, count, 1, 1).clamp(min=0)  # from white hiss to rumble
        noise = noise * (_colour(count, 0.8) * torch.exp(-tilt * _BAND / (BANDS - 1)))
        decibels = _sometimes(0.68, _uniform(-4, 20, count), _uniform(20, 65, count))
        return noise * (10 ** (-decibels / 10) / (noise.sum(2).mean(1) + 1e-9))[:, None, None]


def _inputs(powers: Tensor) -> Tensor:
    """What the network is shown of band powers (pieces, frames, bands)."""
    steps = powers.unflatten(1, (-1, shape.STEP_FRAMES))
    levels = steps[..., shape.RUMBLE_BANDS :].sum(3).amax(2) + 1e-30
    level = max_pool1d(pad(levels, (shape.LEVEL_STEPS - 1, 0)), shape.LEVEL_STEPS, 1)
    change = level.log().diff(prepend=level[:, :1].log()).clamp(-8, 8)
    logs = (steps / level[..., None, None]).add_(1e-7).log_().div_(4).add_(2).bfloat16()
    patches = logs.unfold(3, shape.PATCH_BANDS, shape.PATCH_STRIDE).transpose(2, 3).flatten(3)
    return torch.cat([patches, (change / 2).bfloat16()[..., None, None].expand(-1, -1, shape.PATCHES, 1)], 3)


def _passbands(count: int) -> Tensor:
    """A fifth end near 4 kHz, as 8 kHz audio does; some end higher, and some lack the lows."""
    top = _sometimes(0.2, _uniform(46.5, 49.5, count, 1), _sometimes(0.15, _uniform(52, 64, count, 1), BANDS))
    bottom = _sometimes(0.2, _uniform(0, 8, count, 1), 0)
    fall = _uniform(3, 12, count, 1) * (_BAND - top).clamp(min=0) + 1.2 * (bottom - _BAND).clamp(min=0)
    return torch.exp(-fall.clamp(max=40))[:, None]
