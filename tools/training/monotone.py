"""Log odds from a small network whose response to each input has a chosen sign. It is that of confidence.cpp."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit

PENALTY, ITERATIONS = 20.0, 500


@dataclass
class Model:
    """Row k of `weights` ends with unit k's bias. The last row is the direct path."""

    least: np.ndarray
    most: np.ndarray
    weights: np.ndarray
    shares: np.ndarray

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """For each row of x."""
        sums = x.clip(self.least, self.most) @ self.weights[:, :-1].T + self.weights[:, -1]
        return np.tanh(sums[:, :-1]) @ self.shares + sums[:, -1]

    def numbers(self) -> list[object]:
        """Nested as the core's struct is."""
        units = [[row[:-1], row[-1], share] for row, share in zip(self.weights, self.shares, strict=False)]
        return [self.least, self.most, units, self.weights[-1, :-1], self.weights[-1, -1]]


def fit(
    x: np.ndarray,
    used: np.ndarray,
    senses: np.ndarray,
    groups: np.ndarray,
    labels: np.ndarray,
    costs: np.ndarray,
    units: int,
    seed: int,
) -> Model:
    """By weighted maximum likelihood, in which a group of rows has the odds of its best row.

    Only the `used` columns count. With no units it is a logistic regression.
    """
    least, most = np.quantile(x[labels], [0.001, 0.999], axis=0)
    least, most = np.where(senses > 0, x.min(axis=0), least), np.where(senses < 0, x.max(axis=0), most)
    order = np.argsort(groups, kind="stable")
    x, groups, labels, costs = x[order].clip(least, most), groups[order], labels[order], costs[order]
    mean, deviation = x[labels].mean(axis=0), x[labels].std(axis=0)
    z = np.column_stack([used * (x - mean) / deviation, np.ones(len(x))]).astype(np.float32)
    _, starts, members = np.unique(groups, return_index=True, return_inverse=True)
    signs = np.r_[np.tile(np.r_[senses, 0], units + 1), np.ones(units)]
    size = len(signs) - units

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        weights, shares = theta[:size].reshape(units + 1, -1).astype(np.float32), theta[size:].astype(np.float32)
        sums = z @ weights.T
        hidden = np.tanh(sums[:, :-1])
        odds = hidden @ shares + sums[:, -1]
        best = np.flatnonzero((odds == np.maximum.reduceat(odds, starts)[members]) & (labels | (odds > -12)))
        slopes = (costs[best] * (expit(odds[best]) - labels[best])).astype(np.float32)
        inner = np.column_stack([(1 - hidden[best] ** 2) * shares, np.ones(len(best), np.float32)]) * slopes[:, None]
        value = costs[best] @ np.logaddexp(0, np.where(labels[best], -odds[best], odds[best]))
        return value + PENALTY * theta @ theta, np.r_[
            (inner.T @ z[best]).ravel(), slopes @ hidden[best]
        ] + 2 * PENALTY * theta

    start = 0.1 * np.random.default_rng(seed).standard_normal(len(signs))
    bounds = Bounds(np.where(signs > 0, 0, -np.inf), np.where(signs < 0, 0, np.inf))
    theta = minimize(
        loss, np.where(signs, signs * abs(start), start), jac=True, bounds=bounds, options={"maxiter": ITERATIONS}
    ).x
    weights = theta[:size].reshape(units + 1, -1)
    slopes = used * weights[:, :-1] / deviation
    return Model(least, most, np.column_stack([slopes, weights[:, -1] - slopes @ mean]), theta[size:])
