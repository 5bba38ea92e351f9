"""Turning state-space data and parameters into what the core takes. Unlike audio, they are never scaled."""

import os
from typing import Any

import numpy as np

from .._base.checks import Floats, as_count, is_masked_array


def as_floats(x: Any, name: str) -> Floats:
    """An array of any shape as contiguous float64, with NaN for masked entries and for None."""
    if x is None or isinstance(x, str | bytes | bytearray | os.PathLike):
        raise TypeError(f"{name} must be an array of real numbers, not {type(x).__name__}")
    has_masked_items = isinstance(x, list | tuple) and any(map(is_masked_array, x))
    try:
        array = np.ma.stack(x) if has_masked_items else np.asanyarray(x)
    except ValueError:
        raise ValueError(f"{name} must be an array, not sequences of unequal length") from None
    if array.dtype.kind not in "fiubO":
        raise TypeError(f"{name} must be an array of real numbers, not {array.dtype}")
    try:
        values = array.astype(np.float64, copy=False)
    except TypeError, ValueError, OverflowError:
        raise TypeError(f"{name} must be an array of real numbers, not of {type(x).__name__} objects") from None
    return np.require(np.ma.filled(values, np.nan) if is_masked_array(values) else values, np.float64, ["C", "A", "E"])


def as_series(y: Any, name: str, outputs: int | None = None) -> Floats:
    """(T, outputs), from that or from (T,)."""
    array = as_floats(y, name)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have shape (steps,) or (steps, outputs), not {array.shape}")
    series = array if array.ndim == 2 else array.reshape(-1, 1 if array.size or not outputs else outputs)
    if outputs is not None and series.shape[1] != outputs:
        hint = "; transpose it" if len(series) == outputs and array.ndim == 2 else ""
        raise ValueError(f"{name} must have shape (steps, {outputs}), not {array.shape}{hint}")
    return series


def as_trials(y: Any, outputs: int | None = None) -> list[Floats]:
    """Each trial as `as_series` gives it. A list of arrays, ragged lists or a 3-D array are trials."""
    if not _holds_trials(y):
        y = as_floats(y, "y")
        if y.ndim != 3:
            return [as_series(y, "y", outputs)]
    if len(y) == 0:
        raise ValueError("y has no trials")
    outputs = outputs or as_series(y[0], "y[0]").shape[1]
    return [as_series(trial, f"y[{k}]", outputs) for k, trial in enumerate(y)]


def as_seed(seed: int | np.random.Generator | None) -> int:
    """The core's seed: the number itself, one drawn from the generator, or a fresh one for None."""
    if isinstance(seed, np.random.Generator):
        return int(seed.integers(2**63))
    return int.from_bytes(os.urandom(8), "little") if seed is None else as_count(seed, "seed", least=0)


def _holds_trials(y: Any) -> bool:
    if not isinstance(y, list | tuple) or not y:
        return False
    if all(isinstance(item, list | tuple) for item in y):
        return len({len(item) for item in y}) > 1
    return np.ndim(y[0]) > 0
