"""`voxspan recognize`."""

from pathlib import Path
from typing import Annotated

import typer

from .._base.errors import about
from ..words.spotter import Match
from .batch import Batch
from .options import ChannelOption, ThreadsOption, TrackOption
from .output import Format, FormatOption, print_rows
from .vocabulary import SensitivityOption, VocabularyArgument, figures, load_word, load_words


def recognize(
    vocabulary: VocabularyArgument,
    sources: Annotated[list[Path], typer.Argument(metavar="FILE_OR_FOLDER...", help="Recordings of one word each.")],
    sensitivity: SensitivityOption = None,
    channel: ChannelOption = None,
    track: TrackOption = None,
    threads: ThreadsOption = None,
    style: FormatOption = Format.table,
) -> None:
    """Print the enrolled word that each recording holds, or that it is unknown."""
    recognizer = load_words(vocabulary, sensitivity)

    def match_of(path: Path) -> Match:
        x = load_word(path, recognizer.sample_rate, channel, track)
        with about(path):
            return recognizer.recognize(x)

    batch = Batch(threads)
    paths = [path for source in sources for path in batch.find(source)]
    unknown = "(unknown)" if style is Format.table else None
    rows = []
    try:
        for path, match in batch.run(match_of, paths, "Recognising"):
            rows.append((str(path), unknown if match.label is None else match.label, *figures(match).values()))
    finally:  # Ctrl-C keeps the rows that are finished
        print_rows(("file", "word", "confidence", "start", "end"), rows, style)
    batch.exit()
