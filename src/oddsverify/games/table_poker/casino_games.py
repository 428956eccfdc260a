"""The table games that are built in, each with its most common pay table."""

from typing import Any

from oddsverify.games.table_poker.game import TablePoker


def _to_one(**odds: int) -> dict[str, str]:
    """Return the steps of a ladder that pay so many to 1."""
    return {category: f"{won} to 1" for category, won in odds.items()}


_CARIBBEAN_RAISE = _to_one(
    high_card=1,
    two_pair=2,
    three_of_a_kind=3,
    straight=4,
    flush=5,
    full_house=7,
    four_of_a_kind=20,
    straight_flush=50,
    royal_flush=100,
)
_HOLDEM_ANTE = _to_one(high_card=1, flush=2, full_house=3, four_of_a_kind=10, straight_flush=20, royal_flush=100)
_ULTIMATE_BLIND = {"high_card": "push", "straight": "1 to 1", "flush": "3 to 2"} | _to_one(
    full_house=3, four_of_a_kind=10, straight_flush=50, royal_flush=500
)
_MISSISSIPPI_PAYS = {"high_card": "lose", "pair 6": "push", "pair J": "1 to 1"} | _to_one(
    two_pair=2,
    three_of_a_kind=3,
    straight=4,
    flush=6,
    full_house=10,
    four_of_a_kind=40,
    straight_flush=100,
    royal_flush=500,
)
_LET_IT_RIDE_PAYS = {"high_card": "lose", "pair T": "1 to 1"} | _to_one(
    two_pair=2,
    three_of_a_kind=3,
    straight=5,
    flush=8,
    full_house=11,
    four_of_a_kind=50,
    straight_flush=200,
    royal_flush=1000,
)

_KEYS: dict[str, dict[str, Any]] = {
    "three-card-poker": {
        "hand": 3,
        "player": 3,
        "dealer": 3,
        "qualifier": "high_card Q",
        "decisions": {0: ["fold", 1]},
        "antes": {"ante": {"unqualified": "1 to 1"}},
        "raises": {"unqualified": "push"},
        "bonus": {"straight": 1, "three_of_a_kind": 4, "straight_flush": 5},
    },
    "caribbean-stud": {
        "player": 5,
        "dealer": 5,
        "shown": 1,
        "qualifier": "high_card A K",
        "decisions": {0: ["fold", 2]},
        "antes": {"ante": {"unqualified": "1 to 1"}},
        "raises": {"win": _CARIBBEAN_RAISE, "unqualified": "push"},
    },
    "casino-holdem": {
        "player": 2,
        "dealer": 2,
        "board": 5,
        "qualifier": "pair 4",
        "decisions": {3: ["fold", 2]},
        "antes": {"ante": {"win": _HOLDEM_ANTE, "unqualified": _HOLDEM_ANTE}},
        "raises": {"unqualified": "push"},
    },
    "ultimate-texas-holdem": {
        "player": 2,
        "dealer": 2,
        "board": 5,
        "qualifier": "pair",
        "decisions": {0: [0, 3, 4], 3: [0, 2], 5: ["fold", 1]},
        "raise_once": True,
        "antes": {"ante": {"unqualified": "push"}, "blind": {"win": _ULTIMATE_BLIND}},
    },
    "four-card-poker": {
        "hand": 4,
        "player": 5,
        "dealer": 6,
        "shown": 1,
        "decisions": {0: ["fold", 1, 2, 3]},
        "antes": {"ante": {"tie": "1 to 1"}},
        "raises": {"tie": "1 to 1"},
        "bonus": {"three_of_a_kind": 2, "straight_flush": 20, "four_of_a_kind": 25},
    },
    "mississippi-stud": {
        "player": 2,
        "board": 3,
        "decisions": {0: ["fold", 1, 2, 3], 1: ["fold", 1, 2, 3], 2: ["fold", 1, 2, 3]},
        "antes": {"ante": {"win": _MISSISSIPPI_PAYS}},
        "raises": {"win": _MISSISSIPPI_PAYS},
    },
    # To leave a bet that could be taken back is to raise by one.
    "let-it-ride": {
        "player": 3,
        "board": 2,
        "decisions": {0: [0, 1], 1: [0, 1]},
        "antes": {"ante": {"win": _LET_IT_RIDE_PAYS}},
        "raises": {"win": _LET_IT_RIDE_PAYS},
    },
}


def casino_game(name: str) -> TablePoker:
    """Return the built-in table game of this name."""
    game = TablePoker(**_KEYS[name])
    game.name = name
    return game
