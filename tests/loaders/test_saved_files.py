"""A table gives the same source however it was saved, or a message that names the place and the cause."""

import datetime
import gzip

import openpyxl
import pandas as pd
import pytest
from support.sources import node, pairs, tallied

from graphrepo import loaders
from graphrepo.errors import InputError
from graphrepo.network import View
from graphrepo.schema import TREATS

EDGES = {("DB00945", "114480"), ("NA", "0050425"), ("β-x", "1.10"), ("nan", "1e5")}
CLEAN = "drug,disease\nDB00945,114480\nNA,0050425\nβ-x,1.10\nnan,1e5\n"
HEADER, *BODY = CLEAN.splitlines()


def load(folder, name, content, **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return loaders.read("tables", [folder], **options)


def each_line(change, header=None):
    return "\n".join([header or change(HEADER), *map(change, BODY)]) + "\n"


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN[:-1],
    "blank first line": "\n" + CLEAN,
    "title": "Uses, by drug\nExported:,today\n\n" + CLEAN,
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n,\n  \n\n"),
    "header case and spacing": each_line(str, " Drug ID ,DISEASE "),
    "padded cells": each_line(lambda line: line.replace(",", "\xa0, ")),
    "all quoted": each_line(lambda line: '"' + line.replace(",", '", "') + '"'),
    "extra column": each_line(lambda line: line + ',"a, b\nc"', "drug,disease,note"),
    "column order": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "index column": each_line(lambda line: "7," + line, ",drug,disease"),
    "trailing separator": each_line(lambda line: line + ","),
    "two files end to end": CLEAN + "\ufeff" + CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_to_save_gives_the_same_edges(tmp_path, way):
    assert pairs(load(tmp_path, "Treats.CSV", SAVED[way]), TREATS) == EDGES


REFUSED = {
    "drug,disease\na,b\n,c\n": r"treats.csv:3: the drug cell is empty",
    'drug,disease,note\na,b,"x\ny"\n\nc, ,z\n': r"treats.csv:5: the disease cell is empty",
    "drug,disease,note\na,b,x\n,,only a note\n": r"treats.csv:3: the drug cell is empty",
    "drug,disease\na,b\nc,d,e\n": r"treats.csv:3: the row has 3 cells where 2",
    "drug,disease\na,b\nc": r"treats.csv:3: the row has 1 cells .* cut short",
    'drug,disease\na,"b\nc,d\n': r"treats.csv:2: a double quote",
    'drug,disease\na,b\nc,"d': r"treats.csv:3: a double quote",
    'drug,disease\n"a" b,c\n': r"treats.csv:2: a double quote",
    "a,b\nc,d\n": r"treats.csv:1: there is no column 'drug' and no 'disease'",
    "drug,drug,disease\na,b,c\n": r"two columns are called 'drug'",
    "drug,disease\na,1\nTotal,1\n": r"treats.csv:3: .*'Total' is a footer",
    "drug,disease\na,b\nc,#N/A\n": r"treats.csv:3: .*'#N/A' was rewritten",
    "drug,disease\na,114480.0\n": r"treats.csv:2: .*'114480.0' was rewritten",
    "drug,disease\na,2.31E+13\n": r"treats.csv:2: .*rewritten",
    f"drug,disease\na,{'x' * 1001}\n": r"treats.csv:2: the disease cell has over 1000",
    "drug,disease\n": r"nothing to load",
    "": r"treats.csv is empty",
    "drug,disease\na,b\nc,Sjögren\n".encode("cp1252"): r"treats.csv:3: this is not UTF-8 .*--encoding",
    CLEAN.encode("utf-16"): r"treats.csv:1: this is not UTF-8 .*--encoding",
    CLEAN.encode("utf-16-le"): r"this is not UTF-8 .*--encoding",
    gzip.compress(CLEAN.encode(), mtime=0)[:-12]: r"cut short",
}


@pytest.mark.parametrize("content", REFUSED, ids=range(len(REFUSED)))
def test_a_bad_table_is_refused_with_its_place(tmp_path, content):
    with pytest.raises(InputError, match=REFUSED[content]):
        load(tmp_path, "treats.csv", content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding_is_used(tmp_path, encoding):
    source = load(tmp_path, "treats.csv", "drug,disease\na,Sjögren\n".encode(encoding), encoding=encoding)
    assert pairs(source, TREATS) == {("a", "Sjögren")}


def test_as_written_keeps_padding_and_suspect_ids(tmp_path):
    source = load(tmp_path, "treats.tsv", "drug\tdisease\n a \t114480.0\n", as_written=True)
    assert pairs(source, TREATS) == {(" a ", "114480.0")}


def test_ids_that_only_look_alike_are_reported(tmp_path):
    source = load(tmp_path, "diseases.csv", "id\nSj\xf6gren\nSjo\u0308gren\nB\xe9h\n")
    assert tallied(source, "ambiguous", "look alike") == 2


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return [path]


def test_a_workbook_is_read_from_the_sheet_with_the_table(tmp_path):
    rows = [[], [None, "Uses"], [None, "Disease", "Drug"], [None, 114480, "NA"], [], [None, "007", 1.5]]
    source = loaders.read("tables", workbook(tmp_path / "treats.xlsx", notes=[["About"]], uses=rows))
    assert pairs(source, TREATS) == {("NA", "114480"), ("1.5", "007")}


@pytest.mark.parametrize(
    ("cell", "message"),
    [(datetime.date(2020, 9, 9), "the date"), (1234567890123456789, "the rounded"), (None, "is empty")],
)
def test_a_bad_workbook_cell_is_refused_with_its_row(tmp_path, cell, message):
    paths = workbook(tmp_path / "binds.xlsx", uses=[[], [], ["drug", "protein"], ["a", "b"], ["a", cell]])
    with pytest.raises(InputError, match=f"binds.xlsx:5: .*{message}"):
        loaders.read("tables", paths)


def test_two_sheets_with_the_table_are_ambiguous(tmp_path):
    rows = [["drug", "disease"], ["a", "b"]]
    with pytest.raises(InputError, match="'new' and 'old'"):
        loaders.read("tables", workbook(tmp_path / "treats.xlsx", old=rows, new=rows))


def test_typed_parquet_columns_become_text(tmp_path):
    drugs = pd.DataFrame({"id": [2**62 + 1, 5], "name": ["a", None], "synonyms": [["x", "y"], []]})
    drugs.set_index("id").to_parquet(tmp_path / "drugs.parquet")
    treats = pd.DataFrame({"drug": pd.Categorical(["5", None]), "disease": [114480.0, None]})
    treats.to_parquet(tmp_path / "treats.parquet")
    source = loaders.read("tables", [tmp_path])
    assert node(source, "Drug", str(2**62 + 1))["synonyms"] == {"x", "y"}
    assert node(source, "Drug", "5")["name"] == ""
    assert pairs(source, TREATS) == {("5", "114480")}


SQUARE = ",1,2,3\n1,1,0.25,0.125\n2,0.5,1,0.0001\n3,0.75,0,1\n"


@pytest.mark.parametrize(
    "content",
    [
        SQUARE,
        "Drug ID" + SQUARE,
        SQUARE[1:],
        SQUARE.replace(",", ";").replace(".", ","),
        SQUARE.replace(",", "\t").replace("\n", "\t\r\n"),
        "Tanimoto, by RDKit\n\n" + SQUARE,
        "id,3,1,2\n2,1e-4,0.5,1\n3,1,0.75,0\n1,0.125,1,0.25\n",
        ",id,1,2,3\n0,1,1,0.25,0.125\n1,2,0.5,1,0.0001\n2,3,0.75,0,1\n",
    ],
    ids=["pandas", "corner", "R", "decimal commas", "tabs", "title", "any order", "index column"],
)
def test_every_way_to_save_gives_the_same_similarity(tmp_path, content):
    similarity = load(tmp_path, "drug_similarity_x.csv", content).similarities[View("Drug", "x")]
    assert similarity.values.tolist() == [[1, 0.25, 0.125], [0.5, 1, 0.0001], [0.75, 0, 1]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SQUARE.replace("0.5", "NaN"), r":3: the column '1' holds 'NaN'"),
        (SQUARE.replace("0.0001", ""), r":3: the column '3' holds nothing"),
        (SQUARE.replace("0.75", "inf"), r":4: the column '1' holds 'inf'"),
        (SQUARE[: SQUARE.index("3,0.75")], r"not square: it has 2 rows and 3 columns"),
        (SQUARE.replace("\n3,", "\n4,"), r":4: the row '4' has no column"),
        (SQUARE.replace("\n3,", "\n2,"), r":4: '2' stands twice"),
        (SQUARE.replace("0.25", '"1,250"'), r":2: the comma in 1,250 may mark decimals or thousands"),
    ],
)
def test_a_bad_similarity_is_refused_with_its_place(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, "drug_similarity_x.csv", content)
