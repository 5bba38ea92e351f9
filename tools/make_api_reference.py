"""Write docs/api.md from the docstrings. A test fails if the page is out of date."""

import importlib
import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PAGE = Path(__file__).parents[1] / "docs" / "api.md"

# Each section's page and names, from `voxspan` down.
SECTIONS = {
    "Audio": ("audio.md", "load read_blocks resample"),
    "Words": ("words.md", "Recognizer Match Spotter Advice features Features"),
    "Formants": ("formants.md", "formants FormantStream FormantTrack track_file track_corpus"),
    "Vowels": ("vowels.md", "measure_vowels measure_corpus VowelOptions VowelTable save_csv save_praat to_pandas"),
    "Noise": ("denoising.md", "denoise Denoiser denoise_file"),
    "State-space models": (
        "statespace.md",
        "StateSpaceModel KalmanFilter StateEstimates Forecast Sample Modes identify Identification fit_model ModelFit "
        "fit_frames FrameFits",
    ),
    "Subspace trajectories": (
        "trajectories.md",
        "toeplitz SubspaceStream SubspaceFrames trajectories Trajectory TrajectoryClassifier",
    ),
    "Plots": (
        "vowels.md",
        "plot.spectrogram plot.denoising plot.trajectory plot.trajectories "
        "formant_plots.tracks formant_plots.vowel_space",
    ),
    "Experiments": (
        "experiments.md",
        "experiments.digits.load_takes experiments.digits.run experiments.digits.report "
        "experiments.initialization.run experiments.initialization.report",
    ),
    "Instruction sets": ("performance.md", "instruction_set instruction_sets"),
}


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
    if not inspect.isclass(item) or "Args:" in item.__doc__:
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
        f"| [{title}]({manual}) | {', '.join(f'[`{name}`](#api-{name})' for name in names.split())} |"
        for title, (manual, names) in SECTIONS.items()
    ]
    parts = [
        "# Python reference",
        "`make docs` builds this page from the docstrings. The examples assume `from voxspan import *` and\n"
        "`import numpy as np`.",
        "\n".join(["| Topic | Names |", "|---|---|", *contents]),
    ]
    for title, (_, names) in SECTIONS.items():
        parts.append(f"## {title}")
        for name in names.split():
            parts += [f'<a id="api-{name}"></a>', *entry(name)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
