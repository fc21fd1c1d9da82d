"""One pair's explanation: a table of paths that also holds the rest, prints itself and draws itself."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from graphrepo.explanation import drawing
from graphrepo.explanation.cypher import PAIR_PATTERN, drawing_query, literal
from graphrepo.explanation.evidence import Chain, Evidence
from graphrepo.explanation.provenance import EdgeSources, sources_of
from graphrepo.explanation.standing import NO_SHARES, pair_shares, standing
from graphrepo.explanation.wording import NO_EVIDENCE, names
from graphrepo.network import Network
from graphrepo.runs import Run
from graphrepo.schema import DISEASE, DRUG

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PATH_COLUMNS = ["sentence", "strength", "metapath", "nodes", "names", "sources", "cypher"]
SIMILAR_COLUMNS = ["sentence", "strength", "kind", "id", "name", "similarity", "sources"]


class Explanation(pd.DataFrame):  # type: ignore[misc]
    """One row for each path, strongest first. What is cut or computed from it is a plain DataFrame."""

    _metadata: ClassVar[list[str]] = ["summary", "similar", "shares", "shares_note", "query_text", "evidence"]

    summary: dict[str, Any]
    """The pair, its flags and its number of paths, and the run's score, ranks and confidence."""
    similar: pd.DataFrame
    """Similar drugs that treat the disease, and similar diseases that the drug treats."""
    shares: pd.DataFrame
    """Each kind of evidence, with its `contribution` to the score and its `share` of all of them."""
    shares_note: str
    query_text: str
    """Cypher that draws all the paths."""
    evidence: Evidence

    def plot(self) -> Figure:
        """The paths and likenesses as a graph."""
        return drawing.draw_chains(self.evidence, list(self.evidence.chains()))

    def plot_shares(self) -> Figure:
        return drawing.draw_shares(self.shares)

    def lines(self) -> Iterator[str]:
        """The whole explanation as text."""
        yield from self._heading()
        for title, items in self._sections():
            yield from ("", title)
            yield from (f"  {item}" for item in items)
        if len(self) or len(self.similar):
            yield from ("", "To draw it in Neo4j Browser:", *self.query_text.split("\n"))

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def _repr_html_(self) -> str:
        title, *rest = map(escape, self._heading())
        parts = [f"<h3>{title}</h3><p>{'<br>'.join(rest)}</p>"]
        if len(self) or len(self.similar):
            parts.append(f'<img alt="The evidence as a graph" src="{drawing.image_address(self.plot())}">')
        for heading, items in self._sections():
            parts.append(f"<p><b>{escape(heading)}</b>{''.join(f'<br>{escape(item)}' for item in items)}</p>")
        # The classes keep Jupyter from reading a name with dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _heading(self) -> Iterator[str]:
        pair = self.summary
        drug, disease = pair["drug_name"], pair["disease_name"]
        ends = ((drug, pair["drug_id"]), (disease, pair["disease_id"]))
        yield " for ".join(name if name == own else f"{name} ({own})" for name, own in ends)
        if pair["known"]:
            yield "This is a known treatment, so its score is no prediction. No path below uses that edge."
        if pair["flags"]:
            yield f"Flags: {pair['flags']}."
        if pair["score"] is None:
            yield "No run has scored this pair. Run `graphrepo train`."
            return
        yield f"Score {pair['score']:.4g}, from run {pair['run']}."
        verb = "It ranks" if pair["candidate"] else "As a candidate it would rank"
        yield (
            f"{verb} {pair['disease_rank']:,} of {pair['disease_candidates']:,} drugs for this disease, "
            f"and {pair['drug_rank']:,} of {pair['drug_candidates']:,} diseases for this drug."
        )
        if "hit_rate" in pair and not pair["known"]:
            rate = f"{pair['hit_rate']:.1%}" if pair["hit_rate"] >= 0.001 else "under 0.1%"
            yield f"In rehearsal, {rate} of pairs with such a score were hidden treatments."
            yield f"Across resamples it ranks {pair['rank_low']:,} to {pair['rank_high']:,} for this disease."
            if pair["thin_evidence"]:
                yield "The score rests on little evidence."

    def _sections(self) -> Iterator[tuple[str, list[str]]]:
        if len(self):
            yield f"Paths, strongest first ({len(self):,} of {self.summary['paths']:,}):", _numbered(self)
        if len(self.similar):
            yield "Similar drugs and diseases:", _numbered(self.similar)
        if not len(self) and not len(self.similar):
            yield NO_EVIDENCE, []
        if self.shares_note:
            felt = self.shares[self.shares["share"].abs() >= 0.005].itertuples(index=False)
            yield self.shares_note, [f"{part:+7.3f} {share:5.0%}  {kind}" for kind, part, share in felt]


def _numbered(rows: pd.DataFrame) -> list[str]:
    return [
        f"{number:2}. {sentence}{f' [{sources}]' if sources else ''}"
        for number, (sentence, sources) in enumerate(zip(rows["sentence"], rows["sources"], strict=True), 1)
    ]


def explain_pair(
    network: Network, run: Run | None, facts: dict[str, Any], top: int, edge_sources: EdgeSources | None
) -> Explanation:
    """`facts` has `drug_id`, `disease_id`, `known`, `candidate` and `flags`."""
    ids = facts["drug_id"], facts["disease_id"]
    evidence = Evidence(network, [network.drugs.get_loc(ids[0])], [network.diseases.get_loc(ids[1])], top)
    chains = list(evidence.chains())
    sources = sources_of(chains, edge_sources)
    rows = [_row(evidence, chain) | {"sources": own} for chain, own in zip(chains, sources, strict=True)]
    summary = {
        "drug_id": ids[0],
        "drug_name": names(network, DRUG)[ids[0]],
        "disease_id": ids[1],
        "disease_name": names(network, DISEASE)[ids[1]],
        "score": None,
        "run": None,
        **facts,
        "paths": int(evidence.totals[0]),
    }
    shares, note = NO_SHARES, ""
    if run and ids[0] in run.drugs and ids[1] in run.diseases:
        summary |= {"run": run.record["id"], **standing(run, network, *ids)}
        shares, note = pair_shares(run, *ids)

    paths = pd.DataFrame([row for row in rows if "metapath" in row], columns=PATH_COLUMNS)
    paths.insert(0, "rank", range(1, len(paths) + 1))
    result = Explanation(paths.assign(**{name: summary[name] for name in ("drug_id", "disease_id", "score")}))
    result.summary, result.shares, result.shares_note, result.evidence = summary, shares, note, evidence
    result.similar = pd.DataFrame([row for row in rows if "kind" in row], columns=SIMILAR_COLUMNS)
    result.query_text = drawing_query(map(evidence.pattern, chains), PAIR_PATTERN.format(*map(literal, ids)))
    return result


def _row(evidence: Evidence, chain: Chain) -> dict[str, Any]:
    ids, texts = evidence.ids(chain), evidence.names(chain)
    row = {"sentence": evidence.sentence(chain), "strength": chain.strength}
    if chain.shape.view:
        return row | {
            "kind": str(chain.shape),
            "id": ids[1],
            "name": texts[1],
            "similarity": chain.similarity,
        }
    query = f"MATCH path = {evidence.pattern(chain)} RETURN path"
    return row | {"metapath": str(chain.shape), "nodes": ids, "names": texts, "cypher": query}
