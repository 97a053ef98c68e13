"""The file that tells `symlink check` what to leave alone."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from symlink_cli.errors import SymlinkError
from symlink_cli.sources.text import decode

RULES = ("undefined", "redefined", "used-before-defined", "unused", "unlisted", "near-miss")
FILE_NAMES = ("symlink.toml", ".symlink.toml")
_LISTS = ("ignore-rules", "ignore-symbols", "ignore-files")
_QUOTES = "write LaTeX in single quotes, as in '\\beta'"


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckConfig:
    """Symbols are LaTeX, and files are glob patterns relative to the paper's root."""

    ignore_rules: tuple[str, ...] = ()
    ignore_symbols: tuple[str, ...] = ()
    ignore_files: tuple[str, ...] = ()
    symbols_by_rule: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


def load_config(folder: Path, path: Path | None = None) -> CheckConfig:
    """Read `path`, or else the nearest file from `folder` up to the root of its repository."""
    path = path or _find(folder)
    if path is None:
        return CheckConfig()
    try:
        settings = tomllib.loads(decode(path.read_bytes(), str(path)))
    except OSError as error:
        raise SymlinkError(f"cannot read {path}: {error.strerror}") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = f"; {_QUOTES}" if "'\\'" in str(error) or "hex" in str(error) else ""
        raise SymlinkError(f"{path} is not valid TOML: {error}{hint}") from error
    by_rule = settings.pop("ignore", {})
    if not isinstance(by_rule, dict):
        raise SymlinkError(f"{path}: ignore must be a table, with a list of symbols for each rule")
    _refuse_unknown(path, "setting", list(settings), (*_LISTS, "ignore"))
    rules, symbols, files = (_strings(path, name, settings.get(name, [])) for name in _LISTS)
    _refuse_unknown(path, "rule", [*rules, *by_rule], RULES)
    return CheckConfig(
        ignore_rules=rules,
        ignore_symbols=symbols,
        ignore_files=files,
        symbols_by_rule={rule: _strings(path, rule, value) for rule, value in by_rule.items()},
    )


def _find(folder: Path) -> Path | None:
    folder = folder.resolve()
    folders = [folder, *folder.parents]
    depth = next((at for at, parent in enumerate(folders) if (parent / ".git").exists()), 0)
    candidates = (parent / name for parent in folders[: depth + 1] for name in FILE_NAMES)
    return next(filter(Path.is_file, candidates), None)


def _strings(path: Path, name: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise SymlinkError(f"{path}: {name} must be a list of strings")
    # In double quotes, TOML reads the start of \beta, \tau or \rho as a control character.
    if not all(item.isprintable() for item in value):
        raise SymlinkError(f"{path}: {name} holds a control character; {_QUOTES}")
    return tuple(value)


def _refuse_unknown(path: Path, what: str, names: list[str], known: tuple[str, ...]) -> None:
    for name in names:
        if name not in known:
            raise SymlinkError(f"{path}: unknown {what} {name!r}; choose from {', '.join(known)}")
