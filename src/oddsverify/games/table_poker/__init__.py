"""Casino poker against a dealer or a pay table, solved exactly.

The *table* is the cards that everybody sees: the board so far, and any card that the dealer shows. A *street* is a
number of board cards at which the player decides, or at which the hands are compared. A *state* is a table and a
player's hand. Renaming the suits changes nothing, so one state stands for all that differ only in that, and its
*weight* is their number. Deals are counted in whole numbers, and divided at the end.

1. At the showdown, one sweep over a table's hands counts for every hand of the player's how many of the dealer's are
   weaker, equal, and short of the qualifier. Those counts split the dealer's hands into four *bands*.
2. The betting so far matters only through the amount raised. So a state has a *total* for each amount: the net win of
   all the deals that pass through the states that it stands for.
3. Going backward, each state takes its best move, and adds its totals to every earlier state that it can come from.
   That gives the house edge.
4. Going forward, each state counts its *paths*, the ways in which play comes to it with each amount raised. That gives
   the table of outcomes, whose mean must be that of step 3.

| Modules | Their job |
|---|---|
| `game`, `casino_games` | the class `TablePoker`, and the games that are built in |
| `rules`, `ladders`, `betting`, `pays` | reading the keys: the cards, the lowest hands, the moves, and what is paid |
| `findings` | doubts and warnings about keys that may be slips |
| `card_sets`, `streets` | the states, and the links from each street to the one before |
| `showdown`, `engine`, `play` | step 1, step 2, and steps 3 and 4 |
| `loops`, `compiled_loops` | the inner loops, which numpy can run and numba can compile |
| `effort` | what a game will take: it picks between those two, or refuses the game |
| `solution`, `situations`, `strategies` | the bets that a user gets, and the cards and strategies that a user gives |
| `thresholds`, `sheet_tables` | a play and the rules in words, for a sheet |
| `side_bets` | bets on the player's hand alone |
"""
