"""Plinko with 16 rows: the ball goes left or right at each."""

import oddsverify as ov

edge_to_middle = [1000, 130, 26, 9, 4, 2, "0.2", "0.2", "0.2"]
slots = ov.Distribution([0, 1]).sum_of(16)
bets = {"drop": ov.Bet(slots, lambda slot: edge_to_middle[min(slot, 16 - slot)])}

if __name__ == "__main__":
    print(ov.audit(bets, {"drop.rtp": "162163/163840"}).require())
