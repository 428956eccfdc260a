"""Counting a slot's spins without visiting their screens. Nothing here names a mechanic.

Five reels of 100 stops have ten thousand million screens. But the reels are independent, and a rule of pay needs to
remember little as it reads them from the left. So the engines go one reel at a time, and add up the weights of all the
part-screens that the rule can no longer tell apart.

Take three reels of one row, each with the strip A B C, where three of a kind pay 9 credits. After each reel, the rule
need only remember which symbol's run is still alive:

    after reel 1    A: 1    B: 1    C: 1    none: 0
    after reel 2    A: 1    B: 1    C: 1    none: 6
    after reel 3    A: 1    B: 1    C: 1    none: 24

So 3 of the 27 screens pay, and each further reel would add one row to the table, however many screens it made.

>>> from oddsverify.games import Slot
>>> slot = Slot([list("ABC")] * 3, {symbol: {3: 9} for symbol in "ABC"}, rows=1)
>>> slot.hit_rate, slot.rtp
(Fraction(1, 9), Fraction(1, 1))

These words are used throughout. Amounts are in credits.

- A *face* is what one reel shows. A *simple spin* has independent reels, each a set of faces with weights.
- A *part* is one term of a spin's win, such as one line, one symbol's ways, or one scatter. It is an automaton that
  reads one *channel* of each reel's face, such as the symbol in one row, or the count of one symbol.
- A *mixture* holds many simple spins that differ reel by reel. Each of them is a *path* that takes one *variant* of
  each reel, and ends in some *extras*: a prize, a multiplier or an award that the mechanics add.

| File | Its job |
|---|---|
| `spins` | what the rest of the library can ask of a spin; start here |
| `counting` | answers those questions for one mixture, each by the cheapest of the three methods below |
| `scanned` | does the same for clusters, which no small automaton can pay |
| `moments`, `networks` | first method: means and variances, which need the parts only one or two at a time |
| `sweep`, `sweep_step` | second method: the whole distribution, which needs all the parts at once |
| `overlaps` | third method: the hit rate of prizes for counts, by inclusion and exclusion |
| `free_cells` | the same hit rate where cells are independent, and wilds let all the symbols win together |
| `mixture`, `reels` | the spins that are to be counted |
| `automata`, `derived_parts` | the rules of pay as automata, and automata that are made from others |
| `digits` | packs a screen's win and its awards into one whole number, for the sweep to add up |
| `integer_arrays`, `grouping` | helpers for exact work in numpy |
| `tumbles/` | spins that tumble, which have methods of their own |
"""
