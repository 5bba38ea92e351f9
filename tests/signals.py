"""Seeded test signals."""

import numpy as np
from scipy.signal import lfilter


def gliding_resonances(length, seed=0):
    """Two gliding tones with a slow envelope over coloured noise: long trajectories, and no repeated singular value."""
    random = np.random.default_rng(seed)
    time = np.linspace(0, 1, length)
    x = lfilter([0.05], [1, -0.7], random.standard_normal(length))
    for amplitude in (1.0, 0.4):
        frequency = random.uniform(0.2, 2.5) + random.uniform(-0.2, 0.2) * time
        x += amplitude * np.sin(np.cumsum(frequency)) * (1.2 + np.sin(random.uniform(3, 9) * time))
    return x
