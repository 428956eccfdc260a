"""Progress shows on a terminal only, goes on during a long step, and changes no verdict."""

import io
import sys
import threading

import pytest

from oddsverify.counting import progress as bars
from oddsverify.counting.progress import is_only_thread, progress, with_progress, working


class Screen(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.is_terminal = is_terminal
        self.has_text = threading.Condition()

    def isatty(self):
        return self.is_terminal

    def write(self, text):
        with self.has_text:
            self.has_text.notify_all()
            return super().write(text)

    def shows(self, text):
        with self.has_text:
            return self.has_text.wait_for(lambda: text in self.getvalue(), 30)

    def last_line(self):
        return self.getvalue().split("\r")[-2]


def show_on(monkeypatch, is_terminal=True):
    screen = Screen(is_terminal)
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(bars, "_SECONDS_BEFORE_SHOWING", 0.01)
    monkeypatch.setattr(bars, "_SECONDS_BETWEEN_DRAWS", 0.01)
    return screen


def test_a_bar_is_drawn_during_a_step_that_reports_nothing(monkeypatch):
    screen = show_on(monkeypatch)
    with working("Counting"), progress(10, "outcomes") as advance:
        advance(5)
        assert screen.shows("5/10")
    assert screen.last_line().isspace()


def test_a_bar_with_no_clock_is_drawn_as_it_advances_on_one_short_line(monkeypatch):
    screen = show_on(monkeypatch)
    monkeypatch.setenv("COLUMNS", "50")
    monkeypatch.setattr(bars, "_SECONDS_BEFORE_SHOWING", 0)
    monkeypatch.setattr(bars._line, "next_draw", 0)
    with progress(3, "games"), progress(2_000_000, "outcomes") as advance:
        advance(500_000)
    assert "25%" in screen.getvalue()
    assert "\n" not in screen.getvalue()
    assert max(map(len, screen.getvalue().split("\r"))) < 50


def test_work_with_no_count_shows_one_clock(monkeypatch):
    screen = show_on(monkeypatch)
    with working("Outer"), working("Inner"):
        assert screen.shows("Outer [00:")
    assert "Inner" not in screen.getvalue()


def test_nothing_is_written_or_started_without_a_terminal(monkeypatch):
    screen = show_on(monkeypatch, is_terminal=False)
    before = set(threading.enumerate())
    with working("Counting"):
        assert list(with_progress(range(3), "steps")) == [0, 1, 2]
        assert set(threading.enumerate()) <= before
    assert not screen.getvalue()


def test_an_error_that_leaves_a_bar_unfinished_stops_the_clock_and_clears_the_line(monkeypatch):
    screen = show_on(monkeypatch)
    steps = with_progress([1, 0], "steps")
    with pytest.raises(ZeroDivisionError), working("Counting"):
        thread = bars._line.clock
        [screen.shows("steps") / number for number in steps]
    assert not thread.is_alive()
    assert screen.last_line().isspace()
    steps.close()


def test_a_bar_does_not_count_as_company_for_the_check_on_purity(monkeypatch):
    show_on(monkeypatch)
    every_thread = threading.enumerate
    others = set(every_thread()) - {threading.current_thread()}  # The test runner may have threads of its own.
    monkeypatch.setattr(threading, "enumerate", lambda: set(every_thread()) - others)
    release = threading.Event()
    with working("Counting"):
        assert is_only_thread()
        company = threading.Thread(target=release.wait)
        company.start()
        is_alone = is_only_thread()
        release.set()
        company.join()
    assert not is_alone
