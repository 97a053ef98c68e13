"""The entries of the nomencl, glossaries and acronym packages, and the commands that print them."""

from __future__ import annotations

import re
from functools import partial

from symlink_cli.latex.expansion.choices import choose
from symlink_cli.latex.expansion.declarations import Entry
from symlink_cli.latex.expansion.expander import Expander, Handler
from symlink_cli.latex.expansion.macros import made_by
from symlink_cli.latex.expansion.stream import Call, text_of

# One missing file of entries would otherwise bring a warning for every use.
_MAX_WARNINGS = 10
_FIELD_STOP = re.compile(r"\\.|[{},]", re.DOTALL)


def _fields(text: str) -> dict[str, str]:
    """A list such as `name={$x$}, sort=x`."""
    fields = {}
    depth = start = 0
    for match in _FIELD_STOP.finditer(text + " ,"):
        depth += (match[0] == "{") - (match[0] == "}")
        if match[0] == "," and depth == 0:
            key, _, value = (part.strip() for part in text[start : match.start()].partition("="))
            fields[key] = value[1:-1] if _is_one_group(value) else value
            start = match.end()
    return fields


def _is_one_group(text: str) -> bool:
    depth = 0
    for match in _FIELD_STOP.finditer(text):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0:
            return text[0] == "{" and match.end() == len(text)
    return False


def _add(expander: Expander, key: str, entry: Entry) -> None:
    expander.extend(entry.call)
    expander.declared.entries.setdefault(key, entry)


def _nomenclature(expander: Expander, call: Call) -> None:
    expander.stream.optional()
    fields = {"name": expander.read_text(), "description": expander.read_text()}
    _add(
        expander, f"nomenclature {len(expander.declared.entries)}", Entry(call, fields, is_nomenclature=True)
    )


def _new_entry(expander: Expander, call: Call, *, long: bool = False) -> None:
    key, fields = expander.read_expanded(call), _fields(expander.read_text())
    if long:
        fields["description"] = expander.read_text()
    _add(expander, key, Entry(call, fields))


def _new_symbol(expander: Expander, call: Call) -> None:
    options = _fields(text_of(expander.stream.optional()))
    key = expander.read_expanded(call)
    _add(expander, key, Entry(call, {"name": expander.read_text(), **options}, is_symbol=True))


def _new_acronym(expander: Expander, call: Call) -> None:
    options = _fields(text_of(expander.stream.optional()))
    key, short, long = expander.read_expanded(call), expander.read_text(), expander.read_text()
    _add(expander, key, Entry(call, {"name": short, "long": long, "description": long, **options}))


def _acro(expander: Expander, call: Call) -> None:
    key = expander.read_expanded(call)
    short, long = text_of(expander.stream.optional()) or key, expander.read_text()
    _add(expander, key, Entry(call, {"name": short, "long": long, "description": long}))


def _print(expander: Expander, call: Call, *, field: str, plural: bool, capital: bool) -> None:
    expander.stream.accept("*")
    expander.stream.optional()
    key = expander.read_expanded(call)
    entry = expander.declared.entries.get(key)
    if entry is None and len(expander.warnings) < _MAX_WARNINGS:
        expander.warn(call, f"glossary entry {key} is not defined")
    fields = entry.fields if entry else {"name": f"\\text{{{key}}}"}
    name = fields.get("text") or fields.get("name", key)
    if field == "full":
        text = f"{fields['long']} ({name})" if "long" in fields else name
    else:
        text = fields.get(field, name)
    if plural:
        text = fields.get("longplural" if field == "long" else "plural", text + "{s}")
    expander.insert(made_by(call, text[:1].upper() + text[1:] if capital else text), call)


_PRINTED_FIELDS = {
    "text": "gls glstext glsfirst glsentrytext acrshort glsxtrshort glsentryshort glsfmtshort ac acs",
    "name": "glsname glsentryname",
    "symbol": "glssymbol glsentrysymbol",
    "description": "glsdesc glsentrydesc",
    "long": "acrlong glsxtrlong glsentrylong glsfmtlong acl",
    "full": "acrfull glsxtrfull glsentryfull acf",
    "user1": "glsuseri glsentryuseri",
}

HANDLERS: dict[str, Handler] = {
    "nomenclature": _nomenclature,
    "ifglsentryexists": choose(
        lambda expander, call: expander.read_expanded(call) in expander.declared.entries
    ),
    **dict.fromkeys(("newglossaryentry", "storeglosentry"), _new_entry),
    "longnewglossaryentry": partial(_new_entry, long=True),
    "glsxtrnewsymbol": _new_symbol,
    **dict.fromkeys(("newacronym", "newabbreviation"), _new_acronym),
    **dict.fromkeys(("acro", "acrodef", "newacro"), _acro),
    **{
        (name.capitalize() if capital else name) + ending: partial(
            _print, field=field, plural=bool(ending), capital=capital
        )
        for field, names in _PRINTED_FIELDS.items()
        for name in names.split()
        for ending in ("", "p" if len(name) <= 3 and name != "gls" else "pl")
        for capital in (False, True)
    },
}
