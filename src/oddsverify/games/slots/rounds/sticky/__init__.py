"""A series with sticky symbols, without a state for each screen of held cells.

Where nothing ties what lands on one reel to the others, each reel's held cells are a chain of their own. So before any
spin of the series the reels are still independent, and that spin can be counted alone. That gives the series' mean.

The variance also needs the products of two spins' wins, which are tied by the cells that the first leaves held. There
are two ways to get them, and the one with less work is taken. One counts each pair of spins. The other follows all the
held cells together, in arrays with an axis for each reel, and also bounds the higher moments that a cap needs.

- `shortcut` gives the plays that stand in for a series. Start here.
- `memories` gives the memory by which each spin is counted alone.
- `draws` gives the pay of a spin in the form that both ways need.
- `pairs` is the first way, and `changes` is the second.
- `pay_arrays` works out what a spin pays with each change of the held cells.
"""
