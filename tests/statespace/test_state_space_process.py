import platform
import subprocess
import sys

import pytest

from support.memory import growth


def test_filtering_and_smoothing_do_not_import_scipy():
    script = "import sys, voxspan; voxspan.StateSpaceModel(1, 1, 1, 1).smooth([1, 2]); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_smoothing_only_the_means_keeps_no_covariance_for_each_step():
    before = (
        "model, y = vs.StateSpaceModel(np.eye(24) / 2, np.ones(24), 1, 1), np.where(np.arange(40_000) % 3, 1, np.nan)"
    )
    assert 0 < growth(before, "model.smooth(y, covariances=False)") < 40_000 * 24 * 24 * 8 / 5


@pytest.mark.kernels
@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc's mallopt")
def test_no_order_reads_memory_that_it_has_not_written():
    script = """
import ctypes, numpy as np, voxspan as vs
ctypes.CDLL(None).mallopt(-6, 256)  # M_PERTURB: new memory is all ones, which is NaN
y = np.random.default_rng(0).standard_normal(120)
for p in range(1, 44):
    smoothed = vs.StateSpaceModel(np.eye(p) / 2, np.ones(p), 1, 1).smooth(y, lag_one=True)
    single = vs.StateSpaceModel(0.5, 1, p, 1, initial_covariance=p).smooth(y)
    assert np.allclose(smoothed.means.sum(axis=1), single.means[:, 0])
    assert np.allclose(smoothed.covariances.sum(axis=(1, 2)), single.covariances[:, 0, 0])
    assert vs.fit_frames([y], min(p, 32), iterations=1).valid.all()
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
