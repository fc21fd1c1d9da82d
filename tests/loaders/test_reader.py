"""The reader under generated input: well-formed, damaged, and past its limits."""

import csv
import gzip
import io
import random
import subprocess
import sys
import zipfile
from contextlib import suppress
from importlib import import_module

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphrepo import loaders
from graphrepo.errors import InputError

delimited = import_module("graphrepo.loaders.delimited")
files = import_module("graphrepo.loaders.files")

cell = st.text('ab ,;\t"\n\r\ufeffé#', max_size=4)


@settings(max_examples=80)
@given(st.lists(st.tuples(cell, cell), max_size=8), st.sampled_from(",;\t"), st.integers(1, 40))
def test_cells_and_lines_come_back_wherever_a_block_ends(tmp_path, monkeypatch, rows, separator, block):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", block)
    text, expected = f"x{separator}y\n", {}
    for row in rows:
        if "".join(row).strip():
            expected[len(text.encode().splitlines()) + 1] = list(row)
        quoted = ('"' + cell.replace('"', '""') + '"' if cell.strip("abé#\ufeff") else cell for cell in row)
        text += separator.join(quoted) + "\r\n"
    (tmp_path / "t.csv").write_bytes(text.encode())
    table = loaders.read_table(tmp_path / "t.csv", ["x", "y"])
    assert dict(zip(table.index, table.to_numpy().tolist(), strict=True)) == expected


@settings(max_examples=200)
@given(st.text('a ,,""\n\r', max_size=14))
def test_any_text_is_read_as_the_csv_module_reads_it_or_refused(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(b"x,y\n" + text.encode())
    try:
        table = loaders.read_table(tmp_path / "t.csv", ["x", "y"])
    except InputError:
        return
    rows = csv.reader(io.StringIO(text, newline=""), strict=True, skipinitialspace=True)
    expected = [[cell.strip() for cell in row[:2]] for row in rows if "".join(row).strip()]
    assert [[cell.strip() for cell in row] for row in table.to_numpy().tolist()] == expected


def test_a_lone_quote_in_an_unquoted_format_is_text(tmp_path):
    (tmp_path / "t.tsv").write_text('a\t"b\nc\td\n')
    table = loaders.read_table(tmp_path / "t.tsv", ["y"], ["z"], quoted=False, header=["x", "y"])
    assert table.to_dict("index") == {1: {"y": '"b', "z": ""}, 2: {"y": "d", "z": ""}}


SAMPLES = {
    "treats": pd.DataFrame({"drug": ["a", "b, c"], "disease": [1, 2]}),
    "drugs": pd.DataFrame({"id": ["a", "b"], "synonyms": ["x|y", ""]}),
    "drug_similarity_x": pd.DataFrame({"id": ["a", "b"], "a": [1, 0.5], "b": [0.5, 1]}),
    "drug_profile_x": pd.DataFrame({"id": ["a", "b"], "feature": ["f", "g"], "weight": [1, 0.5]}),
}


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        piece = rng.choice([b"", b",", b"\n", b'"', b"\0", b";", b"9", rng.randbytes(1), data[: start // 2]])
        data[start : start + rng.choice([0, 1, 1, 1, 5, len(data)])] = piece
    return bytes(data)


def with_mutated_sheet(data, rng):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            new.writestr(name, mutated(old.read(name), rng) if "sheet1" in name else old.read(name))
    return result.getvalue()


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("suffix", "runs"), [("csv", 60), ("csv.gz", 15), ("parquet", 30), ("xlsx", 30)])
def test_a_damaged_file_loads_or_is_refused_and_never_crashes(tmp_path, name, suffix, runs):
    path, rng = tmp_path / f"{name}.{suffix}", random.Random(name)
    write = {"parquet": "to_parquet", "xlsx": "to_excel"}.get(suffix, "to_csv")
    getattr(SAMPLES[name], write)(path, index=False)
    whole, refused = path.read_bytes(), 0
    for run in range(runs):
        path.write_bytes((with_mutated_sheet if suffix == "xlsx" and run % 3 else mutated)(whole, rng))
        refused += 1
        with suppress(InputError):
            loaders.read("tables", [path])
            refused -= 1
    assert refused


def test_rows_and_bytes_are_counted_before_a_gzipped_file_is_parsed(tmp_path, monkeypatch):
    path = tmp_path / "treats.csv.gz"
    path.write_bytes(gzip.compress(b"drug,disease\n" + b"a,b\n" * 2000))
    for limit, message in (("MAX_BYTES", "GiB a file"), ("MAX_ROWS", "1,000 rows a file")):
        monkeypatch.setattr(files, limit, 1000)
        with pytest.raises(InputError, match=message):
            loaders.read("tables", [path])


UNDER_A_CAP = """
import resource, sys
from graphrepo import GraphRepoError, loaders
resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**29, 3 * 2**29))
for path in sys.argv[1:]:
    try:
        loaders.read("tables", [path])
    except GraphRepoError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_bombs_are_refused_under_a_memory_cap(tmp_path):
    def bomb(name, unit):
        """A GiB once unpacked."""
        member = gzip.compress(unit * (2**22 // len(unit)))
        (tmp_path / name).write_bytes(gzip.compress(b"drug,disease,protein\n") + member * 256)

    bomb("treats.csv.gz", b"a,b,\n")
    bomb("causes.csv.gz", b"a")
    bomb("binds.csv.gz", b"a" * 500 + b",b," + b"c" * 520 + b"\n")
    (tmp_path / "drug_similarity_x.csv").write_text(",".join(map(str, range(30_000))) + "\n")
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "id", "far"
    book.save(tmp_path / "drugs.xlsx")
    long_ids = pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int8()), 20_000), ["x" * 2**20])
    pq.write_table(pa.table({"id": long_ids}), tmp_path / "proteins.parquet", write_statistics=False)
    paths = sorted(tmp_path.iterdir())
    done = subprocess.run([sys.executable, "-c", UNDER_A_CAP, *paths], capture_output=True, text=True)
    assert done.stdout.count("is past the limit of") == len(paths), done.stdout + done.stderr
