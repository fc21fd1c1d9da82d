"""One page of candidates and evidence, to send to a colleague."""

import os
from functools import partial
from pathlib import Path

import pandas as pd

from graphrepo import models
from graphrepo.api.evaluate import evaluate
from graphrepo.api.graph import looking
from graphrepo.api.provenance import edge_sources
from graphrepo.candidates import Question
from graphrepo.errors import InputError, ModelError
from graphrepo.explanation.provenance import EdgeSources
from graphrepo.explanation.wording import names
from graphrepo.lookup import find_node
from graphrepo.network import Network
from graphrepo.progress import log
from graphrepo.reporting import trust
from graphrepo.reporting.listing import MAX_CANDIDATES, Listing, listing
from graphrepo.reporting.page import render
from graphrepo.runs import Run
from graphrepo.schema import DISEASE, DRUG
from graphrepo.store import Target, kept_runs, networks
from graphrepo.store.graph import Graph
from graphrepo.writing import replacing

_TOP_OF_A_NODE = 100


def report(
    output: str | os.PathLike[str] = "report.html",
    *,
    drug: str | None = None,
    disease: str | None = None,
    top: int | None = None,
    model: str | None = None,
    run: str | Run | None = None,
    folds: int = 1,
    jobs: int | None = None,
    db: Target = None,
) -> pd.DataFrame:
    """Write the page for a drug, a disease or a whole run, and return its candidates.

    `run` is a run's id, or the result of `fit`. The model is measured on `folds` of five, at a fit each.
    """
    if drug is not None and disease is not None:
        raise InputError("Give a drug or a disease, not both. For one pair, use `graphrepo explain`.")
    if not (top is None or 1 <= top <= MAX_CANDIDATES) or not 0 <= folds <= 5:
        raise InputError(f"A report takes a top from 1 to {MAX_CANDIDATES:,}, and folds from 0 to 5.")
    if Path(output).suffix.lower() not in (".html", ".htm") or not Path(output).parent.is_dir():
        raise InputError(f"Cannot write {output}: give an .html file in a folder that exists.")
    node_type, text = (DRUG, drug) if drug is not None else (DISEASE, disease)

    def listed(network: Network, kept: Run, sources: EdgeSources | None) -> tuple[str, Listing]:
        if text is None:
            question = Question(node_type, None, top, "score", False) if top else None
            return "Drug repositioning candidates", listing(network, kept, question, sources)
        node = find_node(network.nodes[node_type], text, node_type)
        question = Question(node_type, node, top or _TOP_OF_A_NODE, "score", False)
        title = (
            f"Candidate {'uses of' if node_type == DRUG else 'drugs for'} {names(network, node_type)[node]}"
        )
        return title, listing(network, kept, question, sources)

    def look(graph: Graph) -> tuple[tuple[str, Listing], dict[str, dict[str, str]]]:
        kept = kept_runs.read(graph, kept_runs.find(graph, model, str(run) if run else None))
        network = networks.network(graph, details=True)
        return listed(network, kept, partial(edge_sources, graph, network)), graph.catalog.sources

    sources: dict[str, dict[str, str]] = {}
    if isinstance(run, Run) and run.network:
        title, found = listed(run.network, run, None)
    else:
        (title, found), sources = looking(db, look)
    page = render(title, found, _performance(found, folds, jobs), sources)
    with replacing(output) as path:
        path.write_text(page, encoding="utf-8")
    log.info(f"Wrote {len(found.rows):,} candidates of run {found.run.record['id']} to {output}.")
    return found.rows


def _performance(found: Listing, folds: int, jobs: int | None) -> trust.Performance:
    record = found.run.record
    if not folds:
        return trust.Performance("The model was not measured for this report.")
    log.info(f"Measuring {record['model']} on hidden treatments. `--folds 0` skips this.")
    try:
        result = evaluate(
            {record["model"]: models.build(record["model"], record["parameters"])},
            trust.PROTOCOL,
            network=found.network,
            first=folds,
            seed=record["seed"],
            top=trust.TOPS,
            jobs=jobs,
        )
    except (InputError, ModelError) as error:
        log.info(message := f"The model could not be measured on this graph. {error}")
        return trust.Performance(message)
    return trust.performance(result)
