"""Isolated words from one example each: the experiments of Tan, Rao and Daya Sagar (2007), section 5."""

from .download import fetch_fsdd
from .paper import SUB1, SUB2, Setting
from .presentation import report
from .protocol import Results, run
from .takes import Speaker, Takes, load_takes

__all__ = ["SUB1", "SUB2", "Results", "Setting", "Speaker", "Takes", "fetch_fsdd", "load_takes", "report", "run"]
