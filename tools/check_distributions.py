"""Fail if the sdist or the wheel holds the wrong files, the wheel needs a system library, or a floor was not tested.

python tools/check_distributions.py SDIST WHEEL

.ci/packaging runs it in the environment that has the wheel and the lowest versions of its dependencies.
"""

import re
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version
from scipy.linalg import cython_lapack

from voxspan import _core, _lapack

ROOT = Path(__file__).parents[1]
# The C and C++ run-time libraries of Linux and macOS.
RUNTIME = re.compile(r"(lib(c|m|dl|pthread|gcc_s|stdc\+\+|c\+\+|System)|ld-linux[-\w]*)\.")


def differences(archive: str, found: set[str], expected: set[str]) -> list[str]:
    """A line for each file that is in only one of the sets."""
    missing = [f"the {archive} lacks {name}" for name in sorted(expected - found)]
    return missing + [f"the {archive} has {name}, which it should not" for name in sorted(found - expected)]


def check_files(sdist: str, wheel: str) -> list[str]:
    """The sdist has what git tracks, less the dot files. The wheel has the Python package and its two modules."""
    tracked = set(subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1])
    with tarfile.open(sdist) as tar, zipfile.ZipFile(wheel) as zipped:
        in_sdist = {member.name.partition("/")[2] for member in tar if not member.isdir()}
        in_wheel = {name for name in zipped.namelist() if ".dist-info/" not in name and not name.endswith("/")}
    sources = {name for name in tracked if not name.startswith(".")} | {"PKG-INFO"}
    package = {name.removeprefix("python/") for name in tracked if name.startswith("python/voxspan/")}
    package |= {f"voxspan/{Path(module.__file__).name}" for module in (_core, _lapack)}
    return differences("sdist", in_sdist, sources) + differences("wheel", in_wheel, package)


def libraries_needed(module: str) -> list[str]:
    """Those that an extension module is linked to, other than the run-time libraries."""
    headers = subprocess.check_output(["objdump", "-p", module], text=True)
    names = [Path(name).name for name in re.findall(r"^ +(?:NEEDED|name) +(\S+)", headers, re.MULTILINE)]
    return [name for name in names if not RUNTIME.match(name)]


def check_libraries() -> Iterator[str]:
    """Neither module needs a LAPACK, a BLAS or any other library that a machine may lack."""
    if not libraries_needed(cython_lapack.__file__):
        yield "the check of libraries is blind: it does not see that SciPy's own module needs a LAPACK"
    for module in (_core, _lapack):
        yield from (f"{module.__name__} needs {name}" for name in libraries_needed(module.__file__))


def check_floors() -> Iterator[str]:
    """Each dependency is at its floor. A resolver takes a later version in silence where the floor cannot be had."""
    for requirement in map(Requirement, metadata.requires("voxspan")):
        floors = [Version(bound.version) for bound in requirement.specifier if bound.operator == ">="]
        if floors != [installed := Version(metadata.version(requirement.name))]:
            yield f"the metadata has {requirement}, but the lowest version that installs is {installed}"


if __name__ == "__main__":
    if faults := [*check_files(*sys.argv[1:]), *check_libraries(), *check_floors()]:
        sys.exit("\n".join(faults))
    print("The sdist and the wheel hold the right files and need no system library; each dependency is at its floor")
