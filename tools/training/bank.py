"""Band powers of every piece of speech at several speeds and in several rooms, and of the noises to mix them with.

Making them takes far longer than a pass of training, so they are made once and mixed as powers.
"""

from pathlib import Path

import numpy as np
import soxr
import torch
from torch import Tensor

import acoustics
import material
from material import PIECE, RATE, Sound
from voxspan.reference.embedding import BANDS, FRAME, HOP, band_powers

VERSIONS = 6
DRY_VERSIONS = 3
LONGEST = 480  # frames of a piece at the lowest speed


def pieces(data: Path, share: Path, random: np.random.Generator) -> dict[str, Tensor]:
    """Clean speech, as it runs and cut into words, and how often each piece is drawn."""
    found = [
        (piece.astype(np.float16), weight)
        for x, weight in material.speech(data, share, random)
        for version in (x, material.as_words(x, random))
        for piece in material.pieces(version)
    ]
    return {
        "pieces": torch.from_numpy(np.stack([piece for piece, _ in found])),
        "weights": torch.tensor([weight for _, weight in found]),
    }


def versions(pieces: Tensor, random: np.random.Generator) -> dict[str, Tensor]:
    """`speech` is (pieces, VERSIONS, LONGEST, bands), and `speeds` (pieces, VERSIONS)."""
    speeds = np.exp(random.uniform(np.log(0.84), np.log(1.19), (len(pieces), VERSIONS)))
    speech = torch.zeros(len(pieces), VERSIONS, LONGEST, BANDS, dtype=torch.bfloat16)
    for k, version in np.ndindex(speeds.shape):
        x = soxr.resample(pieces[k].float().numpy(), RATE * speeds[k, version], RATE)
        powers = _powers(x if version < DRY_VERSIONS else acoustics.in_a_room(x, random))
        speech[k, version, : len(powers)] = powers
    return {"speech": speech, "speeds": torch.from_numpy(speeds).float()}


def noises(pieces: Tensor, data: Path, share: Path, random: np.random.Generator) -> dict[str, Tensor]:
    """Each kind's, end to end."""

    def babble() -> Sound:
        voices = pieces[random.integers(len(pieces), size=random.integers(4, 25))].float().numpy()
        return acoustics.in_a_room(random.lognormal(0, 0.5, len(voices)).astype(np.float32) @ voices, random)

    def at_speeds(sounds: list[Sound]) -> list[Sound]:
        return [soxr.resample(x, RATE * speed, RATE) for x in sounds for speed in (0.8, 1, 1.3)]

    kinds = {
        "hiss": [random.standard_normal(600 * RATE).astype(np.float32)],
        "sounds": at_speeds(material.everyday_sounds(data)),
        "music": at_speeds(material.music(share)),
        "tunes": [acoustics.tune(2 * PIECE, random) for _ in range(500)],
        "clatter": [acoustics.clatter(PIECE, random) for _ in range(600)],
        "babble": [babble() for _ in range(2000)],
    }
    return {kind: torch.cat([_powers(x / x.std()) for x in sounds]) for kind, sounds in kinds.items()}


def _powers(x: Sound) -> Tensor:
    return torch.from_numpy(band_powers(x, lead=(FRAME - HOP) // 2)).bfloat16()
