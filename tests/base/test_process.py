"""How the library behaves as a part of someone's process."""

import multiprocessing
import signal
import subprocess
import sys

import pytest

import voxspan as vs
from support.memory import growth
from support.signals import spoken
from voxspan.demo import WORDS


def modules_after(script, *arguments):
    script = f"import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); {script}"
    run = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    return set(run.stderr.split())


def ours(modules):
    """Those of voxspan, without the private helpers and the folders."""
    names = {name.removeprefix("voxspan.") for name in modules if name.startswith("voxspan.") and "._" not in name}
    return {name for name in names if not any(other.startswith(f"{name}.") for other in names)}


def test_a_subject_is_loaded_when_it_is_used_and_brings_no_heavy_package():
    assert not ours(modules_after("import voxspan; dir(voxspan)"))
    loaded = modules_after("import voxspan; voxspan.trajectories([1.0] * 200)")
    assert ours(loaded) == {"subspace.frames", "subspace.trajectories"}
    assert not {"scipy", "soundfile", "av", "matplotlib", "typer", "rich"} & loaded


def test_recognize_loads_only_what_it_uses(vocabulary):
    loaded = modules_after(
        "from voxspan.cli import main; main()", "recognize", vocabulary, WORDS / "takes/left/us-slow.flac"
    )
    commands = {
        f"cli.{name}" for name in ("commands", "recognize", "batch", "messages", "options", "output", "vocabulary")
    }
    words = {"words.recognizer", "words.advice", "words.spotter"}
    assert {name for name in ours(loaded) if not name.startswith("io.")} == words | commands
    assert not {"io.encoders", "io.pipes"} & ours(loaded)
    unused = {"scipy", "av", "matplotlib", "pandas", "praatio", "sounddevice", "rich", "numpy.ma", "numpy.random"}
    assert not unused & (loaded - modules_after("import numpy"))


def test_a_star_import_brings_the_functions_and_classes_and_no_module():
    exec("from voxspan import *", names := {})
    del names["__builtins__"]
    assert sorted(names) == dir(vs)
    assert all(callable(item) and item.__name__ == name for name, item in names.items())
    assert {"load", "denoise", "features", "formants", "trajectories", "Recognizer"} < set(names)


def test_the_documented_modules_need_no_import_of_their_own():
    loaded = modules_after(
        "import voxspan as vs; vs.plot.save, vs.formant_plots.tracks, vs.reference.em, vs.experiments"
    )
    assert {f"voxspan.{name}" for name in ("plot", "formant_plots", "reference", "experiments")} < loaded
    with pytest.raises(AttributeError, match="formant"):
        _ = vs.formant


def status_after_ctrl_c(call, threads=1):
    """Python looks for signals only once after a call into C. So one that keeps looking must have checkpoints, and
    Ctrl-C comes at the fifth look from one place."""
    script = f"""
import os, signal, numpy as np, voxspan as vs
x, threads, places = np.random.default_rng(0).standard_normal(2_000_000), {threads}, []
def look(number, frame):
    places.append((frame, frame.f_lasti))
    if places[-5:] == 5 * places[-1:]:
        os.kill(os.getpid(), signal.SIGINT)
    else:
        signal.setitimer(signal.ITIMER_REAL, 0.01)
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGALRM, look)
signal.setitimer(signal.ITIMER_REAL, 0.01)
{call}
signal.signal(signal.SIGALRM, signal.SIG_IGN)
"""
    return subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60).returncode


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
        "vs.identify([x.reshape(-1, 64)] * 8, 20, 32)",
        "vs.fit_frames(x.reshape(-1, 250), 32, iterations=1000, threads=threads)",
        "vs.denoise(np.tile(x, 10), 8000, threads=threads)",
        "vs.resample(np.tile(x, 10), 44101, 192000)",
        "vs.features(np.tile(x, 15), 8000)",
        "vs.Recognizer(8000).add(x[:8000], 0).spotter().push(np.tile(x, 10))",
    ],
)
def test_ctrl_c_ends_a_long_call(call, threads):
    assert status_after_ctrl_c(call, threads) == -signal.SIGINT


@pytest.mark.parametrize(("integer", "status"), [("c_int32", 0), ("c_int64", 1)])
def test_a_lapack_with_wide_integers_is_refused(integer, status):
    script = f"""
import ctypes as c, voxspan as vs
from scipy.linalg.cython_lapack import __pyx_capi__ as table
@c.CFUNCTYPE(None, *3 * [c.POINTER(c.{integer})])
def ilaver(major, minor, patch):
    major[0], minor[0], patch[0] = 3, 12, 0
c.pythonapi.PyCapsule_SetPointer(c.py_object(table["ilaver"]), ilaver)
vs.identify([0, 1, 0, -1, 0.5] * 20, 2)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, "has 32-bit integers" in run.stderr) == (status, bool(status))


def test_a_call_without_checkpoints_would_fail_that_test():
    assert status_after_ctrl_c("np.sort(np.tile(x, 4), kind='stable')") == 0


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_threads_work_in_a_forked_child():
    recognizer = vs.Recognizer(8000).fit([spoken("left"), spoken("stop")], ["left", "stop"], threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        result = pool.apply_async(recognizer.predict, [[spoken("stop", "fast")] * 4], {"threads": 2})
        assert result.get(60) == ["stop"] * 4


def test_a_stream_does_not_grow():
    before = "stream, chunk = vs.SubspaceStream(160, 1000, 2), np.ones(100_000); stream.push(chunk)"
    assert growth(before, "for _ in range(600): stream.push(chunk)") < 20e6  # 480 MB of samples
