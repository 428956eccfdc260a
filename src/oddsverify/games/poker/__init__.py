"""Poker hands: their order, their counts, and hold'em all-ins."""
