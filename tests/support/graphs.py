"""Small graphs as folders of tables, and what a store holds, as plain sets."""

import numpy as np
import pandas as pd

import graphrepo

COLUMNS = {"treats": ["drug", "disease"], "binds": ["drug", "protein"], "causes": ["protein", "disease"]}


def write_tables(folder, **tables):
    """Each table is a DataFrame or, for the three core relations, a list of pairs."""
    folder.mkdir(exist_ok=True)
    for old in folder.iterdir():
        old.unlink()
    for name, rows in tables.items():
        frame = pd.DataFrame(sorted(rows), columns=COLUMNS[name]) if name in COLUMNS else pd.DataFrame(rows)
        frame.to_csv(folder / f"{name}.tsv", sep="\t", index="similarity" in name)
    return folder


def random_edges(seed, drugs=14, diseases=9, proteins=11, density=0.25):
    rng = np.random.default_rng(seed)

    def pairs(head, heads, tail, tails):
        return {(f"{head}{a}", f"{tail}{b}") for a, b in np.argwhere(rng.random((heads, tails)) < density)}

    return {
        "treats": pairs("r", drugs, "s", diseases),
        "binds": pairs("r", drugs, "p", proteins),
        "causes": pairs("p", proteins, "s", diseases),
    }


def rows(db, cypher):
    return sorted(map(tuple, graphrepo.query(cypher, db=db).to_numpy().tolist()))


def known(db):
    return rows(
        db,
        "MATCH (a:Drug)-[r:TREATS]->(b:Disease) WHERE NOT coalesce(r.predicted, false) "
        "RETURN a.id, b.id, coalesce(r.graphrepo_sources, 'by hand') AS sources",
    )


def predicted(db):
    return rows(
        db, "MATCH (a:Drug)-[r:TREATS]->(b:Disease) WHERE r.predicted RETURN a.id, b.id, r.run, r.score"
    )


def ids(db, label):
    return [own for (own,) in rows(db, f"MATCH (n:`{label}`) WHERE n.id IS NOT NULL RETURN n.id")]
