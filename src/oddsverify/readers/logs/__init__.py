"""Play logs: one row a round."""
