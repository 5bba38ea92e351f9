"""Three starts for EM on frames of speech: the experiment of Smith, de Freitas, Robinson and Niranjan (1999)."""

from .fitting import RATE, STARTS
from .presentation import report
from .protocol import PHRASE, Results, run

__all__ = ["PHRASE", "RATE", "STARTS", "Results", "report", "run"]
