"""Reproduce a paper's tables and figures from its published data."""

from collections.abc import Sequence
from pathlib import Path

from graphrepo import loaders
from graphrepo.api.pairs import read_folds
from graphrepo.errors import InputError
from graphrepo.evaluation.results import require_folder
from graphrepo.network import View
from graphrepo.parallel import Workers
from graphrepo.reproduction import disdrugpred, emp_svd
from graphrepo.reproduction.findings import Reproduction
from graphrepo.schema import DRUG
from graphrepo.sources.merge import network_of
from graphrepo.sources.source import Source, SourceBuilder

PARTS = {"emp-svd": list(emp_svd.PARTS), "disdrugpred": list(disdrugpred.PARTS)}


def reproduce(
    paper: str,
    folder: str | Path | None = None,
    *,
    parts: str | Sequence[str] = (),
    extra: str | Path | None = None,
    first: int | None = None,
    seed: int = 0,
    output: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    db: str | Path | None = None,
) -> Reproduction:
    """Our figures beside the paper's: `part, row, metric, ours, paper, protocol`.

    `folder` holds the authors' files, which are downloaded if it is not given. `extra` gives stand-ins for
    what they did not publish: for `emp-svd` a table of `drugbank_id, smiles`, for `disdrugpred` a folder in
    the format `lrssl-extra`. No store is read or changed, so `db` has no effect.
    The result also has `tables`, `figures`, `record` and `save`.
    """
    if paper not in PARTS:
        raise InputError(f"There is no reproduction of {paper!r}. Choose from: {', '.join(PARTS)}.")
    wanted = [parts] if isinstance(parts, str) else list(parts or PARTS[paper])
    if stray := [part for part in wanted if part not in PARTS[paper]]:
        raise InputError(f"{paper} has no part {stray[0]!r}. Choose from: {', '.join(PARTS[paper])}.")
    if seed < 0 or (first is not None and first < 1):
        raise InputError("first must be at least 1, and the seed at least 0.")
    if output is not None:
        require_folder(Path(output))
    wanted = [part for part in PARTS[paper] if part in wanted]
    paths = [Path(folder).expanduser()] if folder else []
    notes = []
    with Workers(jobs, scheduler) as workers:
        if paper == "emp-svd":
            sources = [loaders.read("emp-svd", paths)]
            if extra and View(DRUG, "chemical") not in sources[0].similarities:
                sources.append(_structures(Path(extra)))
                notes.append("Stand-in: chemical similarity comes from the SMILES in `--extra`.")
            network = network_of(*sources)
            folds = read_folds(network, loaders.function("emp_svd:read_folds")(*paths))
            result = emp_svd.reproduce(network, folds, wanted, workers, seed, first, notes)
        else:
            sources = [
                loaders.read("lrssl", paths),
                *([loaders.read("lrssl-extra", [extra])] if extra else []),
            ]
            if View(DRUG, "go") in sources[0].similarities:
                notes.append("Stand-in: R3 is the Jaccard similarity of GO profiles, not the paper's cosine.")
            result = disdrugpred.reproduce(network_of(*sources), wanted, workers, seed, first, notes)
    if output is not None:
        result.save(output)
    return result


def _structures(table: Path) -> Source:
    rows = loaders.read_table(table, {"id": ["drugbank_id", "id", "drug"], "smiles": ["smiles"]})
    builder = SourceBuilder()
    builder.add_nodes(DRUG, rows["id"], smiles=rows["smiles"], creates=False)
    source = loaders.function("derived:with_derived")(builder.finish())
    if not source.profiles:
        raise InputError(f"{table} gave no chemical similarity. It takes SMILES, and graphrepo[chemistry].")
    return source
