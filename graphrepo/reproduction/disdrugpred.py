"""Xuan, Cao, Zhang, Wang, Pan and Shen, Bioinformatics 35(20):4108, 2019, on the LRSSL data.

R4 is the paper's name for the similarity of two drugs' diseases, R5 for that of their side effects, and D2
for that of two diseases' genes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from graphrepo.evaluation import harness, plots
from graphrepo.evaluation.entries import BASELINE, Change, Entry
from graphrepo.evaluation.harness import Outcome, Study
from graphrepo.evaluation.protocols import PROTOCOLS, make_splits
from graphrepo.evaluation.results import Evaluation, describe, gather
from graphrepo.models import build
from graphrepo.models.dense import TREATED
from graphrepo.network import Network
from graphrepo.parallel import Workers
from graphrepo.reproduction.findings import Findings, Reproduction, published
from graphrepo.schema import CAUSES, DISEASE, HAS_SIDE_EFFECT, Relation

MODEL = "disdrugpred"
ITERATIONS = 30
FIXED: dict[str, dict[str, object]] = {MODEL: {"iterations": ITERATIONS}, "lrssl": {"treated": "average"}}
OTHER_ITERATIONS = (10, 50, 100)
AREAS = ["auc", "curve_aupr", "aupr"]
TOPS = (30, 60, 90, 120, 150, 180, 210, 240)
FACTORS = (0.5, 2)
# The edges from which models derive these similarities.
OPTIONAL = {"R5": HAS_SIDE_EFFECT, "D2": CAUSES}

COMPETITORS = published(
    ["auc", "curve_aupr", "recall@30", "recall@90", "recall@150"],
    {
        MODEL: (0.922, 0.143, 0.705, 0.845, 0.894),
        "lrssl": (0.852, 0.107, 0.618, 0.762, 0.807),
        "mbirw": (0.851, 0.044, 0.470, 0.683, 0.768),
        "tl-hgbi": (0.727, 0.030, 0.370, 0.517, 0.618),
        "scmfdd": (0.638, 0.006, 0.125, 0.284, 0.408),
    },
)
P_VALUES = published(
    ["auc p", "aupr p"],
    {
        "lrssl": (2e-11, 3e-10),
        "mbirw": (4e-55, 2e-15),
        "tl-hgbi": (7e-140, 2e-41),
        "scmfdd": (3e-297, 9e-229),
    },
)
# The rows without R4 and with D2 follow from differences that the paper states.
INPUTS = published(
    ["auc", "curve_aupr"],
    {
        MODEL: (0.922, 0.143),
        f"{MODEL} without R4": (0.903, 0.124),
        f"{MODEL} with R5": (0.920, 0.243),
        f"{MODEL} with D2": (0.922, 0.146),
        "lrssl": (0.852, 0.107),
        "lrssl without R4": (0.801, 0.088),
        "lrssl with R5": (0.854, 0.152),
    },
)
SENSITIVITY = pd.DataFrame(
    {"sensitivity": [5.23e-4, 0.0148, 0.0121, 0.0032, 0.0191, 7.38e-5]}, [f"alpha{n}" for n in range(1, 7)]
)
CASES = {
    "ciprofloxacin": (
        "Gram-Negative Bacterial Infections; Streptococcal Infections; Bacterial Infections; "
        "Enterobacteriaceae Infections; Salmonella Infections; Pneumonia, Bacterial; Soft Tissue Infections; "
        "Serratia Infections; Chlamydia Infections; Helicobacter Infections"
    ),
    "clonidine": (
        "Pain; Neurologic Manifestations; Depressive Disorder; Vomiting; Muscle Cramp; Sleep Disorders; "
        "Nausea; Edema; Facial Pain; Muscle Rigidity"
    ),
    "ampicillin": (
        "Streptococcal Infections; Proteus Infections; Bacterial Infections; Pneumonia, Bacterial; "
        "Gram-Negative Bacterial Infections; Septicemia; Gram-Positive Bacterial Infections; "
        "Enterobacteriaceae Infections; Wound Infection; Staphylococcal Skin Infections"
    ),
    "etoposide": (
        "Breast Neoplasms; Sarcoma; Leukemia; Hodgkin Disease; Lymphoma, Non-Hodgkin; Lymphoma; "
        "Urinary Tract Infections; Ovarian Neoplasms; Melanoma; Head and Neck Neoplasms"
    ),
    "cefotaxime": (
        "Bacterial Infections; Enterobacteriaceae Infections; Gram-Negative Bacterial Infections; "
        "Pseudomonas Infections; Respiratory Tract Infections; Gram-Positive Bacterial Infections; "
        "Helicobacter Infections; Eye Infections, Bacterial; Staphylococcal Skin Infections; Septicemia"
    ),
}


@dataclass
class DisDrugPredFindings(Findings):
    _outcomes: dict[str, list[Outcome]] = field(default_factory=dict)

    def evaluate(self, entries: Sequence[Entry]) -> Evaluation:
        """With the baseline. Fits each entry once, however many parts ask for it."""
        entries = [*entries, Entry(BASELINE, (build(BASELINE),))]
        new = [entry for entry in entries if entry.label not in self._outcomes]
        self._outcomes |= harness.run(self.study, new, self.workers)
        return gather(self.study, {entry.label: self._outcomes[entry.label] for entry in entries}, TOPS)

    def has(self, relation: Relation) -> bool:
        return relation in self.study.network.edges and self.study.network.edges[relation].nnz > 0

    def rivals(self) -> Evaluation:
        network = self.study.network
        if not network.binds.nnz:
            self.note("With no drug targets, which `--extra` gives, tl-hgbi runs only its two-layer stage.")
        # The paper gives the chemical similarity to the methods that take only one.
        others = [
            view.kind
            for view in (*network.profiles, *network.similarities)
            if view.kind in ("go", "target_domain")
        ]
        single = [_entry(name, without=others) for name in COMPETITORS.index[2:]]
        return self.evaluate([_entry(MODEL), _entry("lrssl"), *single])


def _entry(name: str, variant: str = "", change: Change | None = None, **settings: object) -> Entry:
    """The paper's setting of a model. A variant such as "with R5" brings that input in."""
    dropped = tuple(edges.type for key, edges in OPTIONAL.items() if variant != f"with {key}")
    return Entry(
        f"{name} {variant}".strip(), (build(name, FIXED.get(name, {}) | settings),), (), dropped, change
    )


def competitors(found: DisDrugPredFindings) -> None:
    result = found.rivals()
    found.compare("competitors", result.set_index("model")[AREAS], COMPETITORS, describe(found.study))
    found.figures["competitors-roc"] = result.plot_roc()
    curves = {}
    for model, area in zip(result["model"], result["curve_aupr"], strict=True):
        folds = pd.concat(
            pd.DataFrame(np.transpose(one.scan.ranking.rank_curve())) for one in result.outcomes[model]
        )
        curves[f"{model} (curve AUPR {area:.3f})"] = folds.groupby(level=0).mean().set_index(0)[1]
    found.figures["competitors-precision-recall"] = plots.lines(
        curves,
        "Mean recall of the top k",
        "Mean precision of the top k",
        f"Protocol: {describe(found.study)}",
    )


def wilcoxon(found: DisDrugPredFindings) -> None:
    tests = found.rivals().tests
    tests = tests[tests["model"] == MODEL].set_index(["other", "metric"])
    p_values, leads = (tests[column].unstack(sort=False) for column in ("p_value", "difference"))
    table = p_values.add_suffix(" p").join(leads.add_suffix(" lead"))
    found.compare("wilcoxon", table, P_VALUES, describe(found.study))


def recall(found: DisDrugPredFindings) -> None:
    table = found.rivals().set_index("model")[[f"recall@{k}" for k in TOPS]]
    found.compare("recall", table, COMPETITORS, describe(found.study))
    lines = {model: values.set_axis(TOPS) for model, values in table.iterrows()}
    found.figures["recall"] = plots.lines(
        lines, "k, the top of each drug's list", "Recall@k", f"Protocol: {describe(found.study)}"
    )


def inputs(found: DisDrugPredFindings) -> None:
    entries = []
    for name, keys in ((MODEL, ["R5", "D2"]), ("lrssl", ["R5"])):
        entries += [_entry(name), _entry(name, "without R4", without=[TREATED.kind])]
        entries += [_entry(name, f"with {key}") for key in keys if found.has(OPTIONAL[key])]
    if all(map(found.has, OPTIONAL.values())):
        found.note("Stand-ins: R5 and D2 are cosines of the side effects and disease genes in `--extra`.")
    else:
        found.note("The rows with R5 and D2 are empty: they need side effects and genes, from `--extra`.")
    found.compare("inputs", found.evaluate(entries).set_index("model")[AREAS], INPUTS, describe(found.study))


def sensitivity(found: DisDrugPredFindings) -> None:
    """The paper gives no formula. Ours is |ΔAUC / AUC| / |Δα / α|, the mean of halving and doubling."""
    usual, entries = build(MODEL), []
    for alpha in SENSITIVITY.index:
        for factor in FACTORS:
            change = Change(MODEL, alpha, getattr(usual, alpha), getattr(usual, alpha) * factor)
            entries.append(_entry(MODEL, f"{alpha}×{factor}", change, **{alpha: change.new}))
    result = found.evaluate([_entry(MODEL), *entries])
    aucs, coefficients = (
        pd.DataFrame(result[column][1:-1].to_numpy().reshape(-1, len(FACTORS)), SENSITIVITY.index, FACTORS)
        for column in ("auc", "sensitivity")
    )
    table = aucs.add_prefix("auc at ×").assign(sensitivity=coefficients.mean(axis=1))
    found.compare("sensitivity", table, SENSITIVITY, describe(found.study))
    aucs[1] = result["auc"][0]
    found.figures["sensitivity"] = plots.lines(
        {alpha: values.sort_index() for alpha, values in aucs.iterrows()},
        "Multiple of the paper's value",
        "AUC",
        f"Protocol: {describe(found.study)}",
    )


def convergence(found: DisDrugPredFindings) -> None:
    counts = sorted((ITERATIONS, *OTHER_ITERATIONS))
    entries = [_entry(MODEL, "" if n == ITERATIONS else f"after {n}", iterations=n) for n in counts]
    result = found.evaluate(entries)
    table = result[[*AREAS, "recall@30"]].set_axis([*(f"{n} iterations" for n in counts), BASELINE])
    # The paper's rule stops at 100, since its tolerance is never reached.
    paper = COMPETITORS.loc[[MODEL]].set_axis([f"{counts[-1]} iterations"])
    found.compare("convergence", table, paper, describe(found.study))
    objective = pd.Series(
        result.outcomes[entries[-1].label][0].details["objective"], range(1, counts[-1] + 1)
    )
    found.tables["objective"] = objective.rename_axis("iteration").reset_index(name="objective")
    figure = plots.lines({MODEL: objective}, "Iteration", "Objective", "Protocol: per-drug, first fold")
    figure.axes[0].set_yscale("log")
    found.figures["convergence"] = figure


def case_studies(found: DisDrugPredFindings) -> None:
    ids = {name: id_ for id_, name in found.study.network.nodes[DISEASE]["name"].items()}
    cases = {
        drug: [(drug, ids.get(name, name)) for name in names.split("; ")] for drug, names in CASES.items()
    }
    found.case_studies(found.candidate_scores(_entry(MODEL)), cases)


PARTS = {
    "competitors": competitors,
    "wilcoxon": wilcoxon,
    "recall": recall,
    "inputs": inputs,
    "sensitivity": sensitivity,
    "convergence": convergence,
    "case-studies": case_studies,
}


def reproduce(
    network: Network,
    parts: Sequence[str],
    workers: Workers,
    seed: int = 0,
    first: int | None = None,
    notes: Sequence[str] = (),
) -> Reproduction:
    splits = make_splits(network, PROTOCOLS["per-drug"], seed)[:first]
    found = DisDrugPredFindings(Study(network, PROTOCOLS["per-drug"], splits, seed), workers)
    for sentence in notes:
        found.note(sentence)
    return found.run(MODEL, [PARTS[part] for part in parts])
