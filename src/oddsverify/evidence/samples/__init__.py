"""Whether observed counts are consistent with a bet, and the statistics behind that."""
