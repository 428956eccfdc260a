"""The cache of compiled kernels, tried on a copy of the package in processes of its own."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import oddsverify
from oddsverify.games.slots.engines import tumbles
from oddsverify.games.slots.engines.tumbles.kernels import lattice

TUMBLES = Path("copy", *tumbles.__name__.split("."))

# The kernel adds up screens in blocks, whose size it imports. It is told to add the last screen to survivor 1 of 1.
SCRIPT = """
import numpy as np
from oddsverify.games.slots.engines.tumbles.kernels.lattice import collect
sums = np.zeros((1, 2))
targets = np.array([-1, -1, -1, 1], np.int32)
try:
    collect(np.ones(4), targets, np.zeros(4, np.int32), 1.0, 0, np.zeros(9)[:1], sums)
    print(int(sums[0, 0]), "cached" if collect.stats.cache_hits else "compiled")
except IndexError:
    print("out of bounds")
"""


@pytest.fixture
def copy():
    shutil.copytree(Path(oddsverify.__file__).parent, "copy/oddsverify", ignore=shutil.ignore_patterns("__pycache__"))


def run(**settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment = inherited | {"PYTHONPATH": "copy"} | settings
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def cache_file():
    (path,) = Path("copy").rglob("*.kernel")
    return path


@pytest.mark.usefixtures("copy")
def test_the_cache_is_used_until_a_constant_in_another_file_changes():
    assert run() == "3 compiled"
    assert run() == "3 cached"
    source = TUMBLES / "lattice_layout.py"
    source.write_text(source.read_text().replace("BLOCK = 1 << 13", "BLOCK = 2"))
    assert run() == "2 compiled"
    assert cache_file().exists()


@pytest.mark.usefixtures("copy")
def test_code_that_was_cached_without_bounds_checks_does_not_run_in_place_of_checked_code():
    assert run() == "3 compiled"
    assert run(NUMBA_BOUNDSCHECK="1") == "out of bounds"


@pytest.mark.skipif(os.environ.get("NUMBA_BOUNDSCHECK") != "1", reason="it is for make test-bounds")
def test_this_run_checks_bounds():
    survivors = np.zeros(9)[:1]
    with pytest.raises(IndexError):
        lattice.collect(np.ones(1), np.ones(1, np.int32), np.ones(1, np.int32), 1.0, 0, survivors, np.zeros((1, 2)))


@pytest.mark.usefixtures("copy")
def test_a_damaged_cache_is_made_again():
    run()
    whole = cache_file().read_bytes()
    middle = len(whole) // 2
    one_bit_flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for damaged in (whole[:middle], one_bit_flipped):
        cache_file().write_bytes(damaged)
        assert run() == "3 compiled"
    assert run() == "3 cached"


@pytest.mark.usefixtures("copy")
def test_a_cache_file_that_cannot_be_read_or_written_is_done_without():
    run()
    path = cache_file()
    path.unlink()
    path.mkdir()
    assert run() == "3 compiled"


@pytest.mark.usefixtures("copy")
def test_no_folder_for_a_cache_is_needed():
    blocked = TUMBLES / "kernels" / "__pycache__"
    blocked.touch()  # A file in a folder's place stops even an administrator.
    nowhere = str(blocked.absolute() / "home")
    assert run(HOME=nowhere, XDG_CACHE_HOME=nowhere, NUMBA_CACHE_DIR=nowhere) == "3 compiled"


def test_the_kernels_import_no_code_from_outside_the_source_that_seals_the_cache():
    imported = set()
    for path in Path(lattice.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                imported |= {f"{node.module}.{alias.name}" for alias in node.names}
            elif isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
    outside = {name for name in imported if name.startswith("oddsverify") and not name.startswith(tumbles.__name__)}
    compiler = {name for name in outside if name.startswith("oddsverify.counting.jit.")}  # It is sealed too.
    assert outside - compiler == {"oddsverify.games.slots.engines.integer_arrays.Array"}
