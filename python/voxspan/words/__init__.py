"""Recognising and spotting words from a few examples."""
