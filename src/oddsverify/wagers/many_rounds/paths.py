"""The quantiles of the net as the rounds go by. They are for a picture, so they are floats, and prove nothing."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from oddsverify.wagers.many_rounds.chains import Chain, Floats
from oddsverify.wagers.many_rounds.effort import WorkLimit
from oddsverify.wagers.many_rounds.flat_play import FlatPlay
from oddsverify.wagers.many_rounds.rules import FlatRules
from oddsverify.wagers.many_rounds.walks import is_countable
from oddsverify.wagers.many_rounds.windows import SumWindow

_MOST_EDGES = 1_000_000  # No play that is quick to count has more.


class Paths(NamedTuple):
    """Quantiles of the net in money, with a row for each moment and a column for each level.

    Where payouts were rounded, the true quantiles lie between `low` and `high`. Otherwise those are the same.
    """

    low: Floats
    high: Floats


def _quantiles(nets: Floats, chances: Floats, levels: Sequence[float]) -> Floats:
    places = np.searchsorted(np.cumsum(chances), levels)
    return nets[np.minimum(places, len(nets) - 1)]


def chain_paths(chain: Chain, moments: Collection[int], levels: Sequence[float]) -> Floats:
    """The quantiles of a chain's net after each number of rounds in `moments`."""
    nets = np.array(chain.nets, dtype=float)
    by_round = enumerate(chain.chances_by_round(max(moments)))
    return np.array([_quantiles(nets, chances, levels) for played, chances in by_round if played in moments])


def _walk_paths(rules: FlatRules, moments: Collection[int], levels: Sequence[float], limit: WorkLimit) -> Floats:
    """The quantiles of a walk's net, in steps. A player who has passed the ceiling may be counted as at it."""
    rounds = max(moments)
    if rules.floor > 0:
        return np.zeros((len(moments), len(levels)))
    if is_countable(rules, rounds):
        return chain_paths(Chain(rules, rounds, _MOST_EDGES, WorkLimit()), moments, levels)
    highest_net = SumWindow(rules, rounds, 1).top
    while True:
        window = SumWindow(rules, rounds, highest_net)
        rows = []
        for played, moment in enumerate(window.moments(limit)):
            if played in moments:
                chances = np.concatenate([window.ruined(moment.visits), moment.playing, [1]])
                nets = np.arange(window.top + 1 - len(chances), window.top + 1, dtype=float)
                rows.append(_quantiles(nets, chances, levels))
        if rules.ceiling is not None or np.max(rows) <= highest_net:
            return np.array(rows)
        highest_net *= 4  # The window was too low to follow the luckiest players that are to be drawn.


def flat_paths(play: FlatPlay, moments: Collection[int], levels: Sequence[float]) -> Paths:
    """The quantiles of the net after each number of rounds in `moments`, for the same bet in every round."""
    pair = play.pair(Fraction(0))
    step = float(pair.grid.step)
    low = _walk_paths(pair.down.rules, moments, levels, play.limit) * step
    high = low if pair.grid.is_exact else _walk_paths(pair.up.rules, moments, levels, play.limit) * step
    return Paths(np.minimum(low, high), np.maximum(low, high))
