"""The engine behind `explore`.

A game's function is run again and again with an ideal `generator`, whose every draw is a fork; one run
down one path is a walk (`walks`). A draw may stay open, as a `lazy` number: a formula (`formulas`) of a
draw whose values (`domains`) are divided only by the game's `questions`, whose `answers` all walks share.
The runs are `trials` of the function's `twin`, which shows that it uses no other randomness
and that its `kept_state` cannot matter. A loop that comes back to where it was (`redraws`, `loops`) ends a
walk, and the `ledger` shares its chance among the other results. `explorer` drives all that, and confirms
each path with the real function.
"""
