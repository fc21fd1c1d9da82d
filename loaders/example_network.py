"""The demo's network: well-known drugs, their targets, diseases, their genes and established uses.

A language model wrote the two tables in example/ from general pharmacology. They are for illustration:
the lists are incomplete, and no accuracy claim rests on them.
"""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import pandas as pd

from graphrepo.errors import InputError
from graphrepo.schema import BINDS, CAUSES, CONTRAINDICATED, DISEASE, DRUG, PROTEIN, SEPARATOR, TREATS
from graphrepo.sources.source import Source, SourceBuilder

from .relations import IN_CLASS


def read(paths: Sequence[Path] = ()) -> Source:
    if paths:
        raise InputError("The example comes with graphrepo. Give no path.")
    builder = SourceBuilder("Part of graphrepo", "Model-labelled example network, for illustration only")
    tables = {DRUG: _table("drugs.tsv"), DISEASE: _table("diseases.tsv")}
    for node_type, table in tables.items():
        synonyms = table["synonyms"].str.replace("|", SEPARATOR)
        builder.add_nodes(node_type, table.index, name=table["name"], synonyms=synonyms)
    for relation, owner, column in (
        (BINDS, DRUG, "targets"),
        (IN_CLASS, DRUG, "class"),
        (CAUSES, DISEASE, "genes"),
        (TREATS, DISEASE, "treatments"),
        (CONTRAINDICATED, DISEASE, "contraindicated"),
    ):
        items = tables[owner][column].str.split("|").explode().dropna()
        builder.add_edges(relation, *((items.index, items) if owner == DRUG else (items, items.index)))
        for node_type in {PROTEIN, IN_CLASS.tail} & {relation.head, relation.tail}:
            builder.add_nodes(node_type, items, name=items)
    return builder.finish()


def _table(name: str) -> pd.DataFrame:
    with (files("graphrepo.loaders") / "example" / name).open("rb") as file:
        return pd.read_csv(file, sep="\t", dtype="str", index_col="id")
