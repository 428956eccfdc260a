"""Blackjack: one round from a fresh shoe, under the best play or by a strategy.

Every order of the shoe is as likely as any other, so the dealer's cards, the up card included, may be thought of as
dealt after the player's. That lets one pass value a hand against all ten up cards at once.

A hand's *worth* is then an array with an entry for each up card, the ace first. The entry is the chance of that up
card, times what the hand is expected to pay against it. It is kept as a whole number, over a denominator that depends
only on how many cards are gone. The denominators are chosen so that drawing a card needs no division:

    worth of hitting = the sum, over the values v, of (copies of v left) × (worth of the hand with v)

The house rules and the cards:

- `rules` reads the house rules, `cards` reads and counts cards, and `shoe` gives the ways to draw and the denominators.

What the moves are worth:

- `hands` lists the player's hands, `dealer` values standing, and `move_values` hitting and doubling.
- `plans` follows a way of playing to the hands that it reaches, and `splits` values a pair that is split.
- `analysis` puts a round together under the best play, and `strategy_play` does so for a strategy.

The table of outcomes, which is worked out only when it is asked for:

- `results` says how one hand can end and what it is paid, and `holdings` puts the hands of a split together.
- `finite_table` and `infinite_table` play those against the dealer, exactly.
- `resplits` bounds the table where the exact one is out of reach. It uses `mixtures`, which puts many infinite shoes in
  place of a finite one, by the rules in `quadrature`.
- `outcomes` gets the figures from those tables, and `logged_rounds` has the forms of a round that a log can test.

What the user sees:

- `chart` has the class `Chart`, `best_chart` makes the best one, and `strategies` turns a chart into a function.
- `rounds` makes a round a wager. `game` has the class `Blackjack`, and `by_strategy` what its `following` gives.
- `sheet_tables` and `mistakes` make the tables of a sheet.
"""
