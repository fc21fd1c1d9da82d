"""A write in a process of its own, for a test to interrupt, and the whole state that it leaves."""

import multiprocessing
import os
import time
from contextlib import suppress

import graphrepo
from graphrepo.errors import GraphRepoError
from graphrepo.store import journal, kept_runs, networks, open_store

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    [
        f"graphrepo.{name}"
        for name in ("api.load", "api.train", "store.embedded", "store.server", "loaders.tables")
    ]
    + ["scipy.linalg", "joblib", "tqdm", "filelock"]
)


def _work(pipe, environment, command, arguments, options):
    os.environ.update(environment)
    journal.BATCH_ROWS = 200  # So that a small write spans many transactions, as a large one does.
    store_class = type(open_store(options["db"], create=True))
    write = store_class.write

    def announced(*given):
        pipe.send("writing")
        return write(*given)

    store_class.write = announced
    try:
        getattr(graphrepo, command)(*arguments, **options)
        pipe.send("done")
    except GraphRepoError as error:
        pipe.send(str(error))
    except KeyboardInterrupt:
        pipe.send("interrupted")


class Writer:
    """Returns from its constructor at the moment when the command starts to write."""

    def __init__(self, command, *arguments, **options):
        self._pipe, theirs = PROCESSES.Pipe()
        work = (theirs, dict(os.environ), command, arguments, options)
        self._process = PROCESSES.Process(target=_work, args=work)
        self._process.start()
        theirs.close()
        assert self._pipe.recv() == "writing"
        self.started = time.monotonic()

    def signal(self, number):
        if self.running:
            with suppress(ProcessLookupError):
                os.kill(self._process.pid, number)

    @property
    def running(self):
        return not self._pipe.poll()

    def outcome(self):
        assert self._pipe.poll(120), "The writer hangs."
        try:
            return self._pipe.recv()
        except EOFError:
            return "killed"
        finally:
            self.seconds = time.monotonic() - self.started
            self._process.join()


def state(db):
    """The data's fingerprint and the runs' ids, having checked that the predicted edges match the runs."""

    def look(graph):
        network = networks.network(graph)
        runs = [record["id"] for record in graph.catalog.runs]
        nodes = graph.query("MATCH (r:Run) RETURN r.id AS id")["id"].tolist()
        edges = graph.query("MATCH (a:Drug)-[r:TREATS]->(b:Disease) RETURN a.id, b.id, r.run AS run")
        latest = kept_runs.read(graph, graph.catalog.runs[-1]).named_candidates() if runs else None
        return network, runs, nodes, edges, latest

    with open_store(db) as store:
        network, runs, nodes, edges, latest = store.read(look)
    assert sorted(nodes) == sorted(runs)
    assert edges["run"].isna().sum() == network.treats.nnz
    if runs:
        expected = [[*pair, runs[-1]] for pair in latest[["drug_id", "disease_id"]].to_numpy().tolist()]
        assert sorted(edges.dropna().to_numpy().tolist()) == sorted(expected)
    return network.fingerprint(), tuple(runs)
