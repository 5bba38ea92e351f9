"""Formant tracks, TextGrids, vowels and corpora."""
