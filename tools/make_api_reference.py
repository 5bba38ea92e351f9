"""Write docs/api.md from the docstrings. A test fails if the page is out of date."""

import dataclasses
import importlib
import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import voxspan

PAGE = Path(__file__).parents[1] / "docs" / "api.md"

# Each package's or module's title, and its page in the manual. The names come from the package's stub.
SUBJECTS = {
    "io": ("Audio", "audio.md"),
    "words": ("Words", "words.md"),
    "phonetics": ("Formants, pitch and vowels", "formants.md"),
    "denoising": ("Noise", "denoising.md"),
    "statespace": ("State-space models", "statespace.md"),
    "subspace": ("Subspace trajectories", "trajectories.md"),
    "plot": ("Plots", "trajectories.md"),
    "formant_plots": ("Plots of formants", "vowels.md"),
    "experiments": ("Experiments", "experiments.md"),
    "_core": ("Instruction sets", "performance.md"),
}
# What the manual shows of the documented modules.
WITHIN_MODULES = {
    "plot": "spectrogram denoising trajectory trajectories",
    "formant_plots": "tracks voice vowel_space",
    "experiments": "digits.load_takes digits.run digits.report initialization.run initialization.report",
}


def names_of(subject: str) -> list[str]:
    """Its public names, from `voxspan` down."""
    if subject in WITHIN_MODULES:
        return [f"{subject}.{name}" for name in WITHIN_MODULES[subject].split()]
    return sorted((name for name in voxspan.__all__ if find(name).__module__.split(".")[1] == subject), key=str.lower)


def find(name: str) -> Any:
    """The object of this name within voxspan."""
    module, _, last = f"voxspan.{name}".rpartition(".")
    return getattr(importlib.import_module(module), last)


def call(name: str, function: Any) -> str:
    """How it is called, with defaults. The docstring gives the types."""
    if inspect.isbuiltin(function):
        return f"{name}()"
    signature = inspect.signature(function)
    plain = [item.replace(annotation=item.empty) for item in signature.parameters.values() if item.name != "self"]
    text = str(signature.replace(parameters=plain, return_annotation=signature.empty))
    return name + re.sub(r"<function (\w+) at \w+>", r"\1", text)


def prose(documented: Any) -> Iterator[str]:
    """A docstring's paragraphs in Markdown."""
    paragraphs = re.split(r"\n\n(?=\S)", (inspect.getdoc(documented) or "").strip())
    for paragraph in paragraphs[inspect.isbuiltin(documented) :]:  # pybind11 starts with the signature
        title, _, body = paragraph.partition(":\n")
        body = textwrap.dedent(body)
        if title == "Example":
            yield f"```pycon\n{body}\n```"
        elif title in ("Args", "Attributes", "Raises"):
            entries = (" ".join(entry.split()).split(": ", 1) for entry in re.split(r"\n(?=\S)", body))
            yield f"{title}:\n\n" + "\n".join(f"- `{names}`: {text}" for names, text in entries)
        elif title in ("Returns", "Yields"):
            yield f"{title}: {' '.join(body.split())}"
        else:
            yield paragraph


def entry(name: str) -> Iterator[str]:
    """A function, or a class with its public members."""
    item = find(name)
    yield f"### `{name}`"
    is_result = name == "Spotter" or (dataclasses.is_dataclass(item) and "Args:" not in item.__doc__)
    if not is_result:
        yield f"`voxspan.{call(name, item)}`"
    yield from prose(item)
    for member_name, member in inspect.getmembers(item) if inspect.isclass(item) else ():
        if member_name[0] != "_" and (isinstance(member, property) or inspect.isroutine(member)):
            heading = member_name if isinstance(member, property) else call(member_name, member)
            yield f"#### `{name}.{heading}`"
            yield from prose(member)


def page() -> str:
    """The whole page."""
    contents = [
        f"| [{title}]({manual}) | {', '.join(f'[`{name}`](#api-{name})' for name in names_of(subject))} |"
        for subject, (title, manual) in SUBJECTS.items()
    ]
    parts = [
        "# Python reference",
        "`make docs` builds this page from the docstrings. The examples assume `from voxspan import *` and\n"
        "`import numpy as np`.",
        "\n".join(["| Topic | Names |", "|---|---|", *contents]),
    ]
    for subject, (title, _) in SUBJECTS.items():
        parts.append(f"## {title}")
        for name in names_of(subject):
            parts += [f'<a id="api-{name}"></a>', *entry(name)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
