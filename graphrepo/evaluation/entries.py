"""The rows of an evaluation: each model with its settings, and its sweeps and ablations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from itertools import product
from math import prod
from typing import Any, NamedTuple

from scipy.sparse import csr_array

from graphrepo import metapaths, similarity
from graphrepo.errors import InputError
from graphrepo.models import build, model_class
from graphrepo.models.base import Model
from graphrepo.models.dense import TREATED
from graphrepo.network import Network, View
from graphrepo.schema import TREATS

BASELINE = "degree"
MAX_GRID = 10_000


class Change(NamedTuple):
    """The one setting in which a row differs from the row named `base`."""

    base: str
    setting: str
    old: Any
    new: Any


@dataclass(frozen=True)
class Entry:
    label: str
    choices: tuple[Model, ...]
    """With more than one, each fold picks the best on splits of its own training data."""
    searched: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    """Edge types and similarities that are taken out of the training network."""
    change: Change | None = None

    def visible(self, train: Network) -> Network:
        def kept(view: View) -> bool:
            return not similarity.is_named(view, self.dropped)

        return replace(
            train,
            edges={
                r: csr_array(m.shape) if r.type.upper() in self.dropped else m for r, m in train.edges.items()
            },
            similarities={view: values for view, values in train.similarities.items() if kept(view)},
            profiles={view: values for view, values in train.profiles.items() if kept(view)},
        )

    def settings(self) -> dict[str, Any]:
        """A setting that is searched has the list of its values."""
        every = [settings_of(model) for model in self.choices]
        return every[0] | {name: list(dict.fromkeys(one[name] for one in every)) for name in self.searched}


def settings_of(model: Any) -> dict[str, Any]:
    return asdict(model) if is_dataclass(model) and not isinstance(model, type) else {}


def make_entries(
    network: Network,
    models: Sequence[str] | Mapping[str, Model],
    settings: Mapping[str, Any],
    grid: Mapping[str, Sequence[Any]],
    vary: Mapping[str, Sequence[Any]],
    without: Iterable[str],
) -> list[Entry]:
    """A setting's name is `rank`, for each model that has it, or `disdrugpred.rank`. `degree` comes last."""
    if isinstance(models, Mapping):
        if settings or grid or vary or without:
            raise InputError("Settings, sweeps and ablations apply to models given by name, not as objects.")
        entries = [Entry(label, (model,)) for label, model in models.items()]
    else:
        names = list(dict.fromkeys(models))
        fixed, searched, varied = (_by_model(names, options) for options in (settings, grid, vary))
        entries = []
        for name in names:
            base = _entry(name, name, fixed[name], searched[name])
            entries.append(base)
            entries += _variations(name, base, fixed[name], searched[name], varied[name])
        for text in without:
            ablations = [_ablation(network, name, fixed[name], searched[name], text) for name in names]
            if not any(ablations):
                raise InputError(
                    f"No model of this evaluation can leave out {text!r}. Only emp-svd has meta-paths, and "
                    "a derived similarity goes with its edge type."
                )
            entries += filter(None, ablations)
    by_label = {entry.label: entry for entry in entries}
    baseline = by_label.pop(BASELINE, Entry(BASELINE, (build(BASELINE),)))
    return [*by_label.values(), baseline]


def _setting_names(name: str) -> list[str]:
    return [field.name for field in fields(model_class(name))]


def _by_model(names: list[str], options: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    known = {name: _setting_names(name) for name in names}
    shares: dict[str, dict[str, Any]] = {name: {} for name in names}
    for written in sorted(options, key=lambda written: "." in written):
        owner, _, setting = written.rpartition(".")
        setting = setting.replace("-", "_")
        takers = [name for name in names if owner in ("", name) and setting in known[name]]
        if not takers:
            offer = "; ".join(f"{name} has {', '.join(known[name])}" for name in names)
            raise InputError(f"No model of this evaluation has the setting {written!r}: {offer}.")
        for name in takers:
            shares[name][setting] = options[written]
    return shares


def _values(setting: str, values: Any) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable) or not (listed := list(values)):
        raise InputError(f"Give a list of values for {setting}, not {values!r}.")
    return listed


def _entry(label: str, name: str, fixed: Mapping[str, Any], grid: Mapping[str, Any]) -> Entry:
    axes = [_values(*axis) for axis in grid.items()]
    if (size := prod(map(len, axes))) > MAX_GRID:
        raise InputError(f"The grid of {name} has {size:,} points, and the limit is {MAX_GRID:,}. Use fewer.")
    choices = (build(name, {**fixed, **dict(zip(grid, point, strict=True))}) for point in product(*axes))
    return Entry(label, tuple(choices), tuple(grid))


def _variations(
    name: str, base: Entry, fixed: Mapping[str, Any], grid: Mapping[str, Any], vary: Mapping[str, Any]
) -> Iterable[Entry]:
    for setting, values in vary.items():
        if setting in grid:
            raise InputError(f"{setting} cannot be both searched by a grid and varied. Choose one.")
        for value in _values(setting, values):
            entry = _entry(f"{name} {setting}={value}", name, {**fixed, setting: value}, grid)
            old, new = (getattr(one.choices[0], setting) for one in (base, entry))
            if new != old:
                yield replace(entry, change=Change(name, setting, old, new))


def _ablation(
    network: Network, name: str, fixed: Mapping[str, Any], grid: Mapping[str, Any], text: str
) -> Entry | None:
    """`text` names one input, or several joined by `+`. None if the model has no use for any of them."""
    settings = settings_of(build(name, fixed))
    walks = "paths" in settings
    dropped, told = [], []
    for part in map(str.strip, text.split("+")):
        kind = _kind_of_input(network, part)
        if kind == "edge type":
            dropped.append(part.upper())
            for path in settings.get("paths", ()):
                if any(
                    step.relation.type.upper() == part.upper()
                    for step in metapaths.parse(network, path).steps
                ):
                    told.append(path)
        elif similarity.is_named(TREATED, [part]):
            told += [part] * getattr(model_class(name), "uses_treated", False)
        elif "without" in settings:
            # A model that is told does not derive a stand-in for a missing similarity.
            told += [part] * (walks == (kind == "meta-path"))
        elif kind == "stored similarity":
            dropped.append(part)
    if name == BASELINE or not (dropped or told):
        return None
    if told:
        fixed = {**fixed, "without": (*settings["without"], *told)}
    return replace(_entry(f"{name} without {text}", name, fixed, grid), dropped=tuple(dropped))


def _kind_of_input(network: Network, name: str) -> str:
    edge_types = {
        r.type.upper() for r, matrix in network.learnable().edges.items() if r != TREATS and matrix.nnz
    }
    views = [View(node, kind) for node in network.nodes for kind in similarity.resemblances(network, node)]
    named = {view for view in (*views, TREATED) if similarity.is_named(view, [name])}
    if name.upper() in edge_types:
        return "edge type"
    if named:
        return (
            "stored similarity"
            if named & {*network.similarities, *network.profiles}
            else "derived similarity"
        )
    if name.isdigit() or "-" in name:
        metapaths.parse(network, name)
        return "meta-path"
    raise InputError(
        f"The graph has no {name!r} to leave out. Its edge types: {', '.join(sorted(edge_types)) or 'none'}. "
        f"Its similarities: {', '.join('.'.join(view).lower() for view in (*views, TREATED))}. "
        "A meta-path is given by its number or in full."
    )
