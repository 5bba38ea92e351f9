"""How the library behaves as a part of someone's process."""

import multiprocessing
import signal
import subprocess
import sys

import pytest

import voxspan as vs
from signals import spoken


def test_importing_loads_no_heavy_package():
    script = "import sys, voxspan; voxspan.trajectories([1.0] * 200); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"scipy", "soundfile", "av", "matplotlib", "typer", "rich", "voxspan.reference"} & set(loaded)


# Each of these would run for many minutes.
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "call",
    [
        "vs.trajectories(x, 2000, 1, 100, threads=threads)",
        "vs.trajectories(x, 2000, 1, 100, solver='lapack', threads=threads)",
        "vs.TrajectoryClassifier(2000, 1, 100).fit([x[:2001], x], [0, 1], threads=threads)",
        "vs.formants(x * np.sin(np.arange(len(x)) / 2000), 8000, method='paper', iterations=1000, threads=threads)",
        "vs.Recognizer(8000).add(x[:8000], 0).predict([x] * 50_000, threads=threads)",
        "vs.StateSpaceModel(np.eye(300), np.ones(300), 1, 1).log_likelihood(x)",
        "vs.fit_model(np.split(x[:40_000], 4), 12, 'ar1', iterations=10**6, tolerance=0, threads=threads)",
        "[vs.identify(x.reshape(-1, 64), 20, 16) for _ in range(1000)]",
        "vs.fit_frames(x.reshape(-1, 250), 32, iterations=1000, threads=threads)",
    ],
)
def test_ctrl_c_ends_a_long_call(call, threads):
    script = f"""
import os, signal, threading, numpy as np, voxspan as vs
signal.signal(signal.SIGINT, signal.default_int_handler)
x, threads = np.random.default_rng(0).standard_normal(2_000_000), {threads}
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
{call}
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60).returncode == -signal.SIGINT


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_threads_work_in_a_forked_child():
    recognizer = vs.Recognizer(8000).fit([spoken("left"), spoken("stop")], ["left", "stop"], threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        result = pool.apply_async(recognizer.predict, [[spoken("stop", "fast")] * 4], {"threads": 2})
        assert result.get(60) == ["stop"] * 4


def test_a_stream_does_not_grow():
    script = """
import resource, sys, numpy as np, voxspan as vs
stream, chunk = vs.SubspaceStream(160, 1000, 2), np.ones(100_000)
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
stream.push(chunk)
before = peak()
for _ in range(600):  # 480 MB of samples
    stream.push(chunk)
print(peak() - before)
"""
    assert int(subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout) < 20e6
