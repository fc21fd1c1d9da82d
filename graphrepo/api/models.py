"""The models, and the settings of each."""

import inspect
import typing
from dataclasses import fields
from typing import Any

import pandas as pd

from graphrepo.models import MODELS, model_class


def list_models(name: str | None = None) -> pd.DataFrame:
    """A row for each model or, given a model's name, for each of its settings."""
    if name is None:
        classes = {model: model_class(model) for model in MODELS}
        rows = [(model, inspect.cleandoc(cls.__doc__).splitlines()[0]) for model, cls in classes.items()]
        return pd.DataFrame(rows, columns=["model", "method"])
    cls = model_class(name)
    hints = typing.get_type_hints(cls)
    settings = [
        (entry.name, _written(entry.default), _takes(hints[entry.name]), entry.metadata.get("meaning", ""))
        for entry in fields(cls)
    ]
    return pd.DataFrame(settings, columns=["setting", "default", "takes", "meaning"])


def _written(value: Any) -> str:
    """As `--set` reads it."""
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return "auto" if value is None else str(value).lower()


def _takes(hint: Any) -> str:
    origin, options = typing.get_origin(hint), typing.get_args(hint)
    if origin is tuple:
        return "a,b,..."
    if origin is typing.Literal:
        return "|".join(map(str, options))
    if origin is not None:
        return f"{_takes(options[0])}|auto"
    return {bool: "true|false", int: "integer", float: "number"}.get(hint, "text")
