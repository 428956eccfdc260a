"""A play in a few lines, so far as its moves go by the strength of the player's hand."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from oddsverify.games.poker.array_ranking import Array
from oddsverify.games.poker.variants import VariantRanking
from oddsverify.games.table_poker.betting import BettingRound, in_words, listed
from oddsverify.games.table_poker.ladders import written_hand
from oddsverify.games.table_poker.play import TablePlay
from oddsverify.games.table_poker.streets import TableBatch

_MOST_RUNS = 4  # With more, only the weakest and the strongest hands are set apart.


class _LevelRun(NamedTuple):
    """Neighbouring `levels`, each of which can be dealt, and the numbers of the `moves` that are made with them."""

    levels: list[int]
    moves: frozenset[int]


def thresholds(play: TablePlay) -> dict[str, str]:
    """Return the move for each range of hands at each decision, both in words, the strongest hands first."""
    rules = play.engine.rules
    has_one_decision = sum(len(betting.deciding) for betting in rules.rounds) == 1
    lines = {}
    for street, betting in enumerate(rules.rounds):
        if not betting.deciding:
            continue
        runs_by_amount = {
            raised: _runs(is_made) for raised, is_made in zip(betting.deciding, _moves_made(play, street), strict=True)
        }
        for _, alike in groupby(betting.deciding, key=runs_by_amount.__getitem__):
            amounts = list(alike)
            when = "" if has_one_decision else f"{betting.seen} on the board, "
            if betting.deciding != (0,):
                when += f"raised {' or '.join(listed([amount]) for amount in amounts)} so far, "
            for hands, move in _in_words(runs_by_amount[amounts[0]], betting, rules.ranking):
                lines[when + hands] = move
    return lines


def _moves_made(play: TablePlay, street: int) -> Array:
    """Return whether some state makes a move, by the amount raised, the level of the player's hand and the move."""
    rules = play.engine.rules
    betting = rules.rounds[street]
    moves = play.moves(street)
    is_made = np.zeros((len(moves), rules.ranking.level_count + 1, len(betting.moves)), bool)

    def mark(batch: TableBatch) -> None:
        first_places = batch.player_levels.ravel().astype(np.intp) * len(betting.moves)
        for row, made in enumerate(moves[:, batch.states]):
            is_made[row].ravel()[first_places + made] = True

    play.engine.on_every_batch(street, mark)
    return is_made[:, :-1]  # The last level is that of hands that cannot be dealt.


def _runs(is_made: Array) -> list[_LevelRun]:
    """Cut the levels into runs, from the weakest. A run has one move throughout, or else no level of it has."""
    moves_by_level = {
        level: frozenset(np.flatnonzero(is_made[level]).tolist())
        for level in np.flatnonzero(is_made.any(axis=1)).tolist()
    }

    def joined(levels: list[int]) -> _LevelRun:
        return _LevelRun(levels, frozenset().union(*map(moves_by_level.__getitem__, levels)))

    def only_move(level: int) -> frozenset[int] | None:
        return moves_by_level[level] if len(moves_by_level[level]) == 1 else None

    runs = [joined(list(levels)) for _, levels in groupby(moves_by_level, key=only_move)]
    if len(runs) <= _MOST_RUNS:
        return runs
    weakest = runs[:1] if len(runs[0].moves) == 1 else []
    strongest = runs[-1:] if len(runs[-1].moves) == 1 else []
    between = runs[len(weakest) : len(runs) - len(strongest)]
    return [*weakest, joined([level for run in between for level in run.levels]), *strongest]


def _in_words(runs: list[_LevelRun], betting: BettingRound, ranking: VariantRanking) -> Iterator[tuple[str, str]]:
    """Yield the hands and the move of each run, from the strongest down."""
    for number, run in reversed(list(enumerate(runs))):
        if number:
            lowest = _lowest_hand(run.levels[0], runs[number - 1].levels[-1], ranking)
            hands = f"{lowest} or better" if number == len(runs) - 1 else f"any other from {lowest} up"
        else:
            hands = "any other hand" if len(runs) > 1 else "any hand"
        move = " or ".join(in_words(betting.moves[move]) for move in sorted(run.moves))
        yield hands, move if len(run.moves) == 1 else f"{move}, by the cards"


def _lowest_hand(level: int, level_below: int, ranking: VariantRanking) -> str:
    """Name the hands from a level up, with no more ranks than are needed to leave out the level below."""
    category, ranks = ranking.described(level)
    for count in range(len(ranks)):
        if ranking.level_of(ranking.strength(category, ranks[:count])) > level_below:
            return written_hand(category, ranks[:count])
    return written_hand(category, ranks)
