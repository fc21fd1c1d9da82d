"""Names for a downloaded benchmark, whose own files hold only DrugBank ids and OMIM numbers."""

from pathlib import Path

from graphrepo.errors import InputError
from graphrepo.progress import log
from graphrepo.sources.source import SourceBuilder

from .download import Remote, fetch

# Each with its credit. OMIM's own titles are not open, so Mondo's stand in.
REMOTES = {
    "DrugBank's open vocabulary (CC0)": Remote(
        "samyama-ai/clinicaltrials-kg",
        "e6428440a317fd22a3463dde7a4ed9f2fb276d36",
        {"data/drugbank_vocabulary.csv": "b461bec3d0943ff41f74800b6d84aca3d403ea9ff3a94a0ce6226698d7e42dc0"},
    ),
    "Mondo (CC BY 4.0)": Remote(
        "monarch-initiative/mondo",
        "83e7bea26c26ea7531c674f74d5cc6507988d913",
        {"src/ontology/mappings/mondo_exactmatch_omim.sssom.tsv": None},
    ),
    "the Disease Ontology (CC BY 3.0)": Remote(
        "dhimmel/disease-ontology",
        "052ffcc960f5897a0575f5feff904ca84b7d2c1d",
        {"data/xrefs-slim.tsv": "b6561f3f644f5f3adbe55435148995b4e22b13944c57e95cf4d0bc1fb8fab907"},
    ),
}


def add_open_names(builder: SourceBuilder) -> None:
    """A benchmark is of use without names, so one that cannot be fetched is reported and no more."""
    from .names import describe

    for credit, remote in REMOTES.items():
        try:
            folder = fetch("names", remote)
        except InputError as error:
            log.warning("No names from %s: %s", credit, error)
            builder.tally("left out", f"names from {credit}, which could not be downloaded", 1)
            continue
        log.info("Names come from %s.", credit)
        describe(builder, [folder / Path(path).name for path in remote.files])
        builder.licence += f" Names from {credit}."
