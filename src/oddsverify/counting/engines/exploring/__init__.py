"""The engine behind `explore`, which gives the exact distribution of a function of a random generator.

The function is run again and again with an ideal generator, whose every draw is a *fork*. One run down one path is
a *walk*. The search visits every path, depth first, and adds up their chances. Three things make that practical.

**A draw of many values stays open.** The game is given a stand-in that records its arithmetic as a formula. The path
forks only when the game asks a question, and then once for each answer. This takes two paths, and not 2**64:

>>> from oddsverify import explore
>>> explore(lambda rng: rng.getrandbits(64) % 4 == 0, limit=2).probability(True)
Fraction(1, 4)

**A loop that redraws is solved.** When a loop comes back to exactly where it was, the walk ends, and its chance is
shared among the other results. Here 1/4 comes back, so each of the other values has (1/4) / (3/4):

>>> def die(rng):
...     while True:
...         value = rng.getrandbits(2)
...         if value < 3:
...             return value
>>> explore(die).probability(0)
Fraction(1, 3)

**Walks run on a twin** (see `guard`). That shows that the function has no other randomness, and that any state it
keeps between runs cannot matter. A path is then confirmed by a *replay*: the real function, on real numbers. Where the
walk was itself a plain run of a faithful copy, only each new result and a sample of the paths are replayed.

The search:

- `explorer`: `explore` itself, which chooses the draws to leave open, and searches again if it must.
- `search`: one search of every path. `ledger` adds up the chances, and `advice` has the remedies for a refusal.
- `walks`: a walk, a replay, and their forks. `fork_options`: what may come at one.
- `generator`: the ideal `random.Random`. `weights` reads the weights that its `choices` is given.

Open draws:

- `open_numbers`: the stand-in. `ranges` has the `range` that can take one.
- `formulas`: a number computed from a draw, and bounds on it. `domains`: the values that a draw may still have.
- `questions`: what a game can ask of a formula. `splitting` divides a domain by the answer, and `answers` caches that.

State and loops:

- `trials`: runs a walk on the twin, and deals with what it left behind. `twin`: the twin for `explore`.
- `fidelity`: the code and data of which a twin is a faithful copy.
- `kept_state`, `memos`: the kinds of state that cannot change the odds.
- `redraws`: sees a loop come back to where it was, at the places that `checkpoints` finds in the bytecode.
"""
