"""Measuring memory, the core's included."""

import subprocess
import sys

SCRIPT = """
import resource, sys, numpy as np, voxspan as vs
{before}
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
ballast = np.ones(peak() // 8)  # growth shows only above the peak so far
start = peak()
{work}
print(peak() - start)
"""


def growth(before, work):
    """The bytes by which running `work` raises the peak of a new process that has run `before`."""
    # A process inherits the peak of the one that starts it, so a small shell does that.
    command = ["sh", "-c", '"$@"; exit', "sh", sys.executable, "-c", SCRIPT.format(before=before, work=work)]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return int(run.stdout)
