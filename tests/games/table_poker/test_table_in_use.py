"""The built-in table games against known figures, and what users do with a solution."""

import os
import pickle
import random
import subprocess
import sys
from fractions import Fraction as F

import pytest
from plain_table_poker import PlainTable, table_of

import oddsverify as ov
from oddsverify.games import Poker, TablePoker
from oddsverify.games.table_poker import effort, play, strategies, streets

SMALL = {"ranks": "JQKA", "suits": 3, "hand": 3, "player": 2, "dealer": 1, "shown": 1, "board": 2}
SMALL |= {"decisions": {0: [0, 2], 1: ["fold", 1]}}
THREE_CARD = ov.load("three-card-poker")


@pytest.mark.parametrize(
    ("name", "edge", "deviation", "element_of_risk"),
    [
        ("three-card-poker", "686689/20358520", "1.639253", "2.0147%"),
        ("mississippi-stud", "53223/1082900", "9.836641", "1.3691%"),
        pytest.param("caribbean-stud", "142031221/2718662100", "2.242950", "2.5553%", marks=pytest.mark.slow),
    ],
)
def test_a_built_in_game(name, edge, deviation, element_of_risk):
    claims = {"standard_deviation": f"about {deviation}", "element_of_risk": f"about {element_of_risk}"}
    ov.audit(ov.load(name), {"best": claims | {"house_edge": edge}}).require()


@pytest.mark.slow
def test_simple_strategies_for_caribbean_stud():
    game = ov.load("caribbean-stud")
    assert game.following({0: 2}).house_edge == F(18390890767, 110740169540)
    ladder = {"high_card": "fold", "high_card A K J 8 3": 2}
    assert game.following({0: ladder}).house_edge == F(5887307781, 110740169540)


def test_the_edge_alone_takes_no_forward_pass(monkeypatch):
    monkeypatch.delattr(play.TablePlay, "outcomes")
    assert ov.load("let-it-ride").figure("best.house_edge") == F(37963, 1082900)


def test_side_bets_count_the_hands_that_poker_counts():
    holdem = ov.load("ultimate-texas-holdem")
    for board in (3, 5):
        expected = {name: hands for name, hands in Poker(dealt=2 + board).categories.items() if hands}
        assert dict(holdem.side_bet(dict.fromkeys(expected, 2), board).outcomes) == expected
    assert THREE_CARD.side_bet({"pair": 2}).outcomes["nothing"] == 16440


def test_the_sheet_gives_the_threshold_and_the_rules():
    text = " ".join(str(ov.sheet(THREE_CARD, rounds=[10])).split())
    assert "high_card Q-6-4 or better raise 1 any other hand fold" in text
    assert "raises unqualified any hand push" in text and "bonus any straight adds 1" in text
    ladder = {"high_card": "fold", "high_card Q-6-4": 1}
    assert THREE_CARD.following({0: ladder}).outcomes == THREE_CARD.best.outcomes


def test_a_play_that_is_no_threshold_says_so():
    lines = ov.load("mississippi-stud").best.decisions()
    assert list(lines.items())[:3] == [
        ("0 on the board, pair or better", "raise 3"),
        ("0 on the board, any other from high_card 6-5 up", "fold or raise 1, by the cards"),
        ("0 on the board, any other hand", "fold"),
    ]


def test_the_starting_hands_add_up_to_the_edge():
    game = TablePoker(**SMALL | {"decisions": {1: ["fold", 1], 2: [0, 1]}})
    starts = list(game.starting_hands())
    assert sum(start.weight for start in starts) == 66 * 10 * 9
    assert sum(start.weight * start.value for start in starts) / (66 * 10 * 9) == -game.best.house_edge
    for start in starts[::40]:
        assert next(iter(game.values(*start[:3]).items())) == (start.move, start.value)


def test_a_variant_follows_the_play_of_another_game():
    game = TablePoker(**SMALL)
    richer = SMALL | {"bonus": {"pair": 3}}
    bet = TablePoker(**richer).following(game.best.strategy)
    assert bet.rtp < TablePoker(**richer).best.rtp
    more_moves = richer | {"decisions": {0: ["fold", 0, 2], 1: ["fold", 1, 5]}}  # Here they are called as functions.
    assert TablePoker(**more_moves).following(game.best.strategy).outcomes == bet.outcomes


def test_replace_starts_from_the_keys_as_they_were_given():
    bonus = {"pair": 1}
    game = TablePoker(**SMALL | {"bonus": bonus, "ranks": iter("JQKA"), "decisions": {0: iter([0, 1])}})
    bonus["pair"] = 9
    assert game.replace().best.outcomes == game.best.outcomes
    assert THREE_CARD.replace(suits=3).replace(suits=2).name == "three-card-poker variant"


def test_a_bonus_written_as_odds_adds_those_odds():
    assert THREE_CARD.replace(bonus={"straight": "1 to 1", "three_of_a_kind": "4:1", "straight_flush": 5}).best.rtp == (
        THREE_CARD.best.rtp
    )


def test_logs_bankrolls_certificates_and_pickles(save, command):
    best = THREE_CARD.best
    pays = random.Random(0).choices(list(best.outcomes), list(best.outcomes.values()), k=400)
    rows = "stake,payout\n" + "".join(f"5,{5 * pay.gross}\n" for pay in pays)
    assert ov.check_log(best, save("log.csv", rows)).holds
    assert ov.check_log(THREE_CARD, "log.csv").holds
    assert not ov.check_log(THREE_CARD, save("wrong.csv", rows + "5,500\n")).holds
    assert not ov.check_log(THREE_CARD, save("lucky.csv", rows + "5,45\n" * 30)).holds
    assert ov.bankroll(best, start=20, rounds=3).figures()
    ov.certify(best, "best.json")
    assert command("check", "best.json")[0] == 0
    with pytest.raises(ov.OddsError, match="certify solve\\(\\).best"):
        ov.certify(THREE_CARD, "game.json")
    copied = pickle.loads(pickle.dumps(THREE_CARD))
    assert copied.values("As Kd 2c") == THREE_CARD.values("As Kd 2c")


def by_suitedness(hand, shown, board, raised):
    return 2 if hand[0].suit == hand[1].suit else 0


def test_a_function_is_called_once_for_each_renaming_only_if_the_guard_cannot_vouch(monkeypatch):
    expected = PlainTable(SMALL, {0: by_suitedness}).table()
    with ov.plainly():
        assert table_of(TablePoker(**SMALL).following({0: by_suitedness})) == expected
    monkeypatch.setattr(strategies, "_spot_check", lambda *_: None)
    monkeypatch.setattr(strategies, "_renamings", None)
    assert table_of(TablePoker(**SMALL).following({0: by_suitedness})) == expected


def test_a_wrong_answer_of_the_guard_is_caught_by_the_spot_check(monkeypatch):
    monkeypatch.setattr(
        strategies, "_moves_on_masked_cards", lambda engine, street, *_: play.empty_moves(engine, street)
    )
    assert table_of(TablePoker(**SMALL).following({0: by_suitedness})) == PlainTable(SMALL, {0: by_suitedness}).table()


def test_a_function_s_own_fault_shows_though_plain_calls_would_be_past_the_limit():
    game = THREE_CARD.replace(limit=2 * 10**7)
    with pytest.raises(ov.OddsError, match="given .*A.*the move 2 is not allowed"):
        game.following(lambda hand, shown, board, raised: 2 if hand[0].rank == 14 else 1)
    with pytest.raises(ZeroDivisionError):
        game.following(lambda hand, shown, board, raised: 1 + 0 // (14 - hand[0].rank))
    with pytest.raises(ov.LimitError, match="every renaming of the suits, since .*hash"):
        game.following(lambda hand, shown, board, raised: 1 + 0 * hash(hand))
    assert game.following(lambda hand, shown, board, raised: 1).rtp == game.following({0: 1}).rtp


def counting_calls():
    calls = []

    def choose(hand, shown, board, raised):
        calls.append(hand)
        return 2 * (len(calls) > 100)

    return choose


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ({0: lambda hand, shown, board, raised: 2 * (hand[0].suit == "h")}, "only compare suits"),
        ({0: lambda hand, shown, board, raised: 2 * (hand[0].suit in {"h"})}, "only compare suits"),
        ({0: lambda hand, shown, board, raised: 2 * (hand[0].suit == shown[0].suit)}, "order of cards of one rank"),
        ({0: lambda hand, shown, board, raised: random.choice([0, 2])}, "random"),
        ({0: counting_calls()}, "remembers earlier calls"),
        ({0: lambda hand: 0}, "four arguments"),
        ({0: lambda hand, shown, board, raised: "fold"}, "given .*'fold' is not allowed: choose from 0, 2"),
        ({1: lambda hand, shown, board, raised: True}, "a move is .* not True"),
        ({0: {"pair": 2}}, "after 0 board cards: the ladder leaves out the hands below 'pair'"),
        ({0: {"high_card": 0, "flush": 2}}, "'flush' takes 3 cards, and only 2 count here"),
        ({0: {"high_card": 1}}, "the move 1 is not allowed"),
        ({2: 1}, "no decision after 2 board cards: the player decides after 0 or 1"),
        ({"high_card": 0}, "maps the number of board cards seen"),
    ],
)
def test_a_strategy_is_refused(strategy, message):
    with pytest.raises(ov.OddsError, match=message):
        TablePoker(**SMALL).following(strategy)


@pytest.mark.parametrize(
    ("situation", "message"),
    [
        (("Ac", "Kc"), "the player has 2 cards"),
        (("Ac Ad",), "sees 1 of the dealer's cards"),
        (("Ac Ad", "Ac"), "repeated"),
        (("Ac As", "Kc"), "As is not in this game's deck"),
        (("Ac 2c", "Kc"), "2c is not in this game's deck, which has JQKA"),
        (("Ac Ad", "Kc", "Qc Qd"), "no decision after 2"),
        (("Ac Ad", "Kc", "Qc", 1), "has raised 0 or 2, but raised is 1"),
    ],
)
def test_a_situation_is_refused(situation, message):
    with pytest.raises(ov.OddsError, match=message):
        TablePoker(**SMALL).values(*situation)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ranks": "A"}, "too few cards: a deal takes 5"),
        ({"hand": 5}, "too few cards: player and board make 4, but hand is 5"),
        ({"hand": 4}, "too few cards: dealer and board make 3"),
        ({"hand": 2}, "hand is 5, 4 or 3"),
        ({"player": 8}, "too many cards"),
        ({"ranks": "6-A"}, "ranks: '6-A' looks like a range"),
        ({"ranks": "2-7, J-A"}, "looks like a range"),
        ({"suits": 5}, "suits is at most 4"),
        ({"shown": 2}, "shown is 0 or 1"),
        ({"dealer": 0}, "no card to show"),
        ({"dealer": 0, "shown": 0, "qualifier": "pair"}, "there is a qualifier, but the dealer has no cards"),
        ({"decisions": {3: [0, 1]}}, "after 3 board cards, but the board has only 2"),
        ({"decisions": {0: ["fold"]}}, r"decisions\[0\]: no move stays"),
        ({"decisions": {0: ["call", 1]}}, "a move is .* not 'call'"),
        ({"decisions": {0: [-1]}}, "a move is .* not -1"),
        ({"decisions": {0: "fold"}}, "the moves are a list"),
        ({"decisions": ["fold", 1]}, "decisions map"),
        ({"raises": {"win": {"pair": 2}}}, "raises: win: the ladder leaves out the hands below 'pair'"),
        ({"raises": {"win": {}}}, "leaves out every hand"),
        ({"raises": {"wins": 2}}, "did you mean 'win'"),
        ({"raises": {"win": "loss"}}, '"push" or "lose"'),
        ({"raises": "1 to 1"}, "a bet is a mapping"),
        ({"antes": {}}, "at least one bet"),
        ({"antes": {"win": {}}}, "where the name of a bet belongs"),
        ({"bonus": {"strait": 1}}, "bonus: unknown category of 3 cards 'strait': did you mean 'straight'"),
        ({"bonus": {"full_house": 1}}, "a hand of 3 cards cannot be 'full_house'"),
        ({"bonus": {"royal_flush": 1}}, 'write "straight_flush A"'),
        ({"bonus": {"pair T": 1, "pair 10": 2}}, "are the same hand"),
        ({"bonus": {"pair": "5 for 1"}}, "bonus: the step 'pair'"),
        ({"qualifier": "high_card 4 6 Q"}, "write the higher first"),
        ({"qualifier": "straight A K Q"}, "a straight by its top card"),
        ({"qualifier": "king high"}, 'ranks follow the category, as in "high_card K"'),
        ({"qualifier": 12}, "a lowest hand is a category"),
        ({"order": ["high_card", "pair"]}, "order: 'flush' is there 0 times"),
        ({"order": ["straight_flush", "three_of_a_kind", "straight", "flush", "pair", "high_card"]}, "from the lowest"),
        (
            {"order": ["high_card", "pair", "flush", "straight_flush", "straight", "three_of_a_kind"]},
            "after the straight",
        ),
        ({"raise_once": "no"}, "true or false"),
        ({"qualifer": "pair"}, "did you mean 'qualifier'"),
    ],
)
def test_senseless_rules_are_refused_by_name(changes, message):
    with pytest.raises(ov.OddsError, match=message):
        TablePoker(**SMALL | changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"raises": {"unqualified": "push"}}, "'unqualified' in raises is not used"),
        ({"dealer": 0, "shown": 0, "antes": {"ante": {"win": 0, "tie": 2}}, "raises": {"win": 0}}, "'tie' in antes"),
        ({"decisions": {}, "raises": {"win": 3}}, "raises is not used"),
        ({"decisions": {0: [1], 1: [0, 1]}, "raise_once": True}, r"decisions\[1\] is not used"),
        ({"decisions": {0: [0, 1]}, "raise_once": True}, "raise_once is not used"),
    ],
)
def test_an_idle_key_is_warned_of(changes, message):
    with pytest.warns(ov.OddsWarning, match=message):
        game = TablePoker(**SMALL | changes)
    assert game.best.warnings == game.warnings != ()


NO_DEALER = {"dealer": 0, "shown": 0, "antes": {"ante": {"win": {"high_card": "lose", "pair": "1 to 1"}}}}


def raises_win(**ladder):
    return {"raises": {"win": ladder}}


@pytest.mark.parametrize(
    ("slip", "name", "mended"),
    [
        ({"raises": {"win": 1}}, "unclear-unit", {"raises": {"win": "1 to 1"}}),
        (raises_win(high_card="1", pair="2"), "unclear-unit", raises_win(high_card="push", pair=2)),
        (raises_win(high_card="1 to 1", pair=4), "unclear-unit", raises_win(high_card="1 to 1", pair="4 for 1")),
        ({"qualifier": "pair", "raises": {"unqualified": 0}}, "unclear-unit", {"raises": {"unqualified": "push"}}),
        ({"qualifier": "pair"}, "idle-rule", {"raises": {"unqualified": "push"}}),
        (NO_DEALER, "return-too-high", {"raises": NO_DEALER["antes"]["ante"]}),
        (raises_win(high_card=3, pair=2), "prize-order", raises_win(high_card=2, pair=3)),
        (
            {"bonus": {"straight": 1, "flush": 2}},
            "prize-order",
            {"order": ["high_card", "pair", "straight", "flush", "three_of_a_kind", "straight_flush"]},
        ),
    ],
)
def test_a_likely_slip_is_a_doubt_until_it_is_mended_or_accepted(slip, name, mended):
    with pytest.raises(ov.DoubtError) as refusal:
        TablePoker(**SMALL | slip)
    assert refusal.value.names == (name,)
    assert TablePoker(**SMALL | slip | mended).findings == ()
    variant = TablePoker(**SMALL | slip, accept=name).replace(suits=2)
    assert [note.doubt for note in variant.best.warnings] == [name]


def test_the_built_in_games_raise_no_doubt():
    for name in ("caribbean-stud", "casino-holdem", "ultimate-texas-holdem", "four-card-poker", "mississippi-stud"):
        assert ov.load(name).findings == ()


PAIR_PLUS = {"pair": 1, "flush": 4, "straight": 6, "three_of_a_kind": 30, "straight_flush": 40}
PAIR_PLUS_ODDS = {hand: f"{won} to 1" for hand, won in PAIR_PLUS.items()}


def test_a_side_bet_that_is_copied_without_its_odds_is_a_doubt():
    for pays in (PAIR_PLUS, PAIR_PLUS_ODDS | {"flush": 4}):
        with pytest.raises(ov.DoubtError, match="unclear-unit"):
            THREE_CARD.side_bet(pays)
    accepted = THREE_CARD.side_bet(PAIR_PLUS, accept="unclear-unit")
    assert accepted.rtp == F(3744 + 4 * 1096 + 6 * 720 + 30 * 52 + 40 * 48, 22100)
    assert accepted.warnings


def test_a_side_bet_on_three_cards_of_a_five_card_game():
    game = ov.load("let-it-ride")
    with pytest.raises(ov.OddsError, match="takes 5 cards, and only 3 count here: give hand=3"):
        game.side_bet(PAIR_PLUS_ODDS, board=0)
    assert game.side_bet(PAIR_PLUS_ODDS, board=0, hand=3).house_edge == F(128, 5525)
    with pytest.raises(ov.OddsError, match="only 2 count here: .* suited"):
        ov.load("casino-holdem").side_bet({"flush": 4}, board=0)


def test_a_variant_cannot_change_half_of_a_shared_pay_table():
    game = TablePoker(**SMALL | NO_DEALER, raises=NO_DEALER["antes"]["ante"])
    richer = {"win": {"high_card": "lose", "pair": "2 to 1"}}
    with pytest.raises(ov.OddsError, match="raises would keep the old one"):
        game.replace(antes={"ante": richer})
    with pytest.raises(ov.OddsError, match="antes would keep the old one"):
        game.replace(raises=richer)
    both = {"antes": {"ante": richer}, "raises": richer}
    assert table_of(game.replace(**both).best) == PlainTable(SMALL | NO_DEALER | both).table()


def test_hands_and_moves_may_be_written_as_people_write_them():
    game = THREE_CARD.replace(
        ranks="2-3-4-5-6-7-8-9-10-J-Q-K-A",
        qualifier="High Card q",
        decisions={0: ["Fold", "raise 1"]},
        bonus={"Straight": 1, "Three-of-a-Kind": 4, "straight flush": "5 TO 1"},
    )
    assert game.best.outcomes == THREE_CARD.best.outcomes
    small = TablePoker(**SMALL)
    assert small.following({0: "check"}).outcomes == small.following({0: 0}).outcomes


def test_hopeless_work_is_refused_before_any_state_is_listed(monkeypatch):
    monkeypatch.setattr(streets, "class_examples", None)
    holdem = ov.load("ultimate-texas-holdem")
    with pytest.raises(ov.OddsError, match="did you mean 'rtp'"):
        holdem.figure("best.rpt")
    with pytest.raises(ov.LimitError, match="past the limit .* deal fewer cards"):
        holdem.replace(player=4, dealer=4).figure("best.rtp")
    with pytest.raises(ov.LimitError, match="give the prizes fewer digits"):
        holdem.replace(bonus={"pair": "0.123456789"}).figure("best.rtp")
    with pytest.raises(ov.LimitError, match="GB"):
        TablePoker(player=9, dealer=9, limit=10**20).solve()
    with pytest.raises(ov.LimitError, match="give a ladder"):
        holdem.following({5: lambda hand, shown, board, raised: 1})


def test_an_interrupt_stops_the_threads_and_loses_nothing(monkeypatch):
    monkeypatch.setattr(streets, "_STATES_AT_ONCE", 1)
    game = ov.load("mississippi-stud")
    engine = game.solve()._engine
    monkeypatch.setattr(engine, "plan", effort.SolvingPlan(is_compiled=False, integers="int64", threads=2))
    begun = []

    def interrupt(batch):
        begun.append(batch)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(engine, "showdown_totals", interrupt)
        game.figure("best.rtp")
    assert len(begun) < 1755 / 2
    assert game.best.house_edge == F(53223, 1082900)


WITHOUT_NUMBA = """
import sys
sys.modules["numba"] = None
import oddsverify as ov
print(ov.audit_files("three-card-poker", "mississippi-stud", "let-it-ride").holds)
for name in ("caribbean-stud", "casino-holdem", "ultimate-texas-holdem", "four-card-poker"):
    try:
        ov.audit_files(name)
    except ov.LimitError as error:
        print("oddsverify[jit]" in str(error))
"""


def test_without_numba_the_small_games_run_and_the_others_name_the_extra():
    done = subprocess.run([sys.executable, "-c", WITHOUT_NUMBA], env=os.environ, capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["True"] * 5, "")


def test_a_side_bet_among_the_antes_has_the_joint_risk():
    keys = {"ranks": "TJQKA", "suits": 2, "hand": 3, "player": 3, "dealer": 3, "decisions": {0: ["fold", 1]}}
    pair_plus = {"pair": "1 to 1", "flush": "2 to 1", "straight": "3 to 1", "straight_flush": "4 to 1"}
    settling = dict.fromkeys(["win", "tie", "lose"], {"high_card": "lose"} | pair_plus)
    alone = TablePoker(**keys)
    together = alone.replace(antes={"ante": {}, "pair_plus": settling})
    never_fold = {0: {"high_card": 1}}
    ante = alone.following(never_fold)
    side = alone.side_bet(pair_plus)
    both = together.following(never_fold)
    assert both.house_edge == ante.house_edge + side.house_edge
    assert both.variance > ante.variance + side.variance  # Good hands win both bets.
