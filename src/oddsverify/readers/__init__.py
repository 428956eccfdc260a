"""A name or a user's file turned into a game, claims or rounds of play."""
