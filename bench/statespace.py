"""The smoother and EM beside statsmodels and dynamax."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from statsmodels.tsa.statespace.kalman_smoother import SMOOTHER_STATE, SMOOTHER_STATE_COV, KalmanSmoother

import speech
import voxspan as vs
from timing import Case

# By default it also smooths the disturbances and finds the lag-one covariances, which voxspan is not asked for here.
PEER = "statsmodels, states and covariances only"


def cases(data: Path | None) -> Iterator[Case]:
    """Speech frames, long series of one and of many outputs, and EM."""
    yield from frame_cases(data)
    for work, order, outputs, steps, gaps in [
        ("`smooth`, 100,000 steps, order 8, one output", 8, 1, 100_000, 0.0),
        ("the same with 10 % missing", 8, 1, 100_000, 0.1),
        ("`smooth`, 10,000 steps, order 10, 20 outputs", 10, 20, 10_000, 0.0),
    ]:
        model, y = simulated(order, outputs, steps, gaps)
        yield Case(work, PEER, lambda model=model, y=y: model.smooth(y), statsmodels_smoother(model, y))

    _, y = simulated(10, 20, 10_000, 0.0)
    start = vs.fit_model(y, 10, iterations=0).model
    yield Case(
        "`fit_model`, same data, 50 iterations, 4SID included",
        "dynamax's EM step, compiled, float64",
        lambda: vs.fit_model(y, 10, iterations=50, tolerance=0, threads=1),
        dynamax_step(start, y),
        "step",
        len(vs.fit_model(y, 10, iterations=50, tolerance=0).log_likelihoods) - 1,
        peer_units=1,
    )


def frame_cases(data: Path | None) -> Iterator[Case]:
    """The paper's frames: 15 ms every 7.5 ms, mean removed, under a Hamming window."""
    frames = np.lib.stride_tricks.sliding_window_view(speech.sentences(data, 8), 240)[::120]
    frames = (frames - frames.mean(axis=1, keepdims=True)) * np.hamming(240)
    frames = frames[vs.fit_frames(frames, iterations=0).valid]
    some = frames[::10] / frames[::10].std(axis=1, keepdims=True)
    fits = vs.fit_frames(some)
    peers = [statsmodels_smoother(fits.model(k), frame) for k, frame in enumerate(some)]
    yield Case(
        "`fit_frames`, 240 samples, order 8, 4SID included",
        PEER,
        lambda: vs.fit_frames(frames, threads=1),
        lambda: [peer().llf for peer in peers],
        "frame and iteration",
        50 * len(frames),
        peer_units=len(peers),
    )


def simulated(order: int, outputs: int, steps: int, gaps: float) -> tuple[vs.StateSpaceModel, np.ndarray]:
    """A random stable model with correlated noises, and its data with a share missing at random."""
    random = np.random.default_rng(0)
    A, C = random.standard_normal((order, order)), random.standard_normal((outputs, order))
    Q, R = (np.atleast_2d(np.cov(random.standard_normal((n, 3 * n)))) for n in (order, outputs))
    model = vs.StateSpaceModel(0.95 * A / abs(np.linalg.eigvals(A)).max(), C, Q, R)
    y = model.sample(steps, seed=random).outputs
    y[random.random(y.shape) < gaps] = np.nan
    return model, y


def statsmodels_smoother(model: vs.StateSpaceModel, y: np.ndarray) -> Callable:
    """The smoothing call alone; the peer is set up beforehand."""
    peer = KalmanSmoother(model.outputs, model.order, selection=np.eye(model.order))
    peer.bind(y.reshape(len(y), -1).copy())
    peer["transition"], peer["design"], peer["state_cov"], peer["obs_cov"] = model.A, model.C, model.Q, model.R
    peer.initialize_known(model.initial_mean.copy(), model.initial_covariance.copy())
    peer.set_smoother_output(SMOOTHER_STATE | SMOOTHER_STATE_COV)
    return peer.smooth


def dynamax_step(start: vs.StateSpaceModel, y: np.ndarray) -> Callable[[], object]:
    """The function that dynamax's `fit_em` repeats. Calling `fit_em` itself would compile it anew each time."""
    os.environ.setdefault("XLA_FLAGS", "--xla_cpu_multi_thread_eigen=false")
    import jax
    from dynamax.linear_gaussian_ssm import LinearGaussianSSM

    jax.config.update("jax_enable_x64", True)
    peer = LinearGaussianSSM(start.order, start.outputs, has_dynamics_bias=False)
    parameters, properties = peer.initialize(
        dynamics_weights=start.A,
        dynamics_covariance=start.Q,
        emission_weights=start.C,
        emission_bias=start.offset,
        emission_covariance=start.R,
    )
    batch = jax.numpy.asarray(y)[None]

    @jax.jit
    def step(current: object, emissions: object) -> object:
        sums, log_likelihoods = jax.vmap(lambda trial: peer.e_step(current, trial))(emissions)
        return peer.m_step(current, properties, sums, None)[0], log_likelihoods.sum()

    return lambda: jax.block_until_ready(step(parameters, batch))
