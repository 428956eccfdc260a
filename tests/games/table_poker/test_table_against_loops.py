"""Whole tables of outcomes against plain nested loops, on tiny decks with random rules."""

import random
from fractions import Fraction as F

import pytest
from plain_table_poker import PlainTable, mean, random_keys, random_ladder, table_of

import oddsverify as ov
from oddsverify.games import TablePoker
from oddsverify.games.table_poker import effort, play, streets

pytestmark = pytest.mark.filterwarnings("ignore:.*is not used:oddsverify.OddsWarning")

STREETS = {"ranks": "QKA", "suits": 3, "hand": 3, "player": 1, "dealer": 1, "board": 3, "qualifier": "pair K"}
STREETS |= {"decisions": {0: [0, 2], 1: ["fold", 0, 1], 3: ["fold", 1]}, "antes": {"ante": {"unqualified": "push"}}}
STREETS |= {"raises": {"win": {"high_card": "1 to 1", "three_of_a_kind": "3 to 2", "straight_flush": "9 to 1"}}}


def seeds(quick, slow):
    return [*range(quick), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, quick + slow))]


@pytest.mark.parametrize("seed", seeds(14, 40))
def test_the_best_play(seed):
    keys = random_keys(seed)
    expected = PlainTable(keys).table()
    best = TablePoker(**keys).best
    assert best.house_edge == -mean(expected)
    assert table_of(best) == expected


@pytest.mark.parametrize("seed", seeds(3, 8))
def test_the_worst_play(seed):
    keys = random_keys(100 + seed, most_deals=3000)
    assert table_of(TablePoker(**keys).worst) == PlainTable(keys, sign=-1).table()


@pytest.mark.parametrize("seed", seeds(5, 12))
def test_ladders_and_functions_for_some_decisions(seed):
    keys = random_keys(200 + seed, most_deals=3000)
    game = TablePoker(**keys)
    rng = random.Random(seed)

    def function_of(moves):
        def choose(hand, shown, board, raised):
            suited = sum(one.suit == other.suit for one in hand for other in shown + board)
            return moves[(hand[-1].rank + suited + int(raised) + sum(card.rank for card in board)) % len(moves)]

        return choose

    def ladder_of(moves, seen):
        ladder = random_ladder(rng, keys, moves)
        is_whole_hand = keys["player"] + seen >= keys["hand"]
        return {name: ladder[name] for name in ladder if is_whole_hand or not name.startswith(("straight", "flush"))}

    strategy = {
        seen: rng.choice([function_of(moves), ladder_of(moves, seen)])
        for seen, moves in keys["decisions"].items()
        if seen in game.best.strategy and rng.random() < 0.7
    }
    assert table_of(game.following(strategy)) == PlainTable(keys, strategy).table()


@pytest.mark.parametrize("seed", seeds(5, 10))
def test_the_values_and_the_moves_of_single_situations(seed):
    keys = random_keys(300 + seed, most_deals=3000)
    game = TablePoker(**keys)
    plain = PlainTable(keys)
    rng = random.Random(seed)
    for _ in range(5):
        left = rng.sample(plain.deck, len(plain.deck))
        hand, shown, board = ([left.pop() for _ in range(keys[part])] for part in ("player", "shown", "board"))
        raised = 0
        for seen, moves in sorted(keys["decisions"].items()):
            if not (raised and keys["raise_once"]):
                values = game.values(hand, shown, board[:seen], raised)
                assert values == plain.values(hand, shown, board[:seen], raised)
                assert next(iter(values)) == game.best.strategy[seen](hand, shown, board[:seen], raised)
                raised += rng.choice([move for move in moves if move != "fold"])


def test_a_cap_changes_the_best_play():
    game = TablePoker(**STREETS)
    capped = game.settled(10, unit=4, cap=50).best
    assert table_of(capped) == PlainTable(STREETS, paid=lambda due: F(min(due * 10, 50) // 4 * 4, 10)).table()
    assert capped.rtp > game.best.settled(10, unit=4, cap=50).rtp


def test_the_possible_endings_are_those_of_all_the_strategies():
    ways_to_play = [{0: a, 1: b, 3: c} for a in (0, 2) for b in ("fold", 0, 1) for c in ("fold", 1)]
    expected = {ending for strategy in ways_to_play for ending in PlainTable(STREETS, strategy).table()}
    assert {(ending.gross, ending.wagered) for ending in TablePoker(**STREETS).endings()} == expected


@pytest.mark.parametrize(("last", "meekest"), [(["fold", 1], "fold"), ([0, 1], 0)])
def test_the_limits_of_a_prize_s_chance_are_those_of_the_meekest_and_the_boldest_play(last, meekest):
    keys = STREETS | {"decisions": {0: [1, 2], 3: last}}
    tables = [PlainTable(keys, strategy).table() for strategy in ({0: 1, 3: meekest}, {0: 2, 3: 1})]
    chances = [F(sum(deals for (paid, _), deals in one.items() if paid >= 4), one.total()) for one in tables]
    assert list(TablePoker(**keys).solve().extremes().mean(lambda prize: F(prize >= 4))) == chances


def test_prizes_on_both_sides_of_what_64_bits_hold():
    def with_bonus(antes):
        return STREETS | {"bonus": {"high_card": antes}}

    most = (2**63 - 1) // (6 * 8 * 21 * 5) // 2 - 40  # Renamings, the rest of the deal, halves, and the other prizes.
    for antes, integers in [(most, "int64"), (most + 50, "object"), (10**40, "object")]:
        game = TablePoker(**with_bonus(antes))
        assert game.solve()._engine.plan.integers == integers
        assert table_of(game.best) == PlainTable(with_bonus(antes)).table()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_the_compiled_loops_on_threads_in_small_batches(seed, monkeypatch):
    monkeypatch.setattr(effort, "WORTH_COMPILING", 0)
    monkeypatch.setattr(effort, "core_count", lambda: 3)
    monkeypatch.setattr(streets, "_STATES_AT_ONCE", 20)
    keys = random_keys(400 + seed)
    assert table_of(TablePoker(**keys).best) == PlainTable(keys).table()


def test_a_table_that_does_not_match_the_edge_is_refused(monkeypatch):
    monkeypatch.setattr(play, "_exact_sum", lambda numbers: int(numbers.sum()) + 1)
    with pytest.raises(RuntimeError, match="does not add up"):
        table_of(TablePoker(**STREETS).best)


def test_hands_that_the_table_cannot_tell_apart_are_played_alike():
    """A player who could tell them apart would seem to have the edge -92.89%."""
    tiny = ov.load("ultimate-texas-holdem").replace(ranks="JQKA", suits=3, qualifier="full_house")
    assert tiny.best.house_edge == F(-357, 400)


@pytest.mark.parametrize("seed", range(6))
def test_a_side_bet_is_a_game_with_no_dealer_and_no_decision(seed):
    keys = random_keys(500 + seed)
    pays = random_ladder(random.Random(seed), keys, ["lose", "push", "3 to 2", 7])
    alone = {key: keys[key] for key in ("ranks", "suits", "hand", "order", "player", "board")}
    expected = PlainTable(alone | {"antes": {"side": {"win": pays}}}).table()
    multipliers = TablePoker(**keys).side_bet(pays, accept=keys["accept"]).multipliers
    assert {(paid, 1): multipliers.probability(paid) for paid, hands in multipliers.items() if hands} == {
        ending: F(deals, expected.total()) for ending, deals in expected.items()
    }
