"""Reading, rounding, printing and judging exact numbers."""
