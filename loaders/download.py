"""Fetch published files once, from a pinned commit, and check them against their hashes."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from graphrepo.errors import InputError
from graphrepo.progress import log

from .files import one_path

ORIGIN = "https://raw.githubusercontent.com"
LARGE_FILE_ORIGIN = "https://media.githubusercontent.com/media"


@dataclass(frozen=True)
class Remote:
    """Files of a GitHub repository: each path with its SHA-256. `large` files are kept in Git LFS."""

    repository: str
    commit: str
    files: Mapping[str, str | None]
    large: bool = False

    def url(self, path: str) -> str:
        origin = os.environ.get("GRAPHREPO_MIRROR") or (LARGE_FILE_ORIGIN if self.large else ORIGIN)
        return f"{origin.rstrip('/')}/{self.repository}/{self.commit}/{path}"


def fetch(name: str, *remotes: Remote) -> Path:
    """The cache's folder `name`, which then holds every file under the last part of its path."""
    import pooch
    import requests

    folder = Path(os.environ.get("GRAPHREPO_CACHE") or pooch.os_cache("graphrepo")) / name
    pooch.get_logger().setLevel("WARNING")
    for remote in remotes:
        for path, digest in remote.files.items():
            url, target = remote.url(path), folder / Path(path).name
            if not target.exists():
                log.info("Downloading %s", url)
            try:
                pooch.retrieve(url, digest and f"sha256:{digest}", target.name, folder)
            except requests.RequestException as error:
                status = "no connection" if error.response is None else f"HTTP {error.response.status_code}"
                raise InputError(
                    f"Cannot download {url} ({status}). Try again, or fetch the files yourself and give "
                    "their folder."
                ) from None
            except ValueError:
                raise InputError(
                    f"{url} is not the published file: its hash differs, so it was discarded. Try again, or "
                    "fetch the files yourself and give their folder."
                ) from None
    return folder


def folder_or_download(
    paths: Sequence[Path], name: str, remotes: Sequence[Remote], licence: str, citation: str
) -> Path:
    if paths:
        return one_path(paths, f"the folder with the {name} files, or none to download them")
    log.info("Licence: %s\nPlease cite: %s", licence, citation)
    return fetch(name, *remotes)
