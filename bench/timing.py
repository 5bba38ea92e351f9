"""Timing one piece of work beside a peer's."""

import platform
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from threadpoolctl import threadpool_limits

import voxspan as vs

ROUNDS = 5


@dataclass(frozen=True)
class Case:
    """The same work done by voxspan and by a peer. Times are divided by the number of units that a call covers."""

    work: str
    peer_name: str
    ours: Callable[[], object]
    peer: Callable[[], object]
    unit: str = "call"
    units: int = 1
    peer_units: int | None = None  # for a peer so slow that it gets less to do


def best_times(case: Case) -> tuple[float, float]:
    """The least seconds a unit for each side. The sides take turns, so that both meet the same machine."""
    case.ours(), case.peer()  # compile, import and fill caches
    with threadpool_limits(1):
        rounds = [(_seconds(case.ours), _seconds(case.peer)) for _ in range(ROUNDS)]
    ours, peer = map(min, zip(*rounds, strict=True))
    return ours / case.units, peer / (case.peer_units or case.units)


def report(cases: Iterable[Case]) -> None:
    """Print a Markdown table."""
    print(f"\n| Work ({vs.instruction_set()}) | Beside | voxspan | Peer | Ratio |\n|---|---|--:|--:|--:|")
    for case in cases:
        ours, peer = best_times(case)
        times = f"{_pretty(ours)} a {case.unit} | {_pretty(peer)}"
        print(f"| {case.work} | {case.peer_name} | {times} | {peer / ours:.1f}× |", flush=True)


def describe_machine() -> str:
    """The processor and the Python version."""
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", listing.read_text()) if listing.exists() else None
    return f"{named[1] if named else platform.machine()}, Python {platform.python_version()}, one thread."


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _pretty(seconds: float) -> str:
    return f"{seconds * 1e3:.4g} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.3g} µs"
