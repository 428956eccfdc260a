"""What may come at a fork, which is a point at which a game's path can go several ways."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class ForkOptions(NamedTuple):
    """The `options` at a fork. The chance of each is its weight out of `total`.

    A question about an open draw only shares out the values that the draw had left. So the weight of each answer is
    the number of values that give it, and the `total` is 1.
    """

    options: Sequence[Any]
    weights: Sequence[int] | None  # None if each is 1.
    total: int


OptionLister = Callable[[Any], ForkOptions]  # It is given the label of a fork, and only if that fork is new.
