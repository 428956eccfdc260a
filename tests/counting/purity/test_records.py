"""A function that names a plain dataclass is cleared at once, and one whose class hides a draw is not."""

import random

import pytest

import oddsverify as ov
from oddsverify.counting.purity import ImpureFunction
from oddsverify.counting.purity.trivial import is_trivially_pure

DIE = ov.Distribution(range(1, 7))


def defined(body, result="Prize(face).pay", options=""):
    variables = {"__name__": __name__}
    imports = "import random\nfrom dataclasses import dataclass, field"
    exec(f"{imports}\n@dataclass({options})\nclass Prize:\n pay: int\n {body}\nrule = lambda face: {result}", variables)
    return variables["rule"]


@pytest.mark.parametrize("options", ["", "frozen=True", "slots=True", "order=True"])
def test_a_plain_record_is_cleared(options):
    rule = defined("label: str = 'win'", options=options)
    assert is_trivially_pure(rule, DIE)
    assert DIE.map(rule) == DIE


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("luck: float = field(default_factory=random.random)", "Prize(face).luck"),
        ("luck: object = random.random", "Prize(face).luck()"),
        ("luck: float = property(lambda _: random.random(), lambda *_: None)", "Prize(face).luck"),
        ("def __post_init__(self): self.pay += random.random()", "Prize(face).pay"),
        ("def __repr__(self): return str(random.random())", "str(Prize(face))"),
        ("def __abs__(self): return random.random()", "abs(Prize(face))"),
    ],
)
def test_a_draw_inside_a_dataclass_is_refused(body, result):
    with pytest.raises(ImpureFunction):
        DIE.map(defined(body, result))


def test_a_field_does_not_vouch_for_a_given_objects_property():
    class Ticket:
        pay = property(lambda _: random.random())

    with pytest.raises(ImpureFunction):
        ov.Distribution([Ticket()]).map(defined("pass", "Prize(face.pay).pay"))
