"""The executor's link to dask.distributed, which does the scheduling, retrying and transport."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from workbench.messages.errors import WorkbenchError

if TYPE_CHECKING:
    from distributed import Client

PATIENCE_SECONDS = 4


class Cluster:
    """A Dask client, and the data that it last shared with the workers."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._shared: tuple[object, Any] | None = None

    def threads(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def share(self, data: object) -> Any:
        """A future of `data`.

        Unlike scattered data, a task's result survives the loss of any worker.
        """
        import dask.config

        shared = self._shared
        if shared is None or shared[0] is not data:
            with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
                shared = self._shared = data, self._client.submit(partial(_same, data), pure=False)
        return shared[1]

    def submit(self, run: Callable[..., Any], function: object, shared: Any, piece: object) -> Any:
        # Inside a partial, Dask does not search the piece for tasks or rebuild its containers.
        return self._client.submit(partial(run, function, piece=piece), shared, pure=False)

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError

        try:
            yield
        except (KilledWorker, CancelledError, ClosedClientError, CommClosedError) as error:
            raise WorkbenchError(
                f"The Dask cluster did not finish the work: {error} "
                "Look at the logs of its scheduler and workers, or run without a scheduler."
            ) from error


@contextmanager
def connect(scheduler: "str | Client") -> Iterator[Cluster]:
    """Reach a scheduler that has workers. A client that is passed in stays open."""
    try:
        import distributed
    except ImportError as error:
        raise WorkbenchError(
            "Running on a scheduler needs Dask. Install the extra 'cluster', or run: pip install"
            " 'dask[distributed]'"
        ) from error
    with ExitStack() as stack:
        client: Any = scheduler
        if isinstance(scheduler, str):
            if not scheduler.strip():  # Dask would start a cluster of its own
                raise WorkbenchError(
                    "The scheduler's address is empty. Give one such as tcp://HOST:8786."
                )
            # Dask's client logs a traceback for a lost scheduler, which is explained here instead.
            log = logging.getLogger("distributed.client")
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
            try:
                client = stack.enter_context(
                    distributed.Client(scheduler, timeout=PATIENCE_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
                )
            except (OSError, ValueError) as error:
                raise WorkbenchError(
                    f"No Dask scheduler answers at '{scheduler}'. Check that `dask scheduler` runs"
                    " there and that the address has the form tcp://HOST:8786, or run without a"
                    " scheduler."
                ) from error
        if client.status != "running":
            raise WorkbenchError(f"The Dask client is {client.status}. Pass one that is running.")
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError as error:
            address = client.scheduler.address
            raise WorkbenchError(
                f"The Dask scheduler at '{address}' has no workers. Start one with: dask worker"
                f" {address}"
            ) from error
        if (
            client.amm.running()
        ):  # Dask's memory manager would drop the workers' copies of the table between passes
            client.amm.stop()
            stack.callback(_restart_memory_manager, client)
        yield Cluster(client)


def _restart_memory_manager(client: Any) -> None:
    if client.status == "running":
        with suppress(OSError, CancelledError):  # the scheduler is gone
            client.amm.start()


def _same(data: object) -> object:
    return data
