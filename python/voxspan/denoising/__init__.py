"""Removing background noise from speech."""
