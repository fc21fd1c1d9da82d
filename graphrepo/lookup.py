"""Find the node that a user means by an id, a name or a synonym, in any letter case."""

import difflib
from collections.abc import Iterator

import pandas as pd

from graphrepo.errors import InputError
from graphrepo.schema import SEPARATOR
from graphrepo.sources.identifiers import identify

LOOKUP_COLUMNS = ("name", "namespace", "synonyms", "xrefs")
MOST_LISTED = 10


def find_node(nodes: pd.DataFrame, text: str, node_type: str) -> str:
    """The id of the one node that fits best. A near match is only ever suggested."""
    text = str(text)
    if text in nodes.index:
        return text
    nodes = nodes.reindex(columns=list(LOOKUP_COLUMNS), fill_value="")
    for found in _matches(nodes, text.strip()):
        if len(found) == 1:
            return found[0]
        if len(found):
            raise InputError(
                f"{text!r} fits {len(found)} {node_type.lower()}s. Give one by its id: {_listed(nodes, found)}."
            )
    near = _near(nodes, text.strip().lower())
    advice = f"Did you mean {_listed(nodes, near)}?" if len(near) else "Check the spelling, or give its id."
    if (nodes["name"] == "").all():
        advice += f" No {node_type.lower()} has a name yet; `graphrepo load names` adds them."
    raise InputError(f"The graph has no {node_type.lower()} {text!r}. {advice}")


def _matches(nodes: pd.DataFrame, text: str) -> Iterator[pd.Index]:
    """By id, then by name, then by another id, then by synonym, then without accents."""
    if not text or SEPARATOR in text:
        return
    wanted = pd.Series([text]).str.lower()[0]
    yield nodes.index[nodes.index.str.lower() == wanted]
    yield nodes.index[nodes["name"].str.lower() == wanted]
    key = identify(text.upper())[1].lower()
    ids = zip(nodes.index.tolist(), nodes["namespace"].tolist(), nodes["xrefs"].tolist(), strict=True)
    keyed = [(own, identify(own, namespace)[1].lower(), xrefs) for own, namespace, xrefs in ids]
    yield pd.Index([own for own, own_key, _ in keyed if own_key == key])
    synonyms = (SEPARATOR + nodes["synonyms"].str.lower() + SEPARATOR).str.contains(
        SEPARATOR + wanted + SEPARATOR, regex=False
    )
    yield nodes.index[synonyms]
    # A cross-reference also answers to its bare id, such as D001943.
    keys = [(own, identify(xref)[1].lower()) for own, _, xrefs in keyed for xref in xrefs.split(SEPARATOR)]
    yield pd.Index([own for own, xref in keys if key == xref or wanted == xref.partition(":")[2]]).unique()
    typed = _as_typed(pd.Series([text]))[0]
    for column in ("name", "synonyms"):
        items = SEPARATOR + _as_typed(nodes[column]) + SEPARATOR
        yield nodes.index[items.str.contains(SEPARATOR + typed + SEPARATOR, regex=False) & bool(typed)]


def _as_typed(texts: pd.Series) -> pd.Series:
    """With no accents or curly apostrophes, which many keyboards lack."""
    bare = texts.str.normalize("NFKD").str.replace("[\u0300-\u036f]", "", regex=True)
    return bare.str.replace("\u2019", "'").str.lower()


def _near(nodes: pd.DataFrame, wanted: str) -> pd.Index:
    spellings = pd.concat([nodes["name"], nodes.index.to_series()]).str.lower()
    holding = spellings[spellings.str.contains(wanted, regex=False)].str.len().sort_values(kind="stable")
    alike = difflib.get_close_matches(wanted, spellings.unique().tolist(), 3, 0.7)
    return pd.Index([*(spellings.index[spellings == text][0] for text in alike), *holding.index[:5]]).unique()


def _listed(nodes: pd.DataFrame, ids: pd.Index) -> str:
    names = nodes["name"][ids[:MOST_LISTED]]
    texts = [f"{own} ({name})" if name else str(own) for own, name in names.items()]
    return ", ".join(texts) + (", ..." if len(ids) > MOST_LISTED else "")
