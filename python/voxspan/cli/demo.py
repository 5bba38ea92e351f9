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
    """Enrol and recognise a bundled set of synthetic words, clean and in noise."""
    from ..demo import CONDITIONS, run_trials
    from ..demo.picture import draw

    trials = run_trials()
    words, voices = sorted({trial.word for trial in trials}), {trial.voice for trial in trials}
    tell(f"Synthetic speech from espeak-ng: {', '.join(words)}.")
    tell(f"Each of {len(voices)} voices enrols one clean example a word, then speaks at other speeds and pitches.")
    outcomes = {name: [trial.heard == trial.word for trial in trials if trial.condition == name] for name in CONDITIONS}
    print_rows(("condition", "right", "takes"), [(name, sum(ok), len(ok)) for name, ok in outcomes.items()], style)
    try:
        plot.save(draw(trials), picture)
        tell(f"Saved the picture as {picture}.")
    except ModuleNotFoundError as error:
        tell(f"No picture: {error}")
