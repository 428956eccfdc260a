"""No argument is ignored in silence: a change to it changes a result, or warns, or is refused.

Each public function, constructor and method has cases here, unless `ELSEWHERE` says why not. A case has a first value
and a second for every argument in the signature. Each is changed in the first setting, and again beside a change to
each other argument, since it is beside another that an argument gets lost.
"""

import inspect
import warnings
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from fractions import Fraction as F
from functools import cache, partial
from itertools import permutations

import pytest

import oddsverify as ov
from oddsverify import games
from oddsverify.games import BendRegister, Blackjack, Mines, Poker, TablePoker, TeenPatti, VideoPoker

ELSEWHERE = {
    "they read files or hold many keys, and have tests of this kind of their own": "Slot load check_log check_sample",
    "they check or draw what is already made": "audit audit_files certify cite compare judge plot_board plot_chart "
    "plot_bankroll "
    "plot_distribution plot_funnel plot_shares plot_stakes plot_wins Poker.check_ranking TeenPatti.check_ranking "
    "Report.render Sheet.save",
    "they read or print one number or card": "exact format_number cards",
    "they are plain records": "Card Ending Proof Provenance Place Prize Mismatch ImpossibleRound",
    "users only receive them": "Audit Citations Comparison Judgement LogBet LogCheck LogGroup SampleCheck Sheet Tally "
    "Solution StrategyBet MinesBet MinesRound MinesSolution RankingCheck Chart Game Result Wager OddsError "
    "BlackjackByStrategy StartingHand "
    "LimitError OddsWarning Note DoubtError Bankroll",
    "they look up what is already made, and refuse what they don't have": "BaseWager.figure Game.figure "
    "_GameWithLadder.figure TablePoker.figure "
    "PlayedBet.figure Solution.figure Bet.multiplier Poker.category Poker.strength TeenPatti.category "
    "TeenPatti.strength BendRegister.score Keno.bet Plinko.bet Bankroll.figure",
}

# By design these leave the result as it is, and the test holds them to that.
ROUTE = {
    "executor": "it says where the work is done",
    "engine": "every engine gives the same counts",
    "accept": "where there is no doubt, there is nothing to accept",
    "symmetry": "one hand stands for its class, which gives the same counts",
}
# These only refuse work that is too large, which some setting must show.
BOUNDS = ("limit", "max_cells")


@dataclass
class Case:
    """`values` has the first and the second value of each argument; `LEFT_OUT` gives none.

    `idle` lists the arguments that rightly do nothing in some settings, each with the test for those settings.
    """

    name: str
    call: Callable
    values: dict
    seen: Callable = lambda result: result
    idle: dict = field(default_factory=dict)


LEFT_OUT = object()
DIE = ov.Distribution(range(1, 7))
POOL = ThreadPoolExecutor(1)
JACKS = {"royal_flush": 800, "straight_flush": 50, "four_of_a_kind": 25, "full_house": 9, "flush": 6}
JACKS |= {"straight": 4, "three_of_a_kind": 3, "two_pair": 2, "pair": 1}
WITH_WILDS = JACKS | {"five_of_a_kind": 200, "wild_royal_flush": 100}
SHOE = {1: 6, 2: 3, 5: 4, 6: 4, 8: 6, 10: 12}


def optional(**seconds):
    return {name: (LEFT_OUT, second) for name, second in seconds.items()}


def figures(thing):
    """As text, since bounds that overlap are neither equal nor unequal."""
    return repr(thing.figures())


def prizes(wager):
    return ov.sheet(wager).prizes


def offer(state):
    return ov.Choice({"take": ov.Pay("1.37"), "gamble": ov.Distribution([ov.Pay(0), ov.Pay("7.77"), "again"])})


def streak(state):
    return ov.Distribution([ov.Pay(0), ov.Win("1.37", then=0)])


def branching(state):
    return ov.Distribution({ov.Pay(0): 5, ov.Pay(1): 1, ov.Win(0, then={0: 2}): 2})


def first_mine_is_alone(block):
    return block[0] == 0 or sum(block) == 1


def settling(name, make):
    """Figures are for each base stake, so a stake does nothing until there is a unit or a cap, which are money."""
    values = {"stake": (1, 3), "unit": (LEFT_OUT, 1), "rounding": (LEFT_OUT, "up"), "cap": (LEFT_OUT, 3)}
    idle = {"stake": lambda given: given.keys() == {"stake"}}
    return Case(name, lambda **terms: make().settled(**terms), values, figures, idle)


def tallying(name, space, **more):
    values = {"rule": (len, lambda outcome: 1 + len(set(outcome))), **optional(executor=POOL, limit=2, **more)}
    return Case(name, space.tally, values, dict)


def paying(first, then):
    return ov.solve(0, {0: first, 1: then, 2: ov.Pay(7)}.get).best


def final_hands(game):
    solution = game.solve()
    return solution.endings(), [solution.values(hand) for hand in ("Tc Td 4h 7s 9s", "Qc Qd 2h 7s 9s")]


def bonus(hand):
    return "four_of_a_kind" if hand[0].rank == hand[1].rank == 10 else POKER.category(hand)


POKER = Poker(jokers=2)
ACCEPT = optional(accept="idle-rule")
SLOT = games.Slot([["A", "B", "B"]] * 3, {"A": {3: "7.77"}, "B": {3: "1.37"}}, rows=1, cost=2)
MONEY = {"unit", "cap"}
MINES = Mines(ov.Boards(3, 3, 2))
SMALL_DECK = TeenPatti(deck=ov.DECK[-16:])
TABLE_KEYS = {
    "player": (1, 2),
    "dealer": (1, 2),
    "board": (2, 3),
    "hand": (3, 4),
    "ranks": ("JQKA", "TJQKA"),
    "suits": (3, 4),
    "qualifier": ("pair Q", "pair K"),
    "decisions": ({0: [0, 1], 2: ["fold", 1]}, {0: [0, 1], 2: ["fold", 2]}),
    "antes": ({"ante": {"unqualified": "push"}}, {"ante": {"unqualified": 3}}),
    **optional(shown=1, raise_once=True, raises={"win": 3}, bonus={"pair": 1}, limit=1, misspelt=1),
    **optional(order=["high_card", "flush", "straight", "pair", "three_of_a_kind", "straight_flush"]),
    **ACCEPT,
}
TABLE = TablePoker(ranks="JQKA", hand=3, player=1, dealer=2, shown=1, board=2, decisions={1: [0, 1], 2: ["fold", 1]})
CASES = [
    Case("TablePoker", TablePoker, TABLE_KEYS, lambda game: (dict(game.best.outcomes), game.worst.rtp)),
    Case("TablePoker.replace", lambda changes: TABLE.replace(**changes), {"changes": ({}, {"suits": 3})}, figures),
    Case("TablePoker.following", TABLE.following, {"strategy": ({1: 0}, {1: 1})}, figures),
    Case(
        "TablePoker.values",
        TABLE.values,
        {"hand": ("Kc", "Ac"), "shown": ("Qd", "Ad"), "board": ("Jc Qh", "Jc"), **optional(raised=1)},
    ),
    Case(
        "TablePoker.side_bet",
        TABLE.replace(player=3).side_bet,
        {"pays": ({"flush": 2}, {"flush": 3}), **optional(board=1, hand=4), **ACCEPT},
        figures,
    ),
    Case("Bounds", ov.Bounds, {"low": (0, 1), "high": (2, 3)}, repr),
    Case("Distribution", ov.Distribution, {"outcomes": ("ab", "abb")}),
    Case("Distribution.from_probabilities", ov.Distribution.from_probabilities, {"probabilities": ({0: 1}, {1: 1})}),
    Case("Distribution.given", DIE.given, {"condition": ((2).__lt__, (3).__lt__)}),
    Case("Distribution.map", DIE.map, {"rule": (str, bool)}),
    Case("Distribution.probability", DIE.probability, {"event": (1, lambda face: face > 2)}),
    Case("Distribution.sum_of", DIE.sum_of, {"copies": (2, 3), **optional(limit=1)}),
    Case("Distribution.then", DIE.then, {"follow": (lambda face: DIE, lambda face: DIE + face)}),
    Case("Draws", lambda factors, **rest: ov.Draws(factors, **rest), {"factors": ("a", "b"), "repeat": (1, 2)}, list),
    tallying("Draws.tally", ov.Draws(range(3), repeat=3), engine="plain"),
    Case("Hands", ov.Hands, {"deck": ("abc", "abcd"), "dealt": (1, 2), **optional(without=["a"])}, list),
    Case("Hands.classes", ov.Hands(ov.DECK, 2).classes, optional(limit=1)),
    tallying("Hands.tally", ov.Hands(ov.DECK[:12], 2), engine="plain", symmetry="suits"),
    Case("Deals", ov.Deals, {"deck": ("abc", "abcd"), "sizes": ([1, 1], [1]), **optional(without=["a"])}, list),
    Case("Deals.classes", ov.Deals(ov.DECK, [1, 1]).classes, optional(limit=1)),
    tallying("Deals.tally", ov.Deals(ov.DECK[:8], [2, 1]), engine="plain", symmetry="suits"),
    Case(
        "Boards",
        ov.Boards,
        {"rows": (2, 3), "columns": (3, 4), "mines": (2, 3), "window": ((2, 2), (1, 2))}
        | {"allow": (first_mine_is_alone, any), **optional(limit=1)},
        list,
    ),
    Case(
        "Boards",
        ov.Boards,
        {"rows": (2, 3), "columns": (3, 4), **optional(mines=3, window=(2, 2), allow=any, limit=1)},
        list,
    ),
    Case("Boards.compatible", ov.Boards(2, 2, 1).compatible, optional(safe=[(0, 0)])),
    tallying("Boards.tally", ov.Boards(2, 2, 2)),
    Case(
        "explore",
        ov.explore,
        {"play": (lambda rng: rng.randint(1, 6), lambda rng: rng.randint(1, 5)), **optional(limit=1)},
        dict,
    ),
    Case("Bet", ov.Bet, {"outcomes": (DIE, DIE + DIE), "pays": (abs, {6: 3}), **optional(cost=2)}, prizes),
    Case("Bet.from_multipliers", ov.Bet.from_multipliers, {"multipliers": ([1], [2]), **optional(cost=2)}, figures),
    Case(
        "Bet.priced",
        ov.Bet.priced,
        {
            "outcomes": (DIE, DIE + 1),
            "wins": ((2).__lt__, (3).__lt__),
            "rtp": (1, "96%"),
            "accept": ((), "return-too-high"),
        },
        figures,
    ),
    Case("Bet.payout", ov.Bet(DIE, abs).payout, {"outcome": (1, 2), "stake": (1, 2)}),
    Case("rtp_formula", ov.rtp_formula, {"outcomes": (DIE, DIE + 1), "pays": (abs, {6: 3, 1: 1}), **optional(cost=2)}),
    *(
        Case("Pay", ov.Pay, {"gross": (1, 2), **optional(wagered=3, label="top")}, seen)
        for seen in (
            lambda pay: prizes(ov.Bet(DIE, {6: pay})),
            lambda pay: prizes(ov.Bet.from_multipliers([pay]).settled(1, unit=1)),
            lambda pay: prizes(paying(pay, None)),
            lambda pay: prizes(paying(ov.Win(1, then=1), pay)),
            lambda pay: prizes(paying(ov.Win(1, then={1: 2}), pay)),
            lambda pay: figures(paying(ov.Distribution([ov.Win(1, then=0), pay]), None)),
            lambda pay: prizes(paying(ov.Distribution([ov.Win(1, then=0), pay]), None).settled(1, cap=4)),
        )
    ),
    Case("Win", ov.Win, {"gross": (1, 2), "then": (1, {1: 1, 2: 1})}, lambda win: paying(win, ov.Pay(1)).rtp),
    Case(
        "Times",
        ov.Times,
        {"factor": (2, 3), "then": (LEFT_OUT, 1)},
        lambda times: paying(ov.Win(1, then=times), ov.Pay(1)).rtp,
    ),
    Case("Choice", ov.Choice, {"moves": ({"go": 1}, {"go": 2})}, lambda choice: paying(choice, ov.Pay(1)).rtp),
    Case(
        "solve",
        ov.solve,
        {"start": (0, ov.Win(0, {0: 2})), "step": (branching, streak), **optional(cost=2, limit=1, digits=20)},
        figures,
        idle={"digits": lambda given: given["step"] is streak},  # An exact figure has all its digits.
    ),
    *(
        Case("Solution.following", solution.following, {"strategy": (lambda _: "take", lambda _: "gamble")}, figures)
        for solution in (ov.solve(0, offer), ov.solve(0, streak), ov.solve(0, streak).settled(1, cap=2))
    ),
    Case("Solution.values", MINES.solve().values, {"state": (frozenset(), frozenset({(0, 0)}))}),
    Case("SolvedGame.values", MINES.values, {"state": (frozenset(), frozenset({(0, 0)}))}),
    Case(
        "SolvedGame.following",
        MINES.following,
        {"strategy": (MINES.best.strategy, lambda cells: "bank" if len(cells) == 2 else (0, len(cells)))},
        figures,
    ),
    settling("Bet.settled", lambda: ov.Bet.from_multipliers([0, "1.37", "7.77"])),
    settling("PlayedBet.settled", lambda: paying(ov.Distribution([ov.Pay("1.37"), ov.Pay("7.77")]), None)),
    settling("PlayedBet.settled", lambda: ov.solve(0, streak).best),
    settling("Solution.settled", lambda: ov.solve(0, offer)),
    settling("Solution.settled", lambda: ov.solve(0, streak)),
    settling("MinesSolution.settled", MINES.solve),
    settling("GameAsWager.settled", lambda: SLOT),
    settling("GameAsWager.settled", cache(partial(Blackjack, shoe=SHOE, natural="2.37"))),
    *(
        Case(
            "sheet",
            ov.sheet,
            {"game": (game, ov.Bet(DIE, {6: "5.9"})), "stakes": (stakes, [3, 7]), "stake_is": stake_is}
            | optional(unit=1, rounding="up", cap=3, confidence="90%", rounds=50),
            lambda sheet: (sheet.figures(), sheet.approximate),
            # With no unit or cap, the return is the same whatever a stake is.
            idle={"stake_is": lambda given: given["game"] is SLOT and "stakes" in given and not MONEY & given.keys()},
        )
        for game, stakes, stake_is in [
            (SLOT, [1], ("credit", "total")),
            (SLOT, LEFT_OUT, (LEFT_OUT, "total")),
            (ov.Bet.from_multipliers([0, "1.37", "7.77"]), [1], (LEFT_OUT, "credit")),
            ({"boards": 4}, LEFT_OUT, (LEFT_OUT, "total")),
        ]
    ),
    Case("Wallet", ov.Wallet, optional(balance=5, carry="0.5")),
    Case("Wallet.stake", ov.Wallet().stake, {"coins": (1, 2)}),
    Case("Wallet.settle", ov.Wallet().stake(1).settle, {"gross": (1, "1.5")}),
    Case(
        "session",
        ov.session,
        {"bet": (ov.Bet(DIE, abs), ov.Bet(DIE, {6: 3})), "wallet": (ov.Wallet(), ov.Wallet(9)), "stake": (1, 2)}
        | {"rounds": (2, 3), **optional(limit=1)},
    ),
    *(
        Case(
            "bankroll",
            ov.bankroll,
            {"bet": (ov.Bet(DIE, {6: 5}), ov.Bet(DIE, {6: 4})), "start": starts, "rounds": rounds}
            | optional(per_round=2, goal=goal, limit=1),
            figures,
        )
        # Short play is counted exactly whatever the limit.
        for starts, rounds, goal in [((2, 4), (4, 5), 12), ((200, 202), (2000, 2001), 300)]
    ),
    Case(
        "Bankroll.net_quantile", ov.bankroll(ov.Bet(DIE, abs), start=1, rounds=2).net_quantile, {"level": ("5%", "50%")}
    ),
    Case(
        "Keno",
        games.Keno,
        {"pays": ({1: [0, 3]}, {1: [0, 2]}), "balls": (80, 40), "drawn": (20, 10)} | ACCEPT,
        figures,
    ),
    Case("Plinko", games.Plinko, {"pays": ([2, 0, 2], [1, 0, 1])} | ACCEPT, figures),
    Case(
        "BendRegister",
        BendRegister,
        {"readings": (3, 4), "faces": (3, 4), **optional(rtp="90%", accept="return-too-high")},
        figures,
    ),
    Case(
        "BendRegister.payout",
        BendRegister(readings=3, faces=4).payout,
        {"readings": ((0, 0, 0), (0, 0, 1)), **optional(ticket="even", stake=3)},
        idle={"readings": lambda given: "ticket" not in given},  # Both are lower scores.
    ),
    *(
        Case(
            "Mines",
            Mines,
            {"boards": (boards, ov.Boards(2, 3, 2)), "max_multiplier": (top, 3)}
            | optional(rtp="90%", above_max="clip", multiplier_step="0.1", max_cells=1, accept="return-too-high")
            | optional(quote=lambda initial, left: F(initial, left) * F(97, 100)),
            lambda game: (game.figures(), game.solve().endings()),
        )
        for boards, top in [
            (ov.Boards(3, 3, 2), LEFT_OUT),
            (ov.Boards(3, 3, 2, window=(1, 2), allow=first_mine_is_alone), 7),
        ]
    ),
    Case("Mines.no_three_square", Mines.no_three_square, {"mines": (3, 4)}, lambda game: game.boards.size),
    Case("MinesRound.quote", MINES.start().reveal((0, 0)).quote, optional(stake=2)),
    Case("MinesRound.reveal", MINES.start().reveal, {"cell": ((0, 0), (0, 1))}, lambda play: play.revealed),
    Case("MinesRound.safe_probability", MINES.start().reveal((0, 0)).safe_probability, {"cell": ((0, 0), (0, 1))}),
    *(
        Case(
            "TeenPatti",
            TeenPatti,
            {"deck": (ov.DECK[-16:], ov.DECK[-20:])}
            | optional(sequences=["KQJ"], order="high_card pair colour sequence pure_sequence trail", lowest_wins=True)
            | optional(wild=wild, jokers=1, dealt=4, misspelt=1)
            | ACCEPT,
            lambda game: [game.strength(hand) for hand in game.hands],
            idle={"wild": lambda given: "accept" in given},  # It accepts wild ranks that the deck lacks.
        )
        for wild in ("J", "2")
    ),
    Case(
        "TeenPatti.showdown",
        SMALL_DECK.showdown,
        {"hand": ("As Ks Qh", "As Ah Qh"), **optional(opponents=2, dead="Jc")},
    ),
    Case("Poker", Poker, optional(dealt=6, wild="2", jokers=1, misspelt=1), lambda game: game.categories),
    Case(
        "Poker.all_in",
        lambda hands, **rest: POKER.all_in(*hands, **rest),
        {
            "hands": (["As Ah", "Kd Kc"], ["As Ah", "Qd Jd"]),
            "board": ("2d 7d 9h", "2d 7d 9h 3s"),
            **optional(dead="4c"),
        },
    ),
    Case(
        "VideoPoker",
        VideoPoker,
        {"pays": (WITH_WILDS, WITH_WILDS | {"pair": 0}), "jokers": (1, 2)}
        | optional(lowest_pair="K", wild="2", category=bonus)
        | ACCEPT,
        final_hands,
    ),
    *(
        Case(
            "Blackjack",
            Blackjack,
            {"decks": decks, "shoe": (SHOE, SHOE | {10: 14})}
            | optional(hits_soft_17=True, natural="6 to 5", double=double, double_after_split=False, max_hands=hands)
            | optional(resplit_aces=True, surrender=True, peek=False, misspelt=1)
            | optional(ties=ties, natural_always_wins=True)
            | ACCEPT,
            lambda game: (game.house_edge, game.values("8 8", "6"), game.values("A A", "6"), game.values("6 5", "T")),
        )
        for decks, double, hands, ties in [((LEFT_OUT, 6), (), 1, "win"), ((LEFT_OUT, None), (9, 10), 3, "lose")]
    ),
    Case(
        "Blackjack.following",
        Blackjack(shoe=SHOE).following,
        {"strategy": (lambda hand, up, moves: "stand", lambda hand, up, moves: "hit"), **ACCEPT},
        figures,
    ),
    Case("Blackjack.values", Blackjack(shoe=SHOE).values, {"hand": ("T 6", "T 5"), "up": ("T", "6")}),
]


@dataclass(frozen=True)
class Trial:
    result: object = None
    warnings: frozenset = frozenset()
    refusal: ov.OddsError | None = None


def arguments(case, changed):
    given = {name: values[name in changed] for name, values in case.values.items()}
    return {name: value for name, value in given.items() if value is not LEFT_OUT}


def tried(case, changed):
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", ov.OddsWarning)
        try:
            result = case.seen(case.call(**arguments(case, changed)))
        except ov.OddsError as error:
            return Trial(refusal=error)
    return Trial(result, frozenset(str(one.message) for one in raised if one.category is ov.OddsWarning))


def faults(case):
    """Each argument that is ignored, or changes what it must not, with the other one that was changed before it."""
    trial = cache(lambda *changed: tried(case, changed))
    assert trial().refusal is None
    for *beside, name in [*zip(case.values), *permutations(case.values, 2)]:
        before = trial(*beside)
        if before.refusal:
            continue
        after = trial(*sorted([*beside, name]))
        is_same = after.result == before.result
        if name in ROUTE or name in BOUNDS:
            is_right = is_same or isinstance(after.refusal, ov.LimitError)
        else:
            is_idle = name in case.idle and case.idle[name](arguments(case, beside))
            is_said = after.warnings - before.warnings or any(name in text for text in after.warnings)
            is_right = not is_same or is_said or is_idle
        if not is_right:
            yield name, *beside


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_change_to_an_argument_changes_a_result_or_warns_or_is_refused(case):
    assert list(faults(case)) == []


def test_the_test_finds_an_argument_that_another_hides_and_a_route_that_changes_the_result():
    def faulty(decks=6, shoe=None, engine="auto"):
        return shoe or decks, engine

    case = Case("faulty", faulty, optional(decks=8, shoe=1, engine="plain"))
    assert {("decks", "shoe"), ("engine",)} <= set(faults(case))
    assert ("decks",) not in set(faults(case))


def test_every_limit_refuses_in_some_case():
    bounded = [(case, name) for case in CASES for name in BOUNDS if name in case.values]
    refusing = {case.name for case, name in bounded if isinstance(tried(case, [name]).refusal, ov.LimitError)}
    assert refusing == {case.name for case, _ in bounded}


def public_signatures():
    """The arguments of each public callable. A method goes under the class that defines it."""
    excused = set(" ".join(ELSEWHERE.values()).split())
    found = {}
    for module in (ov, games):
        for name in module.__all__:
            thing = getattr(module, name)
            if inspect.isfunction(thing) or (inspect.isclass(thing) and name not in excused):
                found[name] = thing
            if inspect.isclass(thing) and name not in ("Slot", "Wager"):
                methods = inspect.getmembers(thing, inspect.isfunction)
                ours = [one for _, one in methods if one.__module__.startswith("oddsverify") and one.__name__[0] != "_"]
                found |= {method.__qualname__: method for method in ours}
    signatures = {name: inspect.signature(one).parameters.keys() - {"self"} for name, one in found.items()}
    return {name: names for name, names in signatures.items() if names and name not in excused}


def test_every_argument_has_a_case():
    signatures = public_signatures()
    assert {case.name for case in CASES} == signatures.keys()
    assert [case.name for case in CASES if case.values.keys() != signatures[case.name]] == []


# What the warnings and the doubts say, and where they show.

SPANISH = dict.fromkeys(range(1, 10), 24) | {10: 72}


def tens_or_better(hand):
    name = POKER.category(hand)
    is_low = name == "pair" and max(Counter(card.rank for card in hand).items(), key=lambda pair: pair[1])[0] < 10
    return "high_card" if is_low else name


@pytest.mark.parametrize(
    ("make", "remedy"),
    [
        (lambda: Blackjack(decks=6, shoe=SPANISH), "decks=6 is not used.*leave it out"),
        (lambda: Blackjack(shoe=SHOE, ties="win", natural_always_wins=True), "a natural wins anyway: leave it out"),
        (lambda: Blackjack(shoe=SHOE, max_hands=1, double_after_split=True), "max_hands=1 allows no split"),
        (lambda: VideoPoker(JACKS | {"pair": 0}, lowest_pair="J"), "changes no prize"),
    ],
)
def test_a_warning_names_the_remedy_and_reaches_the_sheet_of_a_bet(make, remedy):
    with pytest.warns(ov.OddsWarning, match=remedy):
        game = make()
    (wager,) = game.bets.values()
    bet = wager.settled(2).best if "best" in dir(wager) else wager.settled(2)
    assert ov.sheet(bet).warnings == wager.warnings == game.warnings != ()


NO_PAIR = {name: prize for name, prize in JACKS.items() if name != "pair"}


@pytest.mark.parametrize(
    ("make", "name", "remedy"),
    [
        (partial(Blackjack, decks=6, shoe=SHOE), "decks-beside-shoe", "leave out decks"),
        (partial(VideoPoker, JACKS | {"five_of_a_kind": 200}), "prize-never-won", "'five_of_a_kind'.*give jokers="),
        (partial(VideoPoker, WITH_WILDS, wild="A"), "prize-never-won", "'royal_flush'.*check wild="),
        (partial(VideoPoker, NO_PAIR, lowest_pair="K"), "idle-rule", "give 'pair' its prize"),
        (partial(TeenPatti, deck=ov.DECK[-16:], wild="2"), "idle-rule", "take them from wild="),
    ],
)
def test_a_doubt_refuses_until_it_is_accepted_and_then_stands_on_the_game(make, name, remedy):
    with pytest.raises(ov.DoubtError, match=remedy) as raised:
        make()
    game = make(accept=[name])
    assert raised.value.names == (name,) and game.warnings == raised.value.doubts
    assert all(wager.warnings == game.warnings for wager in game.bets.values())


def test_a_stripped_deck_may_lack_some_of_the_wild_ranks():
    with pytest.warns(ov.OddsWarning, match=r"wild ranks \[4, 7\]"):
        game = TeenPatti(deck=ov.DECK[-16:], wild="AK47")
    assert game.categories == TeenPatti(deck=ov.DECK[-16:], wild="AK").categories


def test_a_shoe_of_six_decks_agrees_with_six_decks():
    assert Blackjack(decks=6, shoe=dict.fromkeys(range(1, 10), 24) | {10: 96}).warnings == ()


@pytest.mark.parametrize("hand", ["16", "12", "21", "11", "A 16", "12h 5s", ["16"], {8: 2, 5: 1}])
def test_a_total_or_a_table_is_no_blackjack_hand(hand):
    with pytest.raises(ov.OddsError, match="is a total|no mapping"):
        Blackjack(shoe=SHOE).values(hand, up="T")


def test_cards_may_still_run_together():
    game = Blackjack(shoe=SHOE)
    assert game.values("T6", "T") == game.values("106", "T") == game.values([10, 6], "T") != game.values("1 6", "T")
    assert game.values("88", "T") == game.values([8, 8], "T")


@pytest.mark.slow
def test_a_category_function_with_its_own_lowest_pair():
    for lowest in "8J":
        with pytest.raises(ov.DoubtError, match="pays pairs from T up.*leave out lowest_pair"):
            VideoPoker(JACKS, category=tens_or_better, lowest_pair=lowest)
    with pytest.raises(ov.DoubtError, match="pays pairs from 2 up"):
        VideoPoker({"flush": 5}, category=lambda hand: "flush", lowest_pair="J")
    for given in ({}, {"lowest_pair": "T"}, {"lowest_pair": "2"}):
        game = VideoPoker(JACKS, category=tens_or_better, **given)
        assert game.solve().best.rtp == VideoPoker(JACKS, lowest_pair="T").solve().best.rtp
    assert ov.judge(VideoPoker(JACKS, category=POKER.category).solve().best.rtp, "about 99.5439%")


def with_bonuses(hand):
    name = POKER.category(hand)
    if name == "pair" and sum(card.rank == 2 for card in hand) == 2:
        return "deuces"
    return "quads" if name == "four_of_a_kind" else name


@pytest.mark.slow
def test_a_bonus_for_some_pairs_is_no_threshold_and_a_renamed_category_is_no_doubt():
    with pytest.warns(ov.OddsWarning, match="'four_of_a_kind' has a prize.*names them all otherwise"):
        solution = VideoPoker(JACKS | {"deuces": 2, "quads": 30}, category=with_bonuses).solve()
    pairs = [ov.cards(f"{rank}c {rank}d 4h 7s 9s") for rank in "2TJ"]
    kept_whole = [next(net for kept, net in solution.values(hand).items() if len(kept) == 5) for hand in pairs]
    assert kept_whole == [1, -1, 0]


def test_an_option_that_a_sheet_cannot_use_stands_on_it():
    with pytest.warns(ov.OddsWarning) as raised:
        sheet = ov.sheet({"boards": 4}, stake_is="total", confidence="90%")
    assert sheet.warnings == tuple(str(one.message) for one in raised)
    assert [warning in " ".join(str(sheet).split()) for warning in sheet.warnings] == [True, True]
