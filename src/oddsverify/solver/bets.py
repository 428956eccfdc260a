"""The bet that a game becomes once a strategy is fixed."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, TypeVar, cast

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.printing import described
from oddsverify.arithmetic.reading import Number, positive
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.memory import uncollected
from oddsverify.doubts import unused
from oddsverify.errors import LimitError, OddsError, UnknownName, about, short_repr
from oddsverify.frozen import FrozenDict
from oddsverify.solver.endings import chances_of_pays
from oddsverify.solver.graph import StateGraph, chain_of
from oddsverify.solver.pots.moments import InfiniteFigure
from oddsverify.solver.pots.total import PotTotal
from oddsverify.solver.proofs import proof_of_wins
from oddsverify.solver.tied_plays import TiedPlays
from oddsverify.solver.totals.account import RoundTotal
from oddsverify.solver.totals.brackets import bracket_of
from oddsverify.solver.totals.chains import ChainTotal
from oddsverify.solver.totals.labels import RoundLabels, has_labels, why_labels_clash
from oddsverify.solver.totals.settled import SettledTotal, exactly_settled
from oddsverify.solver.totals.truncated_tables import truncated_table
from oddsverify.wagers.base import FIGURES, OF_THE_TOP, with_warnings
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.brackets import BracketDepth, PayoutBracket
from oddsverify.wagers.pay_tables import UnlistedPays
from oddsverify.wagers.payouts import Pay, Settlement
from oddsverify.wagers.prize_names import PrizeName
from oddsverify.wagers.prizes import Prize
from oddsverify.wagers.wager import Ending, Proof, TruncatedTable


def lowest_first(pays: Iterable[Pay]) -> list[Pay]:
    """Sort Pays by their gross multiplier, then by what was wagered, and then by label."""
    return sorted(pays, key=lambda pay: (pay.gross, pay.wagered or 0, pay.label or ""))


def distribution_of_pays(chances: Mapping[Pay, Fraction]) -> Distribution[Pay]:
    """Make the distribution that has these chances of Pays, lowest first."""
    return Distribution.from_probabilities({pay: chances[pay] for pay in lowest_first(chances)})


class PlayedBet(Bet):
    """A bet whose outcomes are the `Pay`s of some play. If other plays are as good, its figures carry that tie."""

    _ties: TiedPlays | None = None

    def figure(self, name: str) -> Figure:
        """The figure called `name`, as for any bet."""
        value = super().figure(name)
        return value if self._ties is None else self._ties.mark(name, value)

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Bet:
        """The round's total as really paid, by `stake`, `unit`, `rounding` and `cap` as in `Bet.settled`.

        The strategy stays as it is.
        """
        money = positive(stake, "the stake")
        terms = Settlement.read(unit, rounding, cap)
        ties = None if self._ties is None else self._ties.settled(money, terms)
        return with_warnings(with_ties(self._settled(money, terms), ties), self.warnings)

    def _settled(self, stake: Fraction, terms: Settlement) -> PlayedBet:
        """Give the bet as really paid, without its ties and warnings."""
        paid = terms.repricing(stake)
        return PlayedBet(self.outcomes, lambda pay: paid(self.multiplier(pay)), self.cost)

    def _named_figure(self, name: PrizeName) -> Figure:
        try:
            return super()._named_figure(name)
        except UnknownName as error:
            if self._ties is None or error.name != name.key:
                raise
            multipliers = self._ties.multipliers_of(name)
            if not multipliers:
                raise
            # A prize that only another tied play wins is no slip of the pen. This play has no chance of it.
            return min(multipliers) if name.figure == "multiplier" else Fraction(0)

    def _remarks_on_ties(self) -> tuple[str, ...]:
        return () if self._ties is None else self._ties.remarks()


B = TypeVar("B", bound=PlayedBet)


def with_ties(bet: B, ties: TiedPlays | None) -> B:
    """Give a copy of the bet that knows itself to be one of these tied plays."""
    copied = copy.copy(bet)
    copied._ties = ties
    return copied


class StrategyBet(PlayedBet):
    """The bet that a game becomes once its `strategy`, a mapping from state to move, is fixed.

    It has no figure `cycle`: its counts are chances over a common denominator.

    >>> import oddsverify as ov
    >>> ov.solve("offer", lambda state: ov.Choice({"take": ov.Pay(1), "leave": ov.Pay(0)})).best.strategy
    {'offer': 'take'}
    """

    def __init__(self, pays: Distribution[Pay] | UnlistedPays, cost: Fraction, strategy: Mapping[Any, Any]) -> None:
        # `Bet` also takes `UnlistedPays`, but its public signature does not show that.
        super().__init__(cast(Distribution[Pay], pays), lambda pay: pay, cost)
        self.strategy = strategy

    def _figure_names(self) -> Sequence[str]:
        return FIGURES

    def decisions(self) -> Mapping[Any, Any]:
        """The strategy."""
        return self.strategy


class _PaysOfChoices(UnlistedPays):
    """The table of a game with no Wins under fixed `choices`. Its Pays may say what was wagered."""

    def __init__(self, graph: StateGraph, choices: Sequence[int]) -> None:
        self._graph = graph
        self._choices = tuple(choices)
        self.labels = {}

    @cached_property
    def outcomes(self) -> Distribution[Pay]:
        with uncollected():
            return distribution_of_pays(chances_of_pays(chain_of(self._graph, self._choices)))

    @cached_property
    def wagered(self) -> Mapping[Any, Fraction]:  # type: ignore[override]
        return {pay: pay.wagered for pay in self.outcomes if pay.wagered}

    def __getstate__(self) -> dict[str, Any]:
        return {"outcomes": self.outcomes, "labels": self.labels}  # The table is smaller than the game.


class SolvedBet(StrategyBet):
    """The best or the worst play of a game with no Wins. Solving gave its `rtp`, so its table waits to be asked for."""

    def __init__(self, graph: StateGraph, choices: Sequence[int], strategy: Mapping[Any, Any], rtp: Fraction) -> None:
        super().__init__(_PaysOfChoices(graph, choices), graph.cost, FrozenDict(strategy))
        self._rtp = rtp

    def _own_figure(self, name: str) -> Figure:
        return self._rtp if name == "rtp" else super()._own_figure(name)


class WinBet(StrategyBet):
    """A `StrategyBet` whose round adds up wins. Its figures are those of the round's `total`, and may be `Bounds`.

    Its outcomes are the totals, with any `labels`, and are listed only if they are asked for.
    """

    _WITHOUT_A_TOP = "There is no top prize, no skewness and no table of prizes"

    def __init__(
        self, total: RoundTotal, labels: RoundLabels | None, cost: Fraction, strategy: Mapping[Any, Any]
    ) -> None:
        super().__init__(UnlistedPays(partial(_table_of_pays, total, labels)), cost, strategy)
        self.total = total
        self._labels = labels
        if total.why_endless:
            self.remarks += (f"{self._WITHOUT_A_TOP}, as {total.why_endless}.",)
        if isinstance(total, SettledTotal):
            self.remarks += ("The settled figures are proven bounds: every digit shown is true of both ends.",)

    def figures(self) -> dict[str, Any]:
        """The figures that exist, by name. Those of the labels are among them if no table of prizes shows them."""
        figures = {}
        for name in self._figure_names():
            try:
                figures[name] = self.figure(name)
            except LimitError:
                if name != "max_probability":  # That one can be too small to write, where the rest are fine.
                    raise
        if self._labels and not self._has_table:
            for label in self._labels.names:
                for figure in self._figures_of_label(self._labels, label):
                    name = f"prizes.{label}.{figure}"
                    figures[name] = self.figure(name)
        return figures

    def endings(self) -> tuple[Ending, ...] | None:
        """Each total with its weight, or None if they have no end or their chances are known only as bounds."""
        return super().endings() if self._has_table else None

    def proof(self) -> Proof:
        """What a certificate lists: every total if that can be had, and otherwise the states with their values."""
        if not isinstance(self.total, ChainTotal):
            raise OddsError("bounds are not certified: certify the game before it is settled")
        try:
            if self.endings() is not None:
                return super().proof()
        except LimitError:  # The equations are far shorter than the table.
            pass
        claims = {name: self.figure(name) for name in ("rtp", "house_edge")}
        return proof_of_wins(self.total.chain, self.cost, claims)

    def __repr__(self) -> str:
        return f"<Bet with wins along the way: rtp {described(self.rtp)}>"

    @property
    def _has_table(self) -> bool:
        """Whether the totals are finitely many, with exact chances. Listing them may still be past the limit."""
        return isinstance(self.total, ChainTotal) and not self.total.why_endless

    def _figure_names(self) -> Sequence[str]:
        if self.total.why_endless:
            return [name for name in FIGURES if name not in OF_THE_TOP]
        return FIGURES

    def _own_figure(self, name: str) -> Figure:
        return self.total.figure(name, self.cost)

    def _named_figure(self, name: PrizeName) -> Figure:
        if self._has_table or not self._labels or not any(map(name.is_label, self._labels.names)):
            return super()._named_figure(name)
        figures = self._figures_of_label(self._labels, name.key)
        if name.figure not in figures:
            problem = f"with no table of totals, a label has no {short_repr(name.figure)}"
            raise OddsError(f"{problem}: ask for its {' or its '.join(figures)}")
        return figures[name.figure]

    def _figures_of_label(self, labels: RoundLabels, label: str) -> dict[str, Fraction]:
        """Give the figures of a label that need no table of totals. Once it is settled, only its chance is known."""
        figures = {"probability": labels.chance(label)}
        if isinstance(self.total, (ChainTotal, PotTotal)):
            paid = self.total.paid_with_label(label) if isinstance(self.total, PotTotal) else labels.paid(label)
            mean = self.total.mean
            figures["rtp"] = paid / self.cost
            figures["share"] = paid / mean if mean else Fraction(0)
        return figures

    def _unsettled_total(self, purpose: str) -> ChainTotal:
        """Give the total with its exact figures. Raises `OddsError`, naming the `purpose`, if they are bounds."""
        if not isinstance(self.total, ChainTotal):
            raise OddsError(f"{purpose} needs the game before it was settled, whose figures are exact and not bounds")
        return self.total

    def _truncated_table(self) -> TruncatedTable:
        return truncated_table(self._unsettled_total("a log or a picture"))

    def _payout_bracket(self, depth: BracketDepth) -> PayoutBracket:
        if isinstance(self.total, SettledTotal):
            return self.total.bracket(depth)
        return bracket_of(self._unsettled_total("many rounds"), depth)

    def _settled(self, stake: Fraction, terms: Settlement) -> StrategyBet:
        total = self._unsettled_total("settling")
        if not terms.changes(total.step * stake):
            return WinBet(total, self._labels, self.cost, self.strategy)
        table = exactly_settled(total, self._labels, stake, terms)
        if table is None:
            return WinBet(SettledTotal(total, stake, terms, self.cost), self._labels, self.cost, self.strategy)
        chances = {pay: table.probability(pay) for pay in table}
        return StrategyBet(distribution_of_pays(chances), self.cost, self.strategy)


class TimesBet(WinBet):
    """A `WinBet` whose round also multiplies what it has won. Its variance may be infinite."""

    # A loop that both shrinks the pot and adds to it may have a greatest total, which is not looked for.
    _WITHOUT_A_TOP = "No top prize, skewness or table of prizes is given"

    total: PotTotal

    def __init__(
        self, total: PotTotal, labels: RoundLabels | None, cost: Fraction, strategy: Mapping[Any, Any]
    ) -> None:
        super().__init__(total, labels, cost, strategy)
        if total.why_endless and not self._has_variance:
            self.remarks += ("The variance is infinite.",)

    def proof(self) -> Proof:
        """What a certificate lists: every total. Raises `OddsError` if they cannot be listed."""
        self._require_table("a certificate")
        return Bet.proof(self)

    @cached_property
    def _has_variance(self) -> bool:
        """Whether the variance is finite, which is known only by working it out."""
        try:
            return self.total.variance >= 0
        except InfiniteFigure:
            return False

    @cached_property
    def _why_no_table(self) -> OddsError | None:
        """The error that listing the totals raises, if any. It is kept so that the work is not tried twice."""
        try:
            self.outcomes  # noqa: B018 (this lists them)
        except OddsError as error:
            return error.with_traceback(None)
        return None

    @property
    def _has_table(self) -> bool:
        return self._why_no_table is None

    def _require_table(self, purpose: str) -> None:
        if self._why_no_table:
            raise about(f"{purpose} of a game with Times needs the table of its totals", self._why_no_table)

    def _figure_names(self) -> Sequence[str]:
        return [name for name in super()._figure_names() if name != "variance" or self._has_variance]

    def _listed_prizes(self) -> Sequence[Prize] | None:
        if isinstance(self._why_no_table, LimitError):
            raise copy.copy(self._why_no_table)
        return super()._listed_prizes()

    def _truncated_table(self) -> TruncatedTable:
        """Always raise `OddsError`: the totals of a pot share no step, so the lowest cannot be listed alone."""
        self._require_table("a log or a picture")
        raise OddsError("the bet has a finite table of outcomes, so none of it is cut off")

    def _payout_bracket(self, depth: BracketDepth) -> PayoutBracket:
        """Give the table of the totals below the depth's reach. Without a reach, a growing pot gives no table."""
        reach = depth.reach
        if reach is None:
            raise OddsError(
                "many rounds of a game with Times need the table of its totals, which cannot be listed: "
                "cap the round with settled(stake, cap=...)"
            )
        capped = distribution_of_pays(self.total.chances(reach)).map(lambda pay: min(pay.gross, reach))
        low = {gross: weight for gross, weight in capped.items() if weight}
        return PayoutBracket(low, {gross: weight for gross, weight in low.items() if gross < reach}, capped.total)

    def _settled(self, stake: Fraction, terms: Settlement) -> StrategyBet:
        if terms.unit is None and terms.cap is None:
            return self
        paid = terms.repricing(stake)
        chances: defaultdict[Pay, Fraction] = defaultdict(Fraction)
        for pay, chance in self.total.chances(terms.cap / stake if terms.cap else None).items():
            chances[Pay(paid(pay.gross), label=pay.label)] += chance
        return StrategyBet(distribution_of_pays(chances), self.cost, self.strategy)


def _table_of_pays(total: RoundTotal, labels: RoundLabels | None) -> Distribution[Pay]:
    """List a round's totals as Pays. Raises `OddsError` if they have no end, or their chances are only bounded."""
    if isinstance(total, PotTotal):
        return distribution_of_pays(total.chances())
    if not isinstance(total, ChainTotal):
        raise OddsError("the chances of the settled totals are known only as bounds, so they make no table of outcomes")
    if labels and not total.why_endless:
        return labels.endings
    return total.distribution.map(Pay)


def bet_of(chain: StateGraph, strategy: Mapping[Any, Any], digits: int) -> StrategyBet:
    """Make the bet of the `chain` that a `strategy` leaves. It keeps any warnings, for the caller to announce."""
    if not chain.wins:
        return StrategyBet(distribution_of_pays(chances_of_pays(chain)), chain.cost, FrozenDict(strategy))
    labels = None
    warnings = []
    if has_labels(chain):
        if clash := why_labels_clash(chain):
            warnings.append(unused(clash))
        else:
            labels = RoundLabels(chain)
    if chain.factors:  # It has one play at a time, so its labels never clash.
        return TimesBet(PotTotal(chain), labels, chain.cost, FrozenDict(strategy))
    bet = WinBet(ChainTotal(chain, digits), labels, chain.cost, FrozenDict(strategy))
    return with_warnings(bet, warnings)
