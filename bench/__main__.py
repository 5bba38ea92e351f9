"""Time voxspan beside its peers, on one thread, once for each instruction set that the machine has.

    python bench [SUITE ...] [--data FOLDER] [--simd NAME]

A suite is a module here with a function `cases(data)` that yields `Case` objects.
"""

import argparse
import importlib
import os
import subprocess
import sys
from pathlib import Path

import voxspan as vs
from timing import describe_machine, report

SUITES = ("subspace", "words", "spotting", "formants", "statespace", "denoising")


def main() -> None:
    """Run the chosen suites, in a new process for each instruction set, since a process keeps its first choice."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}; by default all")
    parser.add_argument(
        "--data", type=Path, help="recordings, as docs/performance.md lists; by default synthetic words"
    )
    parser.add_argument("--simd", choices=vs.instruction_sets(), help="time only this instruction set")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")

    if arguments.simd:
        os.environ["VOXSPAN_SIMD"] = arguments.simd
        suites = [importlib.import_module(name) for name in arguments.suites or SUITES]
        report(case for suite in suites for case in suite.cases(arguments.data))
        return
    print(describe_machine(), "Recorded speech." if arguments.data else "Synthetic speech.", flush=True)
    for name in reversed(vs.instruction_sets()):
        subprocess.run([sys.executable, *sys.argv, "--simd", name], check=True)


main()
