"""Three Card Poker: the ante and play, and the side bet Pair Plus.

The player antes and sees three cards, then folds, or bets as much again to play against the dealer.
"""

import oddsverify as ov
from oddsverify.games import TablePoker

game = TablePoker(
    hand=3,
    player=3,
    dealer=3,
    qualifier="high_card Q",
    decisions={0: ["fold", 1]},
    antes={"ante": {"unqualified": "1 to 1"}},
    raises={"unqualified": "push"},
    bonus={"straight": 1, "three_of_a_kind": 4, "straight_flush": 5},
)
to_one = {"pair": 1, "flush": 4, "straight": 6, "three_of_a_kind": 30, "straight_flush": 40}
bets = {
    "ante": game.best,
    "queen_or_better": game.following({0: {"high_card": "fold", "high_card Q": 1}}),
    "pair_plus": game.side_bet({hand: f"{odds} to 1" for hand, odds in to_one.items()}),
}

if __name__ == "__main__":
    for hands, move in game.best.decisions().items():
        print(f"{hands}: {move}")
    edges = {"ante": "about 3.37%", "queen_or_better": "about 3.45%", "pair_plus": "about 2.32%"}
    print(ov.audit(bets, {f"{bet}.house_edge": edge for bet, edge in edges.items()}).require())
