"""`voxspan formants`: where its results go."""

import itertools
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import typer

from .. import formant_plots, plot
from .._base.errors import counted
from ..io.replacing import check_writable, replacing
from ..io.tables import CSV_FILE_ENCODING, write_csv, write_json
from ..phonetics import export, praat_files
from ..phonetics.file_tracking import TrackOptions
from ..phonetics.formants import FormantTrack
from ..phonetics.recordings import Recording
from ..phonetics.spooling import SpooledTrack
from ..phonetics.vowels.options import VowelOptions
from ..phonetics.vowels.table import LOBANOV_MIN_TOKENS, Columns, VowelTable
from .messages import tell
from .output import Format, print_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DEFAULT_SPAN = (0.0, 20.0)
_PRAAT_SUFFIXES = ("formant", "pitchtier")


@dataclass(frozen=True)
class Outputs:
    """The rows' file or else their format on standard output, the picture, and the folder for Praat's files."""

    file: Path | None
    style: Format | None
    picture: Path | None
    span: tuple[float, float] | None
    praat: Path | None

    @property
    def needs_frames(self) -> bool:
        """Whether something was asked for that only a whole track gives."""
        return self._suffix in _PRAAT_SUFFIXES or self.praat is not None or self.span is not None

    @property
    def _suffix(self) -> str | None:
        return self.file.suffix[1:].lower() if self.file else None

    def check(self, recordings: Sequence[Recording], by_vowel: bool) -> None:
        """Refuse now what would fail after a long run, or overwrite an input."""
        if self._suffix not in (None, "csv", "json", *_PRAAT_SUFFIXES):
            raise typer.BadParameter(f"-o must end in .csv, .json, .Formant or .PitchTier, but it is {self.file}")
        if self.file and self.style and self.style.value != self._suffix:
            raise typer.BadParameter(f"--format {self.style.value} does not agree with -o {self.file}")
        if self.praat and self._suffix in _PRAAT_SUFFIXES:
            raise typer.BadParameter("give --praat or -o with a .Formant or .PitchTier file, not both")
        if len(recordings) > 1 and self.file and self._suffix in _PRAAT_SUFFIXES:
            raise typer.BadParameter(f"a {self.file.suffix} file holds one recording; for several, use --praat FOLDER")
        if len(recordings) > 1 and self.picture and not by_vowel:
            raise typer.BadParameter(f"--plot draws the tracks of one recording, but there are {len(recordings)}")
        if self.span and not (self.picture and 0 <= self.span[0] < self.span[1]):
            raise typer.BadParameter("--plot-span goes with --plot, and takes a start from 0 and a later end")
        inputs = [path for recording in recordings for path in (recording.audio, recording.textgrid) if path]
        for path in filter(None, (self.file, self.picture)):
            check_writable(path, inputs)
        if self.picture:
            plot.check_format(self.picture)
        if self.praat and recordings:
            self._check_praat_paths(recordings)
            self.praat.mkdir(parents=True, exist_ok=True)

    def write_tracks(self, results: Iterable[tuple[Recording, SpooledTrack]], options: TrackOptions) -> None:
        """Write each track as it comes."""
        drawn = []

        def tracks() -> Iterator[tuple[Recording, SpooledTrack]]:
            for recording, track in results:
                if target := self._praat_path(recording):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    if self._suffix == "pitchtier":
                        praat_files.write_pitch_tier(target, track, track.duration)
                    else:
                        praat_files.write_formant(target, track, track.frames, track.duration)
                if self.picture:
                    drawn.append((recording, track))
                yield recording, track

        def parts() -> Iterator[Columns]:
            for recording, track in tracks():
                for part in track:
                    names = np.broadcast_to(np.array(recording.name, dtype=object), len(part.times))
                    yield {"file": names, **export.columns_of(part)}

        if self._suffix in _PRAAT_SUFFIXES or (self.praat and not self.file and not self.style):
            if saved := sum(1 for _ in tracks()):
                tell(f"Saved {counted(saved, 'track')} in {self.file or self.praat}.")
        else:
            self._write(parts(), "frame")
        for recording, track in drawn:
            span = self.span or _DEFAULT_SPAN
            # The first part is kept in any case, so that a span without frames still has a track to draw.
            shown = FormantTrack.concatenate(
                part
                for k, part in enumerate(track)
                if k == 0 or (part.times[-1] >= span[0] and part.times[0] <= span[1])
            )
            self._save(formant_plots.recording_figure(recording.audio, shown, span, options.channel, options.track))
            if not self.span and track.duration > span[1]:
                tell(f"It shows the first {span[1]:g} s; --plot-span chooses others.")

    def write_vowels(self, tables: Iterable[VowelTable], options: VowelOptions, lobanov: bool) -> None:
        """Write each table as it comes, unless normalising or drawing needs them all."""
        if lobanov or self.picture:
            if not (tables := list(tables)):
                return
            whole = VowelTable.concatenate(tables)
            tables = [whole := whole.lobanov() if lobanov else whole]
        summary = _Summary()
        self._write(map(summary.add, tables), "vowel")
        summary.tell(options)
        if self.picture:
            self._save(formant_plots.vowel_figure(whole))

    def _praat_path(self, recording: Recording) -> Path | None:
        if self._suffix in _PRAAT_SUFFIXES:
            return self.file
        inside = [part for part in Path(recording.title).parts if part not in ("/", "..")]
        return self.praat and self.praat / f"{Path(*inside)}.Formant"

    def _check_praat_paths(self, recordings: Sequence[Recording]) -> None:
        owners: dict[Path | None, Recording] = {}
        for recording in recordings:
            target = self._praat_path(recording)
            if (other := owners.setdefault(target, recording)) is not recording:
                raise ValueError(
                    f"{other} and {recording} would both be saved as {target}; give a folder that holds both"
                )

    def _write(self, parts: Iterator[Columns], noun: str) -> None:
        """If every recording failed there is nothing to write, and an earlier file is kept."""
        first = next(parts, None)
        if first is None:
            return
        names, parts, written = list(first), itertools.chain([first], parts), itertools.count()
        del first
        rows = (row for part in parts for row, _ in zip(export.rows_of(part), written, strict=False))
        if self.file is None:
            print_rows(names, rows, self.style or Format.table)
            return
        write, encoding = (write_csv, CSV_FILE_ENCODING) if self._suffix == "csv" else (write_json, "utf-8")
        with replacing(self.file, encoding) as file:
            write(file, names, rows)
        tell(f"Saved {counted(next(written), noun)} in {self.file}.")

    def _save(self, figure: Figure) -> None:
        assert self.picture
        with warnings.catch_warnings(record=True) as caught:
            plot.save(figure, self.picture)
        tell(f"Saved the picture as {self.picture}.")
        if any("missing from" in str(warning.message) for warning in caught):
            tell("Its font lacks some letters; save it as .svg, or set font.family in your matplotlibrc.")


class _Summary:
    """What a reader of the rows could overlook."""

    def __init__(self) -> None:
        self._statuses: Counter[str] = Counter()
        self._overlaps = 0
        self._speakers: set[str] = set()
        self._unnormalised: set[str] = set()
        self._mismatched: dict[str, None] = {}

    def add(self, table: VowelTable) -> Columns:
        self._statuses.update(table["status"])
        self._overlaps += int(table["overlap"].sum())
        self._speakers.update(table["speaker"])
        self._mismatched |= dict.fromkeys(table["file"][table["length_mismatch"]])
        if scores := [column for name, column in table.columns.items() if name[0] == "F" and name.endswith("_z")]:
            self._unnormalised = self._speakers - set(table["speaker"][np.isfinite(np.stack(scores)).any(axis=0)])
        return table.columns

    def tell(self, options: VowelOptions) -> None:
        if not self._statuses:
            return
        statuses = ", ".join(f"{count} {status}" for status, count in self._statuses.most_common())
        tell(f"Status: {statuses}." + (f" Overlapping another speaker: {self._overlaps}." if self._overlaps else ""))
        for name in self._mismatched:
            tell(f"{name}: its TextGrid has another length, so its rows are flagged length_mismatch.")
        if self._unnormalised:
            speakers = counted(len(self._unnormalised), "speaker")
            tell(
                f"No z-scores for {speakers} with fewer than {LOBANOV_MIN_TOKENS} measured vowels; see --speaker-from."
            )
        for name in sorted(options.speaker_channels.keys() - self._speakers):
            tell(f"--speaker-channel names '{name}', who has no rows.")
