"""Load, train and predict on the bundled example."""

import pandas as pd

from graphrepo.api.load import load
from graphrepo.api.predict import predict
from graphrepo.api.train import train
from graphrepo.errors import InputError
from graphrepo.progress import log
from graphrepo.store import Target, open_store, target_of
from graphrepo.store.graph import Graph

DEMO_STORE = "graphrepo-demo.db"
DEMO_DISEASE = "rheumatoid arthritis"


def demo(*, db: Target = None) -> pd.DataFrame:
    """Candidates for one disease of the example network, in a store of its own."""
    db = db or DEMO_STORE
    with open_store(db, create=True) as store:
        if store.read(_holds_other_data):
            raise InputError(
                f"{target_of(db)} holds other data. Give the demo a new file, or leave out --db."
            )
    log.info("The example network is model-labelled, and for illustration only.")
    load("example", db=db)
    train(db=db)
    return predict(disease=DEMO_DISEASE, top=10, db=db)


def _holds_other_data(graph: Graph) -> bool:
    if graph.catalog.sources:
        return list(graph.catalog.sources) != ["example"]
    labels = graph.table("MATCH (n) RETURN DISTINCT labels(n) AS labels")["labels"].to_pylist()
    return any("Graphrepo" not in str(label) for label in labels)
