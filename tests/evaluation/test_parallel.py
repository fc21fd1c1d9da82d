import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress

import numpy as np
import pandas as pd
import pytest
from support.networks import planted
from threadpoolctl import threadpool_info

import graphrepo
from graphrepo import parallel
from graphrepo.errors import InputError
from graphrepo.parallel import Workers


@pytest.fixture
def four_cores(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 4)


@pytest.mark.parametrize(
    ("count", "threads"), [(0, []), (1, [4]), (2, [2, 2]), (5, [1, 1, 1, 1, 4]), (10, [1] * 8 + [2, 2])]
)
def test_results_keep_their_order_and_the_cores_are_used_but_not_oversubscribed(four_cores, count, threads):
    busy, peaks = {}, []

    def work(offset, item, threads):
        busy[item] = threads
        time.sleep(0.002 * (count - item))
        peaks.append(sum(busy.copy().values()))
        del busy[item]
        return offset + item, threads

    with Workers(jobs=99) as workers:
        assert list(workers.map(work, 100, range(count), "")) == list(enumerate(threads, 100))
    assert max(peaks, default=0) <= 4


def test_items_run_at_the_same_time_with_one_blas_thread(four_cores):
    def work(meeting, item, threads):
        meeting.wait(timeout=30)
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with Workers() as workers:
        assert list(workers.map(work, threading.Barrier(4), range(4), "")) == [{1}] * 4


def test_work_stays_near_the_reader_and_an_error_reaches_it(four_cores):
    def work(started, item, threads):
        started.append(item)
        return 1 / (item - 1)

    started = []
    with Workers() as workers, pytest.raises(ZeroDivisionError):
        list(workers.map(work, started, range(1000), ""))
    assert len(started) < 20


def test_cores_change_no_result(four_cores):
    one, four = (
        graphrepo.evaluate("emp-svd", network=planted(), settings={"trees": 4}, jobs=jobs) for jobs in (1, 4)
    )
    pd.testing.assert_frame_equal(one.held_out, four.held_out, check_exact=True)


@pytest.fixture
def cluster(tmp_path):
    """The address of a real scheduler on loopback, and its two workers' processes."""
    from distributed import Client

    with ExitStack() as stack:

        def start(program, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *options, "--no-dashboard"]
            log = stack.enter_context((tmp_path / f"{program}.log").open("a"))
            process = stack.enter_context(subprocess.Popen([*command, "--host", "127.0.0.1"], stderr=log))
            stack.callback(process.kill)
            return process

        contact = ("--scheduler-file", str(tmp_path / "scheduler.json"), "--dashboard-address", "127.0.0.1:0")
        start("scheduler", "--port", "0", *contact)
        alone = ("--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path))
        processes = [start("worker", *alone, *contact) for _ in range(2)]
        with Client(scheduler_file=contact[1], timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client.scheduler.address, processes


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster, tmp_path):
    address, processes = cluster
    network, fuse = planted(), tmp_path / "fuse"
    fuse.touch()
    model = graphrepo.models.build("emp-svd", {"trees": 4})

    class Fatal:
        """The first fit kills the worker that runs it, after the baseline's folds have finished."""

        def fit(self, train, context):
            with suppress(FileNotFoundError):
                fuse.unlink()
                os.kill(os.getpid(), 9)
            return model.fit(train, context)

    there = graphrepo.evaluate({"emp-svd": Fatal()}, network=network, scheduler=address)
    assert sorted(str(process.poll()) for process in processes) == ["-9", "None"]
    here = graphrepo.evaluate({"emp-svd": model}, network=network)
    pd.testing.assert_frame_equal(there.held_out, here.held_out, check_exact=True)

    options = {"network": network, "settings": {"trees": 2, "paths": "2"}, "grid": {"min_rank": [1, 5]}}
    there, here = (graphrepo.evaluate("emp-svd", first=2, scheduler=s, **options) for s in (address, None))
    pd.testing.assert_frame_equal(there.per_fold, here.per_fold, check_exact=True)

    with Workers(scheduler=address) as workers:
        copies = workers.map(lambda shared, item, threads: id(shared), np.zeros(3), range(40), "")
        assert len(set(copies)) == 1
    with pytest.raises(graphrepo.GraphRepoError, match="cannot leave out"):
        graphrepo.evaluate("emp-svd", without="3", scheduler=address, **options)


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.2)
    # Bound but not listening, so that the port is ours and refuses.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match=re.escape(address)), Workers(scheduler=address):
            pass
