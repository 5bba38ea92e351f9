"""Packages that come with an optional extra."""

import importlib
from types import ModuleType


def import_extra(module: str, extra: str, purpose: str, packages: str | None = None) -> ModuleType:
    """Import `module`, or say which extra provides it, and which `packages` if there are several."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        package = module.partition(".")[0]
        raise ModuleNotFoundError(
            f"{purpose} needs voxspan's '{extra}' extra; install it with: pip install {packages or package}",
            name=package,
        ) from error
