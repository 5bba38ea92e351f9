"""`voxspan demo`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import plot
from .messages import tell
from .output import Format, FormatOption, print_rows


def demo(
    picture: Annotated[Path, typer.Option("--plot", metavar="OUT.png", help="Where to save the picture.")] = Path(
        "voxspan-demo.png"
    ),
    style: FormatOption = Format.table,
) -> None:
    """Recognise synthetic words, clean and in noise, and track the formants of synthetic vowels."""
    from ..demo import CONDITIONS, run_trials
    from ..demo.glides import track_glides
    from ..demo.picture import draw

    trials = run_trials()
    words, voices = sorted({trial.word for trial in trials}), {trial.voice for trial in trials}
    tell(f"Synthetic speech from espeak-ng: {', '.join(words)}.")
    tell(f"Each of {len(voices)} voices enrols one clean example a word, then speaks at other speeds and pitches.")
    outcomes = {name: [trial.heard == trial.word for trial in trials if trial.condition == name] for name in CONDITIONS}
    print_rows(("condition", "right", "takes"), [(name, sum(ok), len(ok)) for name, ok in outcomes.items()], style)
    glides = track_glides()
    errors = ", ".join(f"{glide.voice} {glide.median_error:.1f} %" for glide in glides)
    tell(f"Formants of synthetic vowels, tracked with no settings. Median error of F1-F3: {errors}.")
    try:
        plot.save(draw(trials, glides), picture)
        tell(f"Saved the picture as {picture}.")
    except ModuleNotFoundError as error:
        tell(f"No picture: {error}")
