"""Dependencies point one way, in C++ and in Python."""

import ast
import re
from importlib.util import resolve_name

import pytest

from support.project import ROOT

# What each folder may use, beside itself.
SHARED_KERNELS = {"kernels/simd", "kernels/linalg", "kernels/signal", "kernels/network"}
SUBJECTS = {"denoising": [], "phonetics": ["statespace"], "statespace": [], "subspace": [], "words": []}
CPP = {
    "kernels/simd": set(),
    "kernels/linalg": {"kernels/simd"},
    "kernels/signal": {"kernels/simd"},
    "kernels/network": {"kernels/simd"},
    "src/platform": SHARED_KERNELS,
    "src/signal": {*SHARED_KERNELS, "src/platform"},
    "src/c": {"src/platform", "src/signal", "src/words"},
    "src/experiments": {"src/platform", "src/signal", "src/subspace"},
    **{f"kernels/{subject}": SHARED_KERNELS for subject in SUBJECTS},
    **{
        f"src/{subject}": {*SHARED_KERNELS, "src/platform", "src/signal", f"kernels/{subject}"}
        | {f"src/{other}" for other in others}
        for subject, others in SUBJECTS.items()
    },
}
PYTHON_LAYERS = [
    {"_core", "reference"},
    {"_base"},
    {"io"},
    set(SUBJECTS),
    {"plot"},
    {"formant_plots"},
    {"demo", "experiments"},
    {"cli"},
]


@pytest.mark.parametrize("folder", sorted(f"{path.parent.name}/{path.name}" for path in ROOT.glob("cpp/[ks]*/*")))
def test_cpp_includes_only_what_lies_below_it(folder):
    text = "".join(path.read_text() for path in (ROOT / "cpp" / folder).glob("*.?pp"))
    included = re.findall(r'#include "(?!voxspan/)(kernels/\w+|\w+)/', text)
    assert {name if "/" in name else f"src/{name}" for name in included} - {folder} <= CPP[folder]


@pytest.mark.parametrize("subject", SUBJECTS)
def test_a_subjects_kernels_keep_to_its_namespace(subject):
    for path in (ROOT / "cpp/kernels" / subject).glob("*.hpp"):
        names = re.findall(r"^namespace (\S+) {", path.read_text(), re.MULTILINE)
        assert {name.removesuffix("::VOXSPAN_ISA") for name in names} == {f"voxspan::kernels::{subject}"}, path


def imports_of(path, package):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}".split(".")[1] for alias in node.names)


def test_python_imports_only_what_lies_below_it():
    height = {name: k for k, names in enumerate(PYTHON_LAYERS) for name in names}
    for path in set((ROOT / "python/voxspan").rglob("*.py")) - set(ROOT.glob("python/voxspan/__*")):
        parts = path.relative_to(ROOT / "python").with_suffix("").parts
        used = set(imports_of(path, ".".join(parts[:-1]))) - {parts[1]}
        assert [name for name in used if height[name] >= height[parts[1]]] == [], path


def test_no_test_imports_another():
    pattern = re.compile(r"^(from|import) (\w+\.)*test_", re.MULTILINE)
    assert [path for path in (ROOT / "tests").rglob("*.py") if pattern.search(path.read_text(encoding="utf-8"))] == []
