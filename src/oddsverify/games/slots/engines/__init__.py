"""Counting simple spins without visiting their screens. Nothing here names a mechanic.

A *simple spin* has independent reels, each a distribution of faces. Its win is a sum of *parts*: a line, a symbol's
ways, a scatter. Each part is one of the `automata`, which reads a *channel* of each face: the symbol in one row, or a
count. A `mixture` holds many simple spins that differ reel by reel, as *paths* through the *variants* of each reel, so
that they share the work on what they have in common.

`moments` takes the parts one or two at a time, and the `sweep` all at once. `counting` picks the cheapest of those for
each question about a mixture, and `spins` adds up the mixtures of a spin, or counts its screens plainly.
"""
