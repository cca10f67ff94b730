import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from queue import Queue

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from workbench.kernels import run_pieces, running
from workbench.kernels.executor import PIECES_IN_FLIGHT, interruptibly, one_blas_thread
from workbench.messages.errors import WorkbenchError


def thread_of(shared, piece):
    return threading.get_ident()


def test_results_come_in_order_even_when_the_first_piece_ends_last():
    def work(third_done, piece):
        if piece == 0:
            assert third_done.wait(30)
        if piece == 3:
            third_done.set()
        return piece

    with running(threads=2):
        assert list(run_pieces(work, threading.Event(), range(20))) == list(range(20))


def test_a_long_call_gives_its_result_or_its_error():
    assert interruptibly(lambda: 7) == 7
    with pytest.raises(ZeroDivisionError):
        interruptibly(lambda: 1 / 0)


def test_an_abandoned_piece_stops_waiting_for_a_long_call():
    began, release, stopped = (threading.Event() for _ in range(3))

    def work(shared, piece):
        if piece == 0:
            return began.wait(30)
        try:
            interruptibly(lambda: began.set() or release.wait(60))
        except CancelledError:
            stopped.set()

    with running(threads=2):
        results = run_pieces(work, None, range(2))
        assert next(results)
        results.close()
    assert stopped.wait(30)
    release.set()


def test_only_a_few_pieces_are_in_flight():
    started = []
    with running(threads=2):
        for done, _ in enumerate(run_pieces(list.append, started, range(500)), start=1):
            assert len(started) <= done + 2 * PIECES_IN_FLIGHT
    assert len(started) == 500


def test_one_piece_and_nested_calls_run_inline():
    assert list(run_pieces(thread_of, None, [0])) == [threading.get_ident()]
    nested = run_pieces(
        lambda *_: {threading.get_ident(), *run_pieces(thread_of, None, range(9))}, 0, [1, 2]
    )
    assert [len(threads) for threads in nested] == [1, 1]


def test_progress_is_inherited_and_comes_from_the_calling_thread_alone():
    calls = []
    with (
        running(progress=lambda *call: calls.append((*call, threading.get_ident()))),
        running(threads=3),
    ):
        list(
            run_pieces(
                lambda *_: list(run_pieces(pow, 2, range(3), "inner")), None, range(2), "outer"
            )
        )
        list(run_pieces(pow, 2, range(3)))
        with ThreadPoolExecutor(1) as visitor:
            visitor.submit(list, run_pieces(pow, 2, range(3), "another visitor")).result()
    list(run_pieces(pow, 2, range(3), "afterwards"))
    assert calls == [("outer", done, 2, threading.get_ident()) for done in range(3)]


def test_an_interrupt_cancels_the_rest_and_stops_nested_work():
    nested_started, outcome, started = threading.Event(), Queue(), []

    def work(_, piece):
        started.append(piece)
        if piece == 0:
            assert nested_started.wait(30)
        elif piece == 1:
            try:
                for _ in run_pieces(lambda *_: nested_started.set(), None, range(10**12)):
                    pass
            except CancelledError:
                outcome.put("stopped")

    def interrupt(label, done, total):
        if done:
            raise KeyboardInterrupt

    with running(threads=2, progress=interrupt), pytest.raises(KeyboardInterrupt):
        list(run_pieces(work, None, range(1000), "work"))
    assert outcome.get(timeout=30) == "stopped"
    assert len(started) <= 1 + 2 * PIECES_IN_FLIGHT


def test_an_error_in_a_piece_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(run_pieces(divmod, 1, [2, 1, 0, 3]))


def test_threads_must_be_positive():
    with pytest.raises(WorkbenchError, match="threads is 0"), running(threads=0):
        pass


def test_calls_that_overlap_give_the_matrix_library_its_threads_back():
    def threads():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, first, second = threads(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert 1 in threads()
        second.__exit__(None, None, None)
        assert threads() == before == {2}
