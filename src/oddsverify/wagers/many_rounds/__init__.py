"""What happens over many rounds of one bet.

A player's *net* is the balance less the start. The *walls* are ruin below and a goal above. With no walls the net is a
sum of independent rounds. With walls it is a random walk that stops at them.

| Module | Its job |
|---|---|
| `grid` | one round as whole steps of a grid, or between two such rounds |
| `sums` | the sum of many rounds with no walls |
| `gains` | a round in the forms that such a sum needs |
| `plain_sums`, `spectrum`, `inversion`, `effort` | its engines, and their limits |
| `flat_play`, `system_play` | the figures of play between walls, in money, with the same bet or with one that varies |
| `walls` | what those two share |
| `rules` | when play stops, and what a round does until then |
| `walks` | the same bet in every round: it picks one of the engines below |
| `counted` | a few rounds, in whole numbers |
| `windows`, `chains` | many rounds in floats, with the same bet or with one that varies |
| `shifting` | one round on such a window |
| `transitions`, `absorbed` | no limit on the rounds, as a linear system |
| `falls` | bounds on how far play can fall, which let an engine ignore the high balances |
| `enclosing` | proven bounds from floats |
| `paths` | the quantiles of the net over time, for a picture |
"""
