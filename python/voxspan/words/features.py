"""The recognizer's view of speech, for training other models on."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import Floats, as_rate, as_signal
from .._base.results import short_repr


@dataclass(frozen=True, eq=False)
class Features:
    """Log-subspace features of T frames, 24 ms long and 10 ms apart.

    Attributes:
        times: (T,) centres of the frames, in seconds.
        frequencies: (24,) centres of the bands, in Hz, all below 3.8 kHz.
        spectra: (T, 24) natural logarithm of the pre-emphasised power in each band; at least -30.
        cepstra: (T, 18) liftered cosine transform of each spectrum. Only column 0 depends on the signal's level.
    """

    times: Floats
    frequencies: Floats
    spectra: Floats
    cepstra: Floats

    __repr__ = short_repr


def features(x: ArrayLike, sample_rate: int) -> Features:
    """Smooth spectra and cepstra from the matrix logarithm of each frame's Gram matrix; use them as you would MFCCs.

    They are the same at any sample rate. Nothing is trimmed or normalised, and no noise is added or removed.

    Raises:
        ValueError: `x` is shorter than 50 ms, not 1-D or not finite, or the rate is not from 8 to 192 kHz.

    Example:
        >>> import numpy as np
        >>> features(np.sin(np.arange(16000)), 16000).cepstra.shape
        (98, 18)
    """
    return Features(*_core.features(as_signal(x, "x"), as_rate(sample_rate, "sample_rate")))
