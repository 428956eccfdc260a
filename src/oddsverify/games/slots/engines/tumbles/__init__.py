"""Spins that tumble. Each screen of a spin is a *drop*, and the spin ends on one with no win.

`cascade` has the rule in plain Python. The routes count what it gives, and `spins` picks one:

| Route | Counts | How |
|---|---|---|
| `chain` | anything small | the rule itself, on every state |
| `scan` | anything from strips | every stop, in compiled code |
| `histories` | lines and ways | the first reels together, then one later reel at a time |
| `boxes` | anywhere, from strips | half a screen against the other half, in blocks that win alike |
| `lattice` | anywhere, independent cells | the count of each symbol, drop by drop, with bounds on the rest |

The compiled routes keep their loops in `kernels`, which alone needs numba.
"""
