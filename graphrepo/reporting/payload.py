"""The data that the page's script reads. Evidence goes as numbers, with one template for each shape."""

import base64
import gzip
import json
from typing import Any

import numpy as np
import pandas as pd

from graphrepo.explanation import cypher, drawing, wording
from graphrepo.explanation.paths import NONE
from graphrepo.explanation.shares import shares_of
from graphrepo.network import Network, Positions
from graphrepo.reporting import links
from graphrepo.reporting.listing import Listing
from graphrepo.schema import DISEASE, DRUG

_DECIMALS = {"hit_rate": 4, "excess": 2}
_RANKS = ("drug_rank", "disease_rank", "rank_low", "rank_high")


def packed(found: Listing) -> str:
    """Compressed, so that a whole run fits in an e-mail."""
    text = json.dumps(_payload(found), separators=(",", ":"), allow_nan=False, default=np.ndarray.tolist)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _payload(found: Listing) -> dict[str, Any]:
    network, run, rows, _, evidence, sources = found
    chains = evidence.rows
    bases = dict(zip(network.nodes, np.cumsum([0, *map(len, network.nodes.values())]), strict=False))

    def inner(column: str, place: int) -> Positions:
        base = np.array([bases[shape.node_types[place]] for shape in evidence.shapes], int)
        return np.where(chains[column] == NONE, NONE, chains[column] + base[chains["shape"].to_numpy(int)])

    ends = [
        evidence.drugs + bases[DRUG],
        evidence.diseases + bases[DISEASE],
        inner("first", 1),
        inner("second", 2),
    ]
    used = np.setdiff1d(np.concatenate(ends), [NONE])
    drugs, diseases, first, second = (np.where(e == NONE, NONE, np.searchsorted(used, e)) for e in ends)

    flags = rows["flags"]
    if "thin_evidence" in rows:
        flags = flags.where(~rows["thin_evidence"], flags + "; thin evidence")
    flag_codes, flag_texts = pd.factorize(flags)
    source_codes, source_texts = pd.factorize(pd.Series(sources, dtype="str"))
    at = run.drugs.get_indexer(rows["drug_id"]), run.diseases.get_indexer(rows["disease_id"])
    shares = shares_of(run.scorer, run.record["model"], *at)
    return {
        "nodes": _nodes(network, used, bases),
        "candidates": {
            "drug": drugs,
            "disease": diseases,
            "score": [float(f"{score:.7g}") for score in rows["score"].tolist()],
            "flags": flag_codes,
            "paths": evidence.totals,
            **{name: rows[name].to_numpy(float).round(n) for name, n in _DECIMALS.items() if name in rows},
            **{name: rows[name].fillna(0).to_numpy(int) for name in _RANKS if name in rows},
        },
        "evidence": {
            "counts": np.bincount(chains["pair"], minlength=len(rows)),
            "shape": chains["shape"].to_numpy(int),
            "first": first,
            "second": second,
            "similarity": [
                0 if np.isnan(value) else f"{value:.2f}" for value in chains["similarity"].tolist()
            ],
            "sources": source_codes,
        },
        "shapes": [
            {
                "template": shape.template,
                "pattern": shape.pattern,
                "links": [link._asdict() for link in shape.drawn],
            }
            for shape in evidence.shapes
        ],
        "shares": {
            "meaning": shares.meaning,
            "hundredths": {
                kind: (100 * parts.to_numpy()).round().astype(int) for kind, parts in shares.parts.items()
            },
        },
        "flags": [[flag for flag in text.split("; ") if flag] for text in flag_texts],
        "sources": source_texts.tolist(),
        "sites": links.ADDRESSES,
        "colours": drawing.colours(network),
        "noEvidence": wording.NO_EVIDENCE,
        "pairPattern": cypher.PAIR_PATTERN,
    }


def _nodes(network: Network, used: Positions, bases: dict[str, int]) -> list[list[Any]]:
    """Type, id, name, the id in Cypher, and links."""
    nodes = []
    for node_type, table in network.nodes.items():
        table = table.reindex(columns=["namespace", "xrefs"], fill_value="").assign(
            name=wording.names(network, node_type)
        )
        own = used - bases[node_type]
        for node, namespace, xrefs, name in table.iloc[own[(own >= 0) & (own < len(table))]].itertuples():
            nodes.append([node_type, node, name, cypher.literal(node), links.links(node, namespace, xrefs)])
    return nodes
