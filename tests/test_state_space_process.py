import platform
import subprocess
import sys

import pytest


def test_filtering_and_smoothing_do_not_import_scipy():
    script = "import sys, voxspan; voxspan.StateSpaceModel(1, 1, 1, 1).smooth([1, 2]); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_smoothing_only_the_means_keeps_no_covariance_for_each_step():
    script = """
import resource, sys, numpy as np, voxspan as vs
model = vs.StateSpaceModel(np.eye(24) / 2, np.ones(24), 1, 1)
y = np.where(np.arange(40_000) % 3, 1.0, np.nan)
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
ballast = np.ones(peak() // 8)  # the peak is inherited, so first rise to it
before = peak()
model.smooth(y, covariances=False)
print(peak() - before)
"""
    grown = int(subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout)
    assert 0 < grown < 40_000 * 24 * 24 * 8 / 5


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
