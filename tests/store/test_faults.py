"""Real faults. Each must leave the old state or the new one, and a store that takes the next write."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from support.faults import Writer, state
from support.graphs import random_edges, write_tables
from support.neo4j_server import Neo4jServer, can_start, run_cypher
from support.requirements import missing

import graphrepo
from graphrepo import loaders
from graphrepo.errors import StoreError
from graphrepo.sources.merge import network_of

MOMENTS = 12


class Versions:
    """Two versions of one source, with other nodes and edges. Each load moves to the other one."""

    def __init__(self, db, folder):
        self.db = db
        sizes = [(60, 50, 40), (50, 60, 30)]
        folders = [
            write_tables(folder / f"v{n}", **random_edges(n, *size, 0.08)) for n, size in enumerate(sizes)
        ]
        self.folders = {network_of(loaders.read("tables", [f])).fingerprint(): f for f in folders}
        graphrepo.load("tables", folders[0], db=db, source="lab")
        self.check()

    def load(self, **options):
        [other] = (folder for version, folder in self.folders.items() if version != self.version)
        return Writer("load", "tables", other, db=self.db, source="lab", **options)

    def train(self, **options):
        return Writer("train", "degree", top=3 + len(self.runs) % 2, db=self.db, **options)

    def check(self):
        self.version, self.runs = state(self.db)
        assert self.version in self.folders
        return self.version, self.runs

    def after(self, writer):
        """The outcome, having checked that a write which says it is done has changed the store."""
        before, outcome = (self.version, self.runs), writer.outcome()
        changed = self.check() != before
        assert self.runs[: len(before[1])] == before[1]
        assert changed or outcome != "done"
        return outcome, changed


@pytest.fixture
def versions(db, tmp_path):
    return Versions(db, tmp_path)


@contextmanager
def small_disk(folder, size):
    folder.mkdir()
    if (
        not shutil.which("mount")
        or subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder]).returncode
    ):
        pytest.skip("needs the right to mount a tmpfs")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(folder, leaving):
    with (folder / "filler").open("wb") as filler:
        os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(folder).free - leaving)
    return folder / "filler"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT], ids=["kill-9", "ctrl-c"])
@pytest.mark.parametrize("command", ["load", "train"])
def test_a_signal_at_any_moment_of_a_write(versions, command, number):
    start = getattr(versions, command)
    for _ in range(2):
        whole = start()
        assert versions.after(whole)[0] == "done"
    outcomes = []
    for share in np.arange(MOMENTS) / MOMENTS:
        writer = start()
        time.sleep(share * whole.seconds)
        writer.signal(number)
        outcomes.append(versions.after(writer)[0])
    assert set(outcomes) - {"done"} == {"killed" if number == signal.SIGKILL else "interrupted"}
    assert versions.after(start())[0] == "done"


def test_a_reader_during_a_write_sees_one_state_or_the_other(versions):
    reads = 0
    for start in (versions.load, versions.load, versions.train, versions.train):
        writer = start()
        while writer.running:
            assert state(versions.db)[0] in versions.folders
            reads += 1
        assert versions.after(writer)[0] == "done"
    assert reads >= 4


def test_writers_that_race_lose_no_update(db, tmp_path):
    folders = {name: write_tables(tmp_path / name, treats=[(f"r{name}", "s")]) for name in "abc"}
    writers = {name: Writer("load", "tables", folder, db=db) for name, folder in folders.items()}
    outcomes = {name: writer.outcome() for name, writer in writers.items()}
    assert all(outcome == "done" or "Another graphrepo" in outcome for outcome in outcomes.values())
    loaded = [f"r{name}" for name, outcome in outcomes.items() if outcome == "done"]
    assert graphrepo.read_network(db=db).drugs.tolist() == loaded


def test_a_full_disk_under_the_embedded_store(tmp_path):
    with small_disk(tmp_path / "disk", "32m") as disk:
        versions = Versions(str(disk / "graph.db"), tmp_path)
        size = Path(versions.db).stat().st_size
        for start in (versions.load, versions.train):
            for room in (0, size // 2, size + 2**13, size + 2**15):
                filler = fill(disk, room)
                outcome, changed = versions.after(start())
                filler.unlink()
                assert "Nothing has changed" in outcome
                assert not changed
        assert versions.after(versions.load())[0] == "done"
        assert not list(disk.glob("*.staged*"))


def test_a_damaged_file_is_named_and_left_alone(embedded_db, tmp_path):
    versions = Versions(embedded_db, tmp_path)
    file = Path(embedded_db)
    whole = file.read_bytes()
    cuts = [whole[:size] for size in (0, 100, len(whole) // 2, len(whole) - 1)]
    places = [0, *np.random.default_rng(0).integers(4096, len(whole), 8)]
    flips = [whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :] for at in places]
    for damaged in (*cuts, *flips, b"drug,disease\n" * 1000):
        file.write_bytes(damaged)
        with pytest.raises(StoreError, match="damaged"):
            graphrepo.status(db=file)
        with pytest.raises(StoreError, match="damaged"):
            graphrepo.load("tables", tmp_path / "v1", db=file)
        assert file.read_bytes() == damaged
    file.write_bytes(whole)
    assert versions.after(versions.load())[0] == "done"


def test_neo4j_killed_midway_and_with_a_full_disk(tmp_path, monkeypatch):
    if not can_start():
        missing("Java 17 or 21 and Maven, to start Neo4j")
    with small_disk(tmp_path / "disk", "200m") as disk, Neo4jServer(disk / "home", heap="512m") as server:
        monkeypatch.setenv("NEO4J_PASSWORD", server.password)
        versions = Versions(server.url, tmp_path)

        def restart():
            server.kill()
            server.start()

        for start in (versions.load, versions.train):
            writer = start()
            while writer.running and not _half_published(server):
                time.sleep(0.01)
            restart()
            outcome, changed = versions.after(writer)
            assert changed
            assert outcome == "done" or "Neo4j" in outcome
            if start == versions.load:
                filler = fill(disk, 0)
                outcome = start().outcome()
                filler.unlink()
                restart()
                assert "Neo4j" in outcome
                versions.check()
        assert versions.after(versions.train())[0] == "done"


def _half_published(server):
    query = "MATCH (c:Graphrepo) WHERE c.journal IS NOT NULL AND c.done > 0 RETURN c.done"
    return bool(run_cypher(server.url, server.password, query))
