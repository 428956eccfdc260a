"""The engine behind `explore`.

A game's function is run again and again with an ideal `generator`, whose every draw is a fork; one run
down one path is a walk (`walks`). A draw too wide to list stays `lazy`, and is split only where the game
compares it. The runs are `trials` of the function's `twin`, which shows that it uses no other randomness
and that its `leftovers` cannot matter. A loop that comes back to where it was (`redraws`, `loops`) ends a
walk, and the `ledger` shares its chance among the other results. `explorer` drives all that, and confirms
each path with the real function.
"""
