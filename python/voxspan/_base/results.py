"""What result types share."""

import dataclasses
from typing import Any

import numpy as np


def short_repr(result: Any) -> str:
    """A dataclass's `repr`, with each array shown as its shape."""

    def show(value: object) -> str:
        if isinstance(value, np.ndarray):
            return f"<array {value.shape}>"
        return f"{value:.6g}" if isinstance(value, float) else repr(value)

    fields = ", ".join(f"{field.name}={show(getattr(result, field.name))}" for field in dataclasses.fields(result))
    return f"{type(result).__name__}({fields})"
