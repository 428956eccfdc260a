"""Cards whose suits can be compared only with each other, and a search of a rule for suits by name."""

from collections.abc import Collection
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NoReturn

from oddsverify.counting.cards import Card
from oddsverify.counting.rules import global_names
from oddsverify.errors import OddsError, shown

UNNAMED = "<a suit>"


def refusal(offence: str) -> OddsError:
    return OddsError(
        f'the rule {offence}, but symmetry="suits" lets it only compare suits with each other: leave symmetry out'
    )


class NamelessSuit:
    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        self._name = name

    def __hash__(self) -> int:
        return hash(self._name)  # A look-up among named suits then reaches __eq__.

    def __eq__(self, other: object) -> bool:
        if type(other) is NamelessSuit:
            return self is other
        if isinstance(other, str):
            raise refusal(f"names the suit {shown(other)}")
        return NotImplemented

    def _order(self, other: object) -> NoReturn:
        raise refusal("puts suits in order")

    def _spell(self, *_: object) -> NoReturn:
        raise refusal("reads a suit's name")

    __lt__ = __le__ = __gt__ = __ge__ = _order
    __str__ = __format__ = _spell

    def __repr__(self) -> str:
        return UNNAMED

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        self._spell()


class NamelessCard(Card):
    """A card that sorts by rank, and among equal ranks by its `position` in the deck."""

    __slots__ = ("position",)
    position: int

    def __init__(self, rank: int, suit: NamelessSuit, position: int) -> None:
        for name, value in (("rank", rank), ("suit", suit), ("position", position)):
            object.__setattr__(self, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return NamelessCard, (self.rank, self.suit, self.position)

    __hash__ = Card.__hash__

    def __eq__(self, other: object) -> bool:
        if type(other) is Card:
            raise refusal(f"names the card {other}")
        return self is other

    def __lt__(self, other: Any) -> bool:
        return (self.rank, self.position) < (other.rank, other.position)

    def __gt__(self, other: Any) -> bool:
        return (self.rank, self.position) > (other.rank, other.position)

    def __repr__(self) -> str:
        return f"Card({self.rank}, {UNNAMED})"

    def __str__(self) -> str:
        raise refusal("reads a card's name")


def mentioned_suit(rule: object, suits: Collection[str]) -> str | None:
    """A suit's name among the constants and data that the rule can reach.

    A set or dict that names only suits which a class's one hand lacks would otherwise be missed in silence.
    """
    seen: dict[int, object] = {}
    stack = [rule]
    while stack and len(seen) < 100_000:
        thing = stack.pop()
        if id(thing) in seen or isinstance(thing, (Card, ModuleType, type)):
            continue
        seen[id(thing)] = thing
        if isinstance(thing, str):
            if thing in suits:
                return thing
        elif isinstance(thing, FunctionType):
            if thing.__globals__ is getattr(rule, "__globals__", thing.__globals__):
                stack += [thing.__code__, thing.__defaults__, *(thing.__closure__ or ())]
                stack += [thing.__globals__.get(name) for name in global_names(thing.__code__)]
        elif isinstance(thing, CodeType):
            stack += thing.co_consts
        elif isinstance(thing, MethodType):
            stack += [thing.__func__, thing.__self__]
        elif isinstance(thing, partial):
            stack += [thing.func, thing.args, thing.keywords]
        elif isinstance(thing, dict):
            stack += [*thing, *thing.values()]
        elif isinstance(thing, (tuple, list, set, frozenset)):
            stack += thing
        else:
            try:
                stack += [thing.cell_contents] if hasattr(thing, "cell_contents") else vars(thing).values()
            except (TypeError, ValueError):  # It has no attributes, or is an empty cell.
                continue
    return None
