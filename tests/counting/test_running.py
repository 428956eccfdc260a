import io
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import oddsverify as ov
from oddsverify.counting.running import progress


def jobs(modulus):
    def tangled(x):
        return (x[0] * x[3] + x[1]) * (x[2] * x[3] + x[0]) % modulus

    return [
        lambda **options: ov.Draws(range(9), repeat=4).tally(tangled, **options),
        lambda **options: ov.Draws(range(40), repeat=4).tally(tangled, **options),
        lambda **options: ov.Hands(ov.DECK, 3).tally(lambda hand: hand[1].rank % modulus, **options),
        lambda **options: ov.Hands(ov.DECK, 3).tally(
            lambda hand: len({card.suit for card in hand}), symmetry="suits", **options
        ),
        lambda **options: ov.Boards(3, 3, 2).tally(min, **options),
    ]


@pytest.mark.parametrize(
    "pool", [lambda: ThreadPoolExecutor(2), lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))]
)
def test_pools_give_the_same_counts(pool):
    with pool() as executor:
        for job in jobs(11):
            assert list(job(executor=executor).items()) == list(job().items())


def test_a_dask_cluster_survives_a_killed_worker(tmp_path):
    marker = str(tmp_path / "killed")

    def fatal(x):
        if x == (20, 0, 0) and not os.path.exists(marker):
            open(marker, "w").close()
            os.kill(os.getpid(), signal.SIGKILL)
        return sum(x)

    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as cluster,
        Client(cluster) as client,
    ):
        for job in jobs(7):
            assert job(executor=client.get_executor()) == job()
        counts = ov.Draws(range(40), repeat=3).tally(fatal, engine="plain", executor=client.get_executor())
    assert os.path.exists(marker)
    assert counts == ov.Distribution(range(40)).sum_of(3)


def test_a_bar_is_drawn_only_on_a_terminal(monkeypatch):
    for is_terminal in (True, False):
        stream = io.StringIO()
        stream.isatty = lambda answer=is_terminal: answer
        monkeypatch.setattr(sys, "stderr", stream)
        with progress(10, "outcomes") as advance:
            advance(5)
            if bar := getattr(advance, "__self__", None):
                bar.refresh()
        assert ("50%" in stream.getvalue()) == is_terminal


def test_ctrl_c_stops_the_command(save):
    model = "import oddsverify as ov\nprint('counting', flush=True)\n"
    model += "ov.Draws(range(30), repeat=6).tally(sum, engine='plain')"
    arguments = [sys.executable, "-m", "oddsverify", "sheet", save("slow.py", model)]
    with subprocess.Popen(
        arguments, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        assert process.stderr.readline() == "counting\n"
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "oddsverify: interrupted, so nothing was decided\n"
    assert process.returncode == 130
