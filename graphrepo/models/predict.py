"""PREDICT: Gottlieb, Stein, Ruppin and Sharan, Molecular Systems Biology 7:496, 2011.

Each drug similarity with each disease similarity gives a pair one feature: the greatest
sqrt(Sr[r, r'] · Sd[d, d']) over the known pairs (r', d') other than itself.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from graphrepo.models.base import Context
from graphrepo.models.dense import DenseModel, Inputs
from graphrepo.models.negatives import labelled_pairs
from graphrepo.models.settings import setting
from graphrepo.network import Floats
from graphrepo.progress import track
from graphrepo.schema import DISEASE, DRUG
from graphrepo.similarity import best_match


@dataclass(frozen=True)
class Predict(DenseModel):
    """Logistic regression on each pair's likeness to the nearest known pair (Gottlieb et al. 2011)."""

    name = "predict"

    negatives: float = setting(2.0, "Unknown pairs drawn for each known one.", 0, 1000, True)
    c: float = setting(1.0, "Inverse strength of the L2 penalty.", positive=True)

    def cells(self, inputs: Inputs, drugs: int, diseases: int) -> float:
        drug_kinds, disease_kinds = len(inputs.views[DRUG]), len(inputs.views[DISEASE])
        squares = (drug_kinds + 2) * drugs**2 + (disease_kinds + 2) * diseases**2
        return squares + (drug_kinds * disease_kinds / 2 + 4) * drugs * diseases

    def scores(self, inputs: Inputs, context: Context) -> Floats:
        from sklearn.linear_model import LogisticRegression

        treats = inputs.network.treats
        drugs, diseases, labels, _ = labelled_pairs(treats, self.negatives, context.rng)
        of_drugs, of_diseases = inputs.each(DRUG).values(), inputs.each(DISEASE).values()
        combinations = [(first, second) for first in of_drugs for second in of_diseases]
        features = [nearest_known_pair(treats, *both) for both in track(combinations, "Comparing pairs")]
        rows = np.column_stack([feature[drugs, diseases] for feature in features]).astype(float)
        fitted = LogisticRegression(C=self.c, max_iter=1000).fit(rows, labels)
        weighted = (weight * feature for weight, feature in zip(fitted.coef_[0], features, strict=True))
        return expit(sum(weighted, fitted.intercept_[0]))


def nearest_known_pair(treats: csr_array, of_drugs: Floats, of_diseases: Floats) -> Floats:
    drugs, diseases = treats.nonzero()
    best = best_match(treats, of_diseases).astype(np.float32)
    feature = np.empty_like(best)
    treating = np.unique(drugs)
    for drug, likeness in enumerate(of_drugs):
        peers = treating[likeness[treating] > 0]
        products = best[peers]
        products *= likeness[peers, None].astype(np.float32)
        feature[drug] = products.max(axis=0, initial=0)
    # A known pair would otherwise be its own nearest, and every positive would have the feature 1.
    for place, (drug, disease) in enumerate(zip(drugs, diseases, strict=True)):
        others = of_drugs[drug][drugs] * of_diseases[disease][diseases]
        others[place] = 0
        feature[drug, disease] = others.max()
    return np.sqrt(feature)
