"""The project's own files."""

import ctypes
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def compiled_probe(source, folder, vector_bytes=16, more_flags=()):
    """A library through which a test calls parts of the core that no interface shows."""
    if not shutil.which("c++"):
        pytest.skip("needs a compiler")
    flags = ["-std=c++17", "-shared", "-fPIC", "-Wno-psabi", "-DVOXSPAN_ISA=baseline"]
    flags += [
        f"-DVOXSPAN_VECTOR_BYTES={vector_bytes}",
        *(f"-I{ROOT / 'cpp' / name}" for name in (".", "src", "include")),
    ]
    subprocess.run(["c++", *flags, *more_flags, source, "-o", folder / "probe.so"], check=True)
    return ctypes.CDLL(str(folder / "probe.so"))
