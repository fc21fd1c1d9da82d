"""The real Neo4j Browser, from its Maven artifact, with the files and the link that graphrepo gives."""

import base64
import json
import os
import re
import shutil
import subprocess
import threading
import zipfile
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from support.neo4j_server import ROOT
from support.requirements import missing

import graphrepo

VERSION = "5.24.0"
DROP = """([name, content]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))], name));
  return transfer;
}"""


@pytest.fixture
def browser_address(neo4j_db, tmp_path):
    """Serves Browser's files and the address of the test server, as a Neo4j with the jar does."""
    jar = ROOT / ".cache" / f"neo4j-browser-{VERSION}.jar"
    if not jar.exists():
        if not shutil.which("mvn"):
            missing("Maven, to fetch Neo4j Browser")
        artifact = f"-Dartifact=org.neo4j.client:neo4j-browser:{VERSION}"
        goal = ["dependency:copy", artifact, f"-DoutputDirectory={jar.parent}"]
        subprocess.run(["mvn", "-q", "-B", *goal], cwd=tmp_path, check=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(jar) as archive:
        archive.extractall(site)
    (site / "index.html").write_text(json.dumps({"bolt_direct": neo4j_db, "bolt_routing": neo4j_db}))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/browser/"
        server.shutdown()


def drop(page, path):
    transfer = page.evaluate_handle(DROP, [path.name, base64.b64encode(path.read_bytes()).decode()])
    page.get_by_test_id("stream").dispatch_event("drop", {"dataTransfer": transfer})


def run_in_editor(page, text=None):
    page.locator("#monaco-main-editor").click()
    if text:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(text)
    page.keyboard.press("Control+Enter")


def captions(page, count):
    edges = page.get_by_test_id("frame").first.locator("g.relationship")
    edges.nth(count - 1).wait_for(state="attached")
    return edges.locator("text").all_text_contents()


def test_browser_draws_predicted_edges(chromium, browser_address, neo4j_db, cli, tmp_path):
    graphrepo.load("example", db=neo4j_db)
    printed = cli("train", "--top", 8, "--jobs", 1, "--db", neo4j_db).stderr
    link = re.search(r"http://127.0.0.1:7474/browser/\S+", printed)[0]
    graphrepo.browser(tmp_path, db=neo4j_db)

    page = chromium.new_page(viewport={"width": 1400, "height": 900})
    page.set_default_timeout(90_000)
    page.goto(f"{browser_address}?{urlsplit(link).query}")
    page.get_by_test_id("username").fill("neo4j")
    page.get_by_test_id("password").fill(os.environ["NEO4J_PASSWORD"])
    page.get_by_test_id("connect").click()
    page.get_by_text("You are connected").wait_for()
    run_in_editor(page)
    assert len(captions(page, 25)) >= 25

    drop(page, tmp_path / "graphrepo.grass")
    drop(page, tmp_path / "graphrepo-favourites.zip")
    run_in_editor(page, ":param {disease: 'Psoriasis', model: 'ranker'}")
    page.get_by_text("Successfully set").wait_for()
    if not page.get_by_text("Local Scripts").is_visible():
        page.get_by_test_id("navigationFavorites").click()
    page.get_by_text("graphrepo", exact=True).click()
    page.get_by_text("Known against predicted").click()
    run_in_editor(page)
    # Browser cuts a caption to the length of its edge.
    assert Counter(caption.strip()[:2] for caption in captions(page, 16)) == {"ra": 8, "TR": 8}
