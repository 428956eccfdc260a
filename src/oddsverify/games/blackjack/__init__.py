"""Blackjack: one round from a fresh shoe, with the best play given the player's own cards and the up card.

Every order of the shoe is as likely as any other, so the dealer's cards, the up card included, may be thought of as
dealt after the player's. A hand's value is then an array with an entry for each up card: the chance of that card, times
what the hand is expected to pay with it. Those are whole numbers over one denominator, which `shoe` gives.

`dealer` values standing, `hands` hitting and doubling, and `splits` a pair that is split. `analysis` puts a round
together, and `chart` shows its first moves.
"""
