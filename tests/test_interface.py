"""The public interface as an editor shows it, and as users keep its objects."""

import copy
import functools
import inspect
import pickle
import pydoc
import re
from pathlib import Path

import pytest

import oddsverify as ov
from oddsverify import games
from oddsverify.games import BendRegister, Mines, TeenPatti

EXPORTED = {name: getattr(module, name) for module in (ov, games) for name in module.__all__}
CALLABLES = {name: one for name, one in EXPORTED.items() if inspect.isclass(one) or inspect.isfunction(one)}
# Users get these from a function, and never call the class.
MADE_BY_US = (
    ov.Bankroll,
    ov.Result,
    ov.Solution,
    ov.StrategyBet,
    ov.Tally,
    games.BlackjackByStrategy,
    games.MinesRound,
    ov.LogGroup,
    ov.LogBet,
    ov.Note,
)
FEWEST_WORDS, MOST_IN_PROSE = 3, 7  # For each argument; and of arguments.


def is_made_by_users(thing):
    return not inspect.isclass(thing) or not (issubclass(thing, (*MADE_BY_US, Exception)) or thing is ov.Wager)


def members(kind):
    for name in dir(kind):
        member = inspect.getattr_static(kind, name)
        function = getattr(member, "fget", None) or getattr(member, "func", None) or getattr(member, "__func__", member)
        if name[0] != "_" and inspect.isfunction(function) and function.__module__.startswith("oddsverify"):
            yield name, function


def arguments_of(thing):
    return set(inspect.signature(thing).parameters) - {"self", "cls"}


def plain_words(text):
    return len(re.findall(r"[^\W\d_]{2,}", re.sub(r"`.*?`", "", text)))


def described_by(sentence, arguments):
    """Those that a sentence names, if it has words enough for each, or sends the reader to where they are described."""
    named = arguments & set(re.findall(r"`(\w+)", sentence))
    if elsewhere := re.search(r"as in `([\w.]+)`", sentence):
        first, *path = elsewhere[1].split(".")
        other = functools.reduce(getattr, path, EXPORTED[first])
        return named & arguments_of(other)
    return named if plain_words(sentence) >= FEWEST_WORDS * len(named) else set()


def unexplained(thing, text):
    """Neither an example nor a list of errors describes an argument, and many need a list, with an item for each."""
    arguments = arguments_of(thing)
    prose = re.split(r">>>|\bRaises `", inspect.cleandoc(text))[0]
    if len(arguments - {"misspelt"}) > MOST_IN_PROSE:
        items = re.findall(r"(?m)^- `(\w+)`: (.*(?:\n  .*)*)", prose)
        return arguments - {name for name, words in items if plain_words(words) >= FEWEST_WORDS}
    sentences = re.split(r"(?<=\.) |(?<=\.\") ", " ".join(prose.split()))
    return arguments.difference(*(described_by(sentence, arguments) for sentence in sentences))


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("The `stake` is money, paid first. No payout is above the `cap`.", set()),
        ("Here `stake` and `cap` are as in `Bet.settled`.", set()),
        ("Here `stake` and `cap` are as in `session`.", {"cap"}),
        ("Takes `stake` and `cap`.", {"stake", "cap"}),
        ("The `stake` is money, paid first.\n\nRaises `OddsError` for a `cap` that is not positive.", {"cap"}),
        ("The `stake` is money, paid first.\n\n>>> pay(1, 2)  # The second one here is the `cap`.", {"cap"}),
    ],
)
def test_a_mere_mention_explains_no_argument(text, missing):
    assert unexplained(lambda stake, cap: None, text) == missing


def test_many_arguments_need_an_item_each():
    items = "".join(f"- `{name}`: what this one means.\n" for name in "abcdef")
    text = f"Then `g` is described in a whole sentence.\n\n{items}- `h`: see above."
    assert unexplained(lambda a, b, c, d, e, f, g, h: None, text) == {"g", "h"}


@pytest.mark.parametrize("name", CALLABLES)
def test_a_public_name_explains_its_arguments_and_has_an_example(name):
    thing = CALLABLES[name]
    assert ">>>" in thing.__doc__
    missing = {name: unexplained(thing, thing.__doc__)} if is_made_by_users(thing) else {}
    for member, function in members(thing) if inspect.isclass(thing) else ():
        text = inspect.getdoc(getattr(thing, member))
        assert text, member
        missing[member] = unexplained(function, text)
    assert {member: arguments for member, arguments in missing.items() if arguments} == {}


def test_every_class_of_ours_in_a_public_signature_is_exported():
    source = "".join(path.read_text("utf-8") for path in Path(ov.__file__).parent.rglob("*.py"))
    ours = set(re.findall(r"(?m)^class (\w+)", source)) - {"Path", "_HasBets", "_HasFigures"}
    functions = [one for one in CALLABLES.values() if inspect.isfunction(one)]
    for kind in filter(inspect.isclass, CALLABLES.values()):
        functions += [function for _, function in members(kind)] + [kind.__init__] * is_made_by_users(kind)
    written = " ".join(str(getattr(function, "__annotations__", "")) for function in functions)
    assert "LogCheck" in written
    assert (ours & set(re.findall(r"\w+", written))) - EXPORTED.keys() == set()


def not_three(block):
    return sum(block) != 3


@pytest.mark.parametrize(
    "text",
    [
        "Draws(range(1, 7), ['a', 'b'], {0: 2, 1: 3}, repeat=2)",
        "Hands(DECK, 5)",
        "Hands({'red': 3, 'blue': 2}, 2)",
        "Boards(4, 4, mines=5, window=(2, 2), allow=not_three)",
        "BendRegister(readings=3, faces=5, rtp='0.97')",
        "Mines(Boards(3, 3, mines=2), rtp='0.96', max_multiplier='50', above_max='clip', multiplier_step='0.01')",
        "TeenPatti()",
        "TeenPatti(sequences=[[14, 13, 12]], lowest_wins=True, wild=[14, 4], jokers=1, dealt=4, deck='2c 3c 4c As')",
    ],
)
def test_the_repr_of_a_space_or_a_game_is_how_to_write_it(text):
    assert repr(eval(text, {**EXPORTED, "not_three": not_three})) == text


def offer(state):
    return ov.Choice({"take": ov.Pay("1.5", 1), "gamble": ov.Distribution([ov.Pay(0, 2), ov.Pay(7, 2)])})


def warm(game):
    game.figures()
    return game


def checked_log():
    Path("log.csv").write_text("stake,payout\n1,0\n2,5")
    return ov.check_log(ov.Bet.from_multipliers([0, 2]), "log.csv", carry=True)


def table():
    Path("prizes.csv").write_text("Weight,Payout\n1,0\n1,2")
    return ov.load("prizes.csv")


def with_a_lambda():
    return ov.solve(0, lambda state: offer(state))


def facts(thing):
    """All that can be seen of it."""
    seen = [repr(thing), getattr(thing, "findings", None), dict(getattr(thing, "strategy", {}))]
    if isinstance(thing, ov.Solution):
        seen += [thing.following(thing.worst.strategy).rtp, thing.settled(1, cap=2).figures()]
    if hasattr(thing, "render"):
        seen += [thing.render(), thing.render("json")]
    return [*seen, thing.figures() if hasattr(thing, "figures") else None]


@pytest.mark.parametrize(
    "make",
    [
        lambda: ov.Bet(ov.Distribution("ab"), lambda side: 2 * (side == "a")).settled(3, unit=2),
        lambda: ov.solve(0, offer),
        lambda: ov.solve(0, offer).settled(1, unit=1),
        lambda: with_a_lambda().best,
        lambda: with_a_lambda().following(lambda state: "take"),
        lambda: warm(BendRegister(readings=3, faces=4)),
        lambda: warm(TeenPatti(deck=ov.DECK[:8])),
        lambda: warm(Mines(ov.Boards(2, 2, 1))),
        lambda: Mines(ov.Boards(2, 3, 3, window=(2, 2), allow=not_three)).solve().settled(1, unit=1),
        lambda: Mines(ov.Boards(2, 2, 1)).solve().worst,
        lambda: Mines(ov.Boards(2, 2, 1)).start().reveal((0, 0)),
        lambda: ov.Draws(range(3), repeat=2).tally(sum),
        lambda: ov.sheet(with_a_lambda(), stakes=[1, 2], unit=1),
        lambda: ov.audit(with_a_lambda(), {"best.rtp": 1}),
        lambda: ov.judge(1, 2),
        lambda: ov.compare([(0,)], int, lambda n: 1 / n),
        lambda: ov.check_sample(ov.Bet.from_multipliers([0, 2]), {0: 1}),
        checked_log,
        table,
    ],
)
def test_pickling_and_copying(make):
    thing = make()
    for twin in (pickle.loads(pickle.dumps(thing)), copy.copy(thing), copy.deepcopy(thing)):
        assert facts(twin) == facts(thing)


def test_a_strategy_and_a_games_bets_cannot_be_changed():
    for mapping in (ov.solve(0, offer).best.strategy, table().bets, table().provenance.inputs):
        with pytest.raises(TypeError):
            mapping[0] = "take"


@pytest.mark.parametrize("name", CALLABLES)
def test_help_shows_the_short_name_of_a_type(name):
    """A module shows its annotations as they are written only if it imports `annotations` from `__future__`."""
    shown = pydoc.render_doc(CALLABLES[name], renderer=pydoc.plaintext)
    assert "fractions.Fraction | decimal.Decimal" not in shown
    assert "fractions.Fraction | oddsverify" not in shown
    assert "oddsverify.games.game.Game |" not in shown
