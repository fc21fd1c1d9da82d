"""Every query for Neo4j Browser, on each store that can run it, after predictions have been written back."""

from urllib.parse import parse_qs, urlsplit

from support.graphs import random_edges, write_tables

import graphrepo
from graphrepo.api.browser import link

PARAMETERS = {"drug": "DRUG ONE", "disease": "s2", "model": "degree", "other_model": "emp-svd"}


def test_shipped_queries(db, tmp_path):
    edges = random_edges(3, drugs=10, diseases=6, proteins=6, density=0.3)
    treats, binds, causes = edges.values()
    folder = write_tables(tmp_path / "t", drugs={"id": ["r1"], "name": ["Drug one"]}, **edges)
    graphrepo.load("tables", folder, db=db)
    first = graphrepo.train("degree", top=3, db=db)
    second = graphrepo.train("emp-svd", top=3, settings={"trees": 4}, jobs=1, db=db)
    predicted, others = ({*zip(rows["drug_id"], rows["disease_id"], strict=True)} for rows in (first, second))

    def chains(*steps):
        """From r1 to s2, with no node twice."""
        found = {("r1",)}
        for step in steps:
            found = {(*path, b) for path in found for a, b in step if a == path[-1] and b not in path}
        return {path for path in found if path[-1] == "s2"}

    def back(pairs):
        return {(b, a) for a, b in pairs}

    expected = {
        "best-candidates": predicted,
        "candidates-for-a-disease": {pair for pair in predicted if pair[1] == "s2"},
        "candidates-for-a-drug": {pair for pair in predicted if pair[0] == "r1"},
        "evidence-for-a-pair": chains(binds, causes)
        | chains(binds, back(binds), treats)
        | chains(treats, back(causes), causes)
        | chains(treats, back(treats), treats),
        "known-against-predicted": {pair for pair in predicted | treats if pair[1] == "s2"},
        "shared-targets": {(a, p, b) for a, p in binds for b, q in binds if a == "r1" != b and p == q},
        "where-two-models-agree": predicted & others,
    }
    shipped = graphrepo.browser().set_index("name")["cypher"].to_dict()
    assert shipped.keys() == expected.keys()
    shipped["linked"] = parse_qs(urlsplit(link("bolt://localhost", "degree")).query)["arg"][0]
    expected["linked"] = predicted
    if "://" not in db:
        del shipped["evidence-for-a-pair"]  # The embedded store has no UNION of paths of different types.
    for name, text in shipped.items():
        used = {key: value for key, value in PARAMETERS.items() if f"${key}" in text}
        paths = {
            tuple(part["id"] for part in path if "id" in part)
            for path in graphrepo.query(text, used, db=db)["path"]
        }
        assert expected[name], name
        assert paths <= expected[name], name
        assert len(paths) == min(len(expected[name]), 25), name


def test_the_link_names_the_server_and_no_login():
    address = urlsplit(link("neo4j+s://me:secret@[::1]:7688", "ranker"))
    assert (address.scheme, address.netloc, address.path) == ("https", "[::1]:7473", "/browser/")
    assert parse_qs(address.query)["dbms"] == ["neo4j+s://[::1]:7688"]
