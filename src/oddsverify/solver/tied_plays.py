"""All the plays that are as good as the one whose figures are given, and what their figures may be."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.ties import Tie, with_tie
from oddsverify.counting.memory import uncollected
from oddsverify.errors import LimitError
from oddsverify.solver.components import Components, components_of
from oddsverify.solver.figure_ranges import FigureRanges, hit_rate_with_wins, root_of_range, variance_with_wins
from oddsverify.solver.tied_moves import LazyTiedMoves
from oddsverify.solver.totals.labels import has_labels, why_labels_clash
from oddsverify.solver.unrolling import unrolled
from oddsverify.wagers.payouts import Pay, Settlement
from oddsverify.wagers.prize_names import PrizeName


@dataclass(frozen=True)
class TiedPlays:
    """The plays that make only tied `moves`, on the `side` "best" or "worst".

    `settlements` are the stakes and terms on which a round was settled after the strategy was fixed, in order.
    """

    side: str
    moves: LazyTiedMoves
    settlements: tuple[tuple[Fraction, Settlement], ...] = ()

    def settled(self, stake: Fraction, terms: Settlement) -> TiedPlays:
        """Give the same plays as really paid. Their returns may then differ too."""
        if terms.unit is None and terms.cap is None:
            return self
        return replace(self, settlements=(*self.settlements, (stake, terms)))

    def mark(self, name: str, value: Figure) -> Figure:
        """Give the `value` of the figure called `name`, carrying its tie unless it is the same for all the plays."""
        if name in ("cost", "cycle"):
            return value
        if name in ("rtp", "house_edge") and not self.settlements:
            return value
        return with_tie(value, Tie(partial(self._possible_values, name), self._tie_in_words))

    def multipliers_of(self, prize: PrizeName) -> set[Fraction]:
        """Find what a prize pays in the plays that can win it. The set is empty if no moves tie."""
        if not self.moves().graph.has_choices:
            return set()
        return {pay.gross for pay in self._ranges().pays_named(prize)}

    def remarks(self) -> tuple[str, ...]:
        """Give what a sheet says of the ties, which is nothing unless the plays differ in their outcomes."""
        if not self._outcomes_may_vary():
            return ()
        if not self.moves().is_certain:
            return (
                f"There may be more than one {self.side} play, as {self.moves().example}. "
                "The figures and the prizes are those of the play that is listed.",
            )
        in_common = "the same return before settling" if self.settlements else "the same return"
        return (
            f"There is more than one {self.side} play, as {self.moves().example}. All have {in_common}. "
            "The other figures and the prizes are those of the play that takes the first of tied moves.",
        )

    def _tie_in_words(self) -> str:
        return f"another {self.side} play, as {self.moves().example}"

    def _possible_values(self, name: str) -> Sequence[Figure]:
        """Give values and ranges that cover a figure under all the plays. There are none if it cannot vary."""
        graph = self.moves().graph
        if not graph.has_choices:
            return ()
        if graph.wins and not self.settlements and name in ("return_on_wagered", "element_of_risk"):
            return ()  # A game with Wins has no raises.
        if graph.wins and not self.settlements and not graph.factors:
            match name:  # These need no table of totals, which may have no end.
                case "variance":
                    return [variance_with_wins(graph)]
                case "standard_deviation":
                    return [root_of_range(variance_with_wins(graph))]
                case "hit_rate":
                    return [hit_rate_with_wins(graph)]
        return self._ranges().values(name)

    def _outcomes_may_vary(self) -> bool:
        try:
            with uncollected():
                return self.moves().graph.has_choices and self._ranges().outcomes_vary()
        except LimitError:
            return True

    def _ranges(self) -> FigureRanges:
        """Give the ranges over the plays, as they are really paid. Raises `LimitError` if they have too many totals."""
        graph = self.moves().graph
        if graph.wins:
            keeps_labels = has_labels(graph) and not why_labels_clash(graph)
            graph = unrolled(graph, self._first_cap(), keeps_labels)
            components: Components = components_of(graph)
        else:
            components = self.moves().components
        for stake, terms in self.settlements:
            paid = terms.repricing(stake)
            pays = {node: Pay(paid(pay.gross), pay.wagered, pay.label) for node, pay in graph.pays.items()}
            graph = replace(graph, pays=pays)
        return FigureRanges(graph, components)

    def _first_cap(self) -> Fraction | None:
        """Give the cap of the first settlement as a multiplier, if it has one."""
        if not self.settlements:
            return None
        stake, terms = self.settlements[0]
        return terms.cap / stake if terms.cap else None
