"""Fail unless a shared library exports all of the C interface, and nothing that the public headers do not name.

python tools/check_exports.py LIBRARY HEADER_FOLDER
"""

import re
import subprocess
import sys
from pathlib import Path


def main(library: Path, headers: Path) -> None:
    """Compare the library's dynamic symbols with the headers' declarations."""
    command = ["nm", "--dynamic", "--demangle", "--defined-only", "--format=just-symbols", str(library)]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    exported = {re.split(r"[(\[]", line)[0] for line in listing.splitlines()}

    code = re.sub(r"//.*", "", "".join(path.read_text(encoding="utf-8") for path in headers.iterdir()))
    functions = set(re.findall(r"^VOXSPAN_API [^(]*?(\w+)\(", code, re.MULTILINE))
    required = {name if name.startswith("voxspan_") else f"voxspan::{name}" for name in functions}
    classes = "|".join(re.findall(r"(?:class VOXSPAN_API|struct) (\w+) \{", code))
    member = re.compile(rf"voxspan::({classes})::(~?\w+|operator=)")

    faults = [f"not exported: {name}" for name in required - exported]
    faults += [f"not public: {name}" for name in exported - required if not member.fullmatch(name)]
    if faults or not required:
        sys.exit("\n".join(sorted(faults)) or f"no declarations in {headers}")
    print(f"{library.name} exports {len(exported)} names, all of them public")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
