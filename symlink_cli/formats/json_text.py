"""JSON as every format here writes and reads it."""

from __future__ import annotations

import dataclasses
import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeVar

import msgspec

from symlink_cli.errors import SymlinkError
from symlink_cli.sourcemap import Source

T = TypeVar("T")

# `json` leaves these raw, but they drive a terminal or count as line ends.
_UNESCAPED_CONTROL = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def fields_of(record: Any) -> dict[str, Any]:
    """A dataclass as a JSON object, one level deep."""
    values = ((field.name, getattr(record, field.name)) for field in dataclasses.fields(record))
    return {name: value._asdict() if isinstance(value, Source) else value for name, value in values}


_one_line = json.JSONEncoder(ensure_ascii=False, default=fields_of).encode


def dump_json(value: object, *, depth: int) -> str:
    """JSON that is indented for `depth` levels. What lies deeper stays on one line, to edit or to grep."""
    text = "".join(_pieces(value, depth, "\n")) + "\n"
    return _UNESCAPED_CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _pieces(value: object, depth: int, margin: str) -> Iterator[str]:
    if depth and dataclasses.is_dataclass(value):
        value = fields_of(value)
    if not depth or not value or not isinstance(value, dict | list | tuple):
        yield _one_line(value)
        return
    if isinstance(value, dict):
        brackets, items = "{}", [(f"{_one_line(key)}: ", item) for key, item in value.items()]
    else:
        brackets, items = "[]", [("", item) for item in value]
    for index, (key, item) in enumerate(items):
        yield f"{',' if index else brackets[0]}{margin}  {key}"
        yield from _pieces(item, depth - 1, margin + "  ")
    yield margin + brackets[1]


def load_json(text: str, place: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=lambda pairs: _object(pairs, place))
    except json.JSONDecodeError as error:
        raise SymlinkError(f"{place}:{error.lineno}:{error.colno}: not valid JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise SymlinkError(f"{place}: the JSON is nested too deeply, or has an endless number") from error


def _object(pairs: list[tuple[str, Any]], place: str) -> dict[str, Any] | Source:
    found = dict(pairs)
    if len(found) < len(pairs):
        keys = sorted(key for key, _ in pairs)
        repeated = next(key for key, following in pairwise(keys) if key == following)
        raise SymlinkError(f"{place}: the key {repeated!r} stands twice in one object")
    return Source(**found) if found.keys() == set(Source._fields) else found


def convert(value: object, kind: type[T], place: str) -> T:
    """Parsed JSON as a typed record. Keys that the record lacks are passed over."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise SymlinkError(f"{place}: {error}") from error


def check_version(value: dict[str, Any], known: int, place: str) -> None:
    version = value.get("schema_version")
    if type(version) is not int or version < 1:
        raise SymlinkError(f"{place}: schema_version must be a whole number from 1, not {version!r}")
    if version > known:
        raise SymlinkError(
            f"{place}: written by a newer symlink (schema_version {version}; this one reads up to {known}); "
            "upgrade symlink to read it"
        )
