"""The commands that define commands and environments."""

from __future__ import annotations

import re
from functools import partial

from symlink_cli.document import Macro
from symlink_cli.latex import commands
from symlink_cli.latex.expansion.expander import Builtin, Expander, Handler, Meaning
from symlink_cli.latex.expansion.macros import (
    MANDATORY,
    Definition,
    Parameter,
    name_of,
    tex_definition,
    xparse_parameters,
)
from symlink_cli.latex.expansion.stream import COMMANDS, Call, text_of

_HIDES_BODY = re.compile(r"\\(?:comment|verbatim|Verbatim(?:Environment)?|verbatimwrite)(?![a-zA-Z])")
_BODY = re.compile(r"\\BODY(?![a-zA-Z])")


def _may_define(expander: Expander, name: str) -> bool:
    if expander.package_depth and (name in commands.KNOWN or callable(expander.meanings.get(name))):
        return False
    return bool(name) and name not in commands.PROTECTED


def _define(expander: Expander, call: Call, name: str, meaning: Meaning, *, globally: bool = False) -> None:
    takes_arguments = isinstance(meaning, Definition) and meaning.parameters
    is_shorthand = name in commands.SHORTHANDS and not takes_arguments and meaning != Builtin("relax")
    if not (is_shorthand or _may_define(expander, name)):
        expander.next_is_global = False
        return
    expander.define(name, meaning, globally=globally)
    if isinstance(meaning, Builtin):
        meaning = Definition(f"\\{meaning.name}")
    if isinstance(meaning, Definition) and name.isalpha():
        expander.extend(call)
        body = " ".join(meaning.body.split())
        source = call.file.source(call.start, call.end)
        expander.declared.macros[name] = Macro(name, len(meaning.parameters), body, source)


def _read_name(expander: Expander) -> str:
    expander.stream.accept("*")
    return name_of(expander.stream.argument())


def _read_latex_parameters(expander: Expander) -> tuple[Parameter, ...]:
    count = text_of(expander.stream.optional()).strip()
    parameters = [MANDATORY] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    default = expander.stream.optional()
    if default is not None:
        parameters[:1] = [Parameter("optional", default=text_of(default))]
    return tuple(parameters)


def _read_parameters(expander: Expander, xparse: bool) -> tuple[Parameter, ...]:
    return xparse_parameters(expander.read_text()) if xparse else _read_latex_parameters(expander)


def _new_command(expander: Expander, call: Call, *, verb: str, xparse: bool = False) -> None:
    name = _read_name(expander)
    parameters = _read_parameters(expander, xparse)
    definition = Definition(expander.read_text(), parameters)
    is_new = name not in expander.meanings
    if verb != "provide" or is_new:
        # A new name shadows nothing, and the braces around it may be an unknown command's, not a group.
        _define(expander, call, name, definition, globally=is_new and verb != "renew")


def _def(expander: Expander, call: Call, *, globally: bool = False, expanded: bool = False) -> None:
    name = name_of(expander.stream.token())
    parameter_text = expander.stream.until("{") if name else None
    if parameter_text is None:
        return
    globally = globally or expander.next_is_global
    expander.delimiters.update(COMMANDS.findall(text_of(parameter_text)))
    body = expander.read_text()
    definition = tex_definition(text_of(parameter_text), expander.expand(body, call) if expanded else body)
    _define(expander, call, name, definition, globally=globally)


def _let(expander: Expander, call: Call, *, braced: bool = False) -> None:
    read = expander.stream.argument if braced else expander.stream.token
    name = name_of(read())
    expander.stream.accept("=")
    target = read()
    other = name_of(target)
    if other in ("undefined", "@undefined"):
        if _may_define(expander, name):
            expander.define(name, None)
    elif other:
        _define(expander, call, name, expander.meanings.get(other, Builtin(other)))
    elif text_of(target) not in "{}":
        _define(expander, call, name, Definition(text_of(target)))


def _global(expander: Expander, call: Call) -> None:
    expander.next_is_global = expander.stream.peek() in (
        r"\def",
        r"\edef",
        r"\let",
        r"\long",
        r"\expandafter",
    )


def _math_operator(expander: Expander, call: Call) -> None:
    star = "*" if expander.stream.accept("*") else ""
    name = _read_name(expander)
    _define(
        expander, call, name, Definition(f"\\operatorname{star}{{{expander.read_text()}}}"), globally=True
    )


def _paired_delimiter(expander: Expander, call: Call, *, with_body: bool = False) -> None:
    name = _read_name(expander)
    parameters = _read_latex_parameters(expander) if with_body else (MANDATORY,)
    left, right = expander.read_text(), expander.read_text()
    body = expander.read_text() if with_body else "#1"
    # The star and the size come first, and change only how tall the delimiters are.
    body = re.sub(r"#([1-7])", lambda match: f"#{int(match[1]) + 2}", body)
    gap = " " if left[-1:].isalpha() and body[:1].isalpha() else ""
    definition = Definition(left + gap + body + right, (*xparse_parameters("so"), *parameters))
    _define(expander, call, name, definition, globally=True)


def _unit(expander: Expander, call: Call) -> None:
    expander.stream.optional()
    name = _read_name(expander)
    definition = Definition(expander.read_text())
    # Outside siunitx's arguments, a unit leaves an existing command of its name alone.
    if name not in expander.meanings:
        _define(expander, call, name, definition, globally=True)


def _keyword(expander: Expander, call: Call, *, body: str, specification: str = "", rest: int = 0) -> None:
    """A keyword of algorithm2e. `body` has WORD where the keyword's text goes."""
    name, word, *_ = (expander.read_text() for _ in range(2 + rest))
    definition = Definition(body.replace("WORD", word), xparse_parameters(specification))
    _define(expander, call, name.strip(), definition, globally=True)


def _may_define_environment(expander: Expander, name: str) -> bool:
    fixed = commands.KNOWN_ENVIRONMENTS if expander.package_depth else commands.PROTECTED_ENVIRONMENTS
    return name.rstrip("*") not in fixed


def _new_environment(expander: Expander, call: Call, *, xparse: bool = False, environ: bool = False) -> None:
    expander.stream.accept("*")
    name = expander.read_expanded(call)
    parameters = _read_parameters(expander, xparse)
    opening = expander.read_text()
    if environ:
        opening, *rest = _BODY.split(opening, maxsplit=1)
        closing, hidden = "".join(rest), not rest
    else:
        closing, hidden = expander.read_text(), _HIDES_BODY.search(opening) is not None
    if not _may_define_environment(expander, name):
        if parameters[:1] == (MANDATORY,) and not expander.package_depth:
            expander.declared.extra_arguments[name] = Definition("", parameters)
        return
    if hidden:
        expander.declared.hidden_environments.add(name)
    else:
        expander.declared.hidden_environments.discard(name)
        expander.define(f"begin {name}", Definition(opening, parameters), globally=True)
        expander.define(f"end {name}", Definition(closing), globally=True)


def _new_theorem(expander: Expander, call: Call) -> None:
    expander.stream.accept("*")
    name = expander.read_expanded(call)
    expander.stream.optional()
    words = re.findall(r"(?<![\\\w])[^\W\d]+", expander.read_expanded(call))
    expander.stream.optional()
    expander.declared.theorems[name] = " ".join(words).lower() or name


def _declare_theorem(expander: Expander, call: Call) -> None:
    expander.stream.optional()
    name = expander.read_expanded(call)
    expander.stream.optional()
    expander.declared.theorems[name] = name


def _hide_environment(expander: Expander, call: Call, *, rest: str = "") -> None:
    expander.stream.optional()
    expander.declared.hidden_environments.add(expander.read_expanded(call))
    Definition("", xparse_parameters(rest)).read_arguments(expander.stream, call)


def _show_environment(expander: Expander, call: Call) -> None:
    expander.declared.hidden_environments.discard(expander.read_expanded(call))


def _column_type(expander: Expander, call: Call) -> None:
    letter = expander.read_text().strip()
    _read_latex_parameters(expander)
    expander.declared.column_types[letter] = expander.read_text()


def _title(expander: Expander, call: Call) -> None:
    expander.stream.optional()
    title = expander.read_text()
    if not expander.package_depth:
        expander.declared.title = expander.declared.title or title


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("newcommand", "newrobustcmd"), partial(_new_command, verb="new")),
    **dict.fromkeys(("renewcommand", "renewrobustcmd"), partial(_new_command, verb="renew")),
    "DeclareRobustCommand": partial(_new_command, verb="renew"),
    "providecommand": partial(_new_command, verb="provide"),
    **{
        f"{verb}{kind}DocumentCommand": partial(_new_command, verb=verb.lower(), xparse=True)
        for verb in ("New", "Renew", "Provide", "Declare")
        for kind in ("", "Expandable")
    },
    "def": _def,
    "gdef": partial(_def, globally=True),
    **dict.fromkeys(("edef", "protected@edef"), partial(_def, expanded=True)),
    **dict.fromkeys(("xdef", "protected@xdef"), partial(_def, globally=True, expanded=True)),
    "let": _let,
    **dict.fromkeys(("LetLtxMacro", "NewCommandCopy", "RenewCommandCopy"), partial(_let, braced=True)),
    "global": _global,
    "DeclareMathOperator": _math_operator,
    "DeclarePairedDelimiter": _paired_delimiter,
    "DeclarePairedDelimiterX": partial(_paired_delimiter, with_body=True),
    "DeclareSIUnit": _unit,
    **dict.fromkeys(("SetKw", "SetKwData"), partial(_keyword, body="WORD")),
    **dict.fromkeys(("SetKwInOut", "SetKwInput"), partial(_keyword, body=r"\State WORD: ")),
    **dict.fromkeys(("SetKwProg", "SetKwFor"), partial(_keyword, body=r"\State WORD ", rest=2)),
    "SetKwRepeat": partial(_keyword, body=r"\State WORD ", rest=1),
    "SetKwFunction": partial(_keyword, body=r"\texttt{WORD}\IfValueT{#1}{(#1)}", specification="g"),
    **dict.fromkeys(("newenvironment", "renewenvironment"), _new_environment),
    **{
        f"{verb}DocumentEnvironment": partial(_new_environment, xparse=True)
        for verb in ("New", "Renew", "Provide", "Declare")
    },
    **dict.fromkeys(("NewEnviron", "RenewEnviron"), partial(_new_environment, environ=True)),
    **dict.fromkeys(("newtheorem", "spnewtheorem", "newmdtheoremenv"), _new_theorem),
    "declaretheorem": _declare_theorem,
    **dict.fromkeys(("excludecomment", "excludeversion"), _hide_environment),
    **dict.fromkeys(("includecomment", "includeversion"), _show_environment),
    "lstnewenvironment": partial(_hide_environment, rest="oomm"),
    "DefineVerbatimEnvironment": partial(_hide_environment, rest="mm"),
    "newtcblisting": partial(_hide_environment, rest="oom"),
    "newcolumntype": _column_type,
    **dict.fromkeys(("title", "icmltitle", "Title"), _title),
}
