"""Where a reader can look a node up."""

from urllib.parse import quote

from graphrepo.schema import SEPARATOR
from graphrepo.sources.identifiers import identify

ADDRESSES = {
    "DrugBank": "https://go.drugbank.com/drugs/",
    "ChEMBL": "https://www.ebi.ac.uk/chembl/explore/compound/",
    "UniProt": "https://www.uniprot.org/uniprotkb/",
    "Entrez": "https://www.ncbi.nlm.nih.gov/gene/",
    "Mondo": "https://monarchinitiative.org/MONDO:",
    "MeSH": "https://meshb.nlm.nih.gov/record/ui?ui=",
    "OMIM": "https://omim.org/entry/",
    "DOID": "https://purl.obolibrary.org/obo/DOID_",
}


def links(node_id: str, namespace: str, xrefs: str) -> dict[str, str]:
    """For each site that knows the node, the end of its address there. The node's own id comes first."""
    found: dict[str, str] = {}
    for site, key in (identify(node_id, namespace), *map(identify, xrefs.split(SEPARATOR))):
        if site in ADDRESSES:
            found.setdefault(site, quote(key.partition(":")[2], safe=""))
    return found
