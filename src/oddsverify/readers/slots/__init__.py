"""A slot file, with the tables that it names, as a game."""
