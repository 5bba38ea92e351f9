"""Run the examples in docs/statespace.md, and save each figure under the name that the page gives it.

python tools/make_statespace_figures.py [FOLDER]
"""

import re
import sys
from pathlib import Path

import matplotlib
from PIL import Image

DOCS = Path(__file__).parents[1] / "docs"


def main(folder: Path) -> None:
    """The examples share their variables, as they do for a reader."""
    matplotlib.use("Agg")
    page, variables = (DOCS / "statespace.md").read_text(encoding="utf-8"), {}
    for code, name in re.findall(r"```python\n(.*?)```\s*(?:!\[[^]]*\]\(images/([^)]*)\))?", page, re.DOTALL):
        exec(code, variables)
        if name:
            variables["figure"].savefig(folder / name, dpi=90)
            Image.open(folder / name).convert("RGB").quantize(128, dither=Image.Dither.NONE).save(
                folder / name, optimize=True
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else DOCS / "images")
