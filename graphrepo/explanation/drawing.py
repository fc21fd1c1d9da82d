"""Figures of one pair's evidence. They are made without pyplot, so they open no window."""

from __future__ import annotations

import base64
import io
import textwrap
import warnings
from collections.abc import Sequence
from itertools import cycle, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from graphrepo.explanation.evidence import Chain, Drawn, Evidence
from graphrepo.explanation.wording import NO_EVIDENCE
from graphrepo.network import Network
from graphrepo.schema import DISEASE, DRUG, PROTEIN

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = {DRUG: "#56B4E9", PROTEIN: "#009E73", DISEASE: "#E69F00"}
_OTHER_COLOURS = ("#CC79A7", "#D55E00", "#0072B2", "#BFB200", "#777777")

_CENTRED: dict[str, Any] = {"ha": "center", "va": "center", "parse_math": False}

# Type, position and column.
Node = tuple[str, int, int]


def colours(network: Network) -> dict[str, str]:
    others = (node_type for node_type in network.nodes if node_type not in COLOURS)
    return COLOURS | dict(zip(others, cycle(_OTHER_COLOURS), strict=False))


def draw_chains(evidence: Evidence, chains: Sequence[Chain]) -> Figure:
    """The drug on the left, the disease on the right, and the strongest evidence at the top."""
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    columns, links = _arranged(evidence, chains)
    height = max(map(len, columns), default=1)
    figure = Figure(figsize=(10, 1 + 0.62 * height), layout="constrained")
    axes = figure.subplots()
    axes.set(xlim=(-0.35, max(len(columns), 2) - 0.65), ylim=(1, 0))
    axes.set_axis_off()
    if not chains:
        axes.text(0.5, 0.5, NO_EVIDENCE, ha="center")
        return figure

    boxes, palette = {}, colours(evidence.network)
    for x, column in enumerate(columns):
        for row, (node, name) in enumerate(column.items()):
            place, label = (
                (x, (row + 0.5) / len(column)),
                textwrap.fill(name, 22, max_lines=3, placeholder="…"),
            )
            colour = palette.get(node[0])
            frame = {"boxstyle": "round,pad=0.4", "fc": (colour, 0.3), "ec": colour}
            boxes[node] = (
                axes.text(*place, label, bbox=frame, size=8.5, **_CENTRED)
                if node[0]
                else _label(axes, place, name)
            )
    for (start, end), link in links.items():
        ends = boxes[start].get_position(), boxes[end].get_position()
        arrow = {
            "arrowstyle": "-|>" if link.directed and end[0] else "-",
            "linestyle": "-" if link.is_edge else "--",
            "color": "0.55",
            "patchA": boxes[start].get_bbox_patch(),
            "patchB": boxes[end].get_bbox_patch(),
        }
        axes.annotate("", ends[1], ends[0], arrowprops=arrow, zorder=4)
        # Off the middle, where lines often cross.
        _label(axes, np.average(sorted(ends), axis=0, weights=(0.43, 0.57)), link.label)
    types = dict.fromkeys(node[0] for node in boxes if node[0])
    keys = [Line2D([], [], marker="s", linestyle="", color=palette[name], label=name) for name in types]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False, fontsize=8.5)
    return figure


def _arranged(
    evidence: Evidence, chains: Sequence[Chain]
) -> tuple[list[dict[Node, str]], dict[tuple[Node, Node], Drawn]]:
    """Each column's nodes with their names, and the links between neighbouring columns.

    A node stands in each column that it has a place in, so that no line crosses a box. For the same reason
    a short chain passes the third column through a node with no type, which shows the link's label.
    """
    width = max((len(chain.nodes) for chain in chains), default=0)
    columns: list[dict[Node, str]] = [{} for _ in range(width)]
    links: dict[tuple[Node, Node], Drawn] = {}
    for number, chain in enumerate(chains):
        nodes = list(zip(chain.shape.node_types, chain.nodes, strict=True))
        names, drawn = evidence.names(chain), list(chain.shape.drawn)
        if len(nodes) < width:
            nodes.insert(2, ("", number))
            names.insert(2, drawn[1].label)
            drawn[1:] = [drawn[1]._replace(label="")] * 2
        placed = [(*node, x) for x, node in enumerate(nodes)]
        for column, node, name in zip(columns, placed, names, strict=True):
            column[node] = name
        for ends, link in zip(pairwise(placed), drawn, strict=True):
            key = ends[::-1] if link.backward else ends
            earlier = links[key].label.split("\n") if key in links else []
            links[key] = link._replace(label="\n".join(dict.fromkeys([*earlier, link.label])))
    return columns, links


def _label(axes: Any, place: Any, text: str) -> Any:
    frame = {"fc": "white", "ec": "none", "pad": 1}
    return axes.text(*place, text, bbox=frame, size=7, color="0.3", zorder=5, **_CENTRED)


def draw_shares(shares: pd.DataFrame) -> Figure:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 1 + 0.3 * len(shares)), layout="constrained")
    axes = figure.subplots()
    fills = [COLOURS[DRUG if part > 0 else DISEASE] for part in shares["contribution"]]
    axes.barh(range(len(shares)), shares["contribution"], color=fills)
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
