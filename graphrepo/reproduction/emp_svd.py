"""Wu, Liu and Yue, BMC Bioinformatics 20(Suppl 3):134, 2019, on the authors' own folds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd
from scipy.sparse import csr_array

from graphrepo import similarity
from graphrepo.evaluation import plots
from graphrepo.evaluation.entries import BASELINE, Entry
from graphrepo.evaluation.harness import Fit, Outcome, Study, fitted, judge
from graphrepo.evaluation.protocols import PROTOCOLS, make_splits
from graphrepo.evaluation.results import Evaluation, describe, gather
from graphrepo.metapaths import PAPER_PATHS
from graphrepo.models import build
from graphrepo.models.empsvd import EnsembleScorer
from graphrepo.models.scorers import MatrixScorer
from graphrepo.network import Network
from graphrepo.parallel import Workers
from graphrepo.reproduction.findings import Findings, Reproduction, published
from graphrepo.schema import DRUG

MODEL = "emp-svd"
PATH_ROWS = {str(path): f"meta-path {number}" for number, path in enumerate(PAPER_PATHS, 1)}
AREAS = ["aupr", "auc"]
AT_THRESHOLD = ["precision", "recall", "accuracy", "mcc", "f1"]
PERCENTAGES = (1, 3, 5, 10, 15, 20)

RELIABLE = published(
    AREAS,
    {
        "meta-path 1": (0.896, 0.861),
        "meta-path 2": (0.936, 0.928),
        "meta-path 3": (0.926, 0.905),
        "meta-path 4": (0.895, 0.860),
        "meta-path 5": (0.920, 0.895),
        MODEL: (0.956, 0.951),
    },
)
RANDOM = published(
    AREAS,
    {
        "meta-path 1": (0.894, 0.859),
        "meta-path 2": (0.930, 0.925),
        "meta-path 3": (0.921, 0.902),
        "meta-path 4": (0.894, 0.858),
        "meta-path 5": (0.918, 0.892),
        MODEL: (0.954, 0.949),
    },
)
# In the paper's order of columns. The authors' code swaps precision and recall, so its "PRE" is recall.
COMPETITORS = published(
    [*AREAS, "recall", "precision", "accuracy", "mcc", "f1"],
    {
        MODEL: (0.956, 0.951, 0.913, 0.854, 0.876, 0.755, 0.882),
        "predict": (0.908, 0.895, 0.809, 0.850, 0.830, 0.662, 0.828),
        "tl-hgbi": (0.852, 0.846, 0.829, 0.750, 0.774, 0.552, 0.787),
        "lrssl": (0.881, 0.861, 0.864, 0.732, 0.770, 0.553, 0.790),
        "scmfdd": (0.836, 0.854, 0.926, 0.713, 0.774, 0.575, 0.805),
        "mbirw": (0.952, 0.942, 0.867, 0.901, 0.884, 0.769, 0.884),
    },
)
CASES = {
    "top 20": (
        "DB00776:239350 DB01234:151590 DB00443:233810 DB00694:236000 DB01234:146850 DB01013:233810 "
        "DB00620:125600 DB00863:600263 DB00620:233810 DB00694:267730 DB00694:109543 DB00773:247640 "
        "DB00214:256370 DB00443:188030 DB00444:601626 DB00481:215470 DB00335:608622 DB00612:608622 "
        "DB00443:146850 DB01177:109543"
    ),
    "amitriptyline": (
        "DB00321:102300 DB00321:200170 DB00321:143465 DB00321:600631 DB00321:600808 DB00321:608088 "
        "DB00321:145590 DB00321:164230 DB00321:167870 DB00321:600082"
    ),
    "breast cancer": (
        "DB00541:114480 DB00399:114480 DB00987:114480 DB00884:114480 DB01073:114480 DB00755:114480 "
        "DB00762:114480 DB00630:114480 DB01005:114480 DB01196:114480"
    ),
}

# The outcomes of one model in each fold: by protocol, then by the model's label or a meta-path's.
Judged = dict[str, dict[str, list[Outcome]]]


@dataclass
class EmpSvdFindings(Findings):
    _judged: dict[str, Judged] = field(default_factory=dict)

    def splitting(self, protocol: str) -> Study:
        """The treatments of the authors' folds, against another protocol's negatives."""
        held_out = [split.positives for split in self.study.splits]
        splits = make_splits(self.study.network, PROTOCOLS[protocol], self.study.seed, held_out)
        return replace(self.study, protocol=PROTOCOLS[protocol], splits=splits)

    @cached_property
    def all_pairs(self) -> Study:
        return self.splitting("all-pairs")

    def judged(self, entries: Sequence[Entry], *studies: Study) -> list[Judged]:
        """Fits each entry once, however many parts ask for it."""
        new = [entry for entry in entries if entry.label not in self._judged]
        fits = [Fit(entry, fold) for entry in new for fold in range(len(self.study.splits))]
        results = self.workers.map(_judge, studies or (self.study, self.all_pairs), fits, "Fitting")
        for fit, outcomes in zip(fits, results, strict=True):
            own = self._judged.setdefault(fit.entry.label, {})
            for protocol, outcome in outcomes:
                own.setdefault(protocol, {}).setdefault(outcome.fit.entry.label, []).append(outcome)
        return [self._judged[entry.label] for entry in entries]

    def by_path(self, entry: Entry, study: Study | None = None) -> Evaluation:
        """Each meta-path's forest, their ensemble and the baseline; by default on the authors' pairs."""
        baseline = Entry(f"{BASELINE} beside {entry.label}" if study else BASELINE, (build(BASELINE),))
        ours, floor = (one["balanced"] for one in self.judged([entry, baseline], *filter(None, [study])))
        rows = {label: ours[label] for label in PATH_ROWS.values() if label in ours}
        return gather(study or self.study, rows | {MODEL: ours[entry.label], BASELINE: floor[baseline.label]})


def _judge(studies: Sequence[Study], fit: Fit, threads: int) -> list[tuple[str, Outcome]]:
    """One fit serves every study, since they hold out the same treatments."""
    scorer, context = fitted(studies[0], fit, threads)
    outcomes = [(study.protocol.name, judge(study, fit, scorer, context)) for study in studies]
    if isinstance(scorer, EnsembleScorer):
        for path, scores in scorer.by_path().items():
            part = fit._replace(entry=replace(fit.entry, label=PATH_ROWS[path]))
            outcomes.append(("balanced", judge(studies[0], part, MatrixScorer(scores), context)))
    return outcomes


def _emp_svd(**settings: object) -> Entry:
    return Entry(" ".join([MODEL, *map(str, settings.values())]), (build(MODEL, settings),))


def meta_paths(found: EmpSvdFindings) -> None:
    result = found.by_path(_emp_svd())
    found.compare("meta-paths", result.set_index("model")[AREAS], RELIABLE, describe(found.study))
    found.figures["meta-paths-roc"] = result.plot_roc()
    found.figures["meta-paths-precision-recall"] = result.plot_precision_recall()


def negatives(found: EmpSvdFindings) -> None:
    """As in the authors' code, the negatives are then random in the test folds too."""
    result = found.by_path(_emp_svd(negatives="random"), found.splitting("balanced"))
    protocol = f"{describe(found.study)}, random negatives"
    found.compare("negatives", result.set_index("model")[AREAS], RANDOM, protocol)


def latent_size(found: EmpSvdFindings) -> None:
    usual = build(MODEL)
    entries = [_emp_svd(fraction=percentage / 100) for percentage in PERCENTAGES]
    entries = [_emp_svd() if entry.choices[0] == usual else entry for entry in entries]
    sweep = pd.concat(
        {p: found.by_path(e).set_index("model") for p, e in zip(PERCENTAGES, entries, strict=True)}
    )
    for metric in AREAS:
        table = sweep[metric].unstack(sort=False)
        found.compare(
            "latent-size", table.T.add_prefix(f"{metric} at ").add_suffix("%"), None, describe(found.study)
        )
        found.figures[f"latent-size-{metric}"] = plots.lines(
            dict(table.items()),
            "Singular vectors, as a percentage of the diseases",
            metric.upper(),
            f"Protocol: {describe(found.study)}",
        )


def competitors(found: EmpSvdFindings) -> None:
    drug_kinds = similarity.stored(found.study.network, DRUG)
    if not drug_kinds:
        found.note(
            "Stand-in: with no drugSimilarity.txt or SMILES, competitors compare drugs by their targets."
        )
    # The paper gave them chemical and phenotype similarity, and none that is derived from proteins.
    settings = {"without": ["disease.gene", *["drug.target"] * bool(drug_kinds)]}
    others = [Entry(name, (build(name, settings),)) for name in COMPETITORS.index[1:]]
    entries = [_emp_svd(), *others, Entry(BASELINE, (build(BASELINE),))]
    judged = dict(zip((entry.label for entry in entries), found.judged(entries), strict=True))
    balanced, every = (
        gather(study, {label: one[study.protocol.name][label] for label, one in judged.items()})
        for study in (found.study, found.all_pairs)
    )
    protocol = describe(found.study)
    table = balanced.set_index("model")
    found.compare("competitors", table[AREAS], COMPETITORS, protocol)
    the_papers_way = pd.DataFrame(
        {
            label: pd.DataFrame(one.scan.pooled.best_f1()[1].metrics() for one in outcomes).mean()
            for label, outcomes in balanced.outcomes.items()
        }
    )
    found.compare("competitors", the_papers_way.T, COMPETITORS, f"{protocol}, threshold from the test fold")
    found.compare("competitors", table[AT_THRESHOLD], None, f"{protocol}, threshold from training data")
    found.compare("competitors", every.set_index("model")[AREAS], None, describe(found.all_pairs))
    found.figures["competitors-roc"] = balanced.plot_roc()
    found.figures["competitors-precision-recall"] = balanced.plot_precision_recall()


def case_studies(found: EmpSvdFindings) -> None:
    cases = {name: [(pair[:7], pair[8:]) for pair in pairs.split()] for name, pairs in CASES.items()}
    found.case_studies(found.candidate_scores(_emp_svd()), cases)


PARTS = {
    "meta-paths": meta_paths,
    "negatives": negatives,
    "latent-size": latent_size,
    "competitors": competitors,
    "case-studies": case_studies,
}


def reproduce(
    network: Network,
    folds: list[csr_array],
    parts: Sequence[str],
    workers: Workers,
    seed: int = 0,
    first: int | None = None,
    notes: Sequence[str] = (),
) -> Reproduction:
    protocol = PROTOCOLS["balanced"]._replace(folds=len(folds))
    splits = make_splits(network, protocol, seed, folds)[:first]
    found = EmpSvdFindings(Study(network, protocol, splits, seed, origin="given"), workers)
    for sentence in notes:
        found.note(sentence)
    return found.run(MODEL, [PARTS[part] for part in parts])
