"""The lines of a load's report that say how its nodes met the rest of the graph."""

from collections.abc import Mapping

import numpy as np

from graphrepo.schema import CORE_TYPES
from graphrepo.sources.joining import Joined
from graphrepo.sources.source import Source, Tally


def joining_tallies(name: str, source: Source, joined: Mapping[str, Joined]) -> list[Tally]:
    tallies = []
    for node_type, table in source.nodes.items():
        own = joined[node_type].places[name]
        others = np.concatenate([at for other, at in joined[node_type].places.items() if other != name])
        others = others[others >= 0]
        met, found = np.isin(own, others), own >= 0
        tallies += [
            Tally.of("read", f"{node_type} ids", len(table)),
            Tally.of("merged", f"{node_type} ids that name a node twice", found.sum() - len(set(own[found]))),
            Tally.of("joined", f"{node_type} ids to nodes of other sources", met.sum(), table["id"][met]),
            Tally.of(
                "left out", f"{node_type} ids that match no node yet", (~found).sum(), table["id"][~found]
            ),
        ]
        if len(others) and not met.any() and node_type in CORE_TYPES:
            what = f"{node_type} ids: none joined a node already in the graph; `load names` adds cross-references"
            tallies.append(Tally.of("unjoined", what, len(table), table["id"]))
        tallies += [
            Tally(
                "ambiguous",
                f"{node_type} nodes that one cross-reference links; kept apart",
                len(keys),
                "; ".join(keys),
            )
            for keys, sources in joined[node_type].ambiguities
            if name in sources
        ]
    return [tally for tally in tallies if tally.number]
