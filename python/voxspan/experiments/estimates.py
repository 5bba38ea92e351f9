"""Means with confidence intervals."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Estimate:
    """A mean and half the width of its 95 % confidence interval. Either is NaN if there were too few samples.

    Attributes:
        limits: The values that the quantity can take, at which the interval ends.
    """

    mean: float
    margin: float
    limits: tuple[float, float] = (-math.inf, math.inf)

    @classmethod
    def of(cls, samples: ArrayLike) -> Estimate:
        """Student's interval for the mean of the samples that are not NaN.

        Example:
            >>> f"{Estimate.of([1.0, 2.0, 3.0]):.2f}"
            '2.00 ± 2.48'
        """
        from scipy.special import stdtrit

        values = np.asarray(samples, dtype=np.float64)
        values = values[~np.isnan(values)]
        if len(values) < 2:
            return cls(float(values[0]) if len(values) else math.nan, math.nan)
        standard_error = values.std(ddof=1) / math.sqrt(len(values))
        return cls(float(values.mean()), float(stdtrit(len(values) - 1, 0.975) * standard_error))

    @classmethod
    def of_percentages(cls, samples: ArrayLike) -> Estimate:
        """As `of`, for a share of a whole."""
        return replace(cls.of(samples), limits=(0.0, 100.0))

    @property
    def low(self) -> float:
        """The lower end of the interval."""
        return float(np.clip(self.mean - self.margin, *self.limits))

    @property
    def high(self) -> float:
        """The upper end of the interval."""
        return float(np.clip(self.mean + self.margin, *self.limits))

    def __format__(self, specification: str) -> str:
        if math.isnan(self.mean):
            return "not measured"
        specification = specification or ".1f"
        margin = "" if math.isnan(self.margin) else f" ± {self.margin:{specification.lstrip('+')}}"
        return f"{self.mean:{specification}}{margin}"
