"""Formant tracks and vowel tables for other programs: spreadsheets, pandas and Praat."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.checks import as_path, as_real
from .._base.extras import import_extra
from ..io.replacing import replacing
from ..io.tables import CSV_FILE_ENCODING, Cell, write_csv
from .formants import FormantTrack
from .vowels.table import Columns, VowelTable

_ROWS_AT_A_TIME = 4096


def to_pandas(result: FormantTrack | VowelTable) -> Any:
    """A `pandas.DataFrame` with a row for each frame or token, and exact labels. It needs the `pandas` extra."""
    return import_extra("pandas", "pandas", "making a data frame").DataFrame(columns_of(result))


def save_csv(result: FormantTrack | VowelTable, path: str | os.PathLike[str]) -> None:
    """Write a row for each frame or token, as `voxspan formants` does.

    Text that a spreadsheet would take for a formula, a number or a date gets an apostrophe before it.
    A missing value is an empty cell.
    """
    columns = columns_of(result)
    with replacing(Path(as_path(path)), CSV_FILE_ENCODING) as file:
        write_csv(file, list(columns), rows_of(columns))


def save_praat(track: FormantTrack, path: str | os.PathLike[str], *, duration: float | None = None) -> None:
    """Write a track as a Formant object in Praat's short text format.

    Frames in pauses have no formants and an intensity of 0; the others have an intensity of 1.

    Args:
        track: At least one frame.
        path: Where to write; by custom it ends in .Formant.
        duration: The length of the sound in seconds; by default, to the end of the last frame.
    """
    if not isinstance(track, FormantTrack):
        raise TypeError(f"track must be a FormantTrack, not {type(track).__name__}")
    if len(track.times) == 0:
        raise ValueError("track has no frames")
    end = float(track.times[-1]) + track.time_step / 2 if duration is None else as_real(duration, "duration")
    if not 0 < end < np.inf:
        raise ValueError(f"duration must be above 0 and finite, not {duration}")
    write_praat(Path(as_path(path)), [track], len(track.times), end)


def write_praat(path: Path, parts: Iterable[FormantTrack], frames: int, duration: float) -> None:
    """`save_praat`, for a track of so many frames that comes in parts."""
    with replacing(path) as file:
        for k, part in enumerate(parts):
            if k == 0:
                file.write(f'File type = "ooTextFile"\nObject class = "Formant 2"\n\n0\n{duration}\n{frames}\n')
                file.write(f"{part.time_step}\n{float(part.times[0])}\n{part.frequencies.shape[1]}\n")
            file.writelines(_praat_frames(part))


def _praat_frames(track: FormantTrack) -> Iterator[str]:
    layouts = [f"{min(n, 1)}\n{n}\n" + "%.2f\n" * 2 * n for n in range(track.frequencies.shape[1] + 1)]
    for first in range(0, len(track.times), _ROWS_AT_A_TIME):
        frequencies, bandwidths = (a[first : first + _ROWS_AT_A_TIME] for a in (track.frequencies, track.bandwidths))
        # Praat numbers a frame's formants by their place, so none can follow a missing one.
        known = np.isfinite(frequencies).cumprod(axis=1)
        pairs = np.stack([frequencies, bandwidths], axis=2)[known == 1]
        yield "".join([layouts[n] for n in known.sum(axis=1).tolist()]) % tuple(pairs.ravel().tolist())


def columns_of(result: FormantTrack | VowelTable) -> Columns:
    """A result's arrays under their column names."""
    if isinstance(result, VowelTable):
        return result.columns
    if not isinstance(result, FormantTrack):
        raise TypeError(f"result must be a FormantTrack or a VowelTable, not {type(result).__name__}")
    groups = {"F{}": result.frequencies, "B{}": result.bandwidths, "F{}_std": result.std}
    measures = {name.format(n): column for name, values in groups.items() for n, column in enumerate(values.T, start=1)}
    return {"time": result.times, "voiced": result.voiced, **measures}


def rows_of(columns: Columns) -> Iterator[tuple[Cell, ...]]:
    """Rows of plain values, without digits that mean nothing. NaN becomes None."""
    for first in range(0, len(next(iter(columns.values()))), _ROWS_AT_A_TIME):
        cells = [_cells(name, column[first : first + _ROWS_AT_A_TIME]) for name, column in columns.items()]
        yield from zip(*cells, strict=True)


def _cells(name: str, values: NDArray[Any]) -> list[Cell]:
    if values.dtype.kind == "f":
        decimals = 6 if name in ("time", "start", "end", "duration") else 3 if name.endswith(("_z", "voiced")) else 1
        cells = values.round(decimals).astype(object)
        cells[np.isnan(values)] = None
        values = cells
    return list(values.tolist())
