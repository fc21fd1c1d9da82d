"""Evaluate models on the same splits."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from graphrepo.api.pairs import Table, read_folds, read_labels
from graphrepo.errors import InputError
from graphrepo.evaluation import harness
from graphrepo.evaluation.entries import make_entries
from graphrepo.evaluation.protocols import external_split, make_splits, protocol_named
from graphrepo.evaluation.results import Evaluation, gather, require_folder
from graphrepo.loaders.files import text_encoding
from graphrepo.models.base import Model
from graphrepo.network import Network
from graphrepo.parallel import Workers
from graphrepo.progress import log


def evaluate(
    model: str | Sequence[str] | Mapping[str, Model] = "ranker",
    protocol: str = "all-pairs",
    *,
    db: str | Path | None = None,
    network: Network | None = None,
    folds: int | None = None,
    first: int | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    grid: Mapping[str, Sequence[Any]] | None = None,
    inner_folds: int = 3,
    vary: Mapping[str, Sequence[Any]] | None = None,
    without: str | Sequence[str] = (),
    given_folds: Table | None = None,
    labels: Table | None = None,
    label_column: str | None = None,
    encoding: str = "utf-8",
    negatives: str = "random",
    threshold: str = "auto",
    top: Sequence[int] = (),
    output: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Evaluation:
    """One row per model, and one for `degree`: `model, auc, aupr` and the protocol's other metrics.

    `model` is a name, several names, or a mapping from labels to your own objects with a `fit` method.
    The graph is that of the store `db`, or `network`. The other arguments are the options of
    `graphrepo evaluate`; `given_folds` and `labels` may be DataFrames. The result also has `per_fold`,
    `held_out`, `tests`, `curves` and `record`, and methods that plot and save it.
    """
    chosen = protocol_named(protocol, folds, negatives)
    if seed < 0 or min(inner_folds, 1 if first is None else first, *top) < 1:
        raise InputError("first, inner_folds and each top must be at least 1, and the seed at least 0.")
    if db is not None and network is not None:
        raise InputError("Give db or network, not both.")
    if given_folds is not None and folds is not None:
        raise InputError("Given folds have their own number. To run only some, use `--first`.")
    if labels is None and label_column is not None:
        raise InputError("A label column belongs to a file of labels. Give that with `--labels`.")
    if labels is not None and (folds or given_folds is not None or protocol not in ("all-pairs", "per-drug")):
        raise InputError("External labels have no folds, and are ranked by `all-pairs` or `per-drug`.")
    if output is not None:
        require_folder(Path(output))
    if network is None:
        from graphrepo.api.graph import read_network

        network = read_network(db=db)
    entries = make_entries(
        network,
        [model] if isinstance(model, str) else model,
        settings or {},
        grid or {},
        vary or {},
        [without] if isinstance(without, str) else without,
    )
    with text_encoding(encoding):
        given = None if given_folds is None else read_folds(network, given_folds)
        labelled = None if labels is None else read_labels(network, labels, label_column)
    if labelled:
        splits = [external_split(network, *labelled)]
    else:
        splits = make_splits(network, chosen, seed, given)
        chosen = chosen._replace(folds=len(splits))
    origin = "external" if labels is not None else "given" if given else "random"
    study = harness.Study(network, chosen, splits[:first], seed, inner_folds, threshold, origin)
    with Workers(jobs, scheduler) as workers:
        result = gather(study, harness.run(study, entries, workers), top)
    for note in dict.fromkeys(note for row in result.record["models"].values() for note in row["notes"]):
        log.info(note)
    if output is not None:
        result.save(output)
    return result
