import subprocess
import sys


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
