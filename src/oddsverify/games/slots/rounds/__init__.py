"""A slot's spins, features and buys joined into one wager.

A round is a tree of *plays*. Each play wins something and leads to other plays, which are independent given what it
drew. A free spin is a play, and so is a respin of a hold and win. Whatever a series of spins remembers, such as its
sticky wilds, is made part of the play, so that the independence holds for every mechanic.

The mean then needs only linear equations. Say a paid spin wins 1/2 on average, and awards 10 free spins one time in
100. A free spin wins 2, and awards 10 more one time in 50. With all that it leads to, a free spin is worth
f = 2 + 10·f/50, so f = 5/2, and the round is worth 1/2 + 10·f/100 = 3/4. The variance solves the same equations with
other constants. Neither needs a spin's table of wins, which may be far out of reach.

What does need the tables, such as a cap or the chance of a big win, is handed to `solver.totals`, as a chain. Where
those are out of reach, the moments still bound what a cap takes.

- `plays` says what a play is, and has the simple kinds. `bonus` has the play of a bet, such as a wheel or a gamble.
- `series` makes the plays that follow from an award. `respins` does so for a hold and win.
- `ordered` says what a shortcut for an ordered series is, and `shortcuts` lists them. `sticky/` is one.
- `carried` is the shortcut for a multiplier that rises through a series, and `carried_stretches` has its algebra.
  `carried_cap` bounds such a series under a cap, from `carried_table` for one spin and `carried_totals` for them all.
- `equations` solves for the mean, the variance, and how often each play comes.
- `powers` bounds the higher moments by the same equations, and `capping` bounds a capped round by those or on a grid.
- `step_games` turns the plays into a game for the solver.
- `round` picks among those for each figure, and `wager` adds the price and the cap.
- `proofs` writes what a certificate lists.
"""
