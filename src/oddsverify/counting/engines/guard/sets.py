"""Copies of sets that keep the original's order.

A set's order follows the history of its table, so an equal set may have another. A game that takes
`list(SYMBOLS)[n]` would then be another game.
"""

from collections.abc import Callable, Iterator
from typing import Any

from oddsverify.counting.engines.guard.snapshots import same

_DERIVING = """copy difference intersection symmetric_difference union
    __and__ __or__ __sub__ __xor__ __rand__ __ror__ __rsub__ __rxor__"""


class SetOrders:
    """`members` go into the type of the copies, and each copy is then given to `keep`."""

    def __init__(self, written: list[Any]) -> None:
        self._written = written
        self._orders: dict[int, list[Any]] = {}
        self._originals: dict[int, Any] = {}  # Only where the copy holds the very same items.

    def keep(self, copied: Any, original: Any, items: list[Any]) -> None:
        self._orders[id(copied)] = items
        if same(items, list(original)):
            self._originals[id(copied)] = original

    def _is_kept(self, copied: Any, table: dict[int, Any]) -> bool:
        return id(copied) in table and not any(one is copied for one in self._written)

    def members(self, base: Any) -> dict[str, Any]:
        def in_order(copied: Any) -> Iterator[Any]:
            return iter(self._orders[id(copied)]) if self._is_kept(copied, self._orders) else base.__iter__(copied)

        def deriving(name: str) -> Callable[..., Any]:
            def method(copied: Any, *others: Any) -> Any:
                sets = (
                    self._originals[id(one)] if self._is_kept(one, self._originals) else one
                    for one in (copied, *others)
                )
                return getattr(base, name)(*sets)

            return method

        def spelling(copied: Any) -> str:
            inside = "{" + ", ".join(map(repr, copied)) + "}" if copied else ""
            return inside if base is set and inside else f"{base.__name__}({inside})"

        return {name: deriving(name) for name in _DERIVING.split()} | {"__iter__": in_order, "__repr__": spelling}
