"""Vowel measurements from recordings and their TextGrids."""

from .measure import measure_vowels
from .options import VowelOptions
from .table import VowelTable

__all__ = ["VowelOptions", "VowelTable", "measure_vowels"]
