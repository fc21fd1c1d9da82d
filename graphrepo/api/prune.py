"""Delete runs."""

import pandas as pd

from graphrepo.errors import InputError
from graphrepo.store import Target, kept_runs, open_store
from graphrepo.store.change import Change
from graphrepo.store.graph import Graph


def prune(*runs: str, db: Target = None) -> pd.DataFrame:
    """Delete these runs with their predicted edges or, with none named, all but each model's latest."""

    def plan(graph: Graph) -> Change:
        # Elsewhere a model's name means its latest run, which is the one that a user would want to keep.
        ids = [record["id"] for record in graph.catalog.runs]
        for run in sorted(set(runs) - set(ids)):
            raise InputError(
                f"There is no run with the id {run!r}. The runs are: {', '.join(ids) or 'none'}."
            )
        if runs:
            return kept_runs.prune(graph, sorted(set(runs)))
        latest = {record["model"]: record["id"] for record in graph.catalog.runs}
        return kept_runs.prune(graph, [r["id"] for r in graph.catalog.runs if r["id"] not in latest.values()])

    with open_store(db) as store:
        change = store.write(plan)
    gone = [record for record in change.before.runs if record not in change.catalog.runs]
    return pd.DataFrame(gone, columns=["id", "model", "seed", "time"]).rename(columns={"id": "pruned"})
