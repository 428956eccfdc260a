"""Games with decisions, loops and wins along the way.

The user gives a start and a step function, which says what follows each state. We list every state that can be
reached, and value the states from the end of the game backward. States that can all reach each other are valued
together, by linear equations. Once a move is fixed for each state, only chance is left, and the game is a bet.

Here a player may take 1, or gamble. The gamble pays 3, pays nothing, or makes the same offer again:

>>> from oddsverify import Choice, Distribution, Pay, solve
>>> gamble = Distribution({Pay(3): 1, Pay(0): 1, "offer": 1})
>>> solution = solve("offer", lambda state: Choice({"take": Pay(1), "gamble": gamble}))
>>> solution.best.strategy, solution.best.rtp  # The value v of the offer is (3 + 0 + v) / 3.
({'offer': 'gamble'}, Fraction(3, 2))

What the user sees:
- `steps` has `Choice`, `Win` and `Times`, which a step function returns.
- `solution` has `solve` and `Solution`, and `bets` has the bet that a strategy makes of the game.
- `proofs` lists the states and their values for a certificate.

Listing the game:
- `graph` holds the states and moves. `builder` fills it by calling the step function, in the `opening_order`.
  `vastness` judges from a sample that a game is hopeless.
- `components` finds the loops, and `termination` refuses a game that may never end. `free_loops` first merges the
  loops in which a player may stay at no cost.

Solving it:
- `policy` finds the best move in each state. In a loop it starts from a `float_guess`, and solves `linear` equations.
- `endings` gives the chance of each `Pay` under one strategy, in a game with no Wins. Both keep `ratios`.
- `totals/` gives the figures of all that a round pays, where Wins add up. Slots use it too.
- `pots/` does the work of `policy` and `totals/` for a game with `Times`.
- `unrolling` turns a game with Wins into one with none, by keeping the total in the state.

Other strategies than the one that was picked:
- `tied_moves` finds the moves that are equally good, `figure_ranges` bounds each figure over all the ways of playing
  them, and `tied_plays` attaches those ranges to a bet.
- `extremes` bounds a chance or a mean over all strategies, for checking a log whose player's moves are unknown.
"""
