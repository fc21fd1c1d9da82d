"""What every fit asks for: enough treatments, and arithmetic that does not depend on the cores."""

from contextlib import AbstractContextManager
from functools import cache
from importlib import import_module
from typing import Any

from threadpoolctl import ThreadpoolController

from graphrepo.errors import ModelError
from graphrepo.network import Network


def require_treatments(model: str, network: Network, least: int = 1) -> None:
    if network.treats.nnz < least:
        raise ModelError(
            f"The graph has too few known treatments for {model}: {network.treats.nnz}, and it needs "
            f"{least}. Load a treats file with `graphrepo load tables FOLDER`."
        )


def one_blas_thread() -> AbstractContextManager[Any]:
    """BLAS splits its sums by thread, so the last bits of a product would depend on the cores."""
    return _controller().limit(limits=1, user_api="blas")


@cache
def _controller() -> ThreadpoolController:
    # SciPy brings a BLAS of its own, and a controller sees only those already loaded.
    import_module("scipy.linalg")
    return ThreadpoolController()
