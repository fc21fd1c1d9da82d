"""The embedded store's file: replaced in one step, by one writer, and checked for damage before use.

The engine may crash on a damaged file, or answer wrongly, so each write leaves a checksum beside it.
"""

import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphrepo.errors import StoreError

HEADER_BYTES = 4096


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


@contextmanager
def sole_writer(path: Path, wait: float) -> Iterator[None]:
    from filelock import FileLock, Timeout

    if not path.parent.is_dir():
        raise StoreError(f"The folder {path.parent} does not exist. Create it, or choose another --db.")
    try:
        with FileLock(beside(path, ".lock"), timeout=wait):
            yield
    except Timeout:
        raise StoreError(f"Another graphrepo is writing to {path}. Try again when it has finished.") from None


@contextmanager
def staged_copy(path: Path) -> Iterator[Path]:
    """A copy to write to, which becomes the live file if the block ends well. Needs `sole_writer`."""
    staged = beside(path, ".staged")

    def leftovers() -> list[Path]:
        return [file for file in path.parent.iterdir() if file.name.startswith(staged.name)]

    def clear() -> None:
        for file in leftovers():
            file.unlink()

    clear()
    try:
        before = [_checksums(path)] if holds_data(path) else []
        if before:
            shutil.copy(path, staged)
        yield staged
        if leftovers() != [staged]:
            raise StoreError(f"The engine did not finish writing {path}. Nothing has changed; try again.")
        record = beside(staged, ".checksum")
        record.write_text(json.dumps([*before, _checksums(staged)]))
        for finished, place in ((record, beside(path, ".checksum")), (staged, path)):
            _sync(finished, os.O_RDWR)
            finished.replace(place)
        if os.name == "posix":
            _sync(path.parent, os.O_RDONLY)
    finally:
        clear()


def holds_data(path: Path) -> bool:
    """An empty file is a place for a store, unless graphrepo has written one there."""
    return path.exists() and (path.stat().st_size > 0 or beside(path, ".checksum").exists())


def require_whole(path: Path) -> None:
    """A file with another header is another store, such as a backup put in place, and is left to the engine."""
    header, whole = _checksums(path)
    record = beside(path, ".checksum")
    try:
        recorded = json.loads(record.read_text())
    except (FileNotFoundError, ValueError):
        return
    if path.stat().st_size < HEADER_BYTES or (header in dict(recorded) and [header, whole] not in recorded):
        raise StoreError(
            f"{path} is damaged: it is not as graphrepo wrote it. Restore a backup, or delete it and load "
            f"again. If you changed it on purpose, delete {record.name}."
        )


def _checksums(path: Path) -> list[int]:
    with path.open("rb") as file:
        header = whole = zlib.crc32(file.read(HEADER_BYTES))
        while block := file.read(2**20):
            whole = zlib.crc32(block, whole)
    return [header, whole]


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
