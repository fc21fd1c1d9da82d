"""How far to trust a run, in plain words and plots. The figures come from evaluation and from the model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from graphrepo.evaluation import plots
from graphrepo.evaluation.entries import BASELINE
from graphrepo.evaluation.results import Evaluation
from graphrepo.explanation.drawing import image_address

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PROTOCOL = "per-drug"
TOPS = (1, 10)
_COLUMNS = {
    "recall@1": ("First", ".0%"),
    "recall@10": ("In the top 10", ".0%"),
    "auc": ("AUC", ".3f"),
    "aupr": ("AUPR", ".3f"),
}
# Small, so that the lettering stays legible on a phone.
_INCHES = (5.2, 3.3)


class Performance(NamedTuple):
    method: str
    summary: str = ""
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    image: str = ""


class Reliability(NamedTuple):
    meaning: str
    image: str


def performance(result: Evaluation) -> Performance:
    """`result` has the run's model first."""
    table = result.set_index("model")
    model, found = table.index[0], table["recall@10"]
    hidden = int((result.held_out["model"] == model).sum())
    summary = (
        f"In a test on {hidden:,} hidden treatments, {model} put {found[model]:.0%} in their drug's top 10"
    )
    summary += "." if model == BASELINE else f"; popularity alone put {found[BASELINE]:.0%} there."
    method = (
        f"A fifth of the known treatments was hidden, and the model was trained again without them "
        f"({result.record['description']}). The table shows where they then ranked among each drug's "
        f"candidates. The mark to beat is {BASELINE}, which ranks by popularity alone. Known treatments are "
        "easier to find than new ones, so expect less of a real follow-up."
    )
    rows = [
        [name, *(format(table[c][name], style) for c, (_, style) in _COLUMNS.items())] for name in table.index
    ]
    figure = result.plot_recall_at_k()
    figure.axes[0].set(xlabel="Length of each drug's list", ylabel="Hidden treatments found", ylim=(0, 1.02))
    figure.axes[0].xaxis.set_major_formatter("{x:,g}")
    figure.axes[0].yaxis.set_major_formatter("{x:.0%}")
    return Performance(
        method, summary, ["Model", *(name for name, _ in _COLUMNS.values())], rows, _image(figure)
    )


def reliability(bands: list[dict[str, float]]) -> Reliability:
    best = bands[-1]
    meaning = (
        "While it learnt, the model hid known treatments from itself and looked for them among all unknown "
        f"pairs. Of the {best['pairs']:,} pairs in the highest band of scores (around {best['score']:.1f}), "
        f"{best['observed']:.0%} were such hidden treatments: that is the hit rate. Where the two lines lie "
        "close, a score means what it says. A hit rate compares candidates; it is not the chance that a drug "
        "will work."
    )
    return Reliability(meaning, _image(reliability_plot(bands)))


def reliability_plot(bands: list[dict[str, float]]) -> "Figure":
    rates = pd.DataFrame(bands).set_index("score")
    series = {"observed": rates["observed"], "expected from the score": rates["expected"]}
    figure = plots.lines(series, "Score", "Pairs that were hidden treatments", "")
    figure.axes[0].yaxis.set_major_formatter("{x:.0%}")
    return figure


def _image(figure: "Figure") -> str:
    figure.set_size_inches(_INCHES)
    figure.legends.clear()
    figure.axes[0].set_title("", loc="left")
    figure.axes[0].legend(frameon=False)
    return image_address(figure)
