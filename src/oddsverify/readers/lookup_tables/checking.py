"""Checking a mode's books against its lookup table."""

from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.counting.progress import progress
from oddsverify.readers.findings import Cases, Doubt, prefixed
from oddsverify.readers.lookup_tables.books import is_compressed, is_one_array, read_books
from oddsverify.readers.lookup_tables.totals import ModeTotals


def _note(cases: Cases, fault: str, wrong: NDArray[Any], *columns: NDArray[Any], story: str = "id {}") -> None:
    """Count the books that are `wrong`. The first is told of by its values in the `columns`."""
    if wrong.any():
        first = story.format(*(column[wrong.argmax()] for column in columns))
        cases.note(f"{{count}} book(s) {fault}, the first being {{first}}", first, int(wrong.sum()))


def _repeated(at: NDArray[Any], seen: NDArray[Any]) -> NDArray[Any]:
    """Which of these rows of the table have had a book already, in an earlier batch or in this one."""
    repeated = np.ones(len(at), bool)
    repeated[np.unique(at, return_index=True)[1]] = False
    repeated |= seen[at]
    return repeated


def check_books(path: Path, table: ModeTotals) -> tuple[list[str], list[str]]:
    """Where the books disagree with the table, and where they only stray from the format."""
    ids, payouts, conflicts, oddities = table.ids, table.payouts, Cases(), Cases()
    seen, books, last_place = np.zeros(len(ids), bool), read_books(path), -1
    with progress(len(ids), "books") as advance:
        while batch := list(islice(books, 20_000)):
            their_ids, theirs, lists_events, id_is_an_integer, pays_an_integer = np.array(batch, np.uint64).T
            at = np.minimum(np.searchsorted(ids, their_ids), len(ids) - 1)
            listed = ids[at] == their_ids
            _note(conflicts, "have an id that the table lacks", ~listed, their_ids)
            differs, story = listed & (payouts[at] != theirs), "id {}, which pays {} in the books and {} in the table"
            _note(conflicts, "pay other than the table does", differs, their_ids, theirs, payouts[at], story=story)
            _note(oddities, "have no list of events", lists_events == 0, their_ids)
            _note(oddities, "have an id that is no JSON integer", id_is_an_integer == 0, their_ids)
            _note(oddities, "have a payout that is no JSON integer", pays_an_integer == 0, their_ids)

            at, their_ids = at[listed], their_ids[listed]
            repeated = _repeated(at, seen)
            _note(conflicts, "are repeated", repeated, their_ids)
            places = np.append(last_place, (at if table.places is None else table.places[at])[~repeated])
            _note(oddities, "are in another order than the table", np.diff(places) < 0, their_ids[~repeated])
            seen[at], last_place = True, places[-1]
            advance(len(batch))
    # Rows that repeat an id were compared through the first of them.
    repeats = np.concatenate([[False], ids[1:] == ids[:-1]])
    _note(conflicts, "are missing", ~seen & ~repeats, ids)
    _note(conflicts, "cannot match every row of their id", repeats & (payouts != np.roll(payouts, 1)), ids)
    findings = prefixed(path.name, oddities.findings())
    if not path.name.endswith(".jsonl.zst"):
        findings.append(f"{path.name} is not named .jsonl.zst, as the format has books named")
    if not is_compressed(path):
        findings.append(f"{path.name} is uncompressed, where the format has zstd")
    if is_one_array(path):
        findings.append(f"{path.name} is one JSON array, where the format has a book on each line")
    remedied = (Doubt(f"{conflict}: export both from one run") for conflict in conflicts.findings())
    return prefixed(f"{path.name} disagrees with the table", remedied), findings
