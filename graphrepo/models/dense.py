"""What the models that work on whole similarity matrices share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from graphrepo import similarity
from graphrepo.errors import InputError, ModelError
from graphrepo.models.base import Context
from graphrepo.models.inputs import require_treatments
from graphrepo.models.scorers import MatrixScorer
from graphrepo.models.settings import Settings, setting
from graphrepo.network import Floats, Network, View
from graphrepo.parallel import one_blas_thread
from graphrepo.schema import DISEASE, DRUG, PROTEIN
from graphrepo.similarity import Resemblance

# How alike two drugs' known diseases are. It comes from the training pairs, so no graph stores it.
TREATED = View(DRUG, "treated")

_FILES = {
    DRUG: "a drug_similarity_KIND file, a binds file or a drugs file with a smiles column",
    DISEASE: "a disease_similarity_KIND file or a causes file",
}


@dataclass(frozen=True)
class Inputs:
    """A training network, and the similarities of each node type that the settings leave in."""

    network: Network
    views: dict[str, dict[str, Resemblance]]
    treated: bool

    def each(self, node_type: str) -> dict[str, Floats]:
        size = len(self.network.nodes[node_type])
        return {kind: similarity.dense(view, size) for kind, view in self.views[node_type].items()}

    def mean(self, node_type: str) -> Floats:
        """For each two nodes, the mean of the similarities that cover both."""
        size = len(self.network.nodes[node_type])
        total, number = np.zeros((size, size)), np.zeros((size, size), np.uint16)
        for view in self.views[node_type].values():
            covered = similarity.covered(view, size)
            total += similarity.dense(view, size)
            number += np.outer(covered, covered)
        total /= np.maximum(number, 1)
        np.fill_diagonal(total, 1)
        return total


@dataclass(frozen=True)
class DenseModel(Settings, ABC):
    name: ClassVar[str]
    node_types: ClassVar[tuple[str, ...]] = (DRUG, DISEASE)
    uses_treated: ClassVar[bool] = False

    without: tuple[str, ...] = setting(
        (), "Kinds of similarity to leave out, such as chemical or disease.gene."
    )
    max_gib: float = setting(4.0, "Refuse a graph that needs more memory than this, in GiB.", positive=True)

    def fit(self, train: Network, context: Context) -> MatrixScorer:
        require_treatments(self.name, train)
        inputs = self._inputs(train, context)
        needed = 8 * self.cells(inputs, *train.treats.shape) / 2**30
        if needed > self.max_gib:
            raise ModelError(
                f"{self.name} works on dense matrices and may need {needed:,.2f} GiB for "
                f"{len(train.drugs):,} drugs and {len(train.diseases):,} diseases, above its limit of "
                f"{self.max_gib:g} GiB. Use ranker or emp-svd, which suit large graphs, "
                "or raise the limit with `--set max_gib=N`."
            )
        with one_blas_thread():
            return MatrixScorer(np.ascontiguousarray(self.scores(inputs, context), float))

    @abstractmethod
    def cells(self, inputs: Inputs, drugs: int, diseases: int) -> float:
        """The most float64 numbers that a fit holds at once."""

    @abstractmethod
    def scores(self, inputs: Inputs, context: Context) -> Floats:
        """Drugs by diseases."""

    def _inputs(self, train: Network, context: Context) -> Inputs:
        offered = [
            View(t, kind) for t in (DRUG, DISEASE, PROTEIN) for kind in similarity.resemblances(train, t)
        ]
        for name in self.without:
            if not any(similarity.is_named(view, [name]) for view in (*offered, TREATED)):
                kinds = ", ".join(".".join(view).lower() for view in offered + [TREATED] * self.uses_treated)
                raise InputError(
                    f"There is no similarity {name!r} to leave out. There are: {kinds or 'none'}."
                )
        views = {t: similarity.resemblances(train, t, self.without, context.notes) for t in self.node_types}
        treated = self.uses_treated and not similarity.is_named(TREATED, self.without)
        for node_type, files in _FILES.items():
            if not views[node_type] and not (treated and node_type == DRUG):
                left_out = any(view.node_type == node_type for view in offered)
                raise ModelError(
                    f"{self.name} needs a similarity of {node_type.lower()}s, and "
                    f"{'`without` leaves none' if left_out else 'the graph has none'}. "
                    f"Load {files} with `graphrepo load tables FOLDER`."
                )
        used = [View(t, kind) for t, kinds in views.items() for kind in kinds] + [TREATED] * treated
        context.details["similarities"] = [".".join(view).lower() for view in used]
        return Inputs(train, views, treated)


def inverse_root(sums: Floats) -> Floats:
    """0 where the sum is 0."""
    return np.divide(1, np.sqrt(sums), out=np.zeros_like(sums), where=sums > 0)


def normalised(matrix: Floats) -> Floats:
    """Each entry over the root of its row's sum times its column's."""
    return matrix * inverse_root(matrix.sum(axis=1))[:, None] * inverse_root(matrix.sum(axis=0))
