"""What to tell someone whose function `explore` cannot follow."""

from collections.abc import Collection

SUPPORTED = (
    "Wide draws, such as random(), support comparisons and `in range(...)`; +, -, *, / and // with numbers and with "
    "the same draw; abs, floor, ceil, round, min and max; on whole numbers >>, <<, ** and, if the draw was only added "
    "to, multiplied or divided by whole numbers, % and &; and anything once few values are left"
)
FEWER_VALUES = (
    "If the number is the result, return what matters about it, such as whether it reaches a cash-out, or cap it "
    "with min. In place of math.log(x) < c, or a root or power of a float, compare x itself, as in x < math.exp(c)"
)
ENDLESS = (
    "The likely cause is a loop that redraws until a value fits, and that counts or changes something as it goes, so "
    "that there is no last path: model it with solve, which takes any loop, and pay what it wins along the way with Win"
)
LONG_SCAN = (
    "Most of those are comparisons. If the function goes down a long table of weights, sum the weights beforehand and "
    "look the draw up with bisect, or use rng.choices"
)
BYTES = (
    "If the draw is turned into bytes or a hash, or made from them, audit the mapping as a function of the integer, "
    'and tie that to the shipped code with compare: see "Provably fair bytes" in docs/recipes.md'
)


def for_many_paths(methods: Collection[str]) -> str:
    """Give the advice for a function with too many paths, which was seen to use these methods of the generator."""
    if "randbytes" in methods:
        return f"Each byte is a draw of its own. {BYTES}"
    if "shuffle" in methods:
        fewer = "If only some of what rng.shuffle moves matters, draw that with sample"
    else:
        fewer = "To test a shuffle or a deal of your own, give it a smaller deck: a bias shows with a few cards too"
    return (
        f'{fewer}. For a long run or a loop, use solve and carry only what matters: see "Many pulls with pity" and '
        '"A swap shuffle of 52 cards" in docs/recipes.md. Otherwise count the game with Draws or Hands, or raise limit='
    )
