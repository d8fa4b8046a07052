"""A demo's visitors take turns."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from textcls_ui.shell.turns import Turns


def enter(turns, entered):
    with turns.taken():
        entered.set()


def test_a_job_waits_for_the_one_before_it_even_if_that_one_fails():
    turns = Turns(longest=60)
    entered = threading.Event()
    with ThreadPoolExecutor(1) as threads:
        with pytest.raises(ValueError, match="failed"), turns.taken():
            threads.submit(enter, turns, entered)
            assert not entered.wait(0.1)
            raise ValueError("failed")
        assert entered.wait(30)


def test_a_slow_job_holds_nobody_up():
    turns = Turns(longest=0.01)
    entered = threading.Event()
    with ThreadPoolExecutor(1) as threads, turns.taken():
        threads.submit(enter, turns, entered)
        assert entered.wait(30)
