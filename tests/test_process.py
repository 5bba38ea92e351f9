"""How the library behaves as a part of someone's process."""

import ast
import importlib
import multiprocessing
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import voxspan as vs
from signals import spoken
from voxspan.demo import WORDS


def modules_after(script, *arguments):
    script = f"import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); {script}"
    run = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    return set(run.stderr.split())


def ours(modules):
    """Those of voxspan, without the private helpers."""
    return {name.removeprefix("voxspan.") for name in modules if name.startswith("voxspan.") and "._" not in name}


def test_a_subject_is_loaded_when_it_is_used_and_brings_no_heavy_package():
    assert not ours(modules_after("import voxspan; dir(voxspan)"))
    loaded = modules_after("import voxspan; voxspan.trajectories([1.0] * 200)")
    assert ours(loaded) == {"subspace"}
    assert not {"scipy", "soundfile", "av", "matplotlib", "typer", "rich"} & loaded


def test_recognize_loads_only_what_it_uses(vocabulary):
    loaded = modules_after(
        "from voxspan.cli import main; main()", "recognize", vocabulary, WORDS / "takes/left/us-slow.flac"
    )
    commands = {
        "cli",
        *(f"cli.{name}" for name in ("commands", "recognize", "batch", "messages", "output", "vocabulary")),
    }
    assert ours(loaded) == {"audio", "recognizer", "advice", "spotter", *commands}
    unused = {"scipy", "av", "matplotlib", "pandas", "praatio", "sounddevice", "rich", "numpy.ma", "numpy.random"}
    assert not unused & (loaded - modules_after("import numpy"))


def test_type_checkers_see_the_names_that_a_program_gets():
    imports = [node for node in ast.walk(ast.parse(Path(vs.__file__).read_text())) if isinstance(node, ast.ImportFrom)]
    declared = {alias.name: node.module for node in imports if node.level for alias in node.names}
    assert sorted(declared) == sorted(vs.__all__) == [name for name in dir(vs) if name[0] != "_"]
    for name, module in declared.items():
        assert getattr(vs, name) is getattr(importlib.import_module(f"voxspan.{module}"), name)
    with pytest.raises(AttributeError, match="'voxspan' has no attribute 'formant'"):
        _ = vs.formant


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
