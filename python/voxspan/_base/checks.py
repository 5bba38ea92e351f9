"""Turning what callers pass into what the core takes. Types and shapes are checked here, values in the core."""

import numbers
import operator
import os
import sys
from collections.abc import Collection, Iterable
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Label = str | int

# The value of silence and the full scale of each PCM type, by kind and bytes.
_PCM = {("u", 1): (128, 2**7), ("i", 2): (0, 2**15), ("i", 4): (0, 2**31)}


def is_masked_array(x: object) -> bool:
    """Whether it is a `numpy.ma.MaskedArray`. Merely naming that class would import its module."""
    return "numpy.ma" in sys.modules and isinstance(x, np.ma.MaskedArray)


def as_audio(x: ArrayLike, name: str) -> NDArray[Any]:
    """Audio of any shape as an array of its own type, with no copy."""
    if isinstance(x, bytes | bytearray) or (isinstance(x, memoryview) and isinstance(x.obj, bytes | bytearray)):
        raise TypeError(f"{name} is raw bytes; decode them first, as numpy.frombuffer(data, '<i2') does for 16-bit PCM")
    if isinstance(x, str | os.PathLike):
        raise TypeError(f"{name} must be an array of samples, not a path; read the file with voxspan.load")
    if is_masked_array(x) and np.ma.is_masked(x):
        raise ValueError(f"{name} has masked samples; fill or remove them first")
    try:
        array = np.asarray(x)
        if array.dtype == object and array.ndim == 1:  # a row of np.array(signals, dtype=object), if all are as long
            array = np.asarray(array.tolist())
    except ValueError:
        raise ValueError(f"{name} must be a 1-D array of samples, not sequences of unequal length") from None
    if array.dtype.kind not in "fiu":
        found = array.dtype if array.ndim else type(x).__name__
        raise TypeError(f"{name} must be an array of real numbers, not {found}")
    return array


def as_samples(x: ArrayLike, name: str) -> NDArray[Any]:
    """One channel of audio as a 1-D array of its own type, with no copy."""
    array = as_audio(x, name)
    if array.ndim != 1:
        hint = "; choose one channel, or average them" if array.ndim == 2 else ""
        raise ValueError(f"{name} must be a 1-D array of samples, but its shape is {array.shape}{hint}")
    return array


def as_signal(x: ArrayLike, name: str) -> Floats:
    """One channel of audio, as `as_scaled` gives it."""
    return as_scaled(as_samples(x, name))


def as_scaled(array: NDArray[Any]) -> Floats:
    """Audio as contiguous float64. PCM is scaled to [-1, 1); the caller's array is never changed."""
    if pcm := _PCM.get((array.dtype.kind, array.dtype.itemsize)):
        silence, full_scale = pcm
        scaled: Floats = np.subtract(array, silence, dtype=np.float64, order="C")
        scaled *= 1 / full_scale
        return scaled
    return np.require(array, np.float64, ["C", "A", "E"])


def check_finite(samples: Floats) -> None:
    """Refuse a file's samples unless all are finite. The message follows the file's name."""
    if not np.isfinite(samples).all():
        raise ValueError("it holds NaN or infinite samples")


def as_signals(signals: Iterable[ArrayLike]) -> list[Floats]:
    """Each of several signals, as `as_signal` gives it."""
    if getattr(signals, "ndim", None) == 2 and not isinstance(signals, np.ndarray):
        signals = np.asarray(signals)  # a data frame would iterate over the names of its columns
    items = _as_list(signals, "signals")
    if items and isinstance(items[0], numbers.Number):
        raise ValueError("signals must be a list of signals, not one signal; write [x]")
    if isinstance(signals, np.ndarray) and signals.ndim == 2 and signals.shape[1] <= 8 < signals.shape[0]:
        raise ValueError(f"signals must have a signal in each row, but its shape {signals.shape} looks like channels")
    return [as_signal(x, f"signals[{k}]") for k, x in enumerate(items)]


def as_label(label: object, name: str) -> Label:
    """A plain str or int, from NumPy's versions of them too."""
    if isinstance(label, str):
        if any("\ud800" <= character <= "\udfff" for character in label):
            raise ValueError(f"{name} is not valid Unicode: {label!r}")
        return str.__str__(label)
    if isinstance(label, numbers.Integral) and not isinstance(label, bool):
        if not -(2**63) <= int(label) < 2**63:
            raise ValueError(f"{name} does not fit in 64 bits: {label}")
        return int(label)
    raise TypeError(f"{name} must be a string or an integer, not {type(label).__name__}")


def as_labels(labels: Iterable[Label]) -> list[Label]:
    """Each of several labels, as `as_label` gives it."""
    return [as_label(label, f"labels[{k}]") for k, label in enumerate(_as_list(labels, "labels"))]


def as_count(value: Any, name: str, least: int = 1) -> int:
    """A whole number that is at least `least`."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    count = operator.index(value)
    if count < least:
        raise ValueError(f"{name} must be at least {least}, not {count}")
    if count > sys.maxsize:
        raise ValueError(f"{name} is too large: {count}")
    return count


def as_index(value: Any, name: str) -> int | None:
    """A place counted from 0, or None for the default."""
    return None if value is None else as_count(value, name, least=0)


def as_rate(value: Any, name: str) -> int:
    """A sample rate in whole Hz. Floats such as 16e3 are taken."""
    if not as_real(value, name).is_integer():
        raise ValueError(f"{name} must be a whole number of Hz, not {value}")
    return as_count(int(value), name)


def as_real(value: Any, name: str) -> float:
    """A real number."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    return float(value)


def as_choice(value: Any, name: str, choices: Collection[str]) -> str:
    """One of these names."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def as_member(value: Any, name: str, choices: type[Enum]) -> Enum:
    """The member of this name, of one of the core's enumerations."""
    return choices[as_choice(value, name, choices.__members__)]


def as_flag(value: Any, name: str) -> bool:
    """True or False."""
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
    return bool(value)


def as_path(path: Any) -> str:
    """The name of a file."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a string or a Path, not {type(path).__name__}")
    name = os.fsdecode(path)
    if not name or "\0" in name:
        raise ValueError(f"path must name a file, not {name!r}")
    return name


def as_threads(threads: int | None) -> int:
    """The core's thread count, where 0 stands for every usable core."""
    return 0 if threads is None else as_count(threads, "threads")


def _as_list(items: Any, name: str) -> list[Any]:
    if isinstance(items, bytes | bytearray):
        raise TypeError(f"{name} must be a list, not raw bytes")
    if isinstance(items, str | dict | set) or not np.iterable(items):
        raise TypeError(f"{name} must be a list, not {type(items).__name__}")
    return list(items)
