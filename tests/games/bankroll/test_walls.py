"""Play between walls, against closed forms, `session` and plain recurrences on fractions."""

import pickle
import random
import re
from collections import Counter
from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.arithmetic.bounds import ends
from oddsverify.cli import main
from oddsverify.games.bankroll.game import net_paths
from oddsverify.wagers.listings import Listed, Listing
from oddsverify.wagers.many_rounds import absorbed, flat_play, system_play, walks, walls

RED = ov.Bet.from_multipliers({2: 18, 0: 19})
FLIP = ov.Bet.from_multipliers({2: 1, 0: 1})
STREAK = ov.solve(0, lambda _: ov.Distribution({ov.Pay(0): 11, ov.Win(1, then=0): 10})).best
LEVELS = (F(1, 41), F(1, 5), F(1, 2), F(4, 5), F(40, 41))


def quantile(chances, level):
    """The least balance such that the chance of that or less reaches the level."""
    below = 0
    for balance in sorted(chances):
        below += chances[balance]
        if below >= level:
            return balance


def holds(figure, truth, digits=9):
    """Whether a figure contains the truth, and is as narrow as promised."""
    low, high = ends(figure)
    return low <= truth <= high and high - low <= abs(truth) * F(1, 10**digits) + F(1, 10**270)


def contains(figure, truth):
    low, high = ends(figure)
    return low <= truth <= high


def random_bet(rng, unit=F(1, 2)):
    """A bet of a few outcomes, one of which may be raised."""
    pays = {"lose": ov.Pay(0), "win": ov.Pay(unit * rng.randint(int(1 / unit) + 1, int(3 / unit)))}
    pays["other"] = ov.Pay(unit * rng.randint(0, int(9 / unit)))
    if rng.random() < 0.4:
        pays["raised"] = ov.Pay(rng.choice([0, 4]), 2)
    return ov.Bet(ov.Distribution({name: rng.randint(1, 9) + 9 * (name == "lose") for name in pays}), pays)


def recurrence(bet, start, rounds, goal=None, per_round=lambda balance: 1):
    """The figures, and the chance of each last balance, by following every balance."""
    endings = bet.endings()
    total = sum(ending.weight for ending in endings)
    most = max(ending.wagered for ending in endings)

    def has_won(balance):
        return goal is not None and balance >= goal

    def is_ruined(balance):
        return not has_won(balance) and (balance <= 0 or balance < most * per_round(balance))

    chances = {F(start): F(1)}
    played = F(0)
    for _ in range(rounds):
        after = Counter()
        for balance, chance in chances.items():
            if has_won(balance) or is_ruined(balance):
                after[balance] += chance
                continue
            played += chance
            for ending in endings:
                net = per_round(balance) * (ending.gross - ending.wagered)
                after[balance + net] += chance * F(ending.weight, total)
        chances = after

    def chance_that(test):
        return sum(chance for balance, chance in chances.items() if test(balance))

    figures = {
        "ruin_probability": chance_that(is_ruined),
        "goal_probability": chance_that(has_won),
        "ahead_probability": chance_that(lambda balance: balance > start),
        "mean_net": sum(chance * (balance - start) for balance, chance in chances.items()),
        "mean_rounds": played,
    }
    for net in (F(1, 4) - start, F(-3, 2), 0, F(7, 3), 9, 70):
        figures[f"net_at_least.{net}"] = chance_that(lambda balance, net=net: balance - start >= net)
    return figures, chances


@pytest.fixture
def in_floats(monkeypatch):
    """Nothing counts as quick, so the engines that give bounds do all the work."""
    monkeypatch.setattr(walks, "is_quick_to_count", lambda steps, rounds, total: not rounds)
    monkeypatch.setattr(system_play, "is_quick_to_count", lambda steps, rounds, total: not rounds)
    monkeypatch.setattr(absorbed, "_MOST_EXACT_STATES", 0)
    monkeypatch.setattr(absorbed, "_LEAST_BLOCK", 2)


def random_terms(rng):
    start = F(rng.randint(1, 40), 4)
    return {"start": start, "rounds": rng.randint(0, 7), "goal": rng.choice([None, start + F(rng.randint(1, 30), 3)])}


def a_third(balance):
    return max(1, balance // 3)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("system", [{}, {"per_round": a_third}])
def test_a_few_rounds_are_exact(seed, system):
    rng = random.Random(seed)
    bet = random_bet(rng)
    terms = random_terms(rng) | system
    play = ov.bankroll(bet, **terms)
    truth, chances = recurrence(bet, **terms)
    assert {name: play.figure(name) for name in truth} == truth
    for level in LEVELS:
        assert play.net_quantile(level) == quantile(chances, level) - terms["start"]


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("system", [{}, {"per_round": a_third}])
def test_floats_enclose_the_truth(seed, system, in_floats):
    rng = random.Random(seed)
    bet = random_bet(rng)
    terms = random_terms(rng) | system
    play = ov.bankroll(bet, **terms)
    for name, truth in recurrence(bet, **terms)[0].items():
        assert holds(play.figure(name), truth), name


@pytest.mark.parametrize(
    ("weights", "start", "rounds"),
    [({0: 1, 2: 9}, 60, 200), ({0: 6, 2: 5, 90: 1}, 9, 70), (dict.fromkeys(range(90), 1) | {0: 4000}, 100, 4)],
    ids=["a very small chance", "players escape", "a convolution"],
)
def test_the_window_loses_no_digits(weights, start, rounds, in_floats):
    bet = ov.Bet.from_multipliers(weights)
    play = ov.bankroll(bet, start=start, rounds=rounds)
    for name, truth in recurrence(bet, start, rounds)[0].items():
        assert holds(play.figure(name), truth), name


@pytest.mark.parametrize("seed", range(20))
def test_rounded_payouts_give_bounds_or_a_refusal(seed, in_floats, monkeypatch):
    rng = random.Random(seed)
    bet = random_bet(rng, unit=F(1, 10**9 + 7))
    terms = random_terms(rng)
    monkeypatch.setattr(flat_play, "_STEPS_IN_A_BET", (10,))
    play = ov.bankroll(bet, **terms)
    figures, chances = recurrence(bet, **terms)
    for name, truth in figures.items():
        try:
            assert contains(play.figure(name), truth), name
        except walls.NoSuchFigure:
            assert not name.endswith("_probability")
    for level in LEVELS:
        assert contains(play.net_quantile(level), quantile(chances, level) - terms["start"]), level


def rounded_chances(bet, error):
    """The bet as a list of prizes whose chances are known only to within an error."""
    total = sum(ending.weight for ending in bet.endings())
    rows = [
        Listed(ending.outcome, ending.gross, F(ending.weight, total) - error, F(ending.weight, total) + 2 * error)
        for ending in bet.endings()
    ]
    return Listing(rows, F(1), overlapping=False)


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("system", [{}, {"per_round": a_third}])
def test_rounded_chances_bound_every_figure_and_quantile(seed, system):
    rng = random.Random(seed)
    bet = ov.Bet(
        ov.Distribution({"a": 11, "b": 5, "c": 2}), {"b": F(rng.randint(3, 6), 2), "c": F(rng.randint(1, 18), 2)}
    )
    terms = random_terms(rng) | system
    play = ov.bankroll(rounded_chances(bet, F(1, 10**5)), **terms)
    figures, chances = recurrence(bet, **terms)
    if system:
        del figures["mean_net"]
    for name, truth in figures.items():
        low, high = ends(play.figure(name))
        assert low <= truth <= high < low + F(1, 20), name
    for level in LEVELS:
        assert contains(play.net_quantile(level), quantile(chances, level) - terms["start"]), level


@pytest.mark.parametrize("goal", [None, 9])
@pytest.mark.parametrize("system", [{}, {"per_round": lambda balance: 1 + (balance > 6)}])
def test_wins_with_no_end_have_quantiles_and_systems(goal, system):
    """No win of 40 or more changes these figures, so a table cut off there has the same ones."""
    weights = {wins: 11 * 10**wins * 21 ** (39 - wins) for wins in range(40)} | {40: 10**40}
    truth, chances = recurrence(ov.Bet.from_multipliers(weights), 4, 4, goal, **system)
    play = ov.bankroll(STREAK, start=4, rounds=4, goal=goal, **system)
    for name in ("ruin_probability", "ahead_probability", "mean_rounds", "net_at_least.9"):
        assert holds(play.figure(name), truth[name], digits=8), name
    assert [play.net_quantile(level) for level in LEVELS] == [quantile(chances, level) - 4 for level in LEVELS]


def test_a_system_is_refused_what_rough_chances_cannot_bound():
    bet = ov.Bet(ov.Distribution({"a": 11, "b": 9}), {"b": 2})
    close = ov.bankroll(rounded_chances(bet, F(1, 10**6)), start=5, goal=9, per_round=a_third)
    assert list(close.figures()) == ["ruin_probability", "goal_probability", "ahead_probability"]
    with pytest.raises(ov.OddsError, match="so high a quantile"):
        close.net_quantile("99.9999%")
    rough = rounded_chances(bet, F(1, 100))
    with pytest.raises(ov.OddsError, match="give per_round as a number"):
        ov.bankroll(rough, start=5, goal=9, per_round=a_third).figures()
    assert "ruin_probability" in ov.bankroll(rough, start=5, goal=9).figures()


@pytest.mark.parametrize(
    "terms",
    [
        {"start": 50, "rounds": 3000},
        {"start": 300, "goal": 700},
        {"start": 30, "goal": 70, "per_round": a_third},
        {"start": 30, "goal": 70, "rounds": 3000, "per_round": a_third},
    ],
)
def test_the_limit_that_an_error_proposes_is_enough(terms):
    limit = 10**6
    with pytest.raises(ov.LimitError, match="past the limit of 1,000,000 steps.*limit=") as refusal:
        ov.bankroll(RED, limit=limit, **terms).figures()
    proposed = re.search(r"limit=(\d*)", str(refusal.value))[1] or 10**10
    truth = ov.bankroll(RED, **terms).figure("ruin_probability")
    assert ends(ov.bankroll(RED, limit=proposed, **terms).figure("ruin_probability")) == ends(truth)


def test_a_limit_with_no_start_is_noted():
    with pytest.warns(ov.OddsWarning, match="limit= is not used"):
        ov.bankroll(RED, rounds=5, limit=10**12)


def test_a_very_fine_grid_with_only_a_goal_is_coarsened_or_refused():
    """The extra billionth of a win changes no chance here, so the bet without it has the true ones."""
    fine = ov.Bet.from_multipliers({0: 6, 2 + F(1, 10**9): 3, 3: 1})
    truth = ov.bankroll(ov.Bet.from_multipliers({0: 6, 2: 3, 3: 1}), start="10.5", goal=20).figure("goal_probability")
    low, high = ends(ov.bankroll(fine, start="10.5", goal=20).figure("goal_probability"))
    assert low <= truth <= high < low + F(1, 1000)
    with pytest.raises(ov.LimitError, match="coarsest grid"):
        ov.bankroll(fine, start=20_000, goal=40_000).figures()
    tiny_moves = ov.Bet.from_multipliers({1 - F(1, 10**7): 51, 1 + F(1, 10**7): 49})
    with pytest.raises(ov.LimitError, match="too many"):
        ov.bankroll(tiny_moves, start=10, goal=20).figures()


def test_a_large_system_gives_a_tiny_chance_only_roughly(monkeypatch):
    monkeypatch.setattr(absorbed, "_MOST_STATES_REFINED", 0)
    low, high = ends(ov.bankroll(RED, start=5, goal=4000).figure("goal_probability"))
    assert low <= (F(19, 18) ** 5 - 1) / (F(19, 18) ** 4000 - 1) <= high < F(1, 10**20)


@pytest.mark.parametrize("goal", [None, 9])
def test_wins_with_no_end_are_bounded(goal):
    """Any win of 40 settles every chance here, so a table cut off there has the same ones."""
    weights = {wins: 11 * 10**wins * 21 ** (39 - wins) for wins in range(40)} | {40: 10**40}
    truth, _ = recurrence(ov.Bet.from_multipliers(weights), 4, 10, goal)
    play = ov.bankroll(STREAK, start=4, rounds=10, goal=goal)
    for name in ("ruin_probability", "goal_probability", "ahead_probability", "mean_rounds", "net_at_least.7/3"):
        assert holds(play.figure(name), truth[name]), name
    assert holds(play.figure("mean_net"), truth["mean_rounds"] * F(-1, 11))


def test_wins_with_no_end_and_a_goal_alone():
    weights = {wins: 11 * 10**wins * 21 ** (19 - wins) for wins in range(20)} | {20: 10**20}
    truth = ov.bankroll(ov.Bet.from_multipliers(weights), start=4, goal=15)
    play = ov.bankroll(STREAK, start=4, goal=15)
    assert all(holds(play.figure(name), truth.figure(name)) for name in ("ruin_probability", "mean_rounds"))
    assert holds(play.figure("net_at_least.12"), truth.figure("net_at_least.12"))


def test_one_round_can_settle_everything(in_floats):
    assert holds(ov.bankroll(RED, start=1, goal=2, rounds=9).figure("goal_probability"), F(18, 37))


def test_with_no_start_every_round_is_paid_for():
    play = ov.bankroll(FLIP, per_round=5, rounds=3)
    assert play.figures() == {"ahead_probability": F(1, 2), "mean_net": 0, "mean_rounds": 3}
    assert play.figure("net_at_least.-5") == F(7, 8)
    assert play.net_quantile("90%") == 15
    assert ov.plot_bankroll(play).get_ylabel() == "Profit"


def test_it_agrees_with_a_session():
    bet = ov.Bet.from_multipliers({0: 7, "1.5": 4, "3.25": 1})
    wallets = ov.session(bet, ov.Wallet(9), stake=2, rounds=25)
    play = ov.bankroll(bet, start=9, per_round=2, rounds=25)
    assert play.figure("ruin_probability") == wallets.probability(lambda wallet: wallet.balance < 2)
    assert play.figure("ahead_probability") == wallets.probability(lambda wallet: wallet.balance + wallet.carry > 9)


@pytest.mark.parametrize(("start", "goal"), [(10, 20), (300, 700), (5, 4000)])
@pytest.mark.parametrize("per_round", [1, lambda balance: 1])
def test_gamblers_ruin(start, goal, per_round):
    odds = F(19, 18)
    chance = (odds**start - 1) / (odds**goal - 1)
    play = ov.bankroll(RED, start=start, goal=goal, per_round=per_round)
    assert holds(play.figure("goal_probability"), chance)
    assert holds(play.figure("ruin_probability"), 1 - chance)
    assert holds(play.figure("mean_net"), chance * goal - start)
    assert holds(play.figure("mean_rounds"), 37 * (start - chance * goal))
    fair = ov.bankroll(FLIP, start=start, goal=goal, per_round=per_round)
    assert holds(fair.figure("mean_rounds"), start * (goal - start))
    assert fair.figure("mean_net") == 0


@pytest.mark.parametrize("seed", range(10))
def test_a_goal_alone_is_the_limit_of_many_rounds(seed, request):
    bet = random_bet(random.Random(seed))
    names = ["ruin_probability", "goal_probability", "mean_net", "mean_rounds", "net_at_least.13", "net_at_least.-4.6"]
    exact = {name: ov.bankroll(bet, start=5, goal=16).figure(name) for name in names}
    long = ov.bankroll(bet, start=5, goal=16, rounds=2500)
    assert all(holds(long.figure(name) + ov.Bounds("-1e-30", "1e-30"), exact[name]) for name in names[:4])
    request.getfixturevalue("in_floats")
    bounded = ov.bankroll(bet, start=5, goal=16)
    assert all(holds(bounded.figure(name), exact[name]) for name in names)


def test_endless_play_of_even_money():
    favourable = ov.bankroll(ov.Bet.from_multipliers({2: 19, 0: 18}), start=1000)
    assert holds(favourable.figure("ruin_probability"), F(18, 19) ** 1000)
    assert list(favourable.figures()) == ["ruin_probability", "ahead_probability"]
    assert "mean_net is left out" in str(ov.sheet(favourable))
    doomed = {"ruin_probability": 1, "ahead_probability": 0, "mean_net": -10}
    assert ov.bankroll(RED, start="10.5").figures() == doomed | {"mean_rounds": 370}
    assert ov.bankroll(FLIP, start=10).figures() == doomed


def test_endless_play_that_can_lose_two_steps():
    """With steps of +1 and -2 at odds of 6 to 1, ruin is a mix of (1/2)^n and (-1/3)^n that is 1 at 0 and at 1."""
    play = ov.bankroll(ov.Bet.from_multipliers({"1.5": 6, 0: 1}), start=30, per_round=2)
    ruin = F(8, 5) * F(1, 2) ** 30 - F(3, 5) * F(-1, 3) ** 30
    left_with_one = F(6, 5) * (F(1, 2) ** 30 - F(-1, 3) ** 30)
    assert holds(play.figure("ruin_probability"), ruin)
    assert holds(play.figure("net_at_least.-29"), 1 - ruin + left_with_one)

    # At even odds, the mix is of 1 and a power of the root -0.618..., which has died away by 60.
    doomed = ov.bankroll(ov.Bet.from_multipliers({"1.5": 1, 0: 1}), start=60, per_round=2)
    left_with_one = (5**0.5 - 1) / 2
    assert float(doomed.figure("net_at_least.-59").low) == pytest.approx(left_with_one, rel=1e-10)
    assert float(doomed.figure("mean_rounds").low) == pytest.approx(2 * (60 - left_with_one), rel=1e-10)


def test_a_player_who_cannot_cover_a_raise_is_ruined_at_once():
    bet = ov.Bet(ov.Distribution("ab"), {"a": ov.Pay(4, 2)})
    figures = ov.bankroll(bet, start="1.5").figures()
    assert figures == {"ruin_probability": 1, "ahead_probability": 0, "mean_net": 0, "mean_rounds": 0}


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({}, "nothing would end"),
        ({"goal": 5, "rounds": 5}, "give start="),
        ({"per_round": a_third, "rounds": 5}, "give start="),
        ({"start": 100, "goal": 50}, "goal='150'"),
        ({"start": 1.5}, "the start"),
        ({"start": 5, "per_round": 0}, "above 0"),
        ({"start": 5, "rounds": 3, "per_round": lambda balance: 6 - balance}, "at a balance of 6"),
        ({"start": 5, "rounds": 3, "per_round": lambda balance: random.choice([1, 2])}, "per_round"),
        ({"start": 5, "rounds": 10**400}, "fewer rounds"),
        ({"start": 10**9, "goal": 10**10}, "too many"),
        ({"start": 5, "per_round": lambda balance: balance}, "too many different balances"),
    ],
)
def test_what_cannot_be_answered_is_refused(terms, words):
    with pytest.raises(ov.OddsError, match=words):
        ov.bankroll(RED, **terms).figures()


def test_a_bet_that_always_pushes_needs_rounds():
    push = ov.Bet.from_multipliers([1])
    with pytest.raises(ov.OddsError, match="never wins or loses"):
        ov.bankroll(push, start=1, goal=2)
    assert ov.bankroll(push, start=1, rounds=10**5).figure("mean_rounds") == 10**5


def test_it_is_a_game_that_keeps_its_bets_doubts():
    bet = ov.Bet.priced(ov.Distribution(range(6)), lambda face: face > 3, 96, accept="return-too-high")
    play = ov.bankroll(bet, start=2, goal=4)
    assert play.warnings == bet.warnings != ()
    assert ov.audit(play, {"net_at_least.2": play.figure("goal_probability")}).holds
    assert not ov.audit(play, {"ruin_probability": "1/2"}).holds
    assert pickle.loads(pickle.dumps(play)).figures() == play.figures()


@pytest.mark.parametrize("terms", [{}, {"goal": 30}, {"per_round": a_third, "goal": 30}])
def test_the_picture_has_the_quantiles(terms):
    levels = [F(1, 40), F(1, 2), F(39, 40)]
    paths = net_paths(ov.bankroll(RED, start=20, rounds=3000, **terms), [0, 50, 3000], levels)
    for row, rounds in zip(paths.low, [0, 50, 3000], strict=True):
        play = ov.bankroll(RED, start=20, rounds=rounds, **terms)
        assert list(row) == [play.net_quantile(level) for level in levels]


def test_its_figures_are_claimed_and_cited_in_files(tmp_path):
    model = tmp_path / "night.py"
    model.write_text(
        "import oddsverify as ov\n"
        "play = ov.bankroll(ov.Bet.from_multipliers([0, 2]), start=1, goal=4)\n"
        "figures = {'flips': play}\n"
    )
    page = tmp_path / "page.md"
    page.write_text("<!-- oddsverify: night flips.ruin_probability percent 0 -->?<!-- /oddsverify -->\n")
    ov.cite(page, models=[model])
    assert "-->75%<!--" in page.read_text()
    claims = tmp_path / "claims.toml"
    claims.write_text('game = "night"\n[claims]\n"flips.mean_rounds" = 3\n"flips.net_at_least.2" = "25%"\n')
    assert ov.audit_files(claims, models=[model]).holds


def test_the_sheet_command_takes_numbers_of_rounds(capsys):
    assert main(["sheet", "jacks-or-better", "--rounds", "250,600", "--format", "json"]) == 0
    report = capsys.readouterr().out
    assert "band.250" in report
    assert "band.600" in report
    assert "band.1000" not in report
    with pytest.raises(SystemExit):
        main(["sheet", "jacks-or-better", "--rounds", "1,000"])


def test_the_command_picks_a_bet_and_a_side(tmp_path, capsys):
    model = tmp_path / "offer.py"
    model.write_text(
        "import oddsverify as ov\n"
        "flip = ov.Distribution([ov.Pay(0), ov.Pay(2)])\n"
        "offer = ov.solve(0, lambda _: ov.Choice({'flip': flip, 'drop': ov.Pay(0)}))\n"
        "bets = {'a': offer, 'b': ov.Bet.from_multipliers([0, 1])}\n"
    )
    command = ["bankroll", str(model), "--start", "2", "--per-round", "2", "--goal", "8", "--format", "json"]
    assert main(command) == 2
    assert "--bet with one of a, b" in capsys.readouterr().err
    assert main([*command, "--bet", "a"]) == 2
    assert "--side with one of best, worst" in capsys.readouterr().err
    assert main([*command, "--bet", "a", "--side", "best", "--net-at-least", "-1"]) == 0
    report = capsys.readouterr().out
    assert '"goal_probability": "1/4"' in report
    assert '"net_at_least.-1": "1/4"' in report
    assert "offer.py" in report


def test_the_command_has_a_limit(tmp_path, capsys):
    model = tmp_path / "red.py"
    model.write_text("import oddsverify as ov\nbets = {'red': ov.Bet.from_multipliers({2: 18, 0: 19})}\n")
    command = ["bankroll", str(model), "--start", "50", "--rounds", "3000", "--limit", "1000000"]
    assert main(command) == 2
    assert "--limit" in capsys.readouterr().err
