"""Checking a log of real play against the exact game."""
