"""Fitting a few positive numbers to a loss that has no gradient."""

import itertools
from collections.abc import Callable

import numpy as np

FACTORS = (2.0, 1.5, 1.2)


def search(loss: Callable[[np.ndarray], float], start: np.ndarray, stiffness: float) -> np.ndarray:
    """One number at a time, by ever smaller factors. Each costs `stiffness` times its squared log from the start."""

    def total(numbers: np.ndarray) -> float:
        return loss(numbers) + stiffness * np.sum(np.log(numbers / start) ** 2)

    numbers, least = start.copy(), total(start)
    for factor in FACTORS:
        for k, step in itertools.product(range(len(numbers)), (factor, 1 / factor)):
            while (value := total(tried := numbers * np.where(np.arange(len(numbers)) == k, step, 1))) < least:
                numbers, least = tried, value
        print(f"by {factor}: {least:.5f}", flush=True)
    return numbers
