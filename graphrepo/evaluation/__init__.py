"""Protocols, metrics and comparisons. A model is given a training network, and nothing else."""
