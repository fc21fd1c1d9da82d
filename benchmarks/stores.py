"""Loading and writing back, beside what the databases need for the same rows."""

from collections.abc import Iterator
from functools import partial

import ladybug
import neo4j
import pandas as pd
import pyarrow as pa

import graphrepo
from benchmarks.harness import DATA, Row, timed
from benchmarks.places import Places, places
from graphrepo import loaders
from graphrepo.store import kept_runs, open_store

MERGED_ROWS = 3000


def _bare_copy(db: str) -> None:
    """The loader's parsing, then one COPY a table: no joining, provenance, lock, checksum or safe swap."""
    source = loaders.read("hetionet", [DATA / "hetionet"])
    with ladybug.Database(db) as database, ladybug.Connection(database) as connection:
        for label, table in source.nodes.items():
            connection.execute(f"CREATE NODE TABLE {label}(id STRING PRIMARY KEY, name STRING)")
            connection.execute(f"COPY {label} FROM $rows", {"rows": pa.table(table[["id", "name"]])})
        for number, (relation, matrix) in enumerate(source.edges.items()):
            ends = zip((relation.head, relation.tail), matrix.nonzero(), strict=True)
            rows = pa.table(
                [pa.array(source.nodes[label]["id"]).take(at) for label, at in ends], names=["a", "b"]
            )
            connection.execute(f"CREATE REL TABLE R{number}(FROM {relation.head} TO {relation.tail})")
            connection.execute(f"COPY R{number} FROM $rows", {"rows": rows})


def _merge_per_row(place: Places) -> float:
    """Seconds an edge, with the nodes indexed and in place and the server warm. Each MERGE commits."""
    edges = pd.read_csv(DATA / "hetionet/edges.sif.gz", sep="\t").query("metaedge == 'GiG'")
    pairs = edges.sample(2 * MERGED_ROWS, random_state=0)[["source", "target"]].replace(
        "Gene::", "", regex=True
    )
    merge = "MATCH (a:Protein {id: $a}), (b:Protein {id: $b}) MERGE (a)-[:MERGED]->(b)"
    with (
        neo4j.GraphDatabase.driver(place.server.url, auth=("neo4j", place.server.password)) as driver,
        driver.session(database="neo4j") as session,
    ):
        times = [
            timed(lambda rows=rows: [session.run(merge, a=a, b=b).consume() for a, b in rows])  # type: ignore[misc]
            for rows in (pairs.to_numpy()[:MERGED_ROWS], pairs.to_numpy()[MERGED_ROWS:])
        ]
    return times[1] / MERGED_ROWS


def run() -> Iterator[Row]:
    with places() as place:

        def load(data: str, store: str) -> tuple[float, str]:
            runs = [
                (timed(partial(graphrepo.load, data, DATA / data, db=(db := place.empty(store)))), db)
                for _ in range(2)
            ]
            return min(runs)[0], runs[-1][1]

        for store in ("embedded", "Neo4j"):
            seconds, db = load("emp-svd", store)
            yield Row(f"load EMP-SVD's 7,834 edges, {store}", seconds)
            fitted = graphrepo.fit(graphrepo.read_network(db=db), "emp-svd")
            with open_store(db) as opened:
                for job in ("write back", "replace"):
                    seconds = timed(partial(opened.write, partial(kept_runs.write_back, run=fitted)))
                    yield Row(f"{job} {len(fitted.candidates):,} predictions and the model, {store}", seconds)
        bare = min(timed(partial(_bare_copy, place.empty("embedded"))) for _ in range(2))
        yield Row("load Hetionet, embedded", load("hetionet", "embedded")[0], "parsing and bare COPY", bare)
        seconds, db = load("hetionet", "Neo4j")
        status = graphrepo.status(db=db)
        edges = status["count"][status["section"] == "edges"].sum()
        note = f"{edges:,} edges; the MERGE time is scaled up from {MERGED_ROWS:,} rows"
        yield Row(
            "load Hetionet, Neo4j", seconds, "a MERGE per row", _merge_per_row(place) * edges, note=note
        )
