"""Lookup-table folders in the Stake Engine math format: an index, and a table and books for each mode."""

import json
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.arithmetic.printing import percent
from oddsverify.arithmetic.reading import positive
from oddsverify.errors import OddsError, Place, error_at, short_repr
from oddsverify.games.game import Assembled, Game, Provenance
from oddsverify.readers.files import digest, read_text
from oddsverify.readers.lookup_tables.books import disagreements
from oddsverify.readers.lookup_tables.rows import NeedsCare, RowBatch, careful_batches, fast_batches
from oddsverify.wagers.bet import Bet

_DENSE = 1 << 24


class _ModeTotals:
    """The total weight of each payout and, for checking ids and books, the rows in order of id."""

    def __init__(self, batches: Iterable[RowBatch], keep_payouts: bool) -> None:
        self.weights: Counter[int] = Counter()
        # A weight is added in halves of 32 bits. A file within the size limit has too few rows to overflow either.
        halves, seen = np.zeros((2, _DENSE), np.uint64), np.zeros(_DENSE, bool)
        ids, payouts, rows = [], [], 0
        for batch_ids, weights, batch_payouts in batches:
            if (rows := rows + len(weights)) >= 2**32:
                raise OddsError("a lookup table of 2**32 rows or more cannot be added up: split it")
            small = batch_payouts < _DENSE
            at = batch_payouts.view(np.int64)
            if not small.all():
                for payout, weight in zip(batch_payouts[~small].tolist(), weights[~small].tolist(), strict=True):
                    self.weights[payout] += weight
                at, weights = at[small], weights[small]
            seen[at] = True
            np.add.at(halves[0], at, weights & np.uint64(2**32 - 1))
            np.add.at(halves[1], at, weights >> np.uint64(32))
            ids.append(_narrowed(batch_ids))
            if keep_payouts:
                payouts.append(_narrowed(batch_payouts))
        at = np.flatnonzero(seen)
        for payout, low, high in zip(at.tolist(), *halves[:, at].tolist(), strict=True):
            self.weights[payout] += low + (high << 32)
        self.ids, self.payouts = _joined(ids), _joined(payouts)
        if not (self.ids[1:] >= self.ids[:-1]).all():
            if keep_payouts:
                self.payouts = self.payouts[np.argsort(self.ids)]
            self.ids.sort()

    def faults(self) -> list[str]:
        faults = []
        if len(repeated := self.ids[1:][self.ids[1:] == self.ids[:-1]]):
            faults.append(
                f"{len(repeated):,} row(s) have a duplicate id, the first being {repeated[0]}; every row was counted"
            )
        if odd := [payout for payout in self.weights if payout % 10]:
            faults.append(f"{len(odd):,} payout(s) are not a multiple of 10, the lowest being {min(odd)}")
        if self.weights.total() >= 2**64:
            faults.append(f"the weights add up to {self.weights.total():,}, which does not fit in 64 bits")
        if not self.weights[top := max(self.weights)]:
            faults.append(f"the top payout, {top}, has weight 0 and can never be won")
        return faults


def _narrowed(column: NDArray[Any]) -> NDArray[Any]:
    return column.astype(np.uint32) if column.max() < 2**32 else column


def _joined(columns: list[NDArray[Any]]) -> NDArray[Any]:
    joined = np.concatenate(columns or [np.zeros(0, np.uint64)], dtype=np.uint64)
    columns.clear()
    return joined


def _read_table(path: Path, keep_payouts: bool) -> tuple[_ModeTotals, list[str]]:
    try:
        findings: list[str] = []
        table = _ModeTotals(fast_batches(path, findings), keep_payouts)
    except NeedsCare:
        findings = []
        table = _ModeTotals(careful_batches(path, findings), keep_payouts)
    if not table.weights.total():
        raise error_at(path, "it has no row with a weight above 0, so nothing can happen")
    return table, findings + table.faults()


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise OddsError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} stands twice in one object")
    return members


def _modes(index: Path) -> dict[str, dict[str, Any]]:
    text = read_text(index)
    try:
        document = json.loads(text, parse_float=str, parse_int=str, object_pairs_hook=_unique)
    except json.JSONDecodeError as error:
        raise error_at(Place(index, line=error.lineno), f"it is not valid JSON: {error.msg}") from None
    except (OddsError, RecursionError) as error:
        raise error_at(index, str(error)) from None
    listed = document.get("modes") if isinstance(document, dict) else None
    if not isinstance(listed, list) or not listed:
        raise error_at(index, 'it lists no modes: it must be like {"modes": [{"name": …, "cost": …, "weights": …}]}')
    modes: dict[str, dict[str, Any]] = {}
    for number, mode in enumerate(listed, start=1):
        for key in ("name", "cost", "weights"):
            if not isinstance(mode, dict) or not isinstance(mode.get(key), str) or not mode[key]:
                raise error_at(index, f"mode {number} has no usable {key!r}: add it")
        if modes.setdefault(mode["name"].strip(), mode) is not mode:
            raise error_at(index, f"two modes are named {short_repr(mode['name'])}: rename one")
    return modes


def _inside(index: Path, name: object) -> Path:
    folder = index.parent
    if isinstance(name, str) and "\0" not in name and not PureWindowsPath(name).anchor:
        path = folder / name.replace("\\", "/")
        try:
            if path.resolve().is_relative_to(folder.resolve()):
                return path
        except (OSError, RuntimeError):  # A name that is too long, or links in a ring.
            pass
    raise error_at(index, f"{short_repr(name)} is not a path inside the index's folder: move the file there")


def read_lookup_tables(index: Path) -> Game:
    bets, findings, conflicts = {}, [], []
    # Hashing lets go of the interpreter's lock, so it runs beside the parsing.
    with ThreadPoolExecutor(1) as hasher:
        digests = {index.name: hasher.submit(digest, index, "a text file")}
        for name, mode in _modes(index).items():
            try:
                cost = positive(mode["cost"], f"the cost of the mode {short_repr(name)}")
            except OddsError as error:
                raise error_at(index, error) from None
            path = _inside(index, mode["weights"])
            books = _inside(index, mode["events"]) if mode.get("events") else None
            if not path.exists():
                findings.append(f"mode {name}: its table {mode['weights']} is absent, so it has no figures")
                continue
            digests[mode["weights"]] = hasher.submit(digest, path, "a lookup table")
            table, faults = _read_table(path, keep_payouts=bool(books and books.exists()))
            bets[name] = Bet.from_multipliers(
                {Fraction(payout, 100): table.weights[payout] for payout in sorted(table.weights)}, cost
            )
            if bets[name].rtp > 1:
                faults.append(f"the return is {percent(bets[name].rtp)}, above 100%")
            if books and books.exists():
                digests[mode["events"]] = hasher.submit(digest, books, "a file of books")
                conflicts += [f"mode {name}: {conflict}" for conflict in disagreements(books, table.ids, table.payouts)]
            else:
                faults.append(f"its books ({mode.get('events') or 'none named'}) are absent, so they were not checked")
            findings += [f"mode {name}: {fault}" for fault in faults]
            del table
    if not bets:
        raise error_at(index, f"no mode has its table, so there is nothing to compute: {findings[0]}")
    inputs = {name: future.result() for name, future in digests.items()}
    provenance = Provenance(inputs, findings=(*conflicts, *findings), conflicts=tuple(conflicts))
    return Assembled(index.resolve().parent.name, bets, {}, provenance=provenance)
