"""EMP-SVD: Wu, Liu and Yue, BMC Bioinformatics 20(Suppl 3):134, 2019.

Each meta-path's commuting matrix gives a pair the drug's row of U and the disease's row of V as features.
One random forest is fitted to each, and a pair's score is the mean of their probabilities.
"""

from dataclasses import dataclass, fields
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrepo import metapaths
from graphrepo.dwpc import damped
from graphrepo.errors import InputError, ModelError
from graphrepo.metapaths import MetaPath
from graphrepo.models import commuting
from graphrepo.models.bagging import grow_forest
from graphrepo.models.base import ALL, Arrays, Context
from graphrepo.models.forest import PairForest
from graphrepo.models.inputs import require_treatments
from graphrepo.models.negatives import Filter, labelled_pairs
from graphrepo.models.settings import Settings, setting
from graphrepo.network import Floats, Network
from graphrepo.parallel import one_blas_thread
from graphrepo.progress import track
from graphrepo.schema import BINDS, CAUSES, DISEASE, DRUG, Relation

COMMON_PROTEIN = metapaths.PAPER_PATHS[1]

_MIN_TREATMENTS = 10
_PAPER_TREES, _FEWEST_TREES = 256, 32
# Scoring holds a bit for each leaf and node, so trees times drugs and diseases is bounded.
_TREE_BUDGET = 2_000_000


@dataclass(frozen=True)
class EnsembleScorer:
    forests: dict[str, PairForest]
    cold_drugs: NDArray[np.bool_]
    """The drugs that the forest of meta-path 2 scores alone."""

    def score(self, drugs: slice = ALL, diseases: slice = ALL) -> Floats:
        scores: Any = 0.0
        for forest in self.forests.values():
            scores += forest.score(drugs, diseases)
        scores /= len(self.forests)
        if (cold := self.cold_drugs[drugs]).any():
            scores[cold] = self.forests[str(COMMON_PROTEIN)].score(drugs, diseases)[cold]
        return scores

    def by_path(self, drugs: slice = ALL, diseases: slice = ALL) -> dict[str, Floats]:
        """The scores of each meta-path's own forest, in the order of the `paths` setting."""
        return {path: forest.score(drugs, diseases) for path, forest in self.forests.items()}

    def arrays(self) -> Arrays:
        parts = {
            f"{part.name}_{number}": getattr(forest, part.name)
            for number, forest in enumerate(self.forests.values())
            for part in fields(PairForest)
        }
        return {"paths": np.array(list(self.forests)), "cold_drugs": self.cold_drugs, **parts}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        forests = {
            str(path): PairForest(*(arrays[f"{part.name}_{number}"] for part in fields(PairForest)))
            for number, path in enumerate(arrays["paths"])
        }
        return cls(forests, arrays["cold_drugs"])


@dataclass(frozen=True)
class EmpSvd(Settings):
    """Random forests over the singular vectors of meta-path counts (Wu et al. 2019)."""

    paths: tuple[str, ...] = setting(
        ("1", "2", "3", "4", "5"), "Meta-paths: the paper's by number, or any that `graphrepo paths` lists."
    )
    without: tuple[str, ...] = setting((), "Meta-paths to leave out.")
    damping: float = setting(0.0, "Above 0, weigh counts down by degree to this power; 0.4 is usual.", 0, 5)
    fraction: float = setting(
        0.03, "Singular vectors, as a share of the drugs or diseases, whichever are fewer.", 0, 1, True
    )
    min_rank: int = setting(4, "The fewest singular vectors, for small graphs.", 1, 10_000)
    max_rank: int = setting(100, "The most singular vectors, for large graphs.", 1, 10_000)
    negatives: Literal["reliable", "random"] = setting(
        "reliable", "Draw negatives from pairs that share no protein (reliable), or from all (random)."
    )
    trees: int | None = setting(
        None, "Trees in each forest. auto: 256, and fewer beyond 7,800 drugs and diseases.", 1, 10_000
    )
    max_rows: int = setting(10_000, "The most training pairs that one tree draws.", 10, 100_000_000)
    cold_drugs: bool = setting(False, "Score drugs with no known treatment by meta-path 2 alone.")

    def fit(self, train: Network, context: Context) -> EnsembleScorer:
        require_treatments("emp-svd", train, _MIN_TREATMENTS)
        chains = {path: self._factors(train, path, context) for path in self._paths(train, context)}
        reliable = self._filter(train, context) if self.negatives == "reliable" else None
        drugs, diseases, labels, shortfall = labelled_pairs(train.treats, 1, context.rng, reliable)
        if shortfall:
            context.notes.append(f"Too few pairs share no protein, so {shortfall:,} negatives do share one.")
        rank = min(max(int(self.fraction * min(train.treats.shape)), self.min_rank), self.max_rank)
        trees = self.trees or min(max(_TREE_BUDGET // sum(train.treats.shape), _FEWEST_TREES), _PAPER_TREES)
        if not self.trees and trees < _PAPER_TREES:
            context.notes.append(f"The graph is large, so each forest has {trees} trees, not {_PAPER_TREES}.")
        forests, out_of_bag = {}, []
        for path, chain in track(chains.items(), "Fitting forests"):
            with one_blas_thread():
                left, right = commuting.singular_vectors(chain, rank, context.rng)
            rows = np.hstack([left[drugs], right[diseases]])
            grown, votes = grow_forest(rows, labels, trees, self.max_rows, context.rng, context.jobs)
            forests[str(path)] = PairForest.of(grown, left, right)
            out_of_bag.append(votes)
        threshold = best_f1_threshold(labels, np.mean(out_of_bag, axis=0))
        context.details.update(threshold=threshold, rank=rank, trees=trees, paths=list(forests))
        return EnsembleScorer(forests, (train.treats.sum(axis=1) == 0) & self.cold_drugs)

    def _paths(self, train: Network, context: Context) -> list[MetaPath]:
        listed = dict.fromkeys(metapaths.parse(train, text) for text in self.paths)
        left_out = {metapaths.parse(train, text) for text in self.without}
        if stray := left_out - listed.keys():
            raise InputError(f"emp-svd cannot leave out {min(map(str, stray))}: it is not among `paths`.")
        paths = [path for path in listed if path not in left_out]
        if not paths:
            raise InputError("emp-svd needs at least one meta-path. Check `paths` and `without`.")
        for path in paths:
            if (path.steps[0].start, path.steps[-1].end) != (DRUG, DISEASE):
                raise InputError(f"emp-svd's meta-paths lead from Drug to Disease, and {path} does not.")
            for step in path.steps:
                _require_edges(train, step.relation)
        empty = [path for path in paths if not metapaths.instances(train, path)]
        context.notes += [f"The meta-path {path} has no instances here, so it is left out." for path in empty]
        paths = [path for path in paths if path not in empty]
        if not paths:
            raise ModelError("None of emp-svd's meta-paths has an instance. `graphrepo paths` lists others.")
        if self.cold_drugs and COMMON_PROTEIN not in paths:
            raise InputError(
                f"cold_drugs needs meta-path 2, {COMMON_PROTEIN}, among `paths` and in the graph."
            )
        return paths

    def _factors(self, train: Network, path: MetaPath, context: Context) -> list[csr_array]:
        if self.damping:
            return [damped(step, self.damping) for step in path.matrices(train)]
        return commuting.factors(train, path, context.count)

    def _filter(self, train: Network, context: Context) -> Filter:
        """Which pairs share no protein."""
        if commuting.is_sparse(train, COMMON_PROTEIN):
            sharing = context.sharing_a_protein(train)
            return lambda drugs, diseases: sharing[drugs, diseases] == 0
        proteins = train.causes.T.tocsr()
        return lambda drugs, diseases: train.binds[drugs].multiply(proteins[diseases]).sum(axis=1) == 0


def _require_edges(network: Network, relation: Relation) -> None:
    if relation in (BINDS, CAUSES) and not network.edges[relation].nnz:
        raise ModelError(
            f"emp-svd needs proteins, and the graph has no {relation} edges. Load binds and causes files "
            "with `graphrepo load tables FOLDER`, or use treatments alone with `--set paths=1,4`."
        )


def best_f1_threshold(labels: NDArray[np.bool_], scores: Floats) -> float:
    """The score at and above which calling pairs positive gives the greatest F1."""
    from sklearn.metrics import precision_recall_curve

    precision, recall, thresholds = precision_recall_curve(labels, scores)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return float(thresholds[f1[:-1].argmax()])
