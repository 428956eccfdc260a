"""What a slot shows of itself: its figures, its tables, and its warnings and other findings."""
