"""Typed options, from the command line's strings or from TOML's values."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from .problems import UsageError, quoted, suggestion

T = TypeVar("T")
TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text", Path: "a path"}


@cache
def parameters(cls: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """A class's options: its constructor's parameters, each with its type, or else with that of its default."""
    hints = get_type_hints(cls if is_dataclass(cls) else cls.__init__)
    return {
        name: parameter.replace(annotation=hints.get(name) or _type_of(parameter.default))
        for name, parameter in inspect.signature(cls).parameters.items()
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    }


def _type_of(default: object) -> type:
    return type(default) if type(default) in KINDS else str


def typed(cls: Callable[..., Any], options: Mapping[str, Any], owner: str) -> dict[str, Any]:
    """The options, checked against those of `cls` and converted to their types."""
    known = parameters(cls)
    values = {}
    for key, value in options.items():
        name = key.replace("-", "_")
        if name not in known:
            raise UsageError(f"{owner} has no option {quoted(key)}. {suggestion(key, sorted(known))}")
        values[name] = convert(value, known[name].annotation, f"{owner}: {name}")
    for name, parameter in known.items():
        if parameter.default is parameter.empty and name not in values:
            raise UsageError(f"{owner} needs a value for {quoted(name)}")
    return values


def build(cls: Callable[..., T], options: Mapping[str, Any], owner: str) -> T:
    return cls(**typed(cls, options, owner))


def convert(value: Any, hint: Any, what: str) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        if NoneType in arguments and value in (None, "none", "None"):
            return None
        *others, last = (argument for argument in arguments if argument is not NoneType)
        for argument in others:
            try:
                return convert(value, argument, what)
            except UsageError:
                continue
        return convert(value, last, what)
    if origin is Literal:
        choices = {str(choice).lower(): choice for choice in arguments}
        if str(value).lower() not in choices:
            raise UsageError(f"{what} cannot be {quoted(str(value))}. {suggestion(str(value), [*map(str, arguments)])}")
        return choices[str(value).lower()]
    if origin in (tuple, list):
        values = [*filter(None, value.split("+"))] if isinstance(value, str) and origin is tuple else value
        return origin(
            convert(one, arguments[0], what) for one in (values if isinstance(values, list | tuple) else [values])
        )
    if isinstance(value, Mapping) and origin in (dict, Mapping):
        return {key: convert(one, arguments[1], f"{what}.{key}") for key, one in value.items()}
    if isinstance(value, Mapping) and is_dataclass(hint):
        return build(hint, value, what)  # type: ignore[arg-type]
    if hint is Any or (isinstance(hint, type) and isinstance(value, hint) and not isinstance(value, bool)):
        return value
    try:
        if hint not in KINDS or not isinstance(value, str | int | float):
            raise ValueError
        return TRUTH[str(value).lower()] if hint is bool else hint(str(value))
    except (KeyError, ValueError):
        kind = KINDS.get(hint) or ("a table" if origin or is_dataclass(hint) else f"a {hint.__name__}")
        raise UsageError(f"{what} must be {kind}, not {quoted(str(value))}") from None


def parse_options(texts: Iterable[str]) -> dict[str, str]:
    """Read `name=value,name=value`. A comma starts another option only if a name and `=` follow it."""
    options = {}
    for pair in (pair for text in texts if text for pair in re.split(r",\s*(?=[A-Za-z_][\w-]*=)", text)):
        name, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"{quoted(pair)} is not an option: write name=value")
        options[name.strip()] = value
    return options


def spelt(value: Any) -> str:
    """A value as the command line writes it."""
    if isinstance(value, tuple | list):
        return "+".join(map(spelt, value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
