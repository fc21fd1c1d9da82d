"""Tables and arrays as compressed bytes, and back. Nothing is pickled."""

import hashlib
import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

Parts = list[bytes]

PART_BYTES = 2**17


def key_of(parts: Parts) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:32]


def pack(data: bytes) -> Parts:
    sink = pa.BufferOutputStream()
    with pa.CompressedOutputStream(sink, "zstd") as stream:
        stream.write(data)
    packed = sink.getvalue().to_pybytes()
    return [packed[start : start + PART_BYTES] for start in range(0, len(packed), PART_BYTES)]


def unpack(parts: Parts) -> bytes:
    return pa.input_stream(pa.py_buffer(b"".join(parts)), compression="zstd").read()


def pack_table(rows: pd.DataFrame) -> Parts:
    table = pa.Table.from_pandas(rows, preserve_index=False).replace_schema_metadata().combine_chunks()
    sink = io.BytesIO()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return pack(sink.getvalue())


def unpack_table(parts: Parts) -> pd.DataFrame:
    return pa.ipc.open_stream(unpack(parts)).read_all().to_pandas()


def pack_arrays(arrays: Mapping[str, NDArray[Any]]) -> Parts:
    sink = io.BytesIO()
    np.savez(sink, allow_pickle=False, **arrays)
    return pack(sink.getvalue())


def unpack_arrays(parts: Parts) -> Mapping[str, NDArray[Any]]:
    return dict(np.load(io.BytesIO(unpack(parts)), allow_pickle=False))
