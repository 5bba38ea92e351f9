"""The experiments of both papers, as seeded protocols with reports. They need the `experiments` extra."""

from . import digits, initialization
from .claims import Claim, Verdict
from .estimates import Estimate
from .reports import Report, Table

__all__ = ["Claim", "Estimate", "Report", "Table", "Verdict", "digits", "initialization"]
