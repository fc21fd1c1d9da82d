"""Models by name. Each is imported when asked for, since their libraries take long to load."""

import dataclasses
import pkgutil
import types
import typing
from collections.abc import Mapping
from typing import Any

from graphrepo.errors import InputError
from graphrepo.models.base import Model

MODELS = {
    "ranker": "ranker.model:Ranker",
    "emp-svd": "empsvd:EmpSvd",
    "disdrugpred": "disdrugpred:DisDrugPred",
    "predict": "predict:Predict",
    "tl-hgbi": "tlhgbi:TlHgbi",
    "mbirw": "mbirw:MBiRW",
    "lrssl": "lrssl:Lrssl",
    "scmfdd": "scmfdd:Scmfdd",
    "bnnr": "bnnr:Bnnr",
    "degree": "degree:Degree",
}
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def model_class(name: str) -> Any:
    if name not in MODELS:
        raise InputError(f"There is no model {name!r}. Choose from: {', '.join(MODELS)}.")
    return pkgutil.resolve_name(f"{__name__}.{MODELS[name]}")


def build(name: str, settings: Mapping[str, Any] | None = None) -> Model:
    """A model with these settings. Text, as typed on the command line, becomes the setting's type."""
    cls = model_class(name)
    hints = typing.get_type_hints(cls)
    known = [field.name for field in dataclasses.fields(cls)]
    values = {}
    for written, value in (settings or {}).items():
        key = written.replace("-", "_")
        if key not in known:
            raise InputError(f"{name} has no setting {written!r}. It has: {', '.join(known) or 'none'}.")
        try:
            values[key] = _convert(value, hints[key])
        except (ValueError, KeyError):
            expected = getattr(hints[key], "__name__", "") if isinstance(hints[key], type) else hints[key]
            raise InputError(f"{name}'s {written} cannot be {value!r}: it takes {expected}.") from None
    return cls(**values)


def _convert(value: Any, hint: Any) -> Any:
    origin, options = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        return None if str(value).lower() in ("none", "auto") else _convert(value, options[0])
    if origin is tuple:
        parts = filter(None, value.split(",")) if isinstance(value, str) else value
        return tuple(_convert(part, options[0]) for part in parts)
    if origin is typing.Literal:
        return {str(option): option for option in options}[str(value)]
    return _TRUTHS[str(value).lower()] if hint is bool else hint(str(value))
