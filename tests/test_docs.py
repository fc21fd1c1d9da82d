"""Run what the manual shows, page by page and in order, in an empty folder with the demo's store.

Commands in `console` fences need a download, a server or the reader's own files, so they are only parsed.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import graphrepo
from graphrepo.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def demo_store(tmp_path_factory):
    store = tmp_path_factory.mktemp("demo") / "demo.db"
    graphrepo.demo(db=store)
    return store


def commands(block):
    """Each line, its words up to the first shell operator, and whether it has such an operator."""
    for line in block.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = list(lexer)
        end = next((at for at, word in enumerate(words) if word and not word.strip("();<>|&")), len(words))
        if end:
            yield line, words[:end], end < len(words)


def run_shell(block, cli, monkeypatch):
    for line, words, needs_shell in commands(block):
        if words[0] == "export":
            for assignment in words[1:]:
                monkeypatch.setenv(*assignment.split("=", 1))
        elif words[0] == "graphrepo" and not needs_shell:
            result = cli(*words[1:])
            assert result.exit_code == 0, f"{line}\n{result.output}"
        elif words[0] in ("graphrepo", "printf", "eval"):
            path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
            subprocess.run(
                ["bash", "-eo", "pipefail", "-c", line], env=os.environ | {"PATH": path}, check=True
            )


def parse_only(block):
    prompts = [line[2:] for line in block.replace("\\\n", " ").splitlines() if line.startswith("$ ")]
    for line, words, _ in commands("\n".join(prompts)):
        if words[0] == "graphrepo":
            command = main.get_command(click.Context(main), words[1])
            assert command, line
            command.make_context(words[1], words[2:])


@each_page
def test_examples_run(page, demo_store, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHREPO_DB", str(shutil.copy(demo_store, tmp_path / "example-store.db")))
    names = {}
    for language, block in FENCE.findall(page.read_text()):
        if language == "sh":
            run_shell(block, cli, monkeypatch)
        elif language == "console":
            parse_only(block)
        elif language == "python":
            exec(compile(block, page, "exec"), names)
        elif language == "cypher":
            assert len(graphrepo.query(block)), block


@each_page
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCE.sub("", page.read_text())):
        file = page.parent / target if target else page
        assert file.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_the_api_page_names_every_public_name():
    text = (ROOT / "docs/api.md").read_text()
    assert [name for name in graphrepo.__all__ if f"`{name}" not in text] == []
