"""Verdicts: on claims, cited figures, shipped code, samples and logs."""
