"""A table with a row for each prize, as a game."""
