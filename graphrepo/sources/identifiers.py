"""Reduce the spellings of an id to one key: `DB00945` and `DRUGBANK:DB00945` are `DrugBank:DB00945`."""

import re

_OTHER_PREFIXES = {
    "ChEBI": (),
    "ChEMBL": ("chembl.compound",),
    "DOID": ("do",),
    "DrugBank": (),
    "DrugCentral": (),
    "EFO": (),
    "Ensembl": (),
    "Entrez": ("ncbigene", "ncbi", "entrezgene", "geneid"),
    "GO": (),
    "HGNC": (),
    "HP": ("hpo",),
    "InChIKey": (),
    "MedDRA": (),
    "MeSH": ("msh",),
    "Mondo": (),
    "NCIT": ("nci",),
    "OMIM": ("mim",),
    "Orphanet": ("orpha", "ordo"),
    "PubChem": ("pubchem.compound", "cid"),
    "Reactome": ("react",),
    "Uberon": (),
    "UMLS": ("umls_cui",),
    "UNII": (),
    "UniProt": ("uniprotkb",),
}
NAMESPACES = {alias.lower(): name for name, others in _OTHER_PREFIXES.items() for alias in (name, *others)}

# These ontologies write seven digits, and some sources drop the leading zeros.
_PADDED = {"EFO", "GO", "HP", "Mondo", "Uberon"}

# Only shapes that no other vocabulary uses. D001943 may be MeSH, or OMIM behind a letter.
_SHAPES = re.compile(
    r"(?P<DrugBank>DB\d{5})|(?P<ChEMBL>CHEMBL\d+)|(?P<Ensembl>ENSG\d{11})|(?P<UMLS>C\d{7})"
    r"|(?P<UniProt>[OPQ]\d[A-Z0-9]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z0-9]{2}\d){1,2})"
)
_KIND = re.compile(r"(?:Compound|Disease|Gene|Side Effect|Symptom|Anatomy|Pathway)::(.+)", re.DOTALL)
_PREFIXED = re.compile(r"([A-Za-z._]+):(.+)|([A-Za-z]+)_(\d{4,})")


def identify(written: str, namespace: str = "") -> tuple[str, str]:
    """The namespace and the key of an id. With no namespace to be found, they are "" and the id."""
    local = kind[1] if (kind := _KIND.fullmatch(written)) else written
    prefixed = _PREFIXED.fullmatch(local)
    if prefixed and (known := NAMESPACES.get((prefixed[1] or prefixed[3]).lower())):
        namespace, local = known, prefixed[2] or prefixed[4]
    elif namespace:
        local = local.removeprefix(f"{namespace}:")
        namespace = NAMESPACES.get(namespace.lower(), namespace)
    elif shape := _SHAPES.fullmatch(local):
        namespace = str(shape.lastgroup)
    else:
        return "", written
    return namespace, f"{namespace}:{local.zfill(7) if namespace in _PADDED else local}"
