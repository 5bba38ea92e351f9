"""Tracks and vowel tables for other programs: spreadsheets and pandas."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.checks import as_path
from .._base.extras import import_extra
from ..io.replacing import replacing
from ..io.tables import CSV_FILE_ENCODING, Cell, write_csv
from .formants import FormantTrack
from .pitches import PitchTrack
from .vowels.table import Columns, VowelTable

_ROWS_AT_A_TIME = 4096


def to_pandas(result: FormantTrack | PitchTrack | VowelTable) -> Any:
    """A `pandas.DataFrame` with a row for each frame or token, and exact labels. It needs the `pandas` extra."""
    return import_extra("pandas", "pandas", "making a data frame").DataFrame(columns_of(result))


def save_csv(result: FormantTrack | PitchTrack | VowelTable, path: str | os.PathLike[str]) -> None:
    """Write a row for each frame or token, as `voxspan formants` does.

    Text that a spreadsheet would take for a formula, a number or a date gets an apostrophe before it.
    A missing value is an empty cell.
    """
    columns = columns_of(result)
    with replacing(Path(as_path(path)), CSV_FILE_ENCODING) as file:
        write_csv(file, list(columns), rows_of(columns))


def columns_of(result: FormantTrack | PitchTrack | VowelTable) -> Columns:
    """A result's arrays under their column names."""
    if isinstance(result, VowelTable):
        return result.columns
    if isinstance(result, PitchTrack):
        return {"time": result.times, "pitch": result.frequencies, "intensity": result.intensity}
    if not isinstance(result, FormantTrack):
        raise TypeError(f"result must be a FormantTrack, a PitchTrack or a VowelTable, not {type(result).__name__}")
    groups = {"F{}": result.frequencies, "B{}": result.bandwidths, "F{}_std": result.std}
    measures = {name.format(n): column for name, values in groups.items() for n, column in enumerate(values.T, start=1)}
    return {
        "time": result.times,
        "voiced": result.voiced,
        **measures,
        "pitch": result.pitch,
        "intensity": result.intensity,
    }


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
