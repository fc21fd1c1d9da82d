"""Drug repositioning on a graph. Names load on first use, so that the command line starts quickly."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "GraphRepoError": "errors",
    "Network": "network",
    "browser": "api.browser",
    "compare": "api.compare",
    "demo": "api.demo",
    "evaluate": "api.evaluate",
    "explain": "api.explain",
    "export": "api.export",
    "fit": "api.train",
    "from_frames": "api.frames",
    "list_models": "api.models",
    "load": "api.load",
    "paths": "api.paths",
    "predict": "api.predict",
    "prune": "api.prune",
    "query": "api.query",
    "read_network": "api.graph",
    "remove": "api.load",
    "report": "api.report",
    "reproduce": "api.reproduce",
    "status": "api.status",
    "subgraph": "api.subgraph",
    "train": "api.train",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphrepo' has no attribute {name!r}")
    return getattr(import_module(f"graphrepo.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
