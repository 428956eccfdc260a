"""Holding claims against a game's figures. `published/` has the claims of each built-in game, under its name."""
