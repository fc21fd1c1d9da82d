"""Fill the page's template. Everything but our own assets is escaped."""

import json
from collections.abc import Mapping
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from graphrepo.reporting import trust
from graphrepo.reporting.listing import Listing
from graphrepo.reporting.payload import packed

# Mail programs preview a page without its script, so they get the head of the list as plain text.
_PLAIN_ROWS = 100


def render(
    title: str, found: Listing, performance: trust.Performance, sources: Mapping[str, Mapping[str, str]]
) -> str:
    record, network = found.run.record, found.network
    bands = record["details"].get("reliability")
    nodes = ", ".join(f"{len(table):,} {node_type}" for node_type, table in network.nodes.items())
    settings = {
        "Run": record["id"],
        "Model": record["model"],
        "Seed": record["seed"],
        "Settings": ", ".join(f"{k}={json.dumps(v)}" for k, v in record["parameters"].items()) or "none",
        "Trained": record["time"],
        "Graph": f"{nodes}; {network.treats.nnz:,} known treatments",
        "Data fingerprint": record["fingerprint"],
        "graphrepo": record["version"],
    }
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(str(_asset("page.html"))).render(
        asset=_asset,
        title=title,
        subtitle=f"{found.scope}, from run {record['id']} of {record['time'][:10]}.",
        stale=network.fingerprint() != record["fingerprint"],
        plain=found.rows.head(_PLAIN_ROWS).to_dict("records"),
        performance=performance,
        reliability=trust.reliability(bands) if bands else None,
        sources=sources,
        settings=settings,
        notes=record["notes"],
        data=packed(found),
    )


def _asset(name: str) -> Markup:
    return Markup((files("graphrepo.reporting") / "assets" / name).read_text("utf-8"))
