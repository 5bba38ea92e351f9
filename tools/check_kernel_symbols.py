"""Fail if an AVX object file defines a symbol that baseline code could be linked to, or runs code at start-up.

python tools/check_kernel_symbols.py BUILD_FOLDER
"""

import platform
import subprocess
import sys
from pathlib import Path

# Exception-handling support that holds no vector code.
HARMLESS = ("DW.ref.__gxx_personality_v0", "__clang_call_terminate")


def shared_symbols(path: Path, instruction_set: str) -> list[str]:
    """The object's symbols that do not carry the instruction set in their name and can be reached from outside."""
    listing = subprocess.run(["nm", "-C", "--defined-only", path], capture_output=True, text=True, check=True).stdout
    symbols = [line.split(maxsplit=2)[1:] for line in listing.splitlines()]
    own = (f"::{instruction_set}::", "kernels::compiled<", *HARMLESS)
    return [
        name
        for kind, name in symbols
        if name.startswith("_GLOBAL__sub_I") or (kind.isupper() and not any(part in name for part in own))
    ]


def main(build: Path) -> None:
    """Check every wide object under `build`."""
    objects = [(path, name) for name in ("avx2", "avx512") for path in build.glob(f"**/*kernels_{name}.dir/**/*.o")]
    if not objects and platform.machine() == "x86_64":
        sys.exit(f"no kernel objects under {build}")
    if leaks := [f"{path}: {symbol}" for path, name in objects for symbol in shared_symbols(path, name)]:
        sys.exit("\n".join(leaks))
    print(f"{len(objects)} kernel objects share no code with the baseline")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
