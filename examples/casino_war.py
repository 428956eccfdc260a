"""Casino War from six decks, with no tie bonus: a game with a decision and a raise."""

from collections import Counter

import oddsverify as ov

shoe = Counter(dict.fromkeys(range(2, 15), 24))


def battle(cards, win, lose, tie):
    """Two cards are dealt, and either is as likely to be the player's."""
    pairs = ov.Hands(cards, 2).tally(lambda pair: pair[0] == pair[1])
    return pairs.then(lambda level: tie if level else ov.Distribution([win, lose]))


def step(state):
    if state == "deal":
        return battle(shoe, win=ov.Pay(2, wagered=1, label="win"), lose=ov.Pay(0, wagered=1, label="lose"), tie="tied")
    won, lost = ov.Pay(3, wagered=2, label="win the war"), ov.Pay(0, wagered=2, label="lose the war")
    # All ranks are alike, so the tied cards may as well be two aces.
    war = battle(shoe - Counter({14: 2}), win=won, lose=lost, tie=won)
    return ov.Choice({"surrender": ov.Pay("1/2", wagered=1, label="surrender"), "war": war})


solution = ov.solve("deal", step)
bets = {"war": solution.following({"tied": "war"}), "surrender": solution.following({"tied": "surrender"})}

if __name__ == "__main__":
    print(f"On a tie, the best move is {solution.best.strategy['tied']}.\n")
    claims = {"war.house_edge": ["142853/4965115", "about 2.88%"], "surrender.house_edge": "23/622"}
    print(ov.audit(bets, claims).require())
