"""The one account of a round's total: all that it pays, where wins add up along the way.

A game from `solve` and a slot both end here. Each gives a `RoundTotal`, which has the mean, the variance, the hit
rate and the top prize, and works out each only when it is asked for. What is built on a total, such as a cap, is then
written once for both.

Take a die that pays its face, and is rolled again after a six. Its totals have no end, yet its mean is exact, and so
is the chance of any range of totals to within a proven error:

>>> from fractions import Fraction
>>> from oddsverify import Distribution, Pay, Win
>>> from oddsverify.solver.builder import GraphBuilder
>>> from oddsverify.solver.graph import StepGame
>>> from oddsverify.solver.totals.chains import ChainTotal
>>> from oddsverify.solver.totals.ranges import TotalRanges
>>> die = Distribution([*map(Pay, range(1, 6)), Win(6, then="roll")])
>>> total = ChainTotal(GraphBuilder(StepGame("roll", lambda state: die)).complete())
>>> total.mean, total.why_endless
(Fraction(21, 5), "Win(6, then='roll') can come again and again")
>>> chance = TotalRanges(total).at_least(Fraction(13))  # Two sixes in a row.
>>> chance.low < Fraction(1, 36) < chance.high
True

- `account` has `RoundTotal`, and `CountedTotal`, which also knows the chance of each total. `ListedTotal` is the
  simplest: a table.
- `chains` has `ChainTotal`, the total of a chain with Wins. `shape` reads what a chain can pay from its shape alone,
  `exact_table` lists its totals where they are finitely many, and `series` bounds the chances of the lowest ones
  where they are not, in the arithmetic of `power_series`. `labels` splits its rounds by their labels.
- `settled` rounds and caps a total. `cap_bounds` bounds a capped total more cheaply, by moments or on a grid.
- `ranges` gives the chance of a range of totals, and `truncated_tables` a rough table for logs and pictures.
  `brackets` gives two tables between which the total lies, for sums of many rounds.
"""
