"""Bend Register: bet on how sharply a few random readings bend."""
