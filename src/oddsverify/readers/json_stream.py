"""Reading JSON of any length, a value at a time."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from oddsverify.errors import OddsError, Place, error_at
from oddsverify.readers.files import too_deep, too_large

_SPACE = re.compile(r"[ \t\r\n\ufeff\x1a]*")
_MARGIN = 16  # A value that ends this near to the end of what was read, as 1 does in "1e", may go on.


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise OddsError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} stands twice in one object")
    return members


class JsonStream:
    """JSON that comes in `pieces`. A value that is read whole has at most `longest` characters."""

    def __init__(self, pieces: Iterator[str], path: Path, longest: int, decoder: json.JSONDecoder) -> None:
        self._pieces, self._path, self._longest, self._decoder = pieces, path, longest, decoder
        self._text, self._at, self._has_ended = "", 0, False
        self._line, self._counted = 1, 0  # The line in which that place of the text lies.

    @property
    def place(self) -> Place:
        return Place(self._path, line=self.line)

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def _read_more(self) -> None:
        """At least double what lies ahead, so that a long value is not decoded too often."""
        self._line, self._counted = self.line, 0
        parts, wanted = [self._text[self._at :]], len(self._text) - self._at + 1
        while wanted > 0 and not self._has_ended:
            piece = next(self._pieces, None)
            self._has_ended = piece is None
            parts.append(piece or "")
            wanted -= len(parts[-1])
        self._text, self._at = "".join(parts), 0

    def peek(self) -> str:
        """The next character that is no space, or "" at the end."""
        while True:
            self._at = space.end() if (space := _SPACE.match(self._text, self._at)) else self._at
            if self._at < len(self._text) or self._has_ended:
                return self._text[self._at : self._at + 1]
            self._read_more()

    def _invalid(self, problem: str) -> OddsError:
        return error_at(self.place, f"it is not valid JSON: {problem if self.peek() else 'it stops short'}")

    def take(self, allowed: str) -> str:
        if not (mark := self.peek()) or mark not in allowed:
            raise self._invalid(f"{' or '.join(map(repr, allowed))} must come here, not {mark!r}")
        self._at += 1
        return mark

    def _end_of_value(self) -> tuple[Any, int] | None:
        """None if more must be read to tell."""
        try:
            value, end = self._decoder.raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            may_go_on = error.pos > len(self._text) - _MARGIN or error.msg.startswith("Unterminated")
            if may_go_on and not self._has_ended:
                return None
            self._at = error.pos
            raise self._invalid(error.msg.removesuffix(" at").removesuffix(" starting")) from None
        except RecursionError:
            raise too_deep(self.place) from None
        except (ValueError, ArithmeticError) as error:
            raise error_at(self.place, str(error)) from None
        return (value, end) if self._has_ended or end <= len(self._text) - _MARGIN else None

    def value(self) -> Any:
        self.peek()
        while (found := self._end_of_value()) is None and len(self._text) - self._at <= self._longest + _MARGIN:
            self._read_more()
        if found is None or found[1] - self._at > self._longest:
            raise too_large(self.place, "the length of one JSON value", self._longest, "characters")
        value, self._at = found
        return value

    def _each(self, brackets: str, read: Callable[[], Any]) -> Iterator[Any]:
        self.take(brackets[0])
        if self.peek() == brackets[1]:
            self.take(brackets[1])
            return
        yield read()
        while self.take("," + brackets[1]) == ",":
            yield read()

    def items(self) -> Iterator[Any]:
        """The values of the list that comes next."""
        return self._each("[]", self.value)

    def keys(self) -> Iterator[str]:
        """The keys of the object that comes next. After each, the caller must read its value."""

        def key() -> Any:
            if self.peek() != '"':
                raise self._invalid("a key in double quotes must come here")
            name = self.value()
            self.take(":")
            return name

        return self._each("{}", key)

    def finish(self) -> None:
        if self.peek():
            raise self._invalid("something follows its end")
