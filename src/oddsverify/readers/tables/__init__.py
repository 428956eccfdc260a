"""Cells from a file of any format, and the columns and numbers in them."""
