"""What a wager is, the simplest one, and how winnings become money."""
