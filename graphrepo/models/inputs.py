"""What a fit asks of any graph."""

from graphrepo.errors import ModelError
from graphrepo.network import Network


def require_treatments(model: str, network: Network, least: int = 1) -> None:
    if network.treats.nnz < least:
        raise ModelError(
            f"The graph has too few known treatments for {model}: {network.treats.nnz}, and it needs "
            f"{least}. Load a treats file with `graphrepo load tables FOLDER`."
        )
