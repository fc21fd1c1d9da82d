import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from support.graphs import random_edges, write_tables

import graphrepo
from graphrepo.cli import COMMANDS
from graphrepo.writing import write_rows


@pytest.fixture(scope="module")
def no_proteins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    graphrepo.load(
        "tables", write_tables(folder / "lab", treats=random_edges(0)["treats"]), db=folder / "graph.db"
    )
    graphrepo.train("degree", db=folder / "graph.db")
    return folder / "graph.db"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("load tables nowhere", "does not exist"),
        ("load nonsense", "no format"),
        ("load example --source a|b", "cannot name a source"),
        ("remove nothing", "tables:lab"),
        ("train --model nonsense", "Choose from"),
        ("train --model emp-svd", "needs proteins"),
        ("train --model emp-svd --set trees=many", "cannot be 'many'"),
        ("train --model emp-svd --set colour=red", "has no setting"),
        ("train", "treatments"),
        ("train --model degree --scores nowhere/scores.tsv", "Cannot write"),
        ("predict --disease s77", "no disease 's77'"),
        ("predict --drug r1 --disease s1", "not both"),
        ("predict --model bnnr", "degree-1"),
        ("prune bnnr-9", "no run"),
        ("prune degree", "degree-1"),
        ("paths Drug-FLIES-Disease", "Drug-TREATS-Disease"),
        ("query NONSENSE", "read-only"),
        ("demo", "holds other data"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_the_store_as_it_was(cli, no_proteins, words, message):
    before = no_proteins.read_bytes()
    result = cli(*words.split(), "--db", no_proteins)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
    assert no_proteins.read_bytes() == before


@pytest.mark.parametrize("command", ["train", "predict", "evaluate"])
def test_an_empty_graph_points_to_load(cli, db, command):
    result = cli(command, "--db", db)
    assert result.exit_code == 1
    assert "graphrepo load" in result.stderr
    assert not Path(db).exists()


def test_the_demo_keeps_to_its_own_store(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHREPO_DB", str(tmp_path / "mine.db"))
    first, second = cli("demo"), cli("demo")
    assert first.exit_code == 0
    assert "rheumatoid arthritis" in first.stdout.lower()
    assert first.stdout == second.stdout
    assert "not medical advice" in first.stderr
    assert not list(tmp_path.glob("mine.db*"))


def test_names_stay_text_in_the_terminal_and_in_spreadsheets(cli, embedded_db, tmp_path):
    names = ["=1+1", "\x1b[2Jwiped", "{=2+2}", "(+)-catechin"]
    drugs = {"id": ["a", "b", "c", "d"], "name": names}
    folder = write_tables(tmp_path / "lab", drugs=drugs, treats=[("e", "s")])
    graphrepo.load("tables", folder, db=embedded_db)
    graphrepo.train("degree", db=embedded_db)
    assert "\\x1b[2Jwiped" in cli("predict", "--db", embedded_db).stdout
    printed = cli("predict", "--format", "csv", "--db", embedded_db).stdout
    assert ",'=1+1," in printed
    assert ",(+)-catechin," in printed
    write_rows(tmp_path / "out.xlsx", [pd.DataFrame(drugs)])
    assert pd.read_excel(tmp_path / "out.xlsx", engine="calamine")["name"].tolist() == names


def test_every_command_has_an_example_and_help_loads_nothing_heavy(cli):
    for command in COMMANDS:
        assert f"graphrepo {command}" in cli(command, "--help").stdout
        assert callable(getattr(graphrepo, {"models": "list_models"}.get(command, command)))
    code = "import sys; from graphrepo.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "graphrepo.cli.predict" in loaded
    assert not {"numpy", "pandas", "neo4j", "ladybug"} & set(loaded)


def test_an_address_with_no_scheme_does_not_become_a_file(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "bolt://127.0.0.1:11" in cli("load", "example", "--db", "127.0.0.1:11").stderr
    assert not list(tmp_path.iterdir())


def test_load_says_what_to_do_with_a_dataframe(embedded_db):
    with pytest.raises(graphrepo.GraphRepoError, match="from_frames"):
        graphrepo.load("tables", pd.DataFrame({"drug": ["a"]}), db=embedded_db)
