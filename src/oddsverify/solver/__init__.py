"""Games with decisions and loops.

The `graph` lists every state and move. Its `components` are the sets of states that can all reach each other;
they are valued from the end of the game backward. The `policy` takes the best move in each, solving `linear`
equations where play can loop. A `solution` is what the user gets.
"""
