"""A model's parameters, from the ways in which users write them to what the core holds."""

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import Floats
from .series import as_floats


def core_model(model: object) -> _core.StateSpaceModel:
    """A `StateSpaceModel` as the core holds it."""
    held = getattr(model, "_core", None)
    if not isinstance(held, _core.StateSpaceModel):
        raise TypeError(f"model must be a StateSpaceModel, not {type(model).__name__}")
    return held


def as_matrix(value: ArrayLike, name: str) -> Floats:
    """2-D; a vector is one row."""
    array = np.atleast_2d(as_floats(value, name))
    if array.ndim > 2:
        raise ValueError(f"{name} must be a matrix, not of shape {array.shape}; it cannot vary with time")
    return array


def as_covariance(value: ArrayLike, name: str, order: int) -> Floats:
    """A vector stands for a diagonal matrix, and a number for a multiple of I."""
    array = as_floats(value, name)
    if array.ndim >= 2:
        return as_matrix(array, name)
    diagonal = as_vector(array, name, order)
    if len(diagonal) != order:
        raise ValueError(f"{name} must have shape ({order}, {order}), or ({order},) if diagonal, not {array.shape}")
    return np.diag(diagonal)


def as_vector(value: ArrayLike | None, name: str, size: int) -> Floats:
    """A number stands for each entry, and None for zeros."""
    array = as_floats(0 if value is None else value, name)
    if array.ndim > 1 and array.shape != (size, 1):
        raise ValueError(f"{name} must have shape ({size},), not {array.shape}")
    return array.ravel() if array.ndim else np.full(size, array)


def frozen_copy(array: Floats) -> Floats:
    """A copy that cannot be written to."""
    copy = array.copy()
    copy.flags.writeable = False
    return copy
