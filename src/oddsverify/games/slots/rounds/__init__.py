"""Modes, series and buys joined into a wager.

A round is a tree of *plays*: each wins something and leads to others, which are independent given what it drew. What a
series remembers is part of a play, so that this holds for every mechanic. `series` makes the plays, `equations` solves
for a round's mean and variance, and `wager` adds the cap and hands the rest to the solver.
"""
