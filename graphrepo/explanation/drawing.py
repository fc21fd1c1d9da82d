"""Figures of one pair's evidence. They are made without pyplot, so they open no window."""

from __future__ import annotations

import base64
import io
import textwrap
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from graphrepo.explanation.evidence import Chain, Evidence
from graphrepo.explanation.wording import NO_EVIDENCE
from graphrepo.schema import DISEASE, DRUG, PROTEIN

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = {DRUG: "#56B4E9", PROTEIN: "#009E73", DISEASE: "#E69F00"}

Node = tuple[str, int]


def colour(node_type: str) -> str:
    return COLOURS.get(node_type, "#CC79A7")


def draw_chains(evidence: Evidence, chains: Sequence[Chain]) -> Figure:
    """The drug on the left, the disease on the right, and the strongest evidence at the top."""
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    columns: list[dict[Node, str]] = [{}, {}, {}, {}]
    links = {}
    for chain in chains:
        nodes = list(zip(chain.shape.node_types, chain.nodes, strict=True))
        homes = (0, 1, 2, 3) if len(nodes) == 4 else (0, 1, 3)
        for node, name, home in zip(nodes, evidence.names(chain), homes, strict=True):
            if not any(node in column for column in columns):
                columns[home][node] = name
        for start, end, link in zip(nodes, nodes[1:], chain.shape.drawn, strict=False):
            links[(end, start, link.label) if link.backward else (start, end, link.label)] = link
    columns = [column for column in columns if column]
    height = max(map(len, columns), default=1)
    figure = Figure(figsize=(10, 1.2 + 0.62 * height), layout="constrained")
    axes = figure.subplots()
    axes.set(xlim=(-0.35, max(len(columns), 2) - 0.65), ylim=(height / 2, -height / 2))
    axes.set_axis_off()
    if not chains:
        axes.text(0.5, 0, NO_EVIDENCE, ha="center")
        return figure

    boxes, places = {}, {}
    for x, column in enumerate(columns):
        for row, (node, name) in enumerate(column.items()):
            places[node] = x, (row + 0.5) * height / len(column) - height / 2
            frame = {"boxstyle": "round,pad=0.4", "fc": (colour(node[0]), 0.3), "ec": colour(node[0])}
            label = textwrap.fill(name, 22, max_lines=3, placeholder="…")
            centred = {"ha": "center", "va": "center", "size": 8.5, "parse_math": False}
            boxes[node] = axes.text(*places[node], label, bbox=frame, **centred)  # type: ignore[arg-type]
    labels: dict[frozenset[Node], list[str]] = {}
    for (start, end, label), link in links.items():
        arrow = {
            "arrowstyle": "-|>" if link.directed else "-",
            "linestyle": "-" if link.is_edge else "--",
            "color": "0.55",
            "patchA": boxes[start].get_bbox_patch(),
            "patchB": boxes[end].get_bbox_patch(),
        }
        axes.annotate("", places[end], places[start], arrowprops=arrow, zorder=4)
        labels.setdefault(frozenset((start, end)), []).append(label)
    for (start, end), texts in labels.items():
        middle = [(a + b) / 2 for a, b in zip(places[start], places[end], strict=True)]
        frame = {"fc": "white", "ec": "none", "pad": 1}
        centred |= {"size": 7, "color": "0.3", "zorder": 5}
        axes.text(*middle, "\n".join(texts), bbox=frame, **centred)  # type: ignore[arg-type]
    keys = [
        Line2D([], [], marker="s", linestyle="", color=colour(node_type), label=node_type)
        for node_type in dict.fromkeys(node_type for node_type, _ in boxes)
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False, fontsize=8.5)
    return figure


def draw_shares(shares: pd.DataFrame) -> Figure:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 1 + 0.3 * len(shares)), layout="constrained")
    axes = figure.subplots()
    colours = [COLOURS[DRUG if part > 0 else DISEASE] for part in shares["contribution"]]
    axes.barh(range(len(shares)), shares["contribution"], color=colours)
    axes.set_yticks(range(len(shares)), shares["evidence"], parse_math=False)
    axes.invert_yaxis()
    axes.set_xlabel("Contribution to the score")
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def image_address(figure: Figure) -> str:
    """The figure as a `data:` address. Its text is drawn as outlines, so no name is ever markup."""
    from matplotlib import rc_context

    svg = io.BytesIO()
    with rc_context({"svg.fonttype": "path", "svg.hashsalt": "graphrepo"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
