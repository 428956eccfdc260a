from collections import Counter
from itertools import combinations, product

import pytest

import oddsverify as ov
from oddsverify.games import TeenPatti

GAME = TeenPatti()
RUNS = ["AKQ", "A23", "KQJ", "QJT", "JT9", "T98", "987", "876", "765", "654", "543", "432"]
NO_WHEEL = [run for run in RUNS if run != "A23"]
COLOUR_FIRST = ["pure_sequence", "trail", "colour", "sequence", "pair", "high_card"]
SMALL = [card for card in ov.DECK if card.rank in (2, 3, 4, 7, 14) and card.suit != "c"]


@pytest.mark.parametrize(
    ("rules", "counts"),
    [
        ({}, [52, 48, 720, 1096, 3744, 16440]),
        ({"lowest_wins": True, "sequences": RUNS[::-1]}, [52, 48, 720, 1096, 3744, 16440]),
        ({"sequences": NO_WHEEL}, [52, 44, 660, 1100, 3744, 16500]),
        ({"sequences": ["235", *RUNS]}, [52, 52, 780, 1092, 3744, 16380]),
        ({"wild": "AK47"}, [5780, 716, 2292, 1924, 6528, 4860]),
        ({"wild": "AK47", "lowest_wins": True}, [36, 12, 180, 324, 2592, 18956]),
        ({"jokers": 2}, [260, 248, 1320, 1520, 5016, 16440]),
        ({"dealt": 4}, [2509, 2308, 29052, 41376, 71856, 123624]),
    ],
)
def test_counts(rules, counts):
    assert list(TeenPatti(**rules).categories.values()) == counts


def test_the_ladder():
    ladder = "5s3h2d|AsKhJd|2s2h3d|2s2hAd|3s3h2d|5s3s2s|AsKsJs|4s3h2d|KsQhJd|As2h3d|AsKhQd|4s3s2s|AsKsQs|2s2h2d|AsAhAd"
    strengths = [GAME.strength(hand) for hand in ladder.split("|")]
    assert strengths == sorted(set(strengths))
    assert (strengths[0], strengths[-1]) == (0, 740)
    assert GAME.strength("9s 9h Kd") == GAME.strength("9c 9d Kc")


@pytest.mark.parametrize("rules", [{}, {"lowest_wins": True}, {"order": COLOUR_FIRST}])
def test_wild_cards_equal_trying_every_substitute(rules):
    natural, wild = TeenPatti(deck=SMALL, **rules), TeenPatti(deck=SMALL, wild="7", jokers=1, **rules)
    strength = {frozenset(hand): natural.strength(hand) for hand in natural.hands}
    for hand in wild.hands:
        choices = [SMALL if card.rank in (0, 7) else [card] for card in hand]
        assert wild.strength(hand) == max(
            strength[frozenset(three)] for three in product(*choices) if len(set(three)) == 3
        )


@pytest.mark.parametrize(
    ("rules", "opponents", "dead"),
    [
        ({}, 1, "2d 7s"),
        ({}, 4, ""),
        ({"lowest_wins": True}, 3, "Ad"),
        ({"wild": "7", "jokers": 2}, 2, "joker 2s"),
        ({"jokers": 3, "lowest_wins": True}, 5, ""),
        ({"dealt": 4}, 1, "2s"),
    ],
)
def test_showdowns_equal_dealing_every_table(rules, opponents, dead):
    game, dealt = TeenPatti(deck=SMALL, **rules), rules.get("dealt", 3)
    mine = ov.cards("As 3h 2h 7d")[:dealt] if "lowest_wins" not in rules else ov.cards("4s 4h 3d")
    left = [card for card in game.deck if card not in mine + ov.cards(dead)]
    hands = [(sum(1 << left.index(card) for card in hand), game.strength(hand)) for hand in combinations(left, dealt)]
    tables, strength = Counter({(0, -1): 1}), game.strength(mine)
    for _ in range(opponents):
        before, tables = tables, Counter()
        for (gone, top), ways in before.items():
            for held, theirs in hands:
                if not gone & held:
                    tables[gone | held, max(top, (theirs > strength) - (theirs < strength))] += ways
    expected = [sum(ways for (_, top), ways in tables.items() if top == result) for result in (-1, 0, 1)]
    assert list(game.showdown(mine, opponents, dead).values()) == expected


@pytest.mark.slow
def test_a_full_table():
    table = GAME.showdown("9s 9h Kd", opponents=5)
    assert (table["win"], table["tie"], table.total) == (
        115103884919168478720,
        109904753457974520,
        264962255592146112000,
    )


def test_heads_up():
    assert GAME.heads_up() == {"win": 203359936, "tie": 450528, "lose": 203359936}
    for rules in ({"jokers": 1, "wild": "7"}, {"dealt": 4}):
        game = TeenPatti(deck=SMALL[:11], **rules)
        hands = [(set(hand), game.strength(hand)) for hand in game.hands]
        results = Counter(
            "win" if a > b else "lose" if a < b else "tie" for x, a in hands for y, b in hands if not x & y
        )
        assert game.heads_up() == dict(results)


def evaluator(fault=None):
    def evaluate(hand):
        high, middle, low = ranks = sorted((card.rank for card in hand), reverse=True)
        suited = len({card.suit for card in hand}) == 1
        if high == low:
            return 5, high
        if high == middle or middle == low:
            return 1, middle, 0 if fault == "odd card" else high + low - middle
        if ranks == [14, 3, 2] and fault != "A-2-3":
            return 3 + suited, 13.5
        if high - low == 2 and (fault != "K-Q-J" or high != 13):
            return 3 + suited, high
        return 2 * suited, *ranks

    return evaluate


def test_a_right_evaluator_passes():
    assert GAME.check_ranking(evaluator()).require().checked == 22100


@pytest.mark.parametrize("fault", ["K-Q-J", "A-2-3", "odd card"])
def test_faults_seen_in_real_evaluators(fault):
    result = GAME.check_ranking(faulty := evaluator(fault))
    better, worse = result.hands
    assert not result
    assert GAME.strength(better) > GAME.strength(worse)
    assert faulty(better) <= faulty(worse)
    assert f"should beat {' '.join(map(str, worse))}" in str(result)


def test_an_evaluator_that_lets_suits_break_ties():
    assert GAME.check_ranking(lambda hand: (evaluator()(hand), max(hand).suit)).expected == "tie"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: TeenPatti(wilds="A"), "did you mean 'wild'"),
        (lambda: TeenPatti(wild="AX"), "unknown rank 'X'"),
        (lambda: TeenPatti(order=["trial", *COLOUR_FIRST]), "did you mean 'trail'"),
        (lambda: TeenPatti(order=COLOUR_FIRST[1:]), "'pure_sequence' 0 times"),
        (lambda: TeenPatti(sequences=["A23", "32A"]), "twice"),
        (lambda: TeenPatti(sequences=["AA2"]), "repeated"),
        (lambda: TeenPatti(sequences=["A234"]), "three different"),
        (lambda: TeenPatti(lowest_wins="no"), "True or False"),
        (lambda: TeenPatti(dealt=5), "3 cards, or 4"),
        (lambda: TeenPatti(deck=ov.DECK * 2), "repeated"),
        (lambda: GAME.category("As As Kd"), "repeated"),
        (lambda: GAME.category("As Kd"), "3 cards"),
        (lambda: GAME.category("As Kd joker"), "jokers="),
        (lambda: GAME.showdown("As Kd 2c", dead="2c"), "repeated"),
        (lambda: GAME.showdown("As Kd 2c", opponents=6), "at most 5"),
        (lambda: TeenPatti(dealt=4).showdown("As Kd 2c 3c", opponents=2), "at most 1"),
        (lambda: TeenPatti(deck=SMALL).showdown("As 2h 3h", opponents=5), "too few"),
    ],
)
def test_bad_input(make, cause):
    with pytest.raises(ov.OddsError, match=cause):
        make()
