"""Subspace and state-space analysis of speech."""

from importlib.util import find_spec as _find_spec

import lazy_loader as _lazy_loader

# The stub lists the public names. A module is imported at the first use of one of its names.
__getattr__, _, _names = _lazy_loader.attach_stub(__name__, __file__)

# `from voxspan import *` brings functions and classes, and no module: `plot` would hide the user's own.
__all__ = [name for name in _names if not _find_spec(f"{__name__}.{name}")]


def __dir__() -> list[str]:
    return __all__
