"""Spins that tumble: the cells of every win go, the rest fall, and the gaps fill from above.

Each screen of a spin is a *drop*, and the spin ends on the first drop that wins nothing. Take two reels of one row,
each with the strip A A B, where two of A pay 1 and every drop after the first is doubled:

- Five of the nine pairs of stops show a B, and pay nothing.
- Four show two of A, and pay 1. Both cells go, and each reel shows the symbol that stood above on its strip.
- In one of those four, an A falls in on both reels. That second drop pays 2, and the third shows two of B.

>>> import oddsverify as ov
>>> slot = ov.games.Slot([list("AAB")] * 2, {"A": {2: 1}}, rows=1, tumbles={"multipliers": [1, 2]})
>>> sorted((int(win), weight) for win, weight in slot.spin().multipliers.items())
[(0, 5), (1, 3), (3, 1)]

`cascade` has this rule in plain Python. A real game has too many stops to play them all in that way, so there are
several *routes* to the same figures. Each keeps to the protocol in `protocol`: it says whether it suits a spin and how
much work it would be, and it counts. `routes` picks one, and `spins` turns its `results` into a spin's figures.

| Route | Counts | How |
|---|---|---|
| `plain` | anything small | the rule itself, on every state that a spin can reach |
| `scan` | anything from strips | every stop, in compiled code |
| `histories` | lines and ways | the first reels together, then one later reel at a time |
| `ways` | the moments of ways, with any top reel | histories, with sums in place of every total |
| `boxes` | anywhere, from strips | half a screen against the other half, in blocks that win alike |
| `lattice` | anywhere, independent cells | the count of each symbol, drop by drop, with bounds on the rest |

The compiled routes keep their loops in `kernels`, which alone needs numba. They work in numbers of a fixed width.
`encoding` checks the bounds that the routes from strips share, and each route's `check_suits` checks its own.
"""
