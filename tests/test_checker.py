import copy
import json
import shutil
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oddsverify import checker

CERTIFICATE = Path(__file__).with_name("fixtures") / "certificate-1.json"
DOCUMENT = json.loads(CERTIFICATE.read_bytes())


def values(node, path=()):
    """Where each claimed value, weight and total stands."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(value, dict | list):
            yield from values(value, (*path, key))
        elif "claims" in path or key in ("value", "total") or (key == 1 and path[-2] in ("outcomes", "to")):
            yield (*path, key)


@settings(max_examples=10)
@given(st.fractions(-2, 2).filter(bool) | st.sampled_from([1, -1, F(1, 10**30)]))
def test_altering_any_one_value_is_rejected(change):
    paths = list(values(DOCUMENT))
    assert len(paths) > 40
    for *path, last in paths:
        node = altered = copy.deepcopy(DOCUMENT)
        for key in path:
            node = node[key]
        node[last] = str(F(node[last]) + change)
        with pytest.raises(checker.Refuted):
            checker.check(json.dumps(altered).encode())


def forged(nodes, rtp):
    entry = {"kind": "solution", "claims": {"best.rtp": rtp}, "cost": "1", "start": len(nodes) - 1, "nodes": nodes}
    return json.dumps(DOCUMENT | {"entries": {"game": entry}}).encode()


def state(targets, best, worst):
    moves = [{"move": "m", "total": "1", "to": [[target, "1"]]} for target in targets]
    return {
        "state": "s",
        "moves": moves,
        "best": dict(zip(("move", "value"), best, strict=True)),
        "worst": dict(zip(("move", "value"), worst, strict=True)),
    }


def test_forgeries_that_satisfy_the_value_equations():
    lose, win = ({"gross": gross, "wagered": "1"} for gross in "03")
    assert checker.check(forged([lose, win, state([0, 1], (1, "2"), (0, "-1"))], "3")) == ["game.best.rtp = 3"]
    with pytest.raises(checker.Refuted, match="beaten"):
        checker.check(forged([lose, win, state([0, 1], (0, "-1"), (0, "-1"))], "0"))
    with pytest.raises(checker.Refuted, match="never end"):
        checker.check(forged([lose, state([0, 1], (1, "99"), (0, "-1"))], "100"))


@pytest.mark.parametrize(
    "change", [list.pop, lambda boards: boards.append(boards[0]), lambda boards: boards.__setitem__(0, "x" * 6)]
)
def test_the_boards_are_recounted(change):
    altered = copy.deepcopy(DOCUMENT)
    change(altered["entries"]["mines"]["boards"])
    with pytest.raises(checker.Refuted):
        checker.check(json.dumps(altered).encode())


def test_no_damaged_file_exits_0(save, monkeypatch):
    whole = CERTIFICATE.read_bytes()
    damaged = [whole[:end] for end in [*range(0, len(whole), 97), len(whole) - 1]]
    damaged += [
        b"[" * 10**6,
        b"null",
        whole.replace(b'"version": 1', b'"version": 4'),
        whole.replace(b'"1"', b'"1e999999999"'),
    ]
    damaged += [
        whole.replace(b'"claims": {', b'"claims": {"rtp": "9", "rtp": "9",'),
        json.dumps(DOCUMENT | {"entries": {}}),
    ]
    assert {checker.main([str(save("bad.json", content))]) for content in damaged} == {2}
    monkeypatch.setattr(checker, "MAX_BYTES", len(whole))
    assert [checker.main([str(save("big.json", whole + padding))]) for padding in (b"", b" ")] == [0, 2]


@pytest.mark.parametrize(
    ("game", "claim"),
    [
        ("bend-register", "upper.rtp = 24/25"),
        ("no-three-square", "mines5.positions = 55905"),
        ("teen-patti", "categories.trail.probability = 1/425"),
    ],
)
def test_a_lone_copy_checks_the_built_in_games(command, game, claim):
    assert command("certify", game, "-o", "proof.json")[0] == 0
    lone = subprocess.run(
        [sys.executable, "-I", "-S", shutil.copy(checker.__file__, "."), "proof.json"], capture_output=True, text=True
    )
    assert (lone.returncode, claim in lone.stdout.splitlines()) == (0, True)


FIXTURES = sorted(CERTIFICATE.parent.glob("certificate-*.json"))


def fields_of(node, path=()):
    """Every place in a document, with what stands there."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield (*path, key), value
        if isinstance(value, dict | list):
            yield from fields_of(value, (*path, key))


def replaced(node, path, value):
    if not path:
        return value
    changed = copy.copy(node)
    changed[path[0]] = replaced(node[path[0]], path[1:], value)
    return changed


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_every_field_of_every_kind_has_one_type_and_a_range(fixture):
    whole = json.loads(fixture.read_bytes())
    for name, entry in whole["entries"].items():
        document = whole | {"entries": {name: entry}}
        assert checker.check(json.dumps(document).encode())
        for path, value in fields_of(document):
            for other in (None, True, 1, 1.0, "1", [], {}):
                if type(other) is not type(value):
                    with pytest.raises(ValueError):
                        checker.check(json.dumps(replaced(document, path, other)).encode())
            is_label = path[-1] in ("move", "state") or (path[-1] == 0 and path[-3] == "outcomes")
            if type(value) is int or (type(value) is str and value[:1].isdigit() and not is_label):
                with pytest.raises((ValueError, checker.Refuted)):
                    checker.check(json.dumps(replaced(document, path, type(value)(-99))).encode())


def test_the_fixtures_have_every_kind():
    kinds = {entry["kind"] for path in FIXTURES for entry in json.loads(path.read_bytes())["entries"].values()}
    assert kinds == checker.KINDS.keys()
