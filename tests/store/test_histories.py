"""After any history of loads, removals and runs, a store holds what its present sources say."""

import numpy as np
import pandas as pd
from support.graphs import ids, known, predicted, random_edges, rows, write_tables

import graphrepo

SHARED_TYPE = {"Drug": "r", "Protein": "p", "Disease": "s"}


def random_source(rng):
    """Pairs by relation. One edge type joins different node types, as in Hetionet."""
    core = random_edges(rng, *rng.integers(5, 30, 3), density=0.15)
    pairs = {
        "Drug-TREATS-Disease": core["treats"] | {("r0", "s0")},
        "Drug-BINDS-Protein": core["binds"] | {("r0", "p0")},
    }
    for label in rng.choice(list(SHARED_TYPE), 2, replace=False):
        pairs[f"{label}-IN_GROUP-Group"] = {
            (f"{SHARED_TYPE[label]}{a}", f"g{b}") for a, b in rng.integers(9, size=(12, 2))
        }
    return pairs


def follow_a_history(db, folder, seed, steps):
    rng, sources, names = np.random.default_rng(seed), {}, {}
    for step in range(steps):
        name = str(rng.choice(["a", "b", "c"]))
        if name in sources and len(sources) > 1 and rng.random() < 0.5:
            graphrepo.remove(name, db=db)
            del sources[name], names[name]
        else:
            sources[name], names[name] = random_source(rng), f"name {step}"
            tables = {
                f"edges_{r}": pd.DataFrame(sorted(p), columns=["head", "tail"])
                for r, p in sources[name].items()
            }
            drugs = {"id": ["r0"], "name": names[name]}
            graphrepo.load("tables", write_tables(folder / name, drugs=drugs, **tables), db=db, source=name)
        if step % 3 == 0:
            graphrepo.train("degree", top=2, db=db)
        expected, nodes = {}, {label: set() for label in (*SHARED_TYPE, "Group")}
        for relation, pairs in (item for source in sources.values() for item in source.items()):
            expected.setdefault(relation, set()).update(pairs)
            for label, ends in zip(relation.split("-")[::2], zip(*pairs, strict=True), strict=True):
                nodes[label].update(ends)
        network = graphrepo.read_network(db=db)
        assert expected == {
            str(r): {
                (network.nodes[r.head].index[a], network.nodes[r.tail].index[b])
                for a, b in np.argwhere(m.toarray())
            }
            for r, m in network.edges.items()
            if m.nnz
        }
        assert {label: set(ids(db, label)) for label in nodes} == nodes
        first, *others = names.values()
        assert network.nodes["Drug"].loc["r0", ["name", "synonyms"]].tolist() == [
            first,
            "\x1f".join(sorted(others)),
        ]
        assert not {edge[:2] for edge in predicted(db)} & expected["Drug-TREATS-Disease"]


def test_any_history(db, tmp_path):
    follow_a_history(db, tmp_path, seed=0, steps=8)


def test_edges_survive_a_refresh_that_gives_or_takes_their_direction(db, tmp_path):
    for ending in ("-undirected", "", "-undirected"):
        tables = {f"edges_Drug-NEAR-Drug{ending}": {"head": ["a"], "tail": ["b"]}}
        graphrepo.load("tables", write_tables(tmp_path / "lab", **tables), db=db)
        assert rows(db, "MATCH (a)-[:NEAR]->(b) RETURN a.id, b.id") == [("a", "b")]


def test_a_mapping_joins_two_stored_nodes_and_its_removal_parts_them(db, tmp_path):
    for name, drug in (("s", "DB00001"), ("t", "mine")):
        graphrepo.load("tables", write_tables(tmp_path / name, treats=[(drug, name)]), db=db)
    graphrepo.train("degree", db=db)
    (tmp_path / "drugs.csv").write_text("id,xrefs\nmine,DB00001\n")
    graphrepo.load("tables", tmp_path / "drugs.csv", db=db, source="ids")
    assert (ids(db, "Drug"), predicted(db)) == (["DB00001"], [])
    graphrepo.remove("ids", db=db)
    assert [edge[:2] for edge in known(db)] == [("DB00001", "s"), ("mine", "t")]
