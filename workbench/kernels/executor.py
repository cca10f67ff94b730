"""One executor for independent pieces of work: on threads by default, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import cache
from itertools import islice
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, Any, TypeVar

from threadpoolctl import ThreadpoolController

from workbench.kernels.cluster import Cluster, connect
from workbench.messages.errors import StudyError

if TYPE_CHECKING:
    from distributed import Client

Shared = TypeVar("Shared")
Piece = TypeVar("Piece")
Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]

PIECES_IN_FLIGHT = 3  # for each thread


@dataclass(frozen=True)
class _Settings:
    threads: int
    cluster: Cluster | None = None
    progress: Progress | None = None


_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_DEFAULTS = _Settings(_CORES)
_settings = ContextVar("settings", default=_DEFAULTS)
# Set only inside a piece; the event says that nobody waits for that piece any longer.
_abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)


@contextmanager
def running(
    threads: int | None = None,
    scheduler: "str | Client | None" = None,
    progress: Progress | None = None,
) -> Iterator[None]:
    """Say how the work inside the block runs.

    What is not given is inherited from an enclosing block.

    `scheduler` is the address of a Dask scheduler, or a Dask client. `progress(label, done, total)`
    is called from the calling thread, and can cancel the work by raising KeyboardInterrupt. Other
    threads are unaffected.
    """
    if threads is not None and threads < 1:
        raise StudyError(f"The number of threads is {threads}. Give 1 or more.")
    outer = _settings.get()
    with ExitStack() as stack:
        cluster = outer.cluster if scheduler is None else stack.enter_context(connect(scheduler))
        reporter = outer.progress if progress is None else progress
        stack.callback(
            _settings.reset, _settings.set(_Settings(threads or outer.threads, cluster, reporter))
        )
        yield


def run_pieces(
    function: Callable[[Shared, Piece], Result],
    shared: Shared,
    pieces: Sequence[Piece],
    label: str = "",
) -> Iterator[Result]:
    """Give `function(shared, piece)` for each piece, in order, with only a few in flight.

    Keep pieces short: cancelling does not interrupt one. For a cluster everything must be
    picklable, and `shared`, which is sent once, must not change. A single piece, and a call from
    inside a piece, run inline. Progress is reported only for work that has a label.
    """
    if (abandoned := _abandoned.get()) is not None:
        for piece in pieces:
            if abandoned.is_set():
                raise CancelledError
            yield function(shared, piece)
        return
    settings = _settings.get()
    report(label, 0, len(pieces))
    results: Generator[Result, None, None]
    if len(pieces) <= 1:
        results = (function(shared, piece) for piece in pieces)
    elif settings.cluster:
        results = _on_cluster(function, shared, pieces, settings.cluster)
    else:
        results = _on_threads(function, shared, pieces, settings.threads)
    try:
        for done, result in enumerate(results, start=1):
            report(label, done, len(pieces))
            yield result
    finally:
        results.close()


class _OneBlasThread:
    """The limit holds for the whole process, so the first caller sets it and the last lifts it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._callers = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.close()


_ONE_BLAS_THREAD = _OneBlasThread()


def one_blas_thread() -> AbstractContextManager[None]:
    """Pieces already fill the cores, and the matrix library's own threads would only spin."""
    return _ONE_BLAS_THREAD


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def report(label: str, done: int, total: int) -> None:
    """Tell the progress of work that has a label, unless it is part of a piece."""
    if label and _abandoned.get() is None and (progress := _settings.get().progress) is not None:
        progress(label, done, total)


def interruptibly(call: Callable[[], Result]) -> Result:
    """Make one long library call on a thread of its own, which an interruption leaves behind."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()  # a pool's thread would hold up the program's exit
    while wait([outcome], 0.1).not_done:
        if (abandoned := _abandoned.get()) is not None and abandoned.is_set():
            raise CancelledError
    return outcome.result()


def _on_threads(
    function: Callable[[Shared, Piece], Result],
    shared: Shared,
    pieces: Sequence[Piece],
    threads: int,
) -> Generator[Result, None, None]:
    pool, abandoned = ThreadPoolExecutor(threads, thread_name_prefix="workbench"), Event()
    futures = (
        pool.submit(copy_context().run, _run, function, shared, piece, abandoned)
        for piece in pieces
    )
    try:
        yield from _in_order(futures, threads)
    finally:
        abandoned.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _on_cluster(
    function: Callable[[Shared, Piece], Result],
    shared: Shared,
    pieces: Sequence[Piece],
    cluster: Cluster,
) -> Generator[Result, None, None]:
    with cluster.explaining_failures():
        remote = cluster.share(shared)
        futures = (cluster.submit(_run, function, remote, piece) for piece in pieces)
        yield from _in_order(futures, cluster.threads())


def _in_order(futures: Iterator[Any], threads: int) -> Iterator[Any]:
    flying = deque(islice(futures, PIECES_IN_FLIGHT * threads))
    try:
        while flying:
            result = flying[0].result()
            flying.popleft()
            flying.extend(islice(futures, 1))
            yield result
    finally:
        for future in flying:
            future.cancel()


def _run(
    function: Callable[[Shared, Piece], Result],
    shared: Shared,
    piece: Piece,
    abandoned: Event | None = None,
) -> Result:
    token = _abandoned.set(abandoned or Event())
    try:
        return function(shared, piece)
    finally:
        _abandoned.reset(token)
