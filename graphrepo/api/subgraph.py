"""A result as a py2neo Subgraph. py2neo is end of life, so it builds these objects and talks to no server."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from graphrepo import loaders
from graphrepo.errors import GraphRepoError, InputError
from graphrepo.explanation.pair import Explanation
from graphrepo.network import Network
from graphrepo.schema import DISEASE, DRUG, TREATS, Relation

END_COLUMNS = ("drug_id", "drug_name", "disease_id", "disease_name")


class _Node(NamedTuple):
    label: str
    id: str
    name: str


_Edge = tuple[_Node, str, _Node, dict[str, Any]]


def subgraph(result: Network | pd.DataFrame) -> Any:
    """A network, an explanation's known edges, or the rows of `predict` or `train` as predicted edges."""
    try:
        import py2neo
    except ImportError:
        raise GraphRepoError("A Subgraph needs py2neo. Install graphrepo[py2neo].") from None

    if isinstance(result, Network):
        nodes, edges = _of_network(result)
    elif isinstance(result, Explanation):
        nodes, edges = _of_explanation(result)
    elif isinstance(result, pd.DataFrame) and {"drug_id", "disease_id", "score"} <= set(result.columns):
        edges = list(_candidates(result))
        nodes = [node for head, _, tail, _ in edges for node in (head, tail)]
    else:
        raise InputError("Give a Network, or the result of explain, predict or train.")
    if not nodes:
        raise InputError("The result is empty, and a py2neo Subgraph needs a node.")
    made = {
        node: py2neo.Node(node.label, id=node.id, name=node.name or None) for node in dict.fromkeys(nodes)
    }
    links = [py2neo.Relationship(made[head], type, made[tail], **facts) for head, type, tail, facts in edges]
    return py2neo.Subgraph(made.values(), links)


def _nodes(network: Network) -> dict[str, list[_Node]]:
    return {
        label: [_Node(label, *row) for row in table["name"].items()] for label, table in network.nodes.items()
    }


def _known(nodes: dict[str, list[_Node]], relation: Relation, head: int, tail: int) -> _Edge:
    head, tail = sorted((head, tail)) if relation.symmetric else (head, tail)
    facts = {"predicted": False} if relation == TREATS else {}
    return nodes[relation.head][head], relation.type, nodes[relation.tail][tail], facts


def _of_network(network: Network) -> tuple[list[_Node], list[_Edge]]:
    nodes, edge_ends = _nodes(network), loaders.function("exporting:edge_ends")
    edges = [
        _known(nodes, relation, *ends)
        for relation, matrix in network.edges.items()
        for ends in zip(*edge_ends(relation, matrix), strict=True)
    ]
    return [node for group in nodes.values() for node in group], edges


def _of_explanation(explanation: Explanation) -> tuple[list[_Node], list[_Edge]]:
    evidence = explanation.evidence
    nodes = _nodes(evidence.network)
    edges = [_known(nodes, *edge) for chain in evidence.chains() for edge in chain.edges()]
    pair = [nodes[DRUG][evidence.drugs[0]], nodes[DISEASE][evidence.diseases[0]]]
    return [*pair, *(node for head, _, tail, _ in edges for node in (head, tail))], edges


def _candidates(rows: pd.DataFrame) -> Iterator[_Edge]:
    for row in rows.astype(object).where(rows.notna(), None).to_dict("records"):
        drug, drug_name, disease, disease_name = (row.pop(column, "") for column in END_COLUMNS)
        ends = _Node(DRUG, drug, drug_name), _Node(DISEASE, disease, disease_name)
        yield ends[0], TREATS.type, ends[1], {**row, "predicted": True}
