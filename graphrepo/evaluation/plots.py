"""Figures. They are made without pyplot, so they open no window and leave no global state."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STYLES = ("-", "-.", ":")
# A line with fewer points than this shows them.
FEW_POINTS = 30


def lines(series: Mapping[str, pd.Series], x_label: str, y_label: str, title: str) -> Figure:
    """A line for each series, over its index. The baseline's is grey and dashed."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for number, (label, values) in enumerate(series.items()):
        baseline = label.partition(" (")[0] == "degree"
        axes.plot(
            values.index.to_numpy(),
            values.to_numpy(),
            label=label.replace("$", r"\$"),
            color="0.45" if baseline else f"C{number}",
            linestyle="--" if baseline else STYLES[number // 10 % len(STYLES)],
            marker="." if len(values) < FEW_POINTS else "",
        )
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.set_title(title, fontsize="medium", loc="left")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False, fontsize="small")
    return figure
