"""Saved queries and a style sheet for Neo4j Browser, and a link that opens it."""

import os
import zipfile
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

import pandas as pd

from graphrepo.errors import InputError
from graphrepo.explanation.cypher import literal
from graphrepo.progress import log
from graphrepo.store import Target, is_server, target_of
from graphrepo.writing import replacing

FAVOURITES, STYLE = "graphrepo-favourites.zip", "graphrepo.grass"
PARAMETERS = """// Set the parameters: edit and run this first
:param {drug: 'metformin', disease: 'breast cancer', model: 'ranker', other_model: 'emp-svd'}
"""
_SHIPPED = files("graphrepo.cypher") / "browser"


def browser(output: str | os.PathLike[str] | None = None, *, db: Target = None) -> pd.DataFrame:
    """The shipped queries: `name`, `title` and `cypher`.

    With `output`, writes them as a zip of favourites into that folder, beside the style sheet.
    """
    texts = {
        file.name.removesuffix(".cypher"): file.read_text("utf-8")
        for file in sorted(_SHIPPED.iterdir(), key=lambda file: file.name)
        if file.name.endswith(".cypher")
    }
    if output is not None:
        folder = Path(output)
        if folder.is_file():
            raise InputError(f"{folder} is a file. Give a folder for the favourites and the style sheet.")
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / FAVOURITES) as path, zipfile.ZipFile(path, "w") as archive:
            for name, text in {"parameters": PARAMETERS, **texts}.items():
                archive.writestr(f"graphrepo/{name}.cypher", text)
        with replacing(folder / STYLE) as path:
            path.write_bytes((_SHIPPED / STYLE).read_bytes())
        log.info(f"Wrote {FAVOURITES} and {STYLE} to {folder}. Drop each on Neo4j Browser's page.")
        if is_server(target_of(db)):
            log.info(f"Neo4j Browser: {link(target_of(db))}")
    titles = [text.splitlines()[0].removeprefix("// ") for text in texts.values()]
    return pd.DataFrame({"name": list(texts), "title": titles, "cypher": list(texts.values())})


def link(target: str, model: str | None = None) -> str:
    """Opens Browser, on the server's default web port, with the best candidates of `model` in its editor."""
    address = urlsplit(target)
    server = address.netloc.rpartition("@")[2]
    host = server.removesuffix(f":{address.port}")
    if host.endswith(".databases.neo4j.io"):
        home = "https://browser.neo4j.io/"  # Aura serves no Browser of its own.
    else:
        home = f"https://{host}:7473/browser/" if "+s" in address.scheme else f"http://{host}:7474/browser/"
    fields = {"dbms": f"{address.scheme}://{server}"}
    if database := os.environ.get("NEO4J_DATABASE"):
        fields["db"] = database
    if model:
        lines = (_SHIPPED / "best-candidates.cypher").read_text("utf-8").splitlines()
        text = " ".join(line for line in lines if not line.startswith("//"))
        fields |= {"cmd": "edit", "arg": text.replace("$model", literal(model))}
    return f"{home}?{urlencode(fields, quote_via=quote)}"
