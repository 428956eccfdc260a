"""A pick bonus: open boxes until one says "collect". Before the first pick, the player may take a fixed offer."""

import oddsverify as ov

BOXES = (2, 2, 5, 5, 10, 50, "collect", "collect", "collect")
OFFER = 18


def picking(left):
    def opened(box):
        if box == "collect":
            return ov.Pay(0)
        at = left.index(box)
        return ov.Win(box, then=left[:at] + left[at + 1 :])

    return ov.Distribution(left).map(opened)


def step(state):
    return ov.Choice({"take": ov.Pay(OFFER), "pick": BOXES}) if state == "offer" else picking(state)


solution = ov.solve("offer", step, cost=20)
bets = {"bonus": solution}

if __name__ == "__main__":
    print(f"Net of the cost, the moves are worth {solution.values('offer')}.\n")
    # A prize is opened if it comes before all three collects, which is one time in four: 74/4 in all.
    claims = {"bonus.best.rtp": "37/40", "bonus.worst.rtp": "90%", "bonus.best.hit_rate": "2/3"}
    print(ov.audit(bets, claims).require())
