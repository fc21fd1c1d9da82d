"""Stores written by released versions must open whole. The files in released/ are never made again.

Each folder has the embedded file, every node and edge of the same graph on Neo4j, and the answers that
the release gave. The graph is random.
"""

import base64
import gzip
import json
from itertools import groupby
from pathlib import Path

import pytest
from support.graphs import write_tables

import graphrepo

FORMATS = sorted((Path(__file__).parent / "released").iterdir())


def restore_on_neo4j(by_hand, file):
    def decoded(value):
        return base64.b64decode(value["base64"]) if "base64" in value else value

    dump = json.loads(gzip.decompress(file.read_bytes()), object_hook=decoded)
    for label, nodes in groupby(dump["nodes"], lambda node: node["label"]):
        by_hand(f"UNWIND $rows AS row CREATE (n:{label}) SET n = row.properties", rows=list(nodes))
    for (head, kind, tail), edges in groupby(dump["edges"], lambda edge: edge["relation"]):
        by_hand(
            f"UNWIND $rows AS row MATCH (a:{head} {{id: row.head}}), (b:{tail} {{id: row.tail}}) "
            f"CREATE (a)-[r:{kind}]->(b) SET r = row.properties",
            rows=list(edges),
        )


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_released_store_answers_as_it_did_and_takes_new_writes(db, folder, request, tmp_path):
    if "://" in db:
        restore_on_neo4j(request.getfixturevalue("by_hand"), folder / "neo4j.json.gz")
    else:
        Path(db).write_bytes(gzip.decompress((folder / "graph.db.gz").read_bytes()))
    answers = json.loads((folder / "answers.json").read_text())
    assert graphrepo.read_network(db=db).fingerprint() == answers["fingerprint"]
    for run, expected in answers["candidates of s1"].items():
        # More than the runs stored, so that each kept model must score.
        found = graphrepo.predict(disease="disease one", run=run, top=len(expected), db=db)
        assert dict(zip(found["drug_id"], found["score"], strict=True)) == pytest.approx(
            expected, rel=1e-5, abs=0
        )
    graphrepo.load("tables", write_tables(tmp_path / "new", treats=[("new", "s1")]), db=db, source="new")
    graphrepo.train("degree", db=db)
    graphrepo.remove("new", db=db)
    assert graphrepo.read_network(db=db).fingerprint() == answers["fingerprint"]
