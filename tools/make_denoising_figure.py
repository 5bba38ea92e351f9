"""Redraw the picture of docs/denoising.md, from the demo's synthetic words."""

from pathlib import Path

import numpy as np

import voxspan as vs
from voxspan import plot
from voxspan.demo import WORDS

RATE = 8000

words = np.concatenate([np.pad(vs.load(path)[0], 1200) for path in sorted(WORDS.glob("examples/*/high.flac"))[:4]])
noisy = words + 0.3 * words.std() * np.random.default_rng(0).standard_normal(len(words))
figure = plot.new_figure(8, 4.2)
plot.denoising(noisy, vs.denoise(noisy, RATE), RATE, figure=figure)
figure.savefig(Path(__file__).parents[1] / "docs" / "images" / "denoising.png", dpi=80)
