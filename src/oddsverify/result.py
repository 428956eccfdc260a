"""What the result of every check shares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Self


class Result(ABC):
    """The outcome of a check. It is falsy when it doesn't hold, and prints as a report.

    Bets, games and results can be pickled and copied; one that holds a function of yours can be if that function can.

    >>> import oddsverify as ov
    >>> ov.judge("0.956", "96%").require()
    Traceback (most recent call last):
    AssertionError: '96%' does not hold for 239/250 (0.956): ...
    """

    @property
    @abstractmethod
    def holds(self) -> bool:
        """Whether everything checked came out right."""

    @property
    def undecided(self) -> bool:
        """Whether it fails to hold only because bounds were too wide to tell, or because best moves tie."""
        return False

    @property
    def assumptions(self) -> tuple[str, ...]:
        """What the result takes for granted."""
        return ()

    @property
    def warnings(self) -> tuple[str, ...]:
        """The doubts that were accepted, and the arguments that were not used."""
        return ()

    @abstractmethod
    def __str__(self) -> str: ...

    def _complaint(self) -> str:
        """Why the result does not hold, for `require` and `repr`."""
        return str(self)

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {'holds' if self.holds else self._complaint()}>"

    def require(self) -> Self:
        """Raise `AssertionError` unless the result holds."""
        __tracebackhide__ = True  # pytest then points at the caller's line.
        if not self.holds:
            raise AssertionError(self._complaint())
        return self
