"""Why a drug may treat a disease, from a network alone."""

from graphrepo.explanation.evidence import Evidence, best_reasons

__all__ = ["Evidence", "best_reasons"]
