"""Fitting a few positive numbers to a loss that has no gradient."""

import itertools
from collections.abc import Callable

import numpy as np

FACTORS = (2.0, 1.6, 1.35, 1.2, 1.1)


def search(loss: Callable[[np.ndarray], float], start: np.ndarray, least_gain: float) -> np.ndarray:
    """One number at a time, by ever smaller factors. A change must gain more than chance would."""
    numbers, least = start.copy(), loss(start)
    for factor in FACTORS:
        for k, step in itertools.product(range(len(numbers)), (factor, 1 / factor)):
            while (
                value := loss(tried := numbers * np.where(np.arange(len(numbers)) == k, step, 1))
            ) < least - least_gain:
                numbers, least = tried, value
        print(f"by {factor}: {least:.5f}", flush=True)
    return numbers
