import _thread
import itertools
import signal
import threading

import pytest

import quadrille


def queens(side):
    squares = itertools.product(range(side), repeat=2)
    options = [[("row", r), ("column", c), ("up", r + c), ("down", r - c)] for r, c in squares]
    diagonals = {item for option in options for item in option[2:]}
    return quadrille.Problem(options, secondary=diagonals)


ENDLESS = [
    lambda limit: queens(40).count(time_limit=limit),
    lambda limit: sum(1 for _ in queens(40).solutions(time_limit=limit)),
    lambda limit: quadrille.armies(30).first(time_limit=limit),
    lambda limit: quadrille.tile((40, 40), "pentominoes", copies="any").count(time_limit=limit),
]


@pytest.mark.parametrize("search", ENDLESS)
def test_a_time_limit_raises(search):
    with pytest.raises(quadrille.Stopped, match="time limit"):
        search(0.05)


@pytest.mark.parametrize("search", ENDLESS)
def test_another_thread_runs_and_can_interrupt(search):
    # A process in the background inherits a SIGINT that is ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        search(60)


def test_an_iterator_is_lazy():
    assert len(list(itertools.islice(queens(40).solutions(time_limit=60), 5))) == 5


def test_a_stopped_iterator_never_seems_complete():
    solutions = queens(40).solutions(time_limit=0)
    for _ in range(2):
        with pytest.raises(RuntimeError):
            list(solutions)
