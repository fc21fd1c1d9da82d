"""Find and open input files, and refuse those that are damaged or past the limits."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from graphrepo.errors import InputError

MAX_ROWS = 100_000_000
MAX_BYTES = 8 * 2**30
MAX_LINE = 4 * 2**20
MAX_COLUMNS = 100_000
# Real tables shrink far less than this. The ratio applies only beyond the size.
MAX_RATIO, RATIO_FROM_BYTES = 200, 2**29

_encoding = ContextVar("encoding", default="utf-8-sig")


@contextmanager
def text_encoding(name: str) -> Iterator[None]:
    """Read every text file that the block opens in this encoding."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"--encoding {name!r} is unknown. Usual ones are cp1252 and utf-16.") from None
    token = _encoding.set("utf-8-sig" if codecs.lookup(name).name == "utf-8" else name)
    try:
        yield
    finally:
        _encoding.reset(token)


def plain_name(path: Path) -> Path:
    """The file's name in lower case, without `.gz`."""
    return Path(path.name.lower().removesuffix(".gz"))


def one_path(paths: Sequence[Path], what: str) -> Path:
    if len(paths) != 1 or not isinstance(paths[0], Path):
        raise InputError(f"Give one path: {what}.")
    return paths[0]


def find_file(folder: Path, *names: str) -> Path | None:
    """The first of `names`, perhaps gzipped, in the folder or in its `data` folder."""
    for name in names:
        for place in (folder, folder / "data"):
            for path in (place / name, place / f"{name}.gz"):
                if path.is_file():
                    return path
    return None


def require_file(folder: Path, *names: str) -> Path:
    path = find_file(folder, *names)
    if path is None:
        raise InputError(f"{folder} holds no {names[0]}. Give the folder with the files as published.")
    return path


def past_limit(place: object, limit: str) -> InputError:
    return InputError(f"{place} is past the limit of {limit}. Split it, or keep only what you need.")


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, unpacked if it is gzipped."""
    if not path.is_file():
        raise InputError(f"{path} is not a file. Give the path of one.")
    # Browsers unpack a download and keep its name, so the name does not tell.
    with path.open("rb") as raw:
        file: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        try:
            yield file
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{path} is cut short or damaged ({error}). Copy or fetch it again.") from None


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """The file as text, with line ends as written."""
    with open_bytes(path) as file:
        try:
            yield io.TextIOWrapper(file, _encoding.get(), newline="")
        except UnicodeError as error:
            raise not_text(path, _undecodable_line(file, error)) from None


def not_text(path: Path, line: int) -> InputError:
    return InputError(
        f"{path}:{line}: this is not {_encoding.get().removesuffix('-sig').upper()} text. Save the file as "
        "UTF-8, or name its encoding: --encoding cp1252 for Excel's CSV, utf-16 for its Unicode text."
    )


def _undecodable_line(file: IO[bytes], error: UnicodeError) -> int:
    unread = len(error.object) - error.start if isinstance(error, UnicodeDecodeError) else file.tell()
    remaining, line = file.tell() - unread, 1
    file.seek(0)
    while remaining > 0 and (block := file.read(min(remaining, MAX_LINE))):
        remaining, line = remaining - len(block), line + block.count(b"\n")
    return line


def require_text_within_limits(path: Path) -> None:
    """A pass that keeps nothing, so that a gzip bomb is refused before it takes memory."""
    too_large = past_limit(path, f"{MAX_BYTES >> 30} GiB a file, unpacked")
    with open_bytes(path) as file:
        size = path.stat().st_size
        if size > MAX_BYTES:
            raise too_large
        if not isinstance(file, gzip.GzipFile) and size <= MAX_ROWS:
            return
        lines, packed = 0, getattr(file, "fileobj", file)
        while block := file.read(MAX_LINE):
            ends = block.count(b"\n") or block.count(b"\r")
            lines += ends
            if not ends and len(block) == MAX_LINE:
                raise long_line(path, lines + 1)
            if lines > MAX_ROWS:
                raise past_limit(path, f"{MAX_ROWS:,} rows a file")
            if file.tell() > MAX_BYTES:
                raise too_large
            if file.tell() > max(RATIO_FROM_BYTES, MAX_RATIO * packed.tell()):
                raise InputError(
                    f"{path} is past the limit of {MAX_RATIO} times its packed size, once unpacked. "
                    "If you trust it, unpack it first."
                )


def long_line(path: Path, line: int) -> InputError:
    return past_limit(f"{path}:{line}: the line", f"{MAX_LINE >> 20} MiB")
