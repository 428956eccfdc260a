"""Reel slots, counted without visiting their screens.

A reel shows a *window* of its strip, and a *screen* is a window for each reel. A *mode* is a kind of spin: the paid
one, "base", or a feature. A *round* is a paid spin with all the *plays* of features that it leads to.

`keys` reads what the user wrote into each mode's `rules`, which also say plainly what a screen wins. A spin's win is
a sum of `parts`: a line, a symbol's ways, a scatter. Each is one of the `automata`, which read a *channel* of each
window: the symbol in one row, or a count. `moments` takes them one or two at a time, and the `sweep` all at once.
`spins` picks the cheapest of those for each figure, and `rounds` adds the features. `par`, `findings` and `proofs`
are what the `game` shows of itself.
"""
