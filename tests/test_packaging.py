import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support.requirements import missing

ROOT = Path(__file__).parents[1]


@pytest.fixture
def as_installed(tmp_path):
    """The package as a wheel lays it out, with cypher/ and loaders/ inside."""
    ignored = shutil.ignore_patterns("__pycache__", "*.pyi")
    shutil.copytree(ROOT / "graphrepo", tmp_path / "graphrepo", ignore=ignored)
    for name in ("cypher", "loaders"):
        shutil.copytree(ROOT / name, tmp_path / "graphrepo" / name, ignore=ignored)
    return tmp_path


def test_every_package_is_listed_for_the_wheel(as_installed):
    found = {".".join(file.parent.relative_to(as_installed).parts) for file in as_installed.rglob("*.py")}
    assert found == set(
        tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    )


def test_imports_point_one_way(as_installed):
    linter = [
        Path(sys.executable).with_name("lint-imports"),
        "--no-cache",
        "--config",
        ROOT / "pyproject.toml",
    ]
    result = subprocess.run(linter, cwd=as_installed, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_the_compose_file_is_valid_needs_a_password_and_listens_on_loopback_only():
    if not shutil.which("docker-compose"):
        missing("docker-compose")
    command = ["docker-compose", "-f", ROOT / "docker/compose.yaml", "config", "--format", "json"]
    assert "NEO4J_PASSWORD" in subprocess.run(command, capture_output=True, text=True).stderr
    environment = {**os.environ, "NEO4J_PASSWORD": "long enough"}
    service = json.loads(subprocess.run(command, capture_output=True, env=environment, check=True).stdout)[
        "services"
    ]["neo4j"]
    assert [(port["host_ip"], port["target"]) for port in service["ports"]] == [
        ("127.0.0.1", 7474),
        ("127.0.0.1", 7687),
    ]
    assert service["environment"]["NEO4J_AUTH"] == "neo4j/long enough"
