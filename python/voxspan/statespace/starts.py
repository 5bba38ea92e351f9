"""The options of 4SID and of EM's start, as the core takes them."""

import numpy as np

from .. import _core
from .._base.checks import as_count, as_member
from .series import as_seed


def as_optional_count(value: int | None, name: str) -> int:
    """0 stands for the default."""
    return 0 if value is None else as_count(value, name)


def as_start_options(
    init: object, block_size: int | None, weighting: str, seed: int | np.random.Generator | None
) -> _core.StartOptions:
    """Where EM starts, if no model is given."""
    if not isinstance(init, str):
        raise TypeError(f"init must be a StateSpaceModel or the name of a start, not {type(init).__name__}")
    start = as_member(init, "init", _core.Start)
    return _core.StartOptions(
        start,
        as_optional_count(block_size, "block_size"),
        as_member(weighting, "weighting", _core.Weighting),
        as_seed(seed),
    )
