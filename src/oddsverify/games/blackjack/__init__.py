"""Blackjack: one round from a fresh shoe, under the best play or by a strategy.

Every order of the shoe is as likely as any other, so the dealer's cards, the up card included, may be thought of as
dealt after the player's. A hand's value is then an array with an entry for each up card: the chance of that card, times
what the hand is expected to pay with it. Those are whole numbers over one denominator, which `shoe` gives.

`dealer` values standing, `hands` hitting and doubling, and `splits` a pair that is split. `analysis` puts a round
together under the best play, and `best_chart` shows its first moves. `following` does the same for a strategy, whose
moves make `plans`, and `mistakes` sets the two side by side.
"""
