"""The quick comparison of cells and slots sees every change that the slow one does."""

from types import CellType

import pytest

from oddsverify.counting.engines.guard.snapshots import Snapshot


class Meter:
    __slots__ = ("high", "low")

    def __init__(self, **values):
        for name, value in values.items():
            setattr(self, name, value)


def move_to_the_empty_slot(meter):
    meter.high = meter.low
    del meter.low


@pytest.mark.parametrize(
    "holder, change",
    [
        (Meter(low=1, high=2), lambda meter: setattr(meter, "low", 1.0)),
        (Meter(low=1, high=2), lambda meter: delattr(meter, "high")),
        (Meter(low=1), move_to_the_empty_slot),
        (CellType(1), lambda cell: setattr(cell, "cell_contents", 2)),
        (CellType(1), lambda cell: delattr(cell, "cell_contents")),
        (CellType(), lambda cell: setattr(cell, "cell_contents", 2)),
    ],
)
def test_a_change_is_seen_after_runs_that_changed_nothing(holder, change):
    snapshot = Snapshot(written=[])
    snapshot.add(holder)
    assert not snapshot.changes()
    assert not snapshot.changes()
    change(holder)
    assert snapshot.changes()
