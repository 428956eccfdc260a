import enum
import heapq
import math
from collections import Counter, namedtuple
from dataclasses import dataclass
from fractions import Fraction as F
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oddsverify as ov
from oddsverify.counting.engines.tracing import merging, planning, stages
from oddsverify.counting.engines.tracing.expressions import Expressions
from oddsverify.counting.spaces import draws

TABLE, PAYS, REEL = [3, -1, 4, 1, 2**70, 9], {0: "a", 1: F(1, 2), 2: 7, -1: None}, "AAKKQ7J"

variables = st.sampled_from("abcd")
constants = st.sampled_from(["0", "1", "2", "3", "-2", "7", "127", "2**31", "(-2**63)", "True"])
# Two leaves in three are draws, or most rules would give the same result for every outcome.
leaves = st.tuples(variables, variables, constants).flatmap(st.sampled_from)


def compounds(inner):
    templates = [
        *(
            f"({{}} {op} {{}})"
            for op in ["+", "-", "*", "//", "%", "&", "|", "^", "<", "<=", "==", "!=", ">", ">=", "and", "or"]
        ),
        *[
            "(-{})",
            "(~({} + 0))",
            "abs({})",
            "(not {})",
            "({} ** 2)",
            "({} ** 3)",
            "({} << {} % 70)",
            "({} >> {} % 70)",
        ],
        *["({} << ({} % 5 - 1))", "(2 ** ({} % 4))", "max({}, {})", "min({}, {}, {})", "sorted([{}, {}, {}])[1]"],
        *["({} if {} else {})", "divmod({}, {})[1]", "TABLE[{} % 6]", "TABLE[{} % 9 - 2]", "isinstance({}, bool)"],
        *[
            "({} in (1, 2))",
            "int({} > {})",
            "[5, -3, 8][{} % 3]",
            "attempt(lambda: {} // {})",
            "attempt(lambda: TABLE[{} % 8])",
        ],
    ]

    @st.composite
    def compound(draw):
        template = draw(st.sampled_from(templates))
        return template.format(*(draw(inner) for _ in range(template.count("{}"))))

    return compound()


expressions = st.recursive(leaves, compounds, max_leaves=14)
results = st.builds(
    str.format,
    st.sampled_from(
        ["{}", "{} + {} + {}", "({}, {})", "'x' if {} else ({}, F(1, 3))", "PAYS.get({} % 4, {})", "F({} % 5, 2)"]
    ),
    expressions,
    expressions,
    expressions,
)
factors = st.one_of(
    st.builds(range, st.integers(-4, 0), st.integers(2, 4)),
    st.dictionaries(
        st.sampled_from([-130, -3, 0, 1, 5, 128, 2**40, 2**63]),
        st.sampled_from([1, 3, 0, 2**62]),
        min_size=1,
        max_size=4,
    ).filter(lambda table: any(table.values())),
)


def attempt(action):
    try:
        return action()
    except (ZeroDivisionError, IndexError):
        return -1


def counts_or_raises(space, rule, engine):
    """The counts, or "raises" if the rule itself raises on some outcome. A refusal of ours passes through."""
    try:
        return space.tally(rule, engine=engine)
    except ov.OddsError:
        raise
    except (ZeroDivisionError, IndexError, ValueError):
        return "raises"


def test_generated_rules_equal_the_plain_engine(monkeypatch):
    verdicts = Counter()

    @settings(max_examples=300)
    @given(
        results,
        st.tuples(factors, factors, factors, factors),
        st.sampled_from([4, 40, 10**6]),
        st.sampled_from([1, 1 << 23]),
    )
    def compare(source, sides, few, dense):
        # Shrinking the thresholds sends these small spaces through merging, chunking and sorting.
        monkeypatch.setattr(planning, "_FEW_CELLS", few)
        monkeypatch.setattr(stages, "CHUNK", few * 4)
        monkeypatch.setattr(stages, "_MAX_ROW_CELLS", few)
        monkeypatch.setattr(merging, "MAX_DENSE", dense)
        scope = {"TABLE": TABLE, "PAYS": PAYS, "F": F, "attempt": attempt}
        exec(f"def rule(x):\n a, b, c, d = x\n return {source}", scope)
        space = ov.Draws(*sides)
        try:
            traced = counts_or_raises(space, scope["rule"], "traced")
        except ov.OddsError as refusal:
            assert "differs from the rule itself" not in str(refusal)
            verdicts["declined"] += 1
            return
        assert traced == counts_or_raises(space, scope["rule"], "plain")
        if traced == "raises":
            verdicts["raises"] += 1
        else:
            assert traced.engine == "traced"
            verdicts["constant" if len(traced) == 1 else "varied"] += 1

    compare()
    # Declining is always safe and a constant result is easy, so passing must not rest on either.
    assert verdicts["declined"] <= verdicts.total() // 10, verdicts
    assert verdicts["varied"] >= verdicts.total() // 3, verdicts


class Fruit(enum.Enum):
    CHERRY = 1
    BELL = 2


@dataclass(frozen=True)
class Win:
    size: int


Pair = namedtuple("Pair", "low high")
FRUIT, ROWS, COMBINATIONS = [Fruit.CHERRY, Fruit.BELL] * 4, [[1, 2, 3, 4, 5, 6, 7]] * 7, {(1, 2): 5, (6, 6): 50}


@cache
def remembered(value):
    return value * value


def slot(x):
    symbols = [REEL[stop] for stop in x]
    run = 1
    while run < len(symbols) and symbols[run] == symbols[0]:
        run += 1
    return {"A": [0, 0, 1, 5, 20]}.get(symbols[0], [0, 0, 0, 2, 8])[run]


def dead_branch(x):
    return None + 1 if x[0] + x[1] < x[0] else x[2]


def matched(x):
    match x[0], x[1]:
        case 1, _:
            return "one"
        case a, b if a == b:
            return "double"
    return None


@pytest.mark.parametrize(
    "rule",
    [
        slot,
        dead_branch,
        matched,
        lambda x: sum(F(value, 2) for value in x[:2]),
        lambda x: F(3, 2) * sum(x),
        lambda x: sum(x) / 4,
        lambda x: f"{sum(x)} points",
        lambda x: FRUIT[x[0]] == FRUIT[x[1]],
        lambda x: ROWS[x[0]][x[1]] + ROWS[2][x[3]],
        lambda x: COMBINATIONS.get((x[0], x[1]), 0),
        lambda x: (5, 3, 1, 0, 2, 2, 8)[x[0]] * [1, 2][x[1] % 2],
        lambda x: Win(x[0] + x[1]),
        lambda x: Pair(min(x), max(x)),
        lambda x: frozenset(x[:2]),
        lambda x: remembered(x[0]) + x[1],
        lambda x: x.count(3),
        lambda x: math.isqrt(x[0] * x[1]) + math.floor(x[2] / 2) + round(x[3], -1),
        lambda x: pow(x[0], x[1], 5) + x[2].bit_length(),
        lambda x: isinstance(x[0], int) and x[1] > 2,
        lambda x: np.arange(7)[x[0]].item() + x[1],
        lambda x: 7,
    ],
)
def test_ordinary_rules_are_traced(rule):
    space = ov.Draws(range(7), repeat=4)
    traced, plain = space.tally(rule, engine="traced"), space.tally(rule, engine="plain")
    assert list(traced.items()) == list(plain.items())
    assert list(map(type, traced)) == list(map(type, plain))


def test_draws_of_labels_fractions_and_objects():
    space = ov.Draws("abc", [F(1, 2), F(1, 3), 2], ov.DECK[:9], [None, (1, 2)], [True, False])

    def rule(x):
        return x[0] == "a", x[1] * x[2].rank, x[3] is None, x[4] & x[4]

    assert space.tally(rule, engine="traced") == space.tally(rule, engine="plain")


def local_tables(x):
    points, names = [0, 1, 1, 2, 3, 5], {0: "a", 1: "b", 2: "a", 3: "c", 4: "c", 5: "a"}
    return sum(points[i] + (names[i] == "a") + {0: [4, 0], 1: [0, 0]}[0][i % 2] + (7, 8)[i // 3] for i in x)


def test_tables_written_inside_the_rule_make_no_paths():
    one = ov.Distribution(range(6))
    counts = ov.Draws(one, repeat=20).tally(local_tables)
    assert counts == one.map(lambda i: local_tables([i])).sum_of(20)


def own_list(x):
    totals = [0, 0, 0]
    totals[1] += x[0]
    return sum([1, 2, 3, *x[1:]]) + sum(totals) + {0: 1, 1: 2, **{2: x[1]}}[2]


def own_heap(x):
    heap = [3, 4, 5]
    heapq.heappush(heap, x[0])
    return heap[0]


@pytest.mark.parametrize(
    "rule",
    [
        own_list,
        own_heap,
        lambda x: {0: x[1], 1: x[2]}[x[0] % 2] + round(number=x[3], ndigits=0),
        lambda x: [[1, 2, 3], [4, 5, 6]][x[0] % 2][x[1] % 3] + ([1, 2, 3] if x[2] else [4, 5, 6])[x[3] % 3],
        eval(f"lambda x: {dict(enumerate(range(900, 0, -3)))}[x[0] * x[1] * x[2]] + {[*range(50)]}[x[3] * 8]"),
        eval(f"lambda x: {dict(enumerate(range(90, 0, -2)))}[x[0] * x[1]] + [1, 2, 3, x[2]][3]"),
    ],
)
def test_literals_that_are_changed_or_only_partly_constant(rule):
    space = ov.Draws(range(7), repeat=4)
    assert space.tally(rule, engine="traced") == space.tally(rule, engine="plain")


def swallows(x):
    try:
        return len({*x}) if sum(x) == 23 else 0
    except BaseException:
        return 0


def catches_type_error(x):
    try:
        return "".join([REEL[x[0]], "!"]) == "7!" and sum(x) == 23
    except TypeError:
        return False


def collatz(x):
    n, steps = x[0] + 1 + x[0] % 2 * (x[1] - x[1]), 0
    while n != 1:
        n, steps = n // 2 if n % 2 == 0 else 3 * n + 1, steps + 1
    return steps


class Asker:
    def ask(self, value):
        return isinstance(value, int)


ASKER = Asker()


@pytest.mark.parametrize(
    "rule",
    [
        # Each differs from its naive trace on one outcome in 2,401, which samples would miss.
        lambda x: type(x[0]) is int and x == (1, 2, 3, 4),
        lambda x: (x[0] == 1) is True and x == (1, 2, 3, 4),
        lambda x: x[0] is x[1] and x == (2, 2, 3, 4),
        lambda x: ASKER.ask(x[0]) and x == (1, 2, 3, 4),
        lambda x: hasattr(x[0], "__len__") or x == (1, 2, 3, 4),
        swallows,
        catches_type_error,
        collatz,
        lambda x: int(np.array(x).sum()),
        lambda x: sum([0.1 * value for value in x]),
    ],
)
def test_what_tracing_cannot_follow_still_counts_right(monkeypatch, rule):
    monkeypatch.setattr(draws, "SMALL", 0)
    space = ov.Draws(range(7), repeat=4)
    counts = space.tally(rule)
    assert counts == dict(Counter(map(rule, space)))
    assert counts.engine == "traced" or "cannot be traced" in counts.reason


def test_rules_with_state_are_not_traced():
    log, calls = [], 0

    def counting(x):
        nonlocal calls
        calls += 1
        return x[0]

    for rule in (lambda x: log.append(x), counting):
        with pytest.raises(ov.OddsError, match="cannot be traced"):
            ov.Draws(range(7), repeat=2).tally(rule, engine="traced")
    assert log == []


def test_a_users_cache_is_not_spoilt():
    @cache
    def lesser(a, b):
        return a if a < b else b

    space, holder = ov.Draws(range(7), repeat=3), Asker()
    space.tally(lambda x: lesser(x[0], x[1]), engine="traced")
    assert {type(lesser(a, b)) for a, b, _ in space} == {int}
    lesser.cache_clear()
    holder.lesser = lesser  # Out of the copier's reach.
    assert space.tally(lambda x: holder.lesser(x[0], x[1]), engine="traced") == space.tally(lambda x: min(x[:2]))
    assert all(isinstance(lesser(a, b), int) for a, b, _ in space)


def test_an_error_on_one_rare_outcome_is_raised():
    with pytest.raises(ZeroDivisionError):
        ov.Draws(range(10), repeat=12).tally(lambda x: 1 // (sum(x) - 108))


def test_a_fault_planted_in_the_trace_is_caught_by_the_real_rule(monkeypatch):
    monkeypatch.setattr(Expressions, "power", lambda graph, node, exponent: node)
    counts = ov.Draws(range(50), repeat=3).tally(lambda x: x[0] ** 2 if x == (49, 1, 7) else 0)
    assert (counts[49**2], counts.engine) == (1, "plain")
    assert "differs from the rule itself" in counts.reason


def test_a_lost_state_is_noticed(monkeypatch):
    result = merging._DenseMerger.result
    monkeypatch.setattr(
        merging._DenseMerger, "result", lambda merger: merging.WeightedKeys(*(part[1:] for part in result(merger)))
    )
    with pytest.raises(RuntimeError, match="a piece was lost"):
        ov.Draws(range(6), repeat=3).tally(sum, engine="traced")


def test_sums_are_eliminated_whatever_their_size():
    die = ov.Distribution({value: value + 1 for value in range(6)})
    assert ov.Draws(die, repeat=40).tally(sum) == die.sum_of(40)
    scattered = ov.Draws(range(6), repeat=30).tally(lambda x: sum(x[i] * x[i + 15] for i in range(15)))
    assert scattered == ov.Draws(range(6), repeat=2).tally(math.prod).sum_of(15)
    points = [0, 0, 1, 1, 5, 20]
    looked_up = ov.Draws(range(6), repeat=25).tally(lambda x: "big" if sum(points[i] for i in x) > 150 else "small")
    assert looked_up == ov.Distribution(points).sum_of(25).map(lambda total: "big" if total > 150 else "small")
    assert ov.Draws(range(20), repeat=30).tally(lambda x: max(x))[19] == 20**30 - 19**30


def test_a_space_of_no_draws_has_one_outcome():
    assert ov.Draws(range(3), repeat=0).tally(len, engine="traced") == {0: 1}


def test_the_longer_bends():
    def bend(x):
        return sum((x[i] - 2 * x[i + 1] + x[i + 2]) ** 2 for i in range(len(x) - 2))

    eight = ov.Draws(range(13), repeat=8).tally(bend)
    # Each of the six second differences has mean 0 and variance 6 × 14.
    assert (len(eight), eight.total, eight.mean, eight.engine) == (3042, 13**8, 6 * 84, "traced")
    assert ov.Draws(range(13), repeat=4).tally(bend).engine == "plain"


@pytest.mark.parametrize("rule", [lambda x: len(set(x)), lambda x: hash(x) % 7, lambda x: type(x[0]), tuple])
def test_hopeless_work_is_refused(rule):
    with pytest.raises(ov.LimitError, match="limit="):
        ov.Draws(range(13), repeat=20).tally(rule)


def test_a_rule_with_a_result_for_each_outcome_is_called_plainly_unless_tracing_is_asked_for():
    space = ov.Draws(range(320), repeat=2)
    counts = space.tally(lambda draws: 320 * draws[0] + draws[1])
    traced = space.tally(lambda draws: 320 * draws[0] + draws[1], engine="traced")
    assert (counts.engine, traced.engine) == ("plain", "traced")
    assert counts == traced == dict.fromkeys(range(320**2), 1)
