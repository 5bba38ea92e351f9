"""The options of 4SID and of EM's start, as the core takes them."""

from typing import Literal, get_args

import numpy as np

from . import _core
from ._checks import as_choice, as_count
from ._series import as_seed

# Each is in the order of the core's enumeration.
Weighting = Literal["unweighted", "principal", "canonical"]
Start = Literal["subspace", "arma", "ar1"]


def as_optional_count(value: int | None, name: str) -> int:
    """0 stands for the default."""
    return 0 if value is None else as_count(value, name)


def as_weighting(weighting: object) -> int:
    return as_choice(weighting, "weighting", get_args(Weighting))


def as_start_options(
    init: object, block_size: int | None, weighting: Weighting, seed: int | np.random.Generator | None
) -> _core.StartOptions:
    if not isinstance(init, str):
        raise TypeError(f"init must be a StateSpaceModel or the name of a start, not {type(init).__name__}")
    start = as_choice(init, "init", get_args(Start))
    return _core.StartOptions(
        start, as_optional_count(block_size, "block_size"), as_weighting(weighting), as_seed(seed)
    )
