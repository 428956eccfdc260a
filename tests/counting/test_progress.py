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
        self.has_text = threading.Event()

    def isatty(self):
        return self.is_terminal

    def write(self, text):
        length = super().write(text)
        if text.strip():
            self.has_text.set()
        return length


def show_on(monkeypatch, is_terminal=True):
    screen = Screen(is_terminal)
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(bars, "_SECONDS_BEFORE_SHOWING", 0.01)
    monkeypatch.setattr(bars, "_SECONDS_BETWEEN_REDRAWS", 0.01)
    return screen


def test_a_bar_is_drawn_during_a_step_that_reports_nothing(monkeypatch):
    screen = show_on(monkeypatch)
    with progress(10, "outcomes") as advance:
        advance(5)
        assert screen.has_text.wait(30)
    assert "5/10" in screen.getvalue()


def test_work_with_no_count_shows_one_clock(monkeypatch):
    screen = show_on(monkeypatch)
    with working("Outer"), working("Inner"):
        assert screen.has_text.wait(30)
    assert "Outer [00:" in screen.getvalue()
    assert "Inner" not in screen.getvalue()


def test_nothing_is_written_or_started_without_a_terminal(monkeypatch):
    screen = show_on(monkeypatch, is_terminal=False)
    before = set(threading.enumerate())
    with working("Counting"):
        assert list(with_progress(range(3), "steps")) == [0, 1, 2]
        assert set(threading.enumerate()) <= before
    assert not screen.getvalue()


def test_the_thread_ends_with_the_last_bar_even_after_an_error(monkeypatch):
    show_on(monkeypatch)
    with pytest.raises(ZeroDivisionError), working("Counting"):
        thread = bars._open.thread
        [1 / number for number in with_progress([1, 0], "steps")]
    thread.join(30)
    assert not thread.is_alive()


def test_a_bar_does_not_count_as_company_for_the_check_on_purity(monkeypatch):
    show_on(monkeypatch)
    every_thread = threading.enumerate
    others = set(every_thread()) - {threading.current_thread()}  # The test runner may have threads of its own.
    monkeypatch.setattr(threading, "enumerate", lambda: set(every_thread()) - others)
    release = threading.Event()
    with progress(None, "outcomes"):
        assert is_only_thread()
        company = threading.Thread(target=release.wait)
        company.start()
        is_alone = is_only_thread()
        release.set()
        company.join()
    assert not is_alone
