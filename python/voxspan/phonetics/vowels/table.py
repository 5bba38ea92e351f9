"""Measurements of vowel tokens."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..._base.checks import Floats
from ..recordings import Failure

Columns = dict[str, NDArray[Any]]

# A mean and a spread of fewer tokens than this describe those tokens, not the speaker.
LOBANOV_MIN_TOKENS = 5


def formant_column(number: int, point: float, suffix: str = "") -> str:
    """The name of a column, such as F1_50 or F2_12.5_std."""
    return f"F{number}_{point:g}{suffix}"


@dataclass(frozen=True, eq=False, repr=False)
class VowelTable:
    """A row for each vowel token. `table["F1_50"]` is a column, and `len(table)` the number of rows.

    Attributes:
        columns: Arrays of shape (tokens,) by name; docs/vowels.md describes each.
        points: Where the vowels were measured, in percent of their duration.
        count: How many formants were measured.
        failures: The files of a corpus that gave no rows.
    """

    columns: Columns
    points: tuple[float, ...]
    count: int
    failures: tuple[Failure, ...] = ()

    def __len__(self) -> int:
        return len(self.columns["label"])

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __repr__(self) -> str:
        speakers = len(set(self["speaker"]))
        return f"VowelTable(tokens={len(self)}, speakers={speakers}, failures={len(self.failures)})"

    @staticmethod
    def concatenate(tables: Sequence[VowelTable]) -> VowelTable:
        """The rows of tables that have the same columns, one after another."""
        if not tables or any(table.columns.keys() != tables[0].columns.keys() for table in tables):
            raise ValueError("tables must be one or more tables with the same columns")
        columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0].columns}
        failures = tuple(failure for table in tables for failure in table.failures)
        return dataclasses.replace(tables[0], columns=columns, failures=failures)

    def select(self, rows: ArrayLike) -> VowelTable:
        """The rows that a mask or a list of indices chooses, such as `~table["overlap"]`."""
        chosen = np.atleast_1d(rows)
        return dataclasses.replace(self, columns={name: column[chosen] for name, column in self.columns.items()})

    def lobanov(self) -> VowelTable:
        """The table with columns such as F1_50_z: z = (F - mean) / sd, for each speaker and formant.

        The mean and the sample standard deviation are over all of a speaker's tokens and points, so a vowel's
        movement keeps its shape. A speaker with fewer than five measured tokens gets NaN.
        """
        speakers = np.unique(self["speaker"], return_inverse=True)[1]
        groups = np.split(np.argsort(speakers, kind="stable"), np.cumsum(np.bincount(speakers))[:-1])
        added: Columns = {}
        for number in range(1, self.count + 1):
            values = np.column_stack([self[formant_column(number, point)] for point in self.points])
            for rows in groups:
                values[rows] = _standard_scores(values[rows])
            added |= {formant_column(number, point, "_z"): values[:, k] for k, point in enumerate(self.points)}
        return dataclasses.replace(self, columns=self.columns | added)


def _standard_scores(values: Floats) -> Floats:
    measured = np.isfinite(values)
    if measured.any(axis=1).sum() < LOBANOV_MIN_TOKENS or np.ptp(values[measured]) == 0:
        return np.full_like(values, np.nan)
    scores: Floats = (values - values[measured].mean()) / values[measured].std(ddof=1)
    return scores
