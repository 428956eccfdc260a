"""Picking the route for a cascade, and keeping what it has counted.

A *cascade* is the rules of a tumbling spin. A count of *order* 0 gives chances alone, order 1 adds means, and order 2
adds squares. The *lattice* is the route for independent cells that pay anywhere, which gives bounds and no list of
wins.
"""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from fractions import Fraction

from oddsverify.counting.engines.plainly import is_plain
from oddsverify.errors import LimitError, about
from oddsverify.games.slots.engines.tumbles.boxes import BoxesRoute
from oddsverify.games.slots.engines.tumbles.cascade import Cascade, as_one_reel
from oddsverify.games.slots.engines.tumbles.drop_graph import DropGraph, first_screens
from oddsverify.games.slots.engines.tumbles.histories import HistoriesRoute
from oddsverify.games.slots.engines.tumbles.lattice import LatticeRoute
from oddsverify.games.slots.engines.tumbles.plain import PlainRoute
from oddsverify.games.slots.engines.tumbles.products import figures_of_products
from oddsverify.games.slots.engines.tumbles.protocol import TumbleJob, TumbleRoute, Unsuited, Workload
from oddsverify.games.slots.engines.tumbles.results import DropFigures, DropProducts, WinTable, figures_of_table
from oddsverify.games.slots.engines.tumbles.running import need_numba
from oddsverify.games.slots.engines.tumbles.scan import ScanRoute
from oddsverify.games.slots.engines.tumbles.ways import WaysRoute
from oddsverify.games.slots.paying.anywhere import Anywhere
from oddsverify.games.slots.paying.clusters import Clusters
from oddsverify.games.slots.paying.lines import TableLines
from oddsverify.games.slots.work import LIMIT, Remembered, Work, past_the_limit

SMALL = 4000  # With so few first screens, the plain rule is done before numba has loaded.
_READINGS_OF_A_USUAL_SCREEN = 50  # Simpler screens are quicker to play, so more of them count as small.
_FEWEST_PATHS = 5  # The rest of a screen's work is worth about so many lines.
FROM_STRIPS: tuple[TumbleRoute, ...] = (WaysRoute(), HistoriesRoute(), BoxesRoute(), ScanRoute())  # Quickest first.
_LATTICE = LatticeRoute()
_SECONDS_FOR_MORE_TABLES = 30  # At the default limit.
_SECONDS_IN = {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60}


def duration(seconds: Fraction) -> str:
    """Say in words how long a count would take, in the largest unit of which it has at least two."""
    for unit, length in _SECONDS_IN.items():
        if seconds >= 2 * length:
            return f"about {round(seconds / length):,} {unit} on one core"
    return f"about {max(2, round(seconds)):,} seconds on one core"


def _is_small(cascade: Cascade) -> bool:
    """Say whether the plain rule would be done about as soon as numba had loaded."""
    screens = first_screens(cascade)
    if cascade.is_independent:  # Such cells have many more states than first screens.
        return screens <= SMALL // 4
    # The plain rule reads each reel once for each line, or else for each symbol that pays.
    paths = cascade.paying.lines if isinstance(cascade.paying, TableLines) else cascade.paying.table
    readings = cascade.reel_count * max(len(paths), _FEWEST_PATHS)
    return screens * min(readings, _READINGS_OF_A_USUAL_SCREEN) <= SMALL * _READINGS_OF_A_USUAL_SCREEN


class Routes(Remembered):
    """Counts a cascade by the first route that suits it and is within the limit.

    The `multipliers` are those of the drops in turn. If a series `carries` its place among them from spin to spin, a
    spin may start at any of them, and the next spin depends on how many drops it had. What is counted or refused
    inside `plainly()` is kept apart from the rest.
    """

    def __init__(self, cascade: Cascade, multipliers: Sequence[Fraction], carries: bool, work: Work) -> None:
        super().__init__()
        self.cascade = as_one_reel(cascade)
        self._multipliers = tuple(multipliers)
        self._carries = carries
        self._work = work
        self._plain = PlainRoute()
        self._seconds_per_table = Fraction(0)  # As estimated for the last count that listed every win.

    @property
    def used(self) -> dict[str, None]:
        """The names of the routes that have counted something so far, as keys."""
        return self.remembered("used", dict)

    @property
    def _with_tables(self) -> dict[Sequence[Fraction], DropFigures]:
        """By their multipliers, the counts that listed every win. Such a count answers every later question."""
        return self.remembered("with tables", dict)

    @property
    def _products(self) -> list[DropProducts]:
        """The sums of products that have been counted. They answer later questions up to their order."""
        return self.remembered("products", list)

    def _job(self, multipliers: Sequence[Fraction], order: int) -> TumbleJob:
        return TumbleJob(
            self.cascade,
            tuple(multipliers),
            order,
            by_length=self._carries,
            # Moments past the second only narrow the bounds on a cap, which is not worth a long wait.
            limit=self._work.limit if order <= 2 else self._work.limit // (2 * order),
            executor=self._work.executor,
        )

    def _candidates(self) -> Sequence[TumbleRoute]:
        """Give the routes to try, quickest first."""
        if is_plain("auto") or _is_small(self.cascade):
            return [self._plain]
        if self.cascade.is_independent:
            return [_LATTICE, self._plain]
        return [*FROM_STRIPS, self._plain]

    def _has_a_quick_hit_rate(self) -> bool:
        """Say whether the hit rate is within reach at any real size.

        That of clusters needs a scan of every stop. With wilds that pay anywhere, all symbols are followed together,
        which is quick only for independent cells on a screen of one size.
        """
        cascade = self.cascade
        if isinstance(cascade.paying, Anywhere) and cascade.paying.wilds.listed:
            return cascade.is_independent and set(cascade.start_counts) == {1}
        return not isinstance(cascade.paying, Clusters)

    def _too_much(self, job: TumbleJob, workload: Workload, why_plainly: object = None) -> LimitError:
        """Make the error for work that is past the limit. It names the figures that can still be had."""
        problem = workload.words
        if why_plainly:
            problem += f", and must be played plainly, as {why_plainly}"
        figures = "hit_rate and first_drop_rtp" if self._has_a_quick_hit_rate() else "first_drop_rtp"
        remedy = f"ask for {figures}, for which no tumble is counted"
        if job.wants_table and self._products:
            remedy = "ask for the return, which needs no list of every win"
        if not self.cascade.is_independent:
            remedy += ", or shorten the strips"
        problem += f", which would take {duration(workload.seconds)}"
        if workload.is_partial:
            problem += " for the first reels alone, and maybe far more time and memory for the rest"
        return past_the_limit(problem, remedy)

    def _count_by_any_route(self, job: TumbleJob) -> DropFigures:
        """Give the figures by the first route that suits the job and stays within its limit.

        If none does, it raises a `LimitError` that tells of the first route that gave up on the way, and of the first
        that was too long to start. There is always one of those, because the plain route comes last and suits every
        job.
        """
        unsuited: Unsuited | None = None
        too_long: list[LimitError] = []
        given_up: list[LimitError] = []
        for route in self._candidates():
            try:
                route.check_suits(job)
                workload = route.workload(job)
                if workload.units > job.limit:
                    # The plain route is by far the slowest, so its error also says why a quicker one would not do.
                    why_plainly = unsuited if route is self._plain else None
                    too_long.append(self._too_much(job, workload, why_plainly))
                    continue
                if route.needs_numba:
                    need_numba(first_screens(self.cascade))
                figures = route.count(job)
            except Unsuited as why_not:
                unsuited = why_not
            except LimitError as error:
                given_up.append(error)
            else:
                self.used[route.name] = None
                if figures.table:
                    self._seconds_per_table = workload.seconds
                return figures
        if given_up and too_long:
            raise about(f"{given_up[0]}. Failing that", too_long[0])
        raise (given_up or too_long)[0]

    def _count(self, job: TumbleJob) -> DropFigures:
        """Give a job's figures, from an earlier count if that listed every win, or has products enough."""
        if job.multipliers in self._with_tables:
            return self._with_tables[job.multipliers]
        for products in self._products:
            if products.order >= job.order and not job.wants_table:
                return figures_of_products(products, job)
        figures = self._count_by_any_route(job)
        if figures.products:
            self._products.append(figures.products)
        if figures.table:
            self._with_tables[job.multipliers] = figures
        return figures

    def figures(self, multipliers: Sequence[Fraction], order: int) -> DropFigures:
        """Give the figures with moments up to some `order`. Those of order 0 are the same for all multipliers."""
        job = self._job(multipliers if order else self._multipliers, order)
        figures = self.remembered((job.multipliers, order), lambda: self._count(job))
        if all(len(moments) > order for moments in figures.moments.values()):
            return figures
        if figures.table is None:
            raise LimitError(f"its route gives no moments of order {order}")
        return figures_of_table(figures.table, figures.mean_pays, order)

    def check_more_tables(self, tables: int) -> None:
        """Raise `LimitError` if the wins have had to be listed, and listing them so many more times would be slow."""
        seconds = tables * self._seconds_per_table
        if seconds * LIMIT > _SECONDS_FOR_MORE_TABLES * self._work.limit:
            raise past_the_limit(f"counting its tumbles {tables} more times would take {duration(seconds)}")

    def win_table(self, multipliers: Sequence[Fraction], limit: int, executor: Executor | None) -> WinTable:
        """Give every win of a spin. Raises `LimitError` if a spin has no longest length."""
        job = self._job(multipliers, order=2)._replace(limit=limit, executor=executor, wants_table=True)
        table = None if self.is_unending else self._count(job).table
        if table is None:
            raise LimitError(
                "a spin can tumble any number of times, so it has no top prize and no finite table of wins"
            )
        return table

    def known_win_table(self, multipliers: Sequence[Fraction]) -> WinTable | None:
        """Give every win of a spin if those have been counted already, and otherwise None."""
        figures = self._with_tables.get(tuple(multipliers))
        return figures.table if figures else None

    def _is_on_the_lattice(self) -> bool:
        """Say whether the lattice is to count this cascade: it suits, and the plain route is not preferred."""
        try:
            _LATTICE.check_suits(self._job(self._multipliers, order=0))
        except Unsuited:
            return False
        return _LATTICE in self._candidates()

    def graph(self) -> DropGraph:
        """Give every state of a spin whose cells are drawn by chance. Raises `LimitError` if there are too many."""
        if self._is_on_the_lattice():
            raise LimitError("its cells have too many sets of counts for more than the moments of a spin's win")
        job = self._job(self._multipliers, order=0)
        workload = self._plain.workload(job)
        if workload.units > job.limit:
            raise self._too_much(job, workload, "its cells are drawn by chance")
        graph = self._plain.graph(job)
        self.used[self._plain.name] = None
        return graph

    @property
    def is_unending(self) -> bool:
        """Whether a spin is known to have no longest length.

        Only cells that are drawn by chance allow that: from strips, a state that comes again is an endless spin, and an
        error. On the lattice the cells are independent, so any screen that wins can be followed by another.
        """
        try:
            return self.cascade.is_drawn and (self._is_on_the_lattice() or self.graph().has_loops)
        except LimitError:
            return False
