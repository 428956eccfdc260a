"""A folder of lookup tables and books, as a game."""
