"""A player who keeps making one bet, as a game whose figures can be claimed and cited."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.arithmetic.printing import brief, in_full
from oddsverify.arithmetic.reading import Number, amount, chance, positive, read_number, whole
from oddsverify.counting.progress import working
from oddsverify.doubts import as_notes, unused
from oddsverify.errors import LimitError, OddsError, short_repr, unknown
from oddsverify.games.bankroll.other_plays import OtherPlays
from oddsverify.games.exhibits import Exhibit, Shown
from oddsverify.games.game import Game
from oddsverify.options import spelt
from oddsverify.wagers.base import warnings_of
from oddsverify.wagers.many_rounds.effort import USUAL_LIMIT, WorkLimit
from oddsverify.wagers.many_rounds.enclosing import as_chance, shortened
from oddsverify.wagers.many_rounds.flat_play import FlatPlay
from oddsverify.wagers.many_rounds.paths import Paths, chain_paths, flat_paths
from oddsverify.wagers.many_rounds.sums import SumOfRounds
from oddsverify.wagers.many_rounds.system_play import SystemPlay
from oddsverify.wagers.many_rounds.walls import NoSuchFigure, Walls
from oddsverify.wagers.wager import Wager

_AT_LEAST = "net_at_least."
_MEANINGS = {
    "ruin_probability": "Play stops at ruin",
    "goal_probability": "Play stops at the goal",
    "ahead_probability": "The player ends ahead",
    "mean_net": "Mean profit",
    "mean_rounds": "Mean number of rounds",
}


class _PlayOnCredit:
    """So many `rounds` of a `wager` by a player who can pay for them all."""

    def __init__(self, wager: Wager, per_round: Fraction, rounds: int) -> None:
        self._wager = wager
        self._per_round = per_round
        self._rounds = rounds
        self._sum = SumOfRounds(wager, rounds, per_round)

    def ruin(self) -> Figure:
        return Fraction(0)

    def goal(self) -> Figure:
        return Fraction(0)

    def ahead(self) -> Figure:
        return self._sum.above(Fraction(0))

    def at_least(self, net: Fraction) -> Figure:
        return self._sum.at_least(net)

    def mean_rounds(self) -> Figure:
        return Fraction(self._rounds)

    def mean_net(self) -> Figure:
        return -self._wager.figure("house_edge") * self._per_round * self._rounds

    def quantile(self, level: Fraction) -> Figure:
        return self._sum.quantile(level)

    def paths(self, moments: Sequence[int], levels: Sequence[Fraction]) -> Paths:
        """The quantiles of the net after each number of rounds in `moments`."""
        sums = (SumOfRounds(self._wager, rounds, self._per_round) for rounds in moments)
        rows = []
        for total in sums:
            rows.append([ends(total.quantile(level)) for level in levels])
        low, high = np.moveaxis(np.array(rows, dtype=float), -1, 0)
        return Paths(low, high)


class Bankroll(Game):
    """A player who keeps making one bet, as `bankroll` gives it. It keeps the `start`, `rounds` and `goal`.

    Its figures are `ruin_probability`, `goal_probability`, `ahead_probability`, `mean_net` and `mean_rounds`.
    `figures()` lists those that apply and can be had. `figure` also knows `net_at_least.X`, for any profit X.

    >>> import oddsverify as ov
    >>> play = ov.bankroll(ov.Bet.from_multipliers({0: 1, 2: 1}), start=1, goal=4)
    >>> play.figure("net_at_least.3"), play.figure("mean_rounds")
    (Fraction(1, 4), Fraction(3, 1))
    """

    name = "bankroll"
    _profits: tuple[str, ...] = ()  # Those for which it lists `net_at_least`.
    _caveats = (
        "Ruin here is a balance that cannot cover the most that a round can cost, even after the last round. "
        "A published figure may count only an empty purse, or rest on the normal approximation.",
    )

    def __init__(
        self,
        bet: Wager,
        start: Fraction | None,
        per_round: Fraction | Callable[[Fraction], Number],
        rounds: int | None,
        goal: Fraction | None,
        limit: WorkLimit,
    ) -> None:
        self.start = start
        self.rounds = rounds
        self.goal = goal
        self._per_round = per_round
        self._play = _play(bet, start, per_round, rounds, goal, limit)
        self._known: dict[str, Figure] = {}
        fixed_money = None if callable(per_round) else per_round
        self._other_plays = OtherPlays(
            bet, fixed_money, rounds, self._play.mean_rounds, may_stop_early=start is not None
        )
        self.assumptions = (
            *(bet.assumptions if isinstance(bet, Game) else Game.assumptions),
            "Rounds are independent, and the balance changes by nothing but their stakes and payouts.",
            self._terms(),
        )
        if isinstance(bet, Game):
            self.provenance = bet.provenance
        # Whoever made the bet has accepted its doubts, so they are kept without being announced again.
        warnings = bet.warnings if isinstance(bet, Game) else warnings_of(bet)
        self._notes = as_notes(note for note in warnings if note not in self.provenance.warnings)
        if start is None and limit.steps != USUAL_LIMIT:
            self._note(unused(f"{spelt('limit')} is not used, as it limits only play from a start: leave it out"))

    def _terms(self) -> str:
        """The arguments, in words."""
        money = "a sum that depends on the balance" if callable(self._per_round) else in_full(self._per_round)
        if self.start is None:
            return f"The player can pay for every round, and plays {brief(self.rounds or 0)}, each opened with {money}."
        most_cost = f" ({in_full(self._play.most_cost)})" if isinstance(self._play, FlatPlay) else ""
        stops = [f"when the balance cannot cover the most that a round can cost{most_cost}"]
        if self.goal is not None:
            stops.append(f"at a balance of {in_full(self.goal)} or more")
        if self.rounds is not None:
            stops.append(f"after round {brief(self.rounds)}")
        opening = f"The player starts with {in_full(self.start)}, and opens each round with {money}."
        return f"{opening} Play stops {', or '.join(stops)}."

    def figure(self, name: str) -> Figure:
        """The figure called `name`. Raises `OddsError` if it is infinite, and `LimitError` if it is out of reach."""
        if not isinstance(name, str) or not (name in _MEANINGS or name.startswith(_AT_LEAST)):
            raise unknown("figure", name, [*_MEANINGS, f"{_AT_LEAST}X"])
        if name not in self._known:
            self._known[name] = self._work_out(name)
        return self._other_plays.mark(name, self._known[name])

    @working("Following the bankroll")
    def _work_out(self, name: str) -> Figure:
        play = self._play
        if name.startswith(_AT_LEAST):
            net = read_number(name.removeprefix(_AT_LEAST), f"the profit in {short_repr(name)}")
            return as_chance(play.at_least(net))
        chances = {"ruin_probability": play.ruin, "goal_probability": play.goal, "ahead_probability": play.ahead}
        if name in chances:
            return as_chance(chances[name]())
        return shortened(play.mean_net() if name == "mean_net" else play.mean_rounds())

    @cached_property
    def _listing(self) -> tuple[dict[str, Figure], list[str]]:
        """The figures that apply and can be had, and the reason for each that cannot.

        A chance that is out of reach raises `LimitError`, as the means alone would say little.
        """
        names = list(_MEANINGS)
        if self.goal is None:
            names.remove("goal_probability")
        if self.start is None:
            names.remove("ruin_probability")
        figures = {}
        reasons = []
        for name in names:
            try:
                figures[name] = self.figure(name)
            except (NoSuchFigure, LimitError) as error:
                if name.endswith("_probability"):
                    raise
                reasons.append(f"{name} is left out: {error}")
        for profit in self._profits:
            figures[_AT_LEAST + profit] = self.figure(_AT_LEAST + profit)
        return figures, reasons

    def _facts(self) -> dict[str, Figure]:
        figures, _ = self._listing
        return {name: self.figure(name) for name in figures}  # Those listed lose their ties if they are pickled.

    def _exhibits(self) -> tuple[list[Exhibit], list[str]]:
        figures, reasons = self._listing
        findings = list(reasons)
        if isinstance(self._play, FlatPlay) and self.start is not None and self.start < self._play.most_cost:
            findings.append(
                f"no round is played, as one can cost {in_full(self._play.most_cost)} and the start is only "
                f"{in_full(self.start)}: raise {spelt('start')} or lower {spelt('per_round')}"
            )
        rows = []
        for name, value in figures.items():
            form = "number" if name.startswith("mean_") else "percent"
            meaning = _MEANINGS.get(name) or f"A profit of {name.removeprefix(_AT_LEAST)} or more"
            rows.append((meaning, name, Shown(value, form)))
        return [Exhibit("Many rounds", ["Result", "Figure", "Value"], rows, covers=list(figures))], findings

    @working("Following the bankroll")
    def net_quantile(self, level: Number) -> Figure:
        """The least profit such that the chance of that or less reaches a `level`, such as "2.5%".

        If bounds on the chances cannot tell which of some neighbouring profits it is, it is `Bounds`.
        Raises `OddsError` for a level that is not between 0 and 1, and for play that has no end.
        """
        return self._play.quantile(chance(level, "the level"))

    def _paths(self, moments: Sequence[int], levels: Sequence[Fraction]) -> Paths:
        play = self._play
        if isinstance(play, _PlayOnCredit):
            return play.paths(moments, levels)
        float_levels = [float(level) for level in levels]
        if isinstance(play, FlatPlay):
            return flat_paths(play, set(moments), float_levels)
        nets = chain_paths(play.chain, set(moments), float_levels)
        return Paths(nets, nets)

    def __repr__(self) -> str:
        return f"<Bankroll: {self._terms()}>"


def rounds_to_draw(play: object) -> int:
    """The number of rounds in a picture of a play. Raises `OddsError` if it is no bankroll, or has no such number."""
    if not isinstance(play, Bankroll):
        raise OddsError(f"plot_bankroll draws what bankroll gives, not {short_repr(play)}")
    if not play.rounds:
        raise OddsError("a picture of a bankroll needs rounds to draw: give bankroll a number of them", option="rounds")
    return play.rounds


def net_paths(play: Bankroll, moments: Sequence[int], levels: Sequence[Fraction]) -> Paths:
    """The quantiles of the net at some `levels`, after each number of rounds in `moments`, which must rise."""
    return play._paths(moments, levels)


def for_report(play: Bankroll, game: Game, name: str, profits: Sequence[str]) -> Bankroll:
    """A copy of a play under this `name`, with the files and assumptions of the `game` that its bet came from.

    It also lists the chance of each of the `profits` or more.
    """
    copied = copy.copy(play)
    copied.name = name
    copied.provenance = game.provenance
    copied.assumptions = tuple(dict.fromkeys([*game.assumptions, *play.assumptions]))
    copied._notes = as_notes(note for note in [*game.warnings, *play._notes] if note not in game.provenance.warnings)
    copied._profits = tuple(profits)
    return copied


def _play(
    bet: Wager,
    start: Fraction | None,
    per_round: Fraction | Callable[[Fraction], Number],
    rounds: int | None,
    goal: Fraction | None,
    limit: WorkLimit,
) -> FlatPlay | SystemPlay | _PlayOnCredit:
    """The kind of play that the arguments describe. Raises `OddsError` if they describe none."""
    if start is None:
        if goal is not None or callable(per_round):
            needs_balance = "a goal" if goal is not None else "a bet that varies with the balance"
            raise OddsError(f"{needs_balance} needs a balance to start from: give {spelt('start')}", option="start")
        if rounds is None:
            raise OddsError(f"nothing would end this play: give {spelt('start')}, {spelt('rounds')} or both")
        return _PlayOnCredit(bet, per_round, rounds)
    if goal is not None and goal <= start:
        raise OddsError(
            f"the goal is a balance, and must be above the start of {in_full(start)}: "
            f"for a profit of {in_full(goal)}, give {spelt('goal', in_full(start + goal))}",
            option="goal",
        )
    walls = Walls(start, goal, rounds, limit)
    return SystemPlay(bet, per_round, walls) if callable(per_round) else FlatPlay(bet, per_round, walls)


def bankroll(
    bet: Wager | Game,
    *,
    start: Number | None = None,
    per_round: Number | Callable[[Fraction], Number] = 1,
    rounds: Number | None = None,
    goal: Number | None = None,
    limit: Number = USUAL_LIMIT,
) -> Bankroll:
    """Follow a player who keeps making one `bet`, from a balance of `start`. Without one, every round can be paid for.

    `per_round` is the money that opens a round (for a slot, the total bet), or a function from the balance to that.
    Play stops after so many `rounds`, once the balance reaches the `goal`, or at ruin: a balance that cannot cover the
    most that a round can cost, raises included.

    `limit` bounds the steps of work for play from a `start`, and the memory in proportion. The default allows about 20
    seconds and 800 MB. Where payouts must be rounded to a coarser grid, a higher limit gives closer bounds.

    Raises `OddsError` for a bet that leaves the player choices or has no table of outcomes, and for a goal that is not
    above the start. A figure raises `LimitError` if it is out of reach.

    >>> import oddsverify as ov
    >>> red = ov.Bet.from_multipliers({2: 18, 0: 19})
    >>> bankroll(red, start=1, goal=3).figure("goal_probability")
    Fraction(324, 1027)
    """
    if isinstance(bet, Game) and not isinstance(bet, Wager):
        choices = f"pass one of its bets, which are {', '.join(bet.bets)}" if bet.bets else "it has none"
        raise OddsError(f"a bankroll follows one bet, not the game {bet.name}: {choices}")
    if not isinstance(bet, Wager):
        raise OddsError(f"a bankroll follows a bet, not {short_repr(bet)}")
    if "" not in bet.sides():
        raise OddsError(f"a bankroll needs a bet whose strategy is fixed: pass its {' or its '.join(bet.sides())}")
    return Bankroll(
        bet,
        None if start is None else amount(start, "the start"),
        per_round if callable(per_round) else positive(per_round, "the money for a round"),
        None if rounds is None else whole(rounds, "the number of rounds"),
        None if goal is None else positive(goal, "the goal"),
        WorkLimit(whole(limit, "the limit", 1)),
    )
