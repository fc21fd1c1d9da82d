"""Fit a PyKEEN model to the triples in one file, and write its scores to another. It needs no graphrepo."""

import sys
import time

import numpy as np
import torch
from pykeen.models import model_resolver
from pykeen.training import LCWATrainingLoop
from pykeen.triples import CoreTriplesFactory

# The best of five settings that were tried on Fdataset.
MODEL, DIMENSIONS, EPOCHS, RATE, DECAY = "ComplEx", 256, 20, 0.004, 3.0


def main(source: str, target: str) -> None:
    """Drugs are the first entities and diseases the next; TREATS is relation 0."""
    torch.set_num_threads(1)
    given = np.load(source)
    drugs, diseases = given["shape"]
    start = time.process_time()
    triples = CoreTriplesFactory.create(
        torch.as_tensor(given["triples"]), num_entities=int(given["entities"])
    )
    model = model_resolver.make(
        MODEL,
        triples_factory=triples,
        embedding_dim=DIMENSIONS,
        loss="crossentropy",
        entity_initializer="xavier_normal",
        relation_initializer="xavier_normal",
        regularizer=None,
        random_seed=0,
    )
    optimizer = torch.optim.Adam(model.parameters(), RATE, weight_decay=DECAY, decoupled_weight_decay=True)
    loop = LCWATrainingLoop(
        model=model, triples_factory=triples, optimizer=optimizer, automatic_memory_optimization=False
    )
    heads = torch.arange(drugs + diseases)
    asked = torch.stack([heads, (heads >= drugs).long()], dim=1)
    scores, seconds = [], []
    for epochs in range(5, EPOCHS + 1, 5):
        loop.train(
            triples,
            epochs,
            batch_size=256,
            label_smoothing=0.05,
            continue_training=epochs > 5,
            use_tqdm=False,
            pin_memory=False,
        )
        with torch.no_grad():
            logs = model.predict_t(asked).log_softmax(dim=1).numpy()
        scores.append(logs[:drugs, drugs : drugs + diseases] + logs[drugs:, :drugs].T)
        seconds.append(time.process_time() - start)
    np.savez(target, scores=scores, seconds=seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
