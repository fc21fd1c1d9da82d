"""A network from DataFrames, with no store."""

from collections.abc import Mapping

import pandas as pd

from graphrepo import loaders
from graphrepo.errors import InputError
from graphrepo.network import Network
from graphrepo.sources.merge import network_of


def from_frames(
    *, namespace: Mapping[str, str] | None = None, as_written: bool = False, **frames: pd.DataFrame
) -> Network:
    """The network that `load tables` would make of files with these names and contents.

    >>> from_frames(treats=treats, binds=binds, drug_similarity_chemical=square)
    """
    source = loaders.function("tables:read_frames")(frames, namespace, as_written)
    for view, similarity in source.similarities.items():
        nodes = source.nodes[view.node_type].iloc[similarity.nodes]
        for unknown in nodes["id"][~nodes["creates"]].iloc[:1]:
            raise InputError(
                f"{view.node_type.lower()}_similarity_{view.kind} has the id {unknown!r}, which no other "
                "table holds. Correct the id, or add it to the nodes."
            )
    return network_of(loaders.function("derived:with_derived")(source))
