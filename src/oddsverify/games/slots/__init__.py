"""Reel slots, counted without visiting their screens.

    keys ──read──▶ modes ──reduce──▶ simple spins ──count──▶ a play's outcomes ──solve──▶ a round ──▶ figures

A reel shows a *window* of its strip, and a *screen* is a window for each reel. A *mode* is a kind of spin: the paid
one, "base", or a feature. A *round* is a paid spin with all the *plays* of features that it leads to. The *keys* are
what the user writes to describe a slot: the arguments of `Slot`, or the keys of a slot file.

The reels of a *simple spin* are independent, so a sum over all its screens can be made one reel at a time. Three bells
pay 10 here, and each reel shows a bell once in four stops, so the return is 10 × 1/4 × 1/4 × 1/4:

>>> from oddsverify.games import Slot
>>> Slot([["bell", "-", "-", "-"]] * 3, {"bell": {3: 10}}, rows=1).rtp
Fraction(5, 32)

A *mechanic* is one further rule, such as mystery symbols, which may make the reels depend on each other. Nearly every
one reduces to a weighted mixture of simple spins, such as one for each symbol that the mystery may turn into. The
engines count only simple spins.

- `game` has `Slot`, which takes the keys and gives the figures.
- `keys` holds and reads what the user wrote. `features` reads each feature, as a `modes.Mode` if it has reels.
- `spin_rules` has the rules of one kind of spin: one way of `paying`, and some `mechanics`.
- `engines` count simple spins, and `plain_count` gets the same results by playing every screen, as a check.
- `tumbling` hands a tumbling spin's rules to the engines. `accumulating` multiplies a spin by its series' symbols.
- `rounds` joins the modes into a wager.
- `review` looks for slips, `sheet` names the figures and lays out the tables, and `one_screen` pays single screens.
- `screens` and `awards` have the small types that all of these share, and `work` the limit, the lock and the cache.
"""
