"""Smith, de Freitas, Robinson and Niranjan, "Speech modelling using subspace and EM techniques" (1999).

The textbook Kalman filter, Rauch-Tung-Striebel smoother and EM step, and Van Overschee and De Moor's `sto_pos`.
A model is anything with the attributes of `Model`. Data have shape (T,) or (T, m), with NaN where missing.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.linalg import inv, pinv
from numpy.typing import ArrayLike

from .subspace import Floats


@dataclass(frozen=True, eq=False)
class Model:
    """Eqs. 1 and 2: x[t + 1] = A x[t] + w, y[t] = C x[t] + offset + v."""

    A: Floats
    C: Floats
    Q: Floats
    R: Floats
    initial_mean: Floats
    initial_covariance: Floats
    offset: Floats


@dataclass(frozen=True, eq=False)
class Estimates:
    """Means (T, p), covariances (T, p, p) and, from the smoother, Cov(x[t + 1], x[t]) as (T - 1, p, p)."""

    means: Floats
    covariances: Floats
    log_likelihood: float
    lag_one_covariances: Floats


def kalman_filter(model: Any, y: ArrayLike) -> Estimates:
    """Each x[t], given y[0] to y[t]."""
    x, P = model.initial_mean, model.initial_covariance
    means, covariances, log_likelihood = [], [], 0.0
    for values in _columns(y):
        seen = ~np.isnan(values)
        C, R = model.C[seen], model.R[seen][:, seen]
        e = (values - model.offset)[seen] - C @ x
        F = C @ P @ C.T + R
        K = np.linalg.solve(F, C @ P).T
        log_likelihood -= (np.linalg.slogdet(2 * np.pi * F)[1] + e @ np.linalg.solve(F, e)) / 2
        kept = np.eye(len(x)) - K @ C
        means.append(x + K @ e)
        covariances.append(kept @ P @ kept.T + K @ R @ K.T)
        x, P = model.A @ means[-1], model.A @ covariances[-1] @ model.A.T + model.Q
    return Estimates(np.array(means), np.array(covariances), float(log_likelihood), np.empty((0, *P.shape)))


def rts_smoother(model: Any, y: ArrayLike) -> Estimates:
    """Each x[t], given all of y."""
    filtered, A = kalman_filter(model, y), model.A
    x, V = filtered.means, filtered.covariances
    predicted = A @ V[:-1] @ A.T + model.Q
    gains = V[:-1] @ A.T @ pinv(predicted, hermitian=True)
    for t, J in reversed(list(enumerate(gains))):
        x[t] += J @ (x[t + 1] - A @ x[t])
        V[t] += J @ (V[t + 1] - predicted[t]) @ J.T
    return Estimates(x, V, filtered.log_likelihood, V[1:] @ gains.transpose(0, 2, 1))


def em_step(
    model: Any,
    trials: Sequence[ArrayLike],
    fixed: Collection[str] = ("initial_mean", "initial_covariance", "offset"),
    diagonal: Collection[str] = ("Q",),
) -> tuple[Model, float]:
    """The next model, and the log-likelihood of this one. The defaults are the paper's.

    Each equation is a regression of one part of a vector on the rest, solved from its summed second moments.
    """
    p = len(model.A)
    smoothed = [rts_smoother(model, y) for y in trials]
    transitions = np.concatenate([_transition_moments(e) for e in smoothed])
    outputs = np.concatenate([_output_moments(model, e, _columns(y)) for e, y in zip(smoothed, trials, strict=True)])
    starts = np.array([_moment(np.r_[1, e.means[0]], np.pad(e.covariances[0], (1, 0))) for e in smoothed])

    A, Q = _regress(transitions, model.A, ["A" not in fixed] * p)
    B, R = _regress(outputs, np.c_[model.C, model.offset], ["C" not in fixed] * p + ["offset" not in fixed])
    mean, P = _regress(starts, model.initial_mean[:, None], ["initial_mean" not in fixed])
    new = Model(A, B[:, :p], Q, R, mean[:, 0], P, B[:, p])
    new = replace(new, **{name: np.diag(np.diag(getattr(new, name))) for name in diagonal})
    held = {field.name: getattr(model, field.name) for field in fields(new) if field.name in fixed}
    return replace(new, **held), sum(e.log_likelihood for e in smoothed)


def em(model: Any, trials: Sequence[ArrayLike], iterations: int = 50, **options: Any) -> tuple[Any, Floats]:
    """The model after repeating `em_step`, and the log-likelihoods of the start and after each iteration."""
    log_likelihoods = []
    for _ in range(iterations):
        model, log_likelihood = em_step(model, trials, **options)
        log_likelihoods.append(log_likelihood)
    return model, np.array([*log_likelihoods, sum(kalman_filter(model, y).log_likelihood for y in trials)])


def sto_pos(y: ArrayLike, order: int, block_size: int, weighting: str = "canonical") -> tuple[Model, Floats, Floats]:
    """Section 2.3: the model, the noise cross-covariance S and the singular values, for data of mean zero.

    Each channel is scaled to a mean square of one first. The columns of Γ = W⁻¹UΣ^½ start with a positive entry.
    """
    series = _columns(y)
    scale = np.sqrt(np.mean(series**2, axis=0))
    m, i, j = len(scale), block_size, len(series) - 2 * block_size + 1
    Y = np.vstack([(series[k : k + j] / scale).T for k in range(2 * i)]) / np.sqrt(j)
    past, future = Y[: i * m], Y[i * m :]
    projected = future @ pinv(past) @ past
    shifted = future[m:] @ pinv(Y[: (i + 1) * m]) @ Y[: (i + 1) * m]

    W = inv(np.linalg.cholesky(future @ future.T)) if weighting == "canonical" else np.eye(i * m)
    U, values, _ = np.linalg.svd(W @ (future @ past.T if weighting == "principal" else projected), full_matrices=False)
    G = inv(W) @ U[:, :order] * np.sqrt(values[:order])
    G *= np.where(G[0] < 0, -1, 1)

    states = pinv(G) @ projected
    following = np.vstack([pinv(G[:-m]) @ shifted, future[:m]])
    system = following @ pinv(states)
    residuals = (following - system @ states) * np.r_[np.ones(order), scale][:, None]
    w, v = residuals[:order], residuals[order:]
    A, C = stabilize(system[:order]), system[order:] * scale[:, None]
    return Model(A, C, w @ w.T, v @ v.T, np.zeros(order), np.eye(order), np.zeros(m)), w @ v.T, values


def stabilize(A: Floats) -> Floats:
    """Move each pole z outside the unit circle to the radius min(0.999, 1/|z|). The paper does not."""
    poles, vectors = np.linalg.eig(A)
    outside = abs(poles) >= 1
    if not outside.any():
        return A
    poles[outside] *= np.minimum(0.999, 1 / abs(poles[outside])) / abs(poles[outside])
    return np.asarray((vectors * poles @ inv(vectors)).real)


def _columns(y: ArrayLike) -> Floats:
    array = np.asarray(y, dtype=float)
    return array.reshape(len(array), -1)


def _moment(mean: Floats, covariance: Floats) -> Floats:
    return mean[..., :, None] * mean[..., None, :] + covariance


def _transition_moments(e: Estimates) -> Floats:
    """Of (x[t], x[t + 1]), for each t."""
    V, lagged = e.covariances, e.lag_one_covariances
    return _moment(np.c_[e.means[:-1], e.means[1:]], np.block([[V[:-1], lagged.transpose(0, 2, 1)], [lagged, V[1:]]]))


def _output_moments(model: Any, e: Estimates, y: Floats) -> Floats:
    """Of (x[t], 1, y[t]), for each t at which something is observed. Missing outputs are hidden variables."""
    (m, p), moments = model.C.shape, []
    patterns, which = np.unique(~np.isnan(y), axis=0, return_inverse=True)
    for k, seen in enumerate(patterns):
        if not seen.any():
            continue
        # H predicts all of v from its observed part.
        H = np.zeros((m, m))
        H[:, seen] = model.R[:, seen] @ pinv(model.R[seen][:, seen])
        H[seen] = np.eye(m)[seen]
        steps = which.ravel() == k
        x = e.means[steps]
        signal = x @ model.C.T + model.offset
        means = np.c_[x, np.ones(len(x)), signal + np.nan_to_num(y[steps] - signal) @ H.T]
        G = np.vstack([np.eye(p), np.zeros(p), model.C - H @ model.C])
        moments.append(_moment(means, G @ e.covariances[steps] @ G.T + np.pad(model.R - H @ model.R, (p + 1, 0))))
    return np.concatenate(moments)


def _regress(moments: Floats, coefficients: Floats, free: list[bool]) -> tuple[Floats, Floats]:
    """From the moments of (z, target): the B of target = B z + noise, and the covariance of the noise."""
    S, n = moments.mean(axis=0), len(free)
    B = np.where(free, 0.0, coefficients)
    B[:, free] = np.linalg.solve(S[:n, :n][free][:, free], (S[n:, :n] - B @ S[:n, :n])[:, free].T).T
    residual = np.c_[-B, np.eye(len(B))]
    noise = residual @ S @ residual.T
    return B, (noise + noise.T) / 2
