"""Real worker processes on loopback."""

import os
import socket
import sys
from uuid import uuid4

import numpy as np
import pytest
from distributed import Client, LocalCluster

from tests import twins
from workbench import kernels
from workbench.kernels import cluster as link
from workbench.messages.errors import WorkbenchError

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 100}


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as started:
        yield started


@pytest.fixture
def client(cluster):
    with Client(cluster, set_as_default=False) as connected:
        connected.wait_for_workers(2, timeout=60)
        yield connected


def everything(x, weights):
    coded = kernels.encode(x)
    scores = [kernels.drape_scores(coded, weights), kernels.dom_scores(coded, weights)]
    return np.array([*scores, kernels.pareto_layers(coded)])


def test_an_address_gives_the_scores_that_threads_give(cluster):
    x, weights = twins.table("random", 4200, 4), twins.weighting("equal", 4)
    on_threads = everything(x, weights)
    with kernels.running(scheduler=cluster.scheduler_address):
        assert np.array_equal(everything(x, weights), on_threads)


def test_shared_data_reaches_each_worker_once_over_several_runs(client):
    shared = {"copies": []}

    def mark(data, piece):
        return os.getpid(), data.setdefault("mark", uuid4())

    with kernels.running(scheduler=client):
        marks = [each for _ in range(3) for each in kernels.run_pieces(mark, shared, range(8))]
        assert not client.amm.running()
    workers = {worker for worker, _ in marks}
    assert os.getpid() not in workers
    assert len(set(marks)) == len(workers)
    assert client.status == "running" and client.amm.running()


def test_an_error_on_a_worker_reaches_the_caller(client):
    with kernels.running(scheduler=client), pytest.raises(ZeroDivisionError):
        list(kernels.run_pieces(divmod, 1, [1, 0]))


def test_a_worker_killed_midway_changes_nothing(cluster, client):
    x, weights = twins.table("random", 3000, 4), twins.weighting("equal", 4)
    on_threads, killed = everything(x, weights), []

    def kill_one(label, done, total):
        if label == "DRAPE, pass 2" and done == 1:
            killed.append(next(iter(cluster.workers.values())).process.process._process)
            killed[0].kill()

    with kernels.running(scheduler=client, progress=kill_one):
        assert np.array_equal(everything(x, weights), on_threads)
    assert [process.is_alive() for process in killed] == [False]


def test_a_scheduler_lost_midway(monkeypatch):
    monkeypatch.setattr(link, "PATIENCE_SECONDS", 1)
    with LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", **LOOPBACK
    ) as doomed:

        def close(label, done, total):
            if done == 1:
                doomed.close()

        scheduler = kernels.running(scheduler=doomed.scheduler_address, progress=close)
        with pytest.raises(WorkbenchError, match="did not finish the work"), scheduler:
            list(kernels.run_pieces(pow, 2, range(50), "powers"))


def refusal(scheduler):
    with pytest.raises(WorkbenchError) as error, kernels.running(scheduler=scheduler):
        pass
    return str(error.value)


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(link, "PATIENCE_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        assert f"No Dask scheduler answers at '{address}'" in refusal(address)


def test_a_scheduler_without_workers_and_a_closed_client(monkeypatch):
    monkeypatch.setattr(link, "PATIENCE_SECONDS", 0.3)
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as empty,
        Client(empty, set_as_default=False) as client,
    ):
        assert "has no workers" in refusal(client)
    assert "client is closed" in refusal(client)


def test_an_empty_address_and_a_missing_extra(monkeypatch):
    assert "address is empty" in refusal(" ")
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "extra 'cluster'" in refusal(" ")
