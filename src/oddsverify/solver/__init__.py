"""Games with decisions and loops.

The `graph` lists every state and move. Its `components` are the sets of states that can all reach each other;
they are valued from the end of the game backward. The `policy` takes the best move in each, solving `linear`
equations where play can loop. A strategy leaves a chain. Without Wins, that has `endings`; with them it has
`totals`, whose lowest values come from `series` when `caps` or `truncating` need them. A `solution`, with its
`bets`, is what the user gets.
"""
