"""Vowel measurements from recordings and their TextGrids."""
