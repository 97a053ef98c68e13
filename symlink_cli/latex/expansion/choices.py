"""The tests of LaTeX, ifthen, etoolbox and xparse, which take their branches as arguments."""

from __future__ import annotations

import re
from functools import partial

from symlink_cli.latex.expansion.conditionals import (
    ALWAYS,
    RELATIONS,
    Test,
    add_switch,
    command_is_defined,
    is_defined,
    set_switch,
)
from symlink_cli.latex.expansion.expander import Expander, Handler
from symlink_cli.latex.expansion.macros import NO_VALUE, TRUE
from symlink_cli.latex.expansion.stream import Call, text_of

_COMPARISON = re.compile(r"\s*(-?\d{1,12})\s*([<=>])\s*(-?\d{1,12})\s*")
_CONNECTIVE = {word: re.compile(rf"\\(?:{word}|{word.upper()})(?![a-zA-Z])") for word in ("or", "and", "not")}
_IFTHEN_TEST = re.compile(r"\\(equal|boolean|isundefined|isempty)\s*\{(.*?)\}(?:\s*\{(.*)\})?", re.DOTALL)
_MAX_TEST = 1000


def _name_is_defined(expander: Expander, call: Call) -> bool:
    return is_defined(expander, expander.read_expanded(call))


def _new_boolean(expander: Expander, call: Call, *, prefix: str) -> None:
    name = prefix + expander.read_expanded(call)
    if f"if{name}" not in expander.meanings:
        add_switch(expander, name)


def _set_boolean(expander: Expander, call: Call, *, prefix: str, value: bool | None = None) -> None:
    name = prefix + expander.read_expanded(call)
    value = expander.read_expanded(call).lower() == "true" if value is None else value
    set_switch(expander, call, name=name, value=value)


def _boolean(expander: Expander, call: Call, *, prefix: str) -> bool:
    return expander.meanings.get(f"if{prefix}{expander.read_expanded(call)}") is ALWAYS


def _ifthen(expander: Expander, call: Call) -> bool:
    return any(
        all(_ifthen_atom(expander, call, atom) for atom in _CONNECTIVE["and"].split(clause))
        for clause in _CONNECTIVE["or"].split(expander.read_text())
    )


def _ifthen_atom(expander: Expander, call: Call, text: str) -> bool:
    text, n_negations = _CONNECTIVE["not"].subn("", text.replace(r"\(", "").replace(r"\)", ""))
    text = text.strip()
    if test := _IFTHEN_TEST.fullmatch((text[1:-1].strip() if text.startswith("{") else text)[:_MAX_TEST]):
        if test[1] == "isundefined":
            holds = not is_defined(expander, test[2].strip().removeprefix("\\"))
        elif test[1] == "boolean":
            name = expander.expand(test[2], call)
            holds = name == "true" or expander.meanings.get(f"if{name}") is ALWAYS
        else:
            holds = expander.expand(test[2], call) == expander.expand(test[3] or "", call)
    elif comparison := _COMPARISON.fullmatch(expander.expand(text, call)):
        holds = RELATIONS[comparison[2]](int(comparison[1]), int(comparison[3]))
    else:
        return True
    return holds != (n_negations % 2 == 1)


def _is_empty_macro(expander: Expander, call: Call) -> bool:
    return not expander.read_expanded(call)


def _same_strings(expander: Expander, call: Call) -> bool:
    return expander.read_expanded(call) == expander.read_expanded(call)


def _argument_is(expander: Expander, call: Call, *, text: str) -> bool:
    return expander.read_text().strip() == text


def choose(test: Test, *, branches: str = "TF") -> Handler:
    """A command that takes its branches as arguments, in the order given."""

    def handler(expander: Expander, call: Call) -> None:
        wanted = "T" if test(expander, call) else "F"
        arguments = {branch: expander.stream.argument() for branch in branches}
        expander.extend(call)
        expander.stream.push(arguments.get(wanted) or [])

    return handler


def _next_character(expander: Expander, call: Call, *, star: bool = False) -> None:
    token = "*" if star else text_of(expander.stream.argument())
    yes, no = expander.stream.argument(), expander.stream.argument()
    found = expander.stream.accept(token) if star else expander.stream.peek() == token
    expander.extend(call)
    expander.stream.push((yes if found else no) or [])


_NO_VALUE = partial(_argument_is, text=NO_VALUE)
_BLANK = partial(_argument_is, text="")

HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(
        ("newboolean", "provideboolean", "newbool", "providebool"), partial(_new_boolean, prefix="")
    ),
    **dict.fromkeys(("newtoggle", "providetoggle"), partial(_new_boolean, prefix="toggle ")),
    **dict.fromkeys(("setboolean", "setbool"), partial(_set_boolean, prefix="")),
    "settoggle": partial(_set_boolean, prefix="toggle "),
    **{
        kind + str(value).lower(): partial(_set_boolean, prefix=prefix, value=value)
        for kind, prefix in (("bool", ""), ("toggle", "toggle "))
        for value in (True, False)
    },
    **{
        word + kind: choose(partial(_boolean, prefix=prefix), branches=branches)
        for kind, prefix in (("bool", ""), ("toggle", "toggle "))
        for word, branches in (("if", "TF"), ("not", "FT"))
    },
    "ifthenelse": choose(_ifthen),
    "ifdef": choose(command_is_defined),
    "ifundef": choose(command_is_defined, branches="FT"),
    "ifcsdef": choose(_name_is_defined),
    **dict.fromkeys(("ifcsundef", "@ifundefined"), choose(_name_is_defined, branches="FT")),
    **dict.fromkeys(("ifstrequal", "ifdefstring", "IfStrEq", "IfEq"), choose(_same_strings)),
    **dict.fromkeys(("ifdefempty", "ifdefvoid"), choose(_is_empty_macro)),
    **dict.fromkeys(("ifblank", "ifstrempty", "IfBlankTF", "@ifmtarg"), choose(_BLANK)),
    "notblank": choose(_BLANK, branches="FT"),
    "TextOrMath": choose(lambda expander, call: expander.output.in_math(), branches="FT"),
    **{f"IfBoolean{end}": choose(partial(_argument_is, text=TRUE), branches=end) for end in ("TF", "T", "F")},
    **{f"IfNoValue{end}": choose(_NO_VALUE, branches=end) for end in ("TF", "T", "F")},
    **{f"IfValue{end}": choose(_NO_VALUE, branches=swapped) for end, swapped in (("TF", "FT"), "TF", "FT")},
    **dict.fromkeys(("@ifnextchar", "kernel@ifnextchar"), _next_character),
    "@ifstar": partial(_next_character, star=True),
}
