"""The variants whose figures the manual cites. `make cite` runs this as a model."""

import oddsverify as ov
from oddsverify.games import BendRegister, Keno, Mines, TeenPatti

RUNS = ["AKQ", "A23", "KQJ", "QJT", "JT9", "T98", "987", "876", "765", "654", "543", "432"]
HOUSES = {
    "no_a23": {"sequences": [run for run in RUNS if run != "A23"]},
    "with_235": {"sequences": ["235", *RUNS]},
    "ak47": {"wild": "AK47"},
    "ak47_muflis": {"wild": "AK47", "lowest_wins": True},
    "jokers": {"jokers": 2},
    "four": {"dealt": 4},
}


def chances(counts):
    return {outcome: counts.probability(outcome) for outcome in counts}


def evening(ticket):
    end = ov.session(ticket, ov.Wallet(1000), stake=20, rounds=1000)
    return {
        "ruin": end.probability(lambda wallet: wallet.balance < 20),
        "ahead": end.probability(lambda wallet: wallet.balance > 1000),
    }


def capped(mines):
    boards = Mines.no_three_square(mines).boards
    return {
        "clipped": Mines(boards, max_multiplier=1000, above_max="clip").solve(),
        "rounded": Mines(boards, max_multiplier=1000, multiplier_step="0.01").solve(),
    }


def figures():
    game = TeenPatti()
    return {
        "session": {name: evening(ticket) for name, ticket in BendRegister().bets.items()},
        "mines": {mines: capped(mines) for mines in (3, 4, 5)},
        "house": {name: TeenPatti(**rules).categories for name, rules in HOUSES.items()},
        "nines": {players: chances(game.showdown("9s 9h Kd", players)) for players in range(1, 6)},
        "nines_multiplied": game.showdown("9s 9h Kd").probability("win") ** 5,
        "ten_of_ten": Keno({10: {10: 1}}, balls=80, drawn=20).figure("picks10.hit_rate"),
        "jacks_ruin": ov.bankroll(ov.load("jacks-or-better").best, start=100, rounds=600).figure("ruin_probability"),
        "biased_pocket": ov.explore(lambda rng: rng.getrandbits(8) % 37).probability(36),
        "heads_up": game.heads_up(),
    }
