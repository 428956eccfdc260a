"""Poker hands: their order, their counts, and hold'em all-ins.

A hand is as strong as the better of two things: what its ranks make, and the best flush in any one suit. Neither
needs the whole hand, so hands that agree in their ranks, or in one suit, share that part of the work.

A *mask* is a set of ranks as bits, with bit r - 2 for the rank r. In arrays a card is its *index* in the deck:
four times its rank less 2, plus its suit from 0 to 3. The jokers follow, from index 52.

- `ranking` gives the strength of one hand, and `array_ranking` that of many at once.
- `variants` ranks hands of three or four cards, short decks and other orders of the categories, by look-up.
- `shapes` writes hands as a choice of ranks times a choice of suits.
- `census` uses that to count all the hands of a deck through far fewer examples.
- `all_in` counts the boards of hold'em by who wins.
- `hands` reads a user's hand into ranks and suits, and `game` has the class `Poker`.
"""
